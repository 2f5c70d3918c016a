import assert from 'node:assert/strict';
import { anova, mannWhitney } from '../../bench/support/statistics';

const near = (actual, expected, share = 1e-6) =>
  assert.ok(Math.abs(actual / expected - 1) < share, `${actual} is not ${expected}`);

describe('the Mann-Whitney test', () => {
  // From SciPy's mannwhitneyu, with the alternative "less" and the asymptotic method.
  for (const [name, lower, higher, p] of [
    ['no ties', [20, 11, 17, 12], [19, 22, 16, 29, 24], 0.0556734433],
    ['the other side', [19, 22, 16, 29, 24], [20, 11, 17, 12], 0.9669037101],
    ['ties', [1, 2, 2, 3, 3, 3, 4], [3, 4, 4, 5, 5, 6], 0.00649992718],
    ['a constant sample', Array(30).fill(5), Array.from({ length: 30 }, (_, at) => at + 6), 6.05890199e-13],
  ]) {
    it(`gives the known p-value with ${name}`, () => {
      assert.ok(
        Math.abs(mannWhitney(lower, higher, { alternative: 'less', continuity: true }).p / p - 1) < 1e-6,
      );
      assert.ok(
        Math.abs(mannWhitney(higher, lower, { alternative: 'greater', continuity: true }).p / p - 1) < 1e-6,
      );
    });
  }

  // Granda et al., Tables 5 and 7: first-order against higher-order mutants, two-sided and not corrected for continuity.
  for (const [name, first, higher, expected] of [
    [
      'fault detection',
      [0.71, 0.74, 0.63, 0.71, 0.61, 0.74, 0.58],
      [1, 1, 0.93, 1, 0.9, 1, 1],
      [0, -3.209, 0.00133],
    ],
    ['fault types', [0.83, 0.8, 0.86, 0.8, 1, 0.75, 0.86], [1, 1, 1, 1, 0.88, 1, 1], [4, -2.804, 0.00504]],
    [
      'mutation score',
      [0.87, 0.8, 0.75, 0.9, 0.75, 0.82, 0.74],
      [1, 1, 0.89, 1, 0.96, 1, 1],
      [1, -3.075, 0.00211],
    ],
  ]) {
    it(`gives the published result for ${name}`, () => {
      const { u, z, p } = mannWhitney(first, higher);
      assert.deepEqual([u, Number(z.toFixed(3)), Number(p.toFixed(5))], expected);
    });
  }

  it('finds nothing where all values are equal', () =>
    assert.deepEqual(mannWhitney([1, 1], [1, 1]), { u: 2, z: 0, p: 1 }));
});

describe('one-way ANOVA', () => {
  it('agrees with the closed form for three groups', () => {
    // Sums of squares of 84 between and 68 within. With two degrees between, p is (within / total) ** (15 / 2).
    const { f, degrees, p } = anova([
      [6, 8, 4, 5, 3, 4],
      [8, 12, 9, 11, 6, 8],
      [13, 9, 11, 8, 7, 12],
    ]);
    assert.deepEqual(degrees, [2, 15]);
    near(f, 42 / (68 / 15));
    near(p, (68 / 152) ** 7.5);
  });

  it("agrees with Student's t for two groups, on either side of the middle", () => {
    // With two degrees of freedom, the two-sided p of t is 1 - t / sqrt(2 + t * t). Here t * t is shift * shift / 2.
    for (const shift of [0.1, 1, 30])
      near(
        anova([
          [0, 2],
          [shift, shift + 2],
        ]).p,
        1 - shift / Math.sqrt(4 + shift ** 2),
      );
  });

  it('finds nothing in equal values, and is certain of groups that differ with no spread', () => {
    assert.equal(
      anova([
        [0.1, 0.1, 0.1],
        [0.1, 0.1],
      ]).p,
      1,
    );
    assert.equal(
      anova([
        [1, 1],
        [2, 2],
      ]).p,
      0,
    );
  });

  it('refuses too few values', () => assert.throws(() => anova([[1], [2]]), /more values than groups/));
});
