import assert from 'node:assert/strict';
import { seededRandom } from '../../../lib/base/random/seeded';
import { describeEstimate, estimate } from '../../../lib/mutation/results/estimate';

const none = { killed: 0, total: 0 };
const rounded = ({ score, low, high }) => [score, low, high].map((value) => Number(value.toFixed(2)));

describe('the estimate of a score', () => {
  it("is Wilson's interval in an endless population", () => {
    // Newcombe (1998), "Two-sided confidence intervals for the single proportion", table I.
    const wilson = (killed, total) =>
      rounded(estimate({ known: none, sample: { killed, total }, unsampled: 1e12 }));
    assert.deepEqual(wilson(81, 263), [30.8, 25.53, 36.62]);
    assert.deepEqual(wilson(0, 20), [0, 0, 16.11]);
  });

  it('is exact when all ran, and spans what is possible when none did', () => {
    const known = { killed: 0, total: 60 };
    assert.deepEqual(
      rounded(estimate({ known, sample: { killed: 30, total: 40 }, unsampled: 0 })),
      [30, 30, 30],
    );
    assert.deepEqual(rounded(estimate({ known, sample: none, unsampled: 40 })), [0, 0, 40]);
  });

  it('holds the true score in about 95 of 100 samples', () => {
    const random = seededRandom(1, 'coverage');
    const known = { killed: 0, total: 300 };
    for (const [population, size] of [
      [4000, 100],
      [500, 400],
      [1000, 40],
    ]) {
      let held = 0;
      for (let round = 0; round < 2000; round++) {
        // Counts are whole, so the coverage at any one score is a little off. It is right on average.
        const killed = Math.round(random() * population);
        const truth = (100 * killed) / (population + known.total);
        let hits = 0;
        for (let drawn = 0; drawn < size; drawn++)
          if (random() * (population - drawn) < killed - hits) hits++;
        const { low, high } = estimate({
          known,
          sample: { killed: hits, total: size },
          unsampled: population - size,
        });
        if (low <= truth && truth <= high) held++;
      }
      assert.ok(held >= 1870 && held <= 1930, `${size} of ${population}: ${held} of 2000`);
    }
  });

  it('is worded with its interval rounded outwards', () => {
    const figures = { score: 62.2, low: 58.9, high: 65.1, sampled: 540, population: 4200 };
    assert.equal(describeEstimate(figures), '62% (58% to 66%, from a sample of 540 of 4,200 mutants)');
    assert.match(describeEstimate({ ...figures, sampled: 0 }), /^58% to 66% \(there was no time/);
  });
});
