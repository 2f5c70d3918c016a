import assert from 'node:assert/strict';
import fc from 'fast-check';
import { splitLines } from '../../../lib/base/input/files';
import { jsonAsWritten } from '../../../lib/base/input/long-integer';
import { parseLog } from '../../../lib/spec';

const read = (text) => [...parseLog(splitLines([text], 'log'), 'log')];

describe('a log', () => {
  it('gives back its values, however they are laid out', () => {
    const written = fc.tuple(
      fc.jsonValue(),
      fc.constantFrom(0, 2),
      fc.constantFrom(' ', '\n', '\r\n\r\n', '\t'),
    );
    const property = fc.property(fc.array(written), (entries) => {
      const text = entries.map(([value, indent, gap]) => JSON.stringify(value, null, indent) + gap).join('');
      assert.equal(
        jsonAsWritten(read(text).map(({ event }) => event)),
        JSON.stringify(entries.map(([value]) => value)),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  it('knows the line on which each value starts', () => {
    assert.deepEqual(
      read('{}{"a":"}"}\n\n{\n"b":1} {}').map(({ line }) => line),
      [1, 1, 3, 4],
    );
  });

  for (const [text, message] of [
    ['{}\n{} {"a":x}', /^log:2:9: not valid JSON/],
    ['{}\n{"a":1\n{}\n{}', /^log:3:1: .*starts on line 2/],
    ['{}\n{"a":1\n', /^log:2:7: .*closing }/],
    ['{}\n}', /^log:2:1: /],
    ['['.repeat(300) + ']'.repeat(300), /nested deeper/],
  ]) {
    it(`names the fault in ${JSON.stringify(text.slice(0, 20))}`, () =>
      assert.throws(() => read(text), { message }));
  }
});
