import assert from 'node:assert/strict';
import fc from 'fast-check';
import { seededRandom } from '../../../lib/base/random/seeded';
import { fitnessAmong, replay, STRATEGIES } from '../../../lib/mutation/strategies';
import { RANDOM_SKIPPING_UNREACHED } from '../../../bench/emt/yardstick';
import { decode, encode, encodingOf, shiftGene } from '../../../lib/mutation/strategies/encoding';
import { breed, mutantsToRun, score, seedPopulation } from '../../../lib/mutation/strategies/evolution';

const range = (count) => Array.from({ length: count }, (_, index) => index);
/** `shape` gives, for each operator, the number of variants at each of its sites. */
const candidatesOf = (shape) =>
  Object.entries(shape).flatMap(([operator, sites]) =>
    sites.flatMap((variants, site) =>
      range(variants).map(() => ({ operator, element: 'e', site: `${site}` })),
    ),
  );
const ones = (count) => range(count).map(() => 1);
const order = (...args) => replay(...args).map(({ mutant }) => mutant);
const share = (items, test) => items.filter(test).length / items.length;

describe("EMT's encoding", () => {
  it("maps location 4 of 6 to the second of two, as the paper's example does", () => {
    const encoding = encodingOf(candidatesOf({ A: [1, 1], B: [2, 2, 2] }));
    assert.deepEqual(encoding.ranges, ['2', '6', '2']);
    assert.deepEqual(
      range(6).map((index) => decode(encoding, ['1', `${index + 1}`, '1'])),
      [0, 0, 0, 1, 1, 1],
    );
    assert.equal(decode(encoding, ['2', '3', '2']), 5);
  });

  it('makes each variant a location where their number varies', () => {
    assert.deepEqual(encodingOf(candidatesOf({ A: [1, 3] })).table, [[[0], [1], [2], [3]]]);
  });

  it('wraps a gene round without ever giving 0', () => {
    const encoding = encodingOf(candidatesOf({ A: ones(6) }));
    const shifted = [-7, -1, 5, 6].map((by) => shiftGene(encoding, ['1', '1', '1'], 1, by)[1]);
    assert.deepEqual(shifted, ['6', '6', '6', '1']);
  });

  it('finds every mutant again when the range passes 2^53', () => {
    const primes = [11, 13, 17, 19, 23, 29, 31, 37, 41, 43, 47, 53, 59];
    const candidates = candidatesOf(Object.fromEntries(primes.map((prime) => [prime, ones(prime)])));
    const encoding = encodingOf(candidates);
    assert.ok(BigInt(encoding.ranges[1]) > 2n ** 53n);
    const random = seededRandom(1);
    for (const mutant of candidates.keys())
      assert.equal(decode(encoding, encode(encoding, mutant, random)), mutant);
  });
});

describe("EMT's fitness", () => {
  it('is best for a survivor, and one less for a mutant that is difficult to kill', () => {
    const rows = [[], [0], [1], [1]];
    const fitness = fitnessAmong(rows, 2);
    assert.deepEqual(rows.map(fitness.of), [8, 7, 6, 6]);
    assert.deepEqual(rows.map(fitness.isStrong), [true, true, false, false]);
  });

  it('tells apart, when graded, survivors that were not reached, were reached, and changed a value', () => {
    const watched = [
      [0, 0],
      [1, 0],
      [1, 1],
      [1, 1],
    ].map(([reached, changed]) => ({ 0: { reached, changed } }));
    const candidates = candidatesOf({ A: ones(4) }).map((each, at) => ({
      ...each,
      watchResults: watched[at],
    }));
    const fitnessOf = (graded) => {
      const seeded = seedPopulation({ candidates, scenarioCount: 1 }, { seed: 1, guided: false, graded });
      const individuals = range(4).map((mutant) => ({ mutant }));
      return score({ ...seeded, individuals }, [[], [], [], [0]].entries()).individuals.map(
        ({ fitness }) => fitness,
      );
    };
    assert.deepEqual(fitnessOf(false), [4, 4, 4, 3]);
    // The column sums to 0 + 0.25 + 0.5 + 1.
    assert.deepEqual(fitnessOf(true), [4, 4 - 0.25 * 1.75, 4 - 0.5 * 1.75, 4 - 1.75]);
  });
});

