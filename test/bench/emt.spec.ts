import assert from 'node:assert/strict';
import { CONTENDERS, Landscape } from '../../bench/emt/searches';
import { mannWhitneyLess } from '../../bench/support/mann-whitney';

describe('the Mann-Whitney test', () => {
  // From SciPy's mannwhitneyu, with the alternative "less" and the asymptotic method.
  for (const [name, lower, higher, p] of [
    ['no ties', [20, 11, 17, 12], [19, 22, 16, 29, 24], 0.0556734433],
    ['the other side', [19, 22, 16, 29, 24], [20, 11, 17, 12], 0.9669037101],
    ['ties', [1, 2, 2, 3, 3, 3, 4], [3, 4, 4, 5, 5, 6], 0.00649992718],
    ['a constant sample', Array(30).fill(5), Array.from({ length: 30 }, (_, at) => at + 6), 6.05890199e-13],
  ]) {
    it(`gives the known p-value with ${name}`, () => {
      assert.ok(Math.abs(mannWhitneyLess(lower, higher) / p - 1) < 1e-6);
    });
  }

  it('finds nothing where all values are equal', () => assert.equal(mannWhitneyLess([1, 1], [1, 1]), 1));
});

describe("the study's accounts", () => {
  const mutant = (site, killed, changed) => ({
    operator: 'RRO',
    element: 'a',
    site,
    cells: [{ killed, time: 2 }],
    sightings: [[{ reached: 9, changed }]],
  });
  const landscape = new Landscape(
    {
      suites: [{ name: 'written', scenarios: [0], watchTime: 3 }],
      mutants: [mutant('1', true, 900), mutant('2', true, 900), mutant('3', false, 0), mutant('4', false, 1)],
    },
    0,
  );
  const search = (name) =>
    landscape.search(
      CONTENDERS.find((contender) => contender.name === name),
      1,
    );

  it('charge probing as the runs that its time would buy, and nothing more for a proved survivor', () => {
    assert.deepEqual(search('informed'), [
      { runs: 1.5, milliseconds: 3 },
      { runs: 2.5, milliseconds: 5 },
    ]);
  });

  it("charge the paper's strategies a run for each mutant", () => {
    for (const name of ['random', 'emt', 'guided']) {
      const [first, second] = search(name);
      assert.ok(Number.isInteger(first.runs) && first.runs >= 1 && second.runs > first.runs);
      assert.equal(second.milliseconds, second.runs * 2);
    }
  });
});
