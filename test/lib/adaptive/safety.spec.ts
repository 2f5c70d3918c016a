import assert from 'node:assert/strict';
import fc from 'fast-check';
import { checkState } from '../../../lib/adaptive/state';
import { Veritas } from '../../../lib/adaptive/veritas';
import { boundsOf, setOf } from '../../support/adaptive';

const RUNS = { seed: Number(process.env.SEED ?? 2018), numRuns: Number(process.env.RUNS ?? 250) };

const JUNK = [
  undefined,
  null,
  NaN,
  Infinity,
  -Infinity,
  'high',
  '',
  {},
  [],
  0,
  -0,
  -1,
  1e308,
  -1e308,
  5e-324,
];
const level = fc.integer({ min: -20, max: 20 });

/** A test at some scale, and spells of readings around its numbers. */
const cases = fc
  .record({
    numbers: fc.array(level, { minLength: 5, maxLength: 5 }),
    scale: fc.constantFrom(1, 0.1, 1e-9, 1e12),
    omitted: fc.constantFrom([], [], [], ['lower'], ['upper'], ['lower', 'upper']),
    type: fc.constantFrom(null, null, null, 'exact'),
    invariant: fc.constantFrom(false, false, false, true),
    sigma: fc.constantFrom(0.01, 1, 2, 12, 'random', 'saw'),
    spells: fc.array(
      fc.record({
        value: fc.oneof({ arbitrary: level, weight: 6 }, fc.record({ junk: fc.constantFrom(...JUNK) })),
        slope: fc.constantFrom(0, 0, 0.37, -0.37),
        length: fc.integer({ min: 1, max: 10 }),
        utility: fc.constantFrom(1, 1, 1, 0.2, true, 0, 0, -1, false, undefined, null, 'unknown', NaN),
        place: fc.constantFrom('a', 'a', 'a', 'b'),
      }),
      { minLength: 1, maxLength: 20, size: 'max' },
    ),
  })
  .map(({ numbers, scale, omitted, type, invariant, sigma, spells }) => {
    const [lowest, lower, expected, upper, highest] = numbers
      .toSorted((a, b) => a - b)
      .map((value) => value * scale);
    const test = {
      measure: 'value',
      utility: 'utility',
      context: 'place',
      type,
      invariant,
      lower,
      expected,
      upper,
      safety: [lowest, highest],
    };
    for (const name of omitted) test[name] = undefined;
    const events = spells.flatMap(({ value, slope, length, ...rest }) =>
      Array.from({ length }, (_, at) => ({
        ...rest,
        value: typeof value === 'number' ? (value + slope * at) * scale : value.junk,
      })),
    );
    return { test, sigma, events };
  });

const isViolated = ({ utility }) => [0, -1, false].includes(utility);
const isSatisfied = ({ utility }) => [1, 0.2, true].includes(utility);

/** Calls `check` with each event, its verdict, the fixed test's, and the bounds that the event left. */
function holdsOverHistories(modes, check) {
  const seen = { adapted: 0 };
  fc.assert(
    fc.property(cases, fc.constantFrom(...modes), ({ test, sigma, events }, mode) => {
      const set = setOf({ mode, sigma, tests: [test] });
      const [adaptive, fixed] = [new Veritas(set), Object.assign(new Veritas(set), { frozen: true })];
      for (const event of events) {
        const [{ verdict }] = adaptive.judge(event);
        const after =
          adaptive.boundsOf(set.tests[0]).find(({ context }) => context === event.place)?.bounds ?? verdict;
        seen.adapted += Number(verdict.adapted);
        check({ test, event, verdict, after, fixed: fixed.judge(event)[0].verdict });
      }
    }),
    RUNS,
  );
  assert.ok(seen.adapted > RUNS.numRuns / 4, 'these histories hardly make tests adapt');
}

describe('adaptive tests over random histories', () => {
  it('keep their bounds in order and within safety, and invariants still, in both modes', () => {
    holdsOverHistories(['safe', 'paper'], ({ test, verdict, after, fixed }) => {
      const row = [test.safety[0], ...boundsOf(after), test.safety[1]];
      assert.ok(
        row.every((value, at) => Number.isFinite(value) && (at === 0 || row[at - 1] <= value)),
        String(row),
      );
      assert.ok(verdict.fitness >= 0 && verdict.fitness <= 1);
      const { measured, lower, upper } = verdict;
      assert.equal(verdict.passed, measured !== null && lower <= measured && measured <= upper);
      assert.equal(verdict.adapted, String(boundsOf(after)) !== String(boundsOf(verdict)));
      if (test.invariant) assert.deepEqual(verdict, fixed);
    });
  });

  it('adapt only to settle a disagreement, and lose no fault that a fixed test raises', () => {
    holdsOverHistories(['safe'], ({ event, verdict, after, fixed }) => {
      if (fixed.fault && fixed.fault !== 'unexplained') assert.ok(verdict.fault);
      if (!Number.isFinite(event.value)) assert.deepEqual([verdict.passed, verdict.adapted], [false, false]);
      if (!verdict.adapted) return;
      assert.ok(verdict.passed ? isViolated(event) : isSatisfied(event));
      assert.equal(after.lower <= event.value && event.value <= after.upper, !verdict.passed);
      // A violation takes away, or brings back what was written. It never makes a new value pass.
      const within = ({ lower, upper }) => lower <= after.lower && after.upper <= upper;
      if (isViolated(event)) assert.ok(within(verdict) || within(fixed));
    });
  });

  it('grow to twice their width at most, and only half way to the safety band', () => {
    holdsOverHistories(['safe'], ({ test, after, fixed }) => {
      if ((test.lower === undefined) !== (test.upper === undefined)) return;
      const [written, band] = [fixed.upper - fixed.lower, test.safety[1] - test.safety[0]];
      assert.ok(after.upper - after.lower <= Math.min(2 * written, (written + band) / 2) * (1 + 1e-9));
    });
  });

  it('go on from stored state just as if they had not stopped', () => {
    fc.assert(
      fc.property(cases, fc.constantFrom('safe', 'paper'), fc.nat(), ({ test, sigma, events }, mode, cut) => {
        const set = setOf({ mode, sigma, tests: [test] });
        const [before, rest] = [events.slice(0, cut % events.length), events.slice(cut % events.length)];
        const first = new Veritas(set);
        for (const event of before) first.judge(event);
        const second = new Veritas(set, { state: checkState(JSON.parse(JSON.stringify(first.save()))) });
        assert.deepEqual(
          rest.map((event) => second.judge(event)),
          rest.map((event) => first.judge(event)),
        );
      }),
      RUNS,
    );
  });
});
