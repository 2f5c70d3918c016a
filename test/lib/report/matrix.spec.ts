import assert from 'node:assert/strict';
import fc from 'fast-check';
import { gradeOf } from '../../../lib/mutation/results/matrix';
import { formatSummary, renderHtmlReport, toMutationReport } from '../../../lib/report';
import { fitnessBars } from '../../../lib/report/findings';
import { campaignWithRows } from './campaign';

const analyse = (...rows) => toMutationReport(campaignWithRows(rows)).analysis;

describe('what the kill matrix shows', () => {
  it('grades a cell by its watch result and its run', () => {
    const watchResults = [
      { reached: 0, changed: 0 },
      { reached: 2, changed: 0 },
      { reached: 2, changed: 1 },
      null,
    ];
    const grades = (killed) => watchResults.map((watchResult) => gradeOf(watchResult, killed));
    assert.deepEqual(grades(undefined), ['unreached', 'reached', null, null]);
    assert.deepEqual(grades(false), ['unreached', 'reached', 'changed', 'changed']);
    assert.deepEqual(grades(true), ['killed', 'killed', 'killed', 'killed']);
  });

  it('has the strong mutants, the fitness and the curve of a full matrix', () => {
    const { strong, fitness, curve } = analyse('r.', '.K', 'Kc', 'cK', 'cc');
    assert.deepEqual(strong, { potentiallyEquivalent: ['0', '4'], difficultToKill: ['2'], undecided: [] });
    assert.deepEqual(fitness, {
      best: 10,
      counts: [
        { fitness: 8, mutants: 2 },
        { fitness: 9, mutants: 1 },
        { fitness: 10, mutants: 2 },
      ],
    });
    assert.deepEqual(curve, [1, 1, 2, 2, 3]);
  });

  it('calls no mutant difficult to kill while its row or its column has an empty cell', () => {
    for (const rows of [
      ['K?', '.K', '.K'],
      ['Kc', '?K', '.K'],
      ['Kc', '??'],
    ]) {
      assert.deepEqual(analyse(...rows).strong, {
        potentiallyEquivalent: [],
        difficultToKill: [],
        undecided: ['0'],
      });
    }
    assert.equal(analyse('K?').fitness, undefined);
  });

  it('keeps one of two scenarios that kill the same, and any that might kill what no other does', () => {
    assert.deepEqual(analyse('KKc', 'KKr').redundantScenarios, ['b', 'c']);
    assert.deepEqual(analyse('K??', '.?.').redundantScenarios, ['c']);
    assert.deepEqual(analyse('cc').redundantScenarios, []);
  });

  it('claims nothing that filling the empty cells could refute', () => {
    const row = fc.array(fc.constantFrom('K', 'c', 'c', 'c', '?', '!'), { minLength: 3, maxLength: 3 });
    const check = (drawn) => {
      // `!` is an empty cell that hides a kill.
      const truth = drawn.map((cells) => cells.join('').replaceAll('!', 'K').replaceAll('?', 'c'));
      const claimed = analyse(...drawn.map((cells) => cells.join('').replaceAll('!', '?')));
      const killers = (cells) => [...'abc'].filter((_, at) => cells[at] === 'K');
      for (const id of claimed.strong.potentiallyEquivalent) assert.deepEqual(killers(truth[id]), []);
      for (const id of claimed.strong.difficultToKill) {
        const [only, ...others] = killers(truth[id]);
        assert.deepEqual([others, truth.filter((cells) => killers(cells).includes(only)).length], [[], 1]);
      }
      for (const all of truth.map(killers).filter((names) => names.length > 0))
        assert.ok(all.some((name) => !claimed.redundantScenarios.includes(name)));
    };
    fc.assert(fc.property(fc.array(row, { minLength: 1, maxLength: 4 }), check), { seed: 1, numRuns: 500 });
  });

  it('gathers many fitness values into ranges, and loses no mutant', () => {
    const counts = [...Array(41).keys()].map((step) => ({ fitness: 60 + step, mutants: 1 }));
    const bars = fitnessBars({ best: 100, counts });
    assert.deepEqual(
      bars.slice(0, 3).map(({ label, strong }) => [label, strong]),
      [
        ['100', true],
        ['99', true],
        ['94–98', false],
      ],
    );
    assert.deepEqual(
      bars.map(({ mutants }) => mutants),
      [1, 1, 5, 5, 5, 5, 5, 5, 5, 4],
    );
  });

  it('is told in the terminal and on the page', () => {
    const campaign = campaignWithRows(['r..', '.KK', 'Kc.', 'cKc', 'cc.'], { strategy: 'informed' });
    const summary = formatSummary(campaign);
    assert.match(summary, /2 that no scenario kills .*, 1 difficult to kill\n.* only "a" noticed/);
    assert.match(summary, /kill nothing that the rest miss: c\n/);
    assert.match(summary, /4 of 5 valid mutants ran, and 1 more was known to survive with no run/);
    assert.match(summary, /1 after 0 runs, 1 after 1 run, 2 after 2 runs, 2 after 3 runs, 3 after 4 runs/);
    const page = renderHtmlReport({ ...campaign, scenarios: ['a', 'b', '"><img src=x>'] });
    assert.equal(page.match(/<td class="killed"/g).length, 4);
    assert.ok(page.includes('3 strong mutants found in 4 runs') && !page.includes('<img src=x>'));
  });
});
