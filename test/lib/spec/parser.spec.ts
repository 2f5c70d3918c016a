import assert from 'node:assert/strict';
import fs from 'node:fs';
import fc from 'fast-check';
import { InputError } from '../../../lib/base/input/input-error';
import { createMonitor } from '../../../lib/spec';
import { fromRoot, parseLines } from '../../support/paths';
import { declare, judge, letters, parse } from './support';

const ABC = declare('abc');
const numbered = (count, line) => Array.from({ length: count }, (_, i) => line(i)).join('\n');

describe('a faulty specification', () => {
  for (const [text, message] of [
    ['t matches {v:"x"};', /^spec.rml:1:14: strings take single quotes/],
    ['t matches {v:‘x’};', /:1:14: .*straight single quotes/],
    ["t matches {v:'x};\nMain = t;", /:1:14: .*no closing quote/],
    ["t matches {v:'a\\d'};", /:1:16: \\d is not an escape/],
    ['t matches {v:1}\nMain = t;', /:1:16: a semicolon is missing at the end of the declaration of t/],
    ['t matches u\nu matches {};', /:1:12: a semicolon is missing/],
    ['Main = any A\r\nA<n> = any;', /:1:13: a semicolon is missing at the end of the equation Main/],
    ['Main = any\n', /:1:11: a semicolon is missing/],
    ['Main = t;\nt matches {};', /:2:1: declarations come first/],
    ['Open matches {};', /:1:1: .*small letter/],
    ['main = any;', /:1:1: .*capital letter/],
    ['', /:1:1: there is no equation Main/],
    ['Start = any;', /no equation Main.*"Main = Start;"/],
    ['Main<n> = any;', /Main takes no parameters/],
    ['Main = any;\nMain = all;', /:2:1: Main is already defined on line 1/],
    [`${ABC}Main = A;`, /:2:8: there is no equation A; did you mean a\?/],
    [`${ABC}Main = Main a;`, /:2:8: Main can come back to itself/],
    [`${ABC}Main = a? Main;`, /:2:11: Main can come back/],
    [`${ABC}Main = W<1>; W<n> = if (n > 0) W<n-1> else a;`, /W can come back/],
    ['t matches u; u matches t; Main = t;', /:1:1: .*t → u → t/],
    ['Main = C<1>; C<n>= any;', /a space between/],
    ['Main = if (1 = 1) any else any;', /comparisons are ==/],
    ['t matches {v:x} with x > 1 and x < 2;', /write &&/],
    ['t matches {v:x} with 1 < x < 2;', /do not chain/],
    ['Main = if (true) any;', /else empty/],
    ['Main = (any any;', /"\)" to close the "\(" at 1:8/],
    ['Main = any || any;', /write \\\/ for either/],
    ['Main = (any | any) >> all;', /only one event type/],
    ['Main = R<size([])>;', /no function size; there are .*length/],
    ['Main = R<push([])>;', /push is given 1 argument, but takes 2 or 3/],
    ['Main = t();', /empty parentheses/],
    ['Main = t({v:1});', /an object cannot be an argument/],
    ['t matches {Temp:1};', /write 'Temp'/],
    ['t matches {_msgid:1};', /write '_msgid'/],
    ['t matches {v:1,};', /a key after the comma/],
    ['t matches {payload.v:1};', /nest the pattern/],
    ['/* note */', /starts with \/\//],
  ]) {
    it(`${JSON.stringify(text.replace(ABC, ''))} names its place and cause`, () =>
      assert.throws(() => parse(text), { name: 'InputError', message }));
  }

  for (const [what, text] of Object.entries({
    characters: ' '.repeat(250_001),
    groups: `Main = ${'any ('.repeat(20_000)}`,
    filters: `Main = ${'any >> '.repeat(20_000)}`,
    patterns: `t matches ${'{a:['.repeat(20_000)}`,
    operators: `Main = R<${'1+'.repeat(20_000)}1>;`,
    signs: `Main = R<${'-'.repeat(20_000)}1>;`,
    variables: `Main = ${numbered(300, (i) => `t(v${i}, 1)`)};`,
    parents: `${numbered(300, (i) => `t${i} matches t${i + 1};`)} Main = t0;`,
  })) {
    it(`with too many ${what} states the limit`, () =>
      assert.throws(() => parse(text), { name: 'InputError', message: /^spec.rml:\d+:\d+: .*limit of \d+/ }));
  }

  it('gives nothing but a placed error, however it is mangled', () => {
    const cases = parseLines(fs.readFileSync(fromRoot('test/cases/rml.jsonl'), 'utf8'));
    const pieces = fc.constantFrom(
      '',
      ...'(){}[]<>,;:=_|*+?!-\'"\\\n1é',
      '>>',
      '/\\',
      ' Main ',
      ' if ',
      ' with ',
      ' x ',
    );
    const edits = fc.array(fc.tuple(fc.nat(), fc.nat(6), pieces), { minLength: 1, maxLength: 3 });
    const property = fc.property(fc.nat(cases.length - 1), edits, (index, changes) => {
      const { spec, events } = cases[index];
      const text = changes.reduce((old, [offset, length, piece]) => {
        const start = offset % old.length;
        return old.slice(0, start) + piece + old.slice(start + length);
      }, spec);
      try {
        const monitor = createMonitor(parse(text));
        for (const event of events) monitor.check(event);
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        const line = text.split('\n')[error.place.line - 1];
        assert.ok(error.place.column >= 1 && error.place.column <= line.length + 1, error.message);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });
});

describe('a legal specification', () => {
  it('may be long', () => {
    assert.equal(judge(`${ABC} Main = ${'a '.repeat(20_000)};`, letters('a'.repeat(20_000))), 'accepted');
    const chain = `${ABC} Main = E0; ${numbered(5000, (i) => `E${i} = b \\/ E${i + 1};`)} E5000 = a;`;
    assert.equal(judge(chain, letters('a')), 'accepted');
  });

  it('does not count the event types in groups as variables', () => {
    const types = numbered(300, (i) => `t${i} matches {};`);
    assert.equal(
      judge(`${types} Main = ${numbered(300, (i) => `any (t${i}?)`)} {let x; empty};`, []),
      'pending',
    );
  });

  it('may nest groups that look like arguments', () => {
    assert.equal(
      judge(`${ABC} Main = ${'a (b '.repeat(150)}c${')'.repeat(150)};`, letters(`${'ab'.repeat(150)}c`)),
      'accepted',
    );
  });

  for (const [text, warning] of [
    ['Main = opne;', /^spec.rml:1:8: warning: the event type opne is not declared/],
    ['t matches u; Main = t;', /:1:11: .*u is not declared/],
    [`${ABC}Main = a (b);`, /a is given 1 argument but declared with 0 .*write \(a\) \(…\)/],
    ['Main = R; R<n> = any;', /R is not defined with 0 arguments/],
    ['Main = any; Spare = Missing;', /Main never leads to Spare/],
    ['t(x) matches {v:x}; Main = {let id; t(id)} R; R = t(id);', /:1:51: .*no "let" introduces id/],
    ['t matches {v:value} with valeu > 1; Main = t;', /nothing binds valeu/],
    ['t not matches {v:x} with x > 1; Main = t;', /negated type sees only its parameters/],
  ]) {
    it(`${text.replace(ABC, '')} gets a warning`, () =>
      assert.match(parse(text).warnings.join('\n'), warning));
  }
});