describe("EMT's steps", () => {
  const space = { candidates: candidatesOf({ few: ones(10), many: ones(990) }), scenarioCount: 1 };
  const isFew = ({ mutant }) => mutant < 10;

  it('draw operators evenly, and when guided, mutants evenly', () => {
    const seeded = (guided) => seedPopulation(space, { seed: 1, guided, population: 1 }).individuals;
    assert.ok(Math.abs(share(seeded(false), isFew) - 0.5) < 0.06);
    assert.ok(share(seeded(true), isFew) < 0.03);
    assert.equal(seedPopulation(space, { seed: 1, guided: false }).individuals.length, 50);
  });

  it('never select a parent that has no fitness', () => {
    const first = seedPopulation(space, { seed: 1, guided: false, crossover: 0, mutation: 0, newcomers: 0 });
    const individuals = first.individuals.map((one) => ({ ...one, fitness: isFew(one) ? 1 : 0 }));
    assert.equal(share(breed({ ...first, individuals }).individuals, isFew), 1);
  });

  it('when guided, mutate the operator towards the strong mutants', () => {
    const options = { seed: 1, guided: true, population: 1, crossover: 0, mutation: 1, newcomers: 0 };
    const first = seedPopulation(space, options);
    const rows = range(500).map((mutant) => [mutant, mutant < 10 ? [] : [0]]);
    const scored = score(first, rows);
    const individuals = scored.individuals.filter((one) => !isFew(one));
    // A third of mutations take the operator, and nine in ten of those follow the strong mutants.
    assert.ok(Math.abs(share(breed({ ...scored, individuals }).individuals, isFew) - 0.3) < 0.06);
  });

  it('give the order of the strategy when their state passes through JSON', () => {
    const small = { candidates: candidatesOf({ A: [5, 5, 5], B: ones(7), C: [2, 2] }), scenarioCount: 3 };
    const matrix = small.candidates.map((_, mutant) => range(mutant % 4));
    const copy = (state) => JSON.parse(JSON.stringify(state));
    const seen = [];
    for (let state = seedPopulation(small, { seed: 7, guided: true }); state.untried.length > 0;) {
      const mutants = mutantsToRun(copy(state));
      seen.push(...mutants);
      state = breed(
        copy(
          score(
            state,
            mutants.map((mutant) => [mutant, matrix[mutant]]),
          ),
        ),
      );
    }
    assert.deepEqual(seen, order(STRATEGIES.guided, small, matrix, { seed: 7 }));
  });
});

describe('every strategy', () => {
  const GRADES = {
    unknown: null,
    unreached: { reached: 0, changed: 0 },
    reached: { reached: 2, changed: 0 },
  };
  const cell = fc.constantFrom('unknown', 'unreached', 'reached', 'changed', 'killed', 'killed unseen');
  const mutants = fc.array(
    fc.record({
      operator: fc.constantFrom('A', 'B', 'C'),
      element: fc.constantFrom('x', 'y'),
      site: fc.constantFrom('1', '2', '3'),
      setAside: fc.nat(5).map((draw) => draw === 0),
      cells: fc.tuple(cell, cell),
    }),
    { maxLength: 40, size: 'max' },
  );
  const watchResultOf = (grade) =>
    grade === 'killed unseen' ? null : grade in GRADES ? GRADES[grade] : { reached: 2, changed: 1 };

  for (const [name, kind] of Object.entries({ ...STRATEGIES, skipping: RANDOM_SKIPPING_UNREACHED })) {
    it(`${name}: settles each mutant once, skips no killer, and on a budget stops early in the same order`, () => {
      const check = (drawn, seed, limit) => {
        const candidates = drawn.map((one) => ({ ...one, watchResults: one.cells.map(watchResultOf) }));
        const matrix = drawn.map(({ cells }) => range(2).filter((at) => cells[at].startsWith('killed')));
        const space = { candidates, scenarioCount: 2 };
        const trials = replay(kind, space, matrix, { seed });
        assert.deepEqual(
          trials.map(({ mutant }) => mutant).sort((a, b) => a - b),
          range(drawn.length).filter((mutant) => !drawn[mutant].setAside),
        );
        for (const { mutant, scenarios } of trials)
          assert.ok(matrix[mutant].every((at) => scenarios.includes(at)));
        const cost = (some) => some.filter(({ scenarios }) => scenarios.length > 0).length;
        const limited = replay(kind, space, matrix, { seed, limit });
        assert.equal(cost(limited), Math.min(limit, cost(trials)));
        assert.deepEqual(limited, trials.slice(0, limited.length));
      };
      fc.assert(fc.property(mutants, fc.nat(), fc.nat(20), check), { seed: 1, numRuns: 40 });
    });
  }
});

describe('the informed strategy', () => {
  it('takes proven survivors for nothing, and then those that differ least', () => {
    const candidates = [900, 0, 1, 30].map((changed) => ({
      operator: 'A',
      element: 'e',
      site: '1',
      watchResults: [{ reached: 1000, changed }],
    }));
    assert.deepEqual(
      replay(STRATEGIES.informed, { candidates, scenarioCount: 1 }, [], { seed: 1, limit: 2 }),
      [
        { mutant: 1, scenarios: [] },
        { mutant: 2, scenarios: [0] },
        { mutant: 3, scenarios: [0] },
      ],
    );
  });

  for (const trait of ['operator', 'element']) {
    it(`learns which ${trait} has the survivors`, () => {
      const candidates = range(200).map((index) => ({
        operator: 'A',
        element: 'e',
        site: `${index}`,
        [trait]: `${index % 4}`,
      }));
      const matrix = candidates.map((_, mutant) => (mutant % 4 === 2 ? [] : [0]));
      for (const seed of range(5)) {
        const first = order(STRATEGIES.informed, { candidates, scenarioCount: 1 }, matrix, {
          seed,
          limit: 60,
        });
        assert.equal(first.filter((mutant) => mutant % 4 === 2).length, 50);
      }
    });
  }
});
