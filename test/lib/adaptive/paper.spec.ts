import assert from 'node:assert/strict';
import { DEFAULT_SEARCH } from '../../../lib/adaptive/adaptive-test';
import { evolve } from '../../../lib/adaptive/search/one-plus-one';
import { divideBySigma } from '../../../lib/adaptive/search/rules';
import { afterStep, sigmaAt } from '../../../lib/adaptive/search/sigma';
import { boundsOf, DIFFUSION, diffusion, failures, setOf, steady } from '../../support/adaptive';

describe("the paper's fitness", () => {
  const exact = { lower: null, upper: null };
  for (const [name, changes, measured, expected] of [
    ['an exact invariant that holds', { ...exact, invariant: true }, 8, 1],
    ['an exact invariant that fails', { ...exact, invariant: true }, 8.1, 0.6],
    ['a ranged invariant at its bound', { invariant: true }, 10, 1],
    ['a ranged invariant past safety', { invariant: true }, 14, 0],
    ['an exact test', exact, 10, 0.4 * (1 - 2 / 8) + 0.6],
    ['a ranged test inside its bounds', {}, 6.2, 1],
    ['a ranged test above them', {}, 12, 0.4 * (1 - 2 / 10) + 0.6],
    ['a ranged test below safety', {}, 1.5, 0.4 * (1 - 4.5 / 6)],
    ['a reading so far off that the formula goes below 0', {}, 99, 0],
    ['negative bounds', { lower: -10, expected: -8, upper: -6, safety: [-13, -3] }, -12, 0.4 * 0.8 + 0.6],
    ['a bound of zero, by the width', { lower: 0, safety: [-5, 13] }, -1, 0.4 * 0.9 + 0.6],
    ['no reading', {}, undefined, 0],
  ]) {
    it(`is ${Number(expected.toFixed(3))} for ${name}`, () => {
      assert.ok(Math.abs(diffusion(changes).feed([[measured, 1]])[0].fitness - expected) < 1e-12);
    });
  }

  it('takes other weights', () =>
    assert.equal(diffusion({}, { weights: { measured: 1 } }).feed([[12, 1]])[0].fitness, 0.8));
});

describe("the paper's mode", () => {
  const paper = (changes) => diffusion(changes, { mode: 'paper', sigma: 2 });

  it('mutates as Table 2 does, and stops at safety', () => {
    const [test] = setOf([DIFFUSION]).tests;
    assert.deepEqual(boundsOf(divideBySigma(test, test.written, 2, () => 0.7)), [3, 4.4, 5]);
    assert.deepEqual(boundsOf(divideBySigma(test, test.written, 4, () => 0.7)), [3, 3, 3]);
    const [exact] = setOf([{ ...DIFFUSION, type: 'exact' }]).tests;
    assert.deepEqual(boundsOf(divideBySigma(exact, exact.written, 2, () => 0.7)), [4.4, 4.4, 4.4]);
  });

  it('learns a fault, with the child on trial for one reading', () => {
    const verdicts = paper().feed(steady(3, 4, 0));
    assert.deepEqual(
      verdicts.map(({ passed, adapted, upper }) => [passed, adapted, upper]),
      [
        [false, false, 10],
        [false, true, 10],
        [true, false, 5],
      ],
    );
  });

  it('keeps the parent if that is fitter, and does not follow harmless drift', () => {
    assert.equal(failures(paper().feed(steady(20, 12, 0))), 20);
    assert.equal(failures(paper().feed(steady(20, 4, 1))), 20);
  });
});

describe('sigma', () => {
  function valuesOf(sigma, steps) {
    const settings = { ...DEFAULT_SEARCH, sigma };
    let state = { step: 0 };
    return Array.from({ length: steps }, () => {
      const value = sigmaAt(state, settings);
      state = afterStep(state, settings);
      return value;
    });
  }

  it('is drawn from 1 to 12 at each step, if random', () => {
    const values = valuesOf('random', 300);
    assert.equal(new Set(values).size, 300);
    assert.deepEqual([Math.floor(Math.min(...values)), Math.ceil(Math.max(...values))], [1, 12]);
  });

  it('changes after every tenth step by SAW, to values far from the mean', () => {
    const values = valuesOf('saw', 300);
    values.slice(1).forEach((value, step) => assert.equal(value !== values[step], step % 10 === 0));
    assert.ok(values.every((value) => value >= 1 && value <= 12));
    // Uniform draws lie 2.75 from the middle on average, and the furthest of five 4.58.
    assert.ok(values.reduce((sum, value) => sum + Math.abs(value - 6.5), 0) / 300 > 4);
  });
});

describe('(1+1)-ONLINE', () => {
  it('keeps a strictly better child, then searches narrowly, and doubles its step on each loss', () => {
    const children = [5, 3, 3, 9, 9, 9];
    const seen = [];
    const mutate = (parent, step) => (seen.push([parent, step]), children[seen.length - 1] ?? 9);
    assert.equal(evolve(4, { mutate, cost: (genome) => genome }, 8), 3);
    assert.deepEqual(seen.slice(0, 6), [
      [4, 8],
      [4, 8],
      [3, 2],
      [3, 4],
      [3, 8],
      [3, 8],
    ]);
  });
});
