import assert from 'node:assert/strict';
import fc from 'fast-check';
import { expressionOn } from './expression-support';

const ascending = (values) => values.toSorted((a, b) => a - b);
const sum = (values) => values.reduce((a, b) => a + b, 0);
const mean = (values) => sum(values) / values.length;

/** Each aggregate by its definition, from the whole window. */
const DEFINITIONS = {
  'sum(v)': sum,
  'avg(v)': mean,
  'min(v)': (values) => Math.min(...values),
  'max(v)': (values) => Math.max(...values),
  'median(v)': (values) => mean(ascending(values).slice((values.length - 1) >> 1, (values.length >> 1) + 1)),
  'avedev(v)': (values) => mean(values.map((v) => Math.abs(v - mean(values)))),
  'count(distinct v)': (values) => new Set(values).size,
  'count(*, v > 0)': (values) => values.filter((v) => v > 0).length,
  'first(v)': (values) => values[0],
  'last(v)': (values) => values.at(-1),
};

describe('EPL aggregates', () => {
  for (const [text, define] of Object.entries(DEFINITIONS)) {
    it(`keeps ${text} as if it were computed afresh`, () => {
      const { over } = expressionOn(text, 'create schema E(v int)');
      const series = fc.array(fc.integer({ min: -9, max: 9 }), { maxLength: 80, size: 'max' });
      const property = fc.property(series, fc.integer({ min: 1, max: 20 }), (values, length) => {
        over(
          values.map((v) => ({ v })),
          length,
        ).forEach((result, index) => {
          const expected = define(values.slice(Math.max(0, index + 1 - length), index + 1));
          assert.ok(result !== null && Math.abs(result - expected) < 1e-9, `${result} is not ${expected}`);
        });
      });
      fc.assert(property, { seed: 5, numRuns: 30 });
    });
  }

  it('sums longs exactly', () => {
    const { over } = expressionOn('sum(v)', 'create schema E(v long)');
    assert.deepEqual(over([{ v: 2n ** 60n }, { v: 1 }, { v: 2 }], 2), [2n ** 60n, 2n ** 60n + 1n, 3]);
  });
});
