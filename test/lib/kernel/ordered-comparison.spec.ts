import assert from 'node:assert/strict';
import { isDeepStrictEqual } from 'node:util';
import fc from 'fast-check';
import { describeDifference } from '../../../lib/kernel/comparison/difference';
import { OrderedComparison } from '../../../lib/kernel/comparison/ordered';

function differenceOf(expected, actual) {
  const comparison = new OrderedComparison(expected);
  for (const event of actual) {
    const difference = comparison.add(event);
    if (difference) return difference;
  }
  return comparison.advance(Infinity);
}

describe('comparing traces', () => {
  it('agrees with comparing each channel by itself', () => {
    const event = fc.record(
      { time: fc.nat(1), channel: fc.constantFrom('a', 'b'), data: fc.nat(1) },
      { noNullPrototype: true },
    );
    const byTime = (events) => events.toSorted((a, b) => a.time - b.time);
    const byChannel = (events) => events.toSorted((a, b) => a.channel.localeCompare(b.channel));
    const pair = fc
      .array(event, { maxLength: 5 })
      .chain((events) => fc.tuple(fc.shuffledSubarray(events), fc.shuffledSubarray(events)));
    const property = fc.property(pair, (traces) => {
      const [expected, actual] = traces.map(byTime);
      assert.equal(
        differenceOf(expected, actual) === undefined,
        isDeepStrictEqual(byChannel(expected), byChannel(actual)),
      );
    });
    fc.assert(property, { seed: 1, numRuns: 2000 });
  });

  it('misses an event as soon as its instant has passed', () => {
    const expected = { time: 5, channel: 'a', data: 1 };
    const comparison = new OrderedComparison([expected]);
    assert.equal(comparison.advance(5), undefined);
    assert.deepEqual(comparison.advance(6), { expected });
  });

  it('names the property that differs, with both types', () => {
    const at = (data) => ({ time: 1500, channel: 'pump', data });
    assert.equal(
      describeDifference(
        differenceOf([at({ payload: { dose: [1, 2] } })], [at({ payload: { dose: [1, '2'] } })]),
        'Tab › pump',
      ),
      'Tab › pump, at 1.5 s: payload.dose.1: expected 2 (number), got "2" (string)',
    );
  });
});
