import assert from 'node:assert/strict';
import { CONTENDERS, Landscape } from '../../bench/emt/searches';

describe("the study's accounts", () => {
  const mutant = (site, killed, changed) => ({
    operator: 'RRO',
    element: 'a',
    site,
    cells: [{ killed, time: 2 }],
    watchResults: [[{ reached: 9, changed }]],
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
