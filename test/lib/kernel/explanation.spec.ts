import assert from 'node:assert/strict';
import fc from 'fast-check';
import { explainDifferences } from '../../../lib/kernel/comparison/explanation';
import { FieldRules } from '../../../lib/kernel/comparison/field-rules';
import { OrderedComparison } from '../../../lib/kernel/comparison/ordered';

const event = (time, payload, channel = 'pump') => ({ time, channel, data: { payload } });
const naming = { placeOf: ({ channel }) => channel, isDebug: (channel) => channel === 'log' };
const explain = (expected, actual) => explainDifferences(expected, actual, new FieldRules({}), naming);

describe('the explanation of a failure', () => {
  it('stays aligned after an extra event, and shows each field', () => {
    const expected = [
      event(0, 'a', 'log'),
      event(1000, 'on'),
      event(2000, { a: 1, b: 2 }),
      event(3000, 'off'),
    ];
    const actual = [event(1000, '7'), event(1000, 'on'), event(2000, { a: '1', b: 3 }), event(3000, 'off')];
    assert.deepEqual(explain(expected, actual), [
      'pump: `"7"` came at 1 s, and was not expected',
      'pump, at 2 s: payload.a: expected 1 (number), got "1" (string); payload.b: expected 2 (number), got 3 (number)',
      'log: `a` was due at 0 ms, and did not come',
    ]);
  });

  it('shortens a long list', () => {
    const lines = explain(
      [],
      Array.from({ length: 100 }, (_, time) => event(time, time)),
    );
    assert.deepEqual([lines.length, lines.at(-1)], [6, '  … and 95 more differences there']);
  });

  it('has something to say just when the comparison objects', () => {
    const trace = fc
      .array(fc.tuple(fc.nat(2), fc.nat(1), fc.constantFrom('pump', 'log')), { maxLength: 4 })
      .map((events) => events.map((each) => event(...each)).sort((one, other) => one.time - other.time));
    const property = fc.property(trace, trace, (expected, actual) => {
      const comparison = new OrderedComparison(expected);
      const differs =
        actual.some((each) => comparison.add(each)) || comparison.advance(Infinity) !== undefined;
      assert.equal(explain(expected, actual).length > 0, differs);
    });
    fc.assert(property, { seed: 17, numRuns: 3000 });
  });
});
