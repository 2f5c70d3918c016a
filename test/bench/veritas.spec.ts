import assert from 'node:assert/strict';
import { boxOf } from '../../bench/veritas/box-plots';
import { findingsOf } from '../../bench/veritas/sigma-study';
import { DISTRIBUTIONS } from '../../bench/veritas/systems/distributions';
import { seededRandom } from '../../lib/base/random/seeded';
import { mean } from '../../bench/support/statistics';

describe('the study of adaptive tests', () => {
  it('has ten kinds of noise, each of mean 0 and deviation 1', () => {
    assert.equal(Object.keys(DISTRIBUTIONS).length, 10);
    for (const [name, draw] of Object.entries(DISTRIBUTIONS)) {
      const random = seededRandom(1, name);
      const values = Array.from({ length: 8000 }, () => draw(random));
      assert.ok(
        Math.abs(mean(values)) < 0.05 && Math.abs(mean(values.map((value) => value ** 2)) - 1) < 0.12,
        name,
      );
    }
  });

  it("draws Tukey's box", () => {
    assert.deepEqual(boxOf([30, 1, 2, 3, 4, 5, 6, 7]), {
      quartiles: [2.75, 4.5, 6.25],
      whiskers: [1, 7],
      outliers: [30],
    });
  });

  it('can find each of the two findings false', () => {
    const sample = (shift) => ({ fitness: Array.from({ length: 20 }, (_, at) => shift + at / 20) });
    const found = (...shifts) => {
      const { adaptingWins, sigmaIsIdle } = findingsOf(sample(0), shifts.map(sample));
      return [adaptingWins, sigmaIsIdle];
    };
    assert.deepEqual(
      [found(1, 1, 1), found(1, 1, 2), found(0, 0, 0), found(-1, -1, -1)],
      [
        [true, true],
        [true, false],
        [false, true],
        [false, true],
      ],
    );
  });
});
