import { seededRandom } from '../base/random/seeded';
import { canAdapt, holds, testIn, type AdaptiveTest, type Bounds, type TestSet } from './adaptive-test';
import { fitnessOf } from './search/fitness';
import { applies, contextOf, isSatisfied, levelIn, numberIn, propertyOf } from './reading';
import { RULES, type Learnt } from './search/rules';
import { afterStep, sigmaAt, type SigmaState } from './search/sigma';
import {
  basisOf,
  isLawful,
  MAX_HISTORY,
  STATE_VERSION,
  type AdaptiveState,
  type Cause,
  type Change,
  type StoredTest,
} from './state';
import { InputError } from '../base/input/input-error';
import { faultOf, type Verdict } from './verdict';

export const MAX_CONTEXTS = 1000;
/** Keeps the state small enough to be saved every second. */
const MAX_CONTEXTS_IN_ALL = 10_000;
const CONTEXTS_PER_PIECE = 100;

export interface Outcome {
  test: string;
  verdict: Verdict;
  /** Set when `verdict.adapted` is. */
  change?: Change;
}

interface Origin {
  time?: number;
  channel?: string;
}

export interface VeritasOptions {
  /** What `save` gave, checked by `checkState` if it has been outside this process. */
  state?: AdaptiveState;
  /** The time for the history of tests that were edited since then. */
  time?: number;
  onWarning?(warning: string): void;
}

/** Runs a set of adaptive tests over events, and keeps what they learn. */
export class Veritas {
  /** While this is set, tests judge by the bounds that they have, and learn nothing. */
  frozen: boolean;
  /** The latest changes, oldest first. */
  readonly history: Change[];
  private readonly learnt = new Map<AdaptiveTest, Map<string, Learnt>>();
  private readonly crowded = new Set<AdaptiveTest>();
  private progress: SigmaState;
  /** What has changed since `pieces` was last read. */
  private readonly touched = new Set<Learnt>();
  private newChanges = 0;

  constructor(
    readonly set: TestSet,
    private readonly options: VeritasOptions = {},
  ) {
    const { state, time = 0 } = options;
    this.frozen = state?.frozen ?? false;
    this.history = state?.history ?? [];
    this.progress = { step: state?.step ?? 0, saw: state?.saw };
    const stored = new Map(state?.tests.map((test) => [test.name, test]));
    for (const test of set.tests) {
      const { basis, contexts = [] } = stored.get(test.name) ?? {};
      const kept = new Map<string, Learnt>();
      const isSame = canAdapt(test) && basis === basisOf(test, set.mode);
      for (const { context, ...learnt } of contexts) {
        if (isSame && isLawful(test, learnt)) kept.set(context, learnt);
        else
          this.record(test, context, {
            time,
            cause: 'edited',
            from: learnt.bounds,
            to: testIn(test, context).written,
          });
      }
      if (kept.size < contexts.length)
        options.onWarning?.(
          `the test "${test.name}" has changed since its bounds were stored, and starts afresh`,
        );
      this.learnt.set(test, kept);
    }
  }

  /** Runs each test that applies to an event's data. */
  judge(data: unknown, origin: Origin = {}): Outcome[] {
    return [...this.judgeEach(data, origin)];
  }

  /** The same, one test at a time. Read it to its end. */
  *judgeEach(data: unknown, { time = 0, channel }: Origin): Generator<Outcome> {
    let hasRun = false;
    for (const test of this.set.tests) {
      if (!applies(test, data, channel)) continue;
      const value = propertyOf(data, test.measure) ?? undefined;
      if (value === undefined && test.skipsMissing) continue;
      hasRun = true;
      yield this.run(test, value, data, time);
    }
    if (hasRun) this.progress = afterStep(this.progress, this.set);
  }

  /** Returns one test, or all, to the written bounds. */
  reset(name?: string, time = 0): Change[] {
    const tests = this.set.tests.filter((test) => name === undefined || test.name === name);
    if (tests.length === 0) throw new InputError(`no test is called "${name}"`);
    return tests.flatMap((test) => {
      for (const learnt of this.learnt.get(test)?.values() ?? []) this.touched.delete(learnt);
      const contexts = this.boundsOf(test);
      this.learnt.get(test)?.clear();
      this.crowded.delete(test);
      return contexts.flatMap(
        ({ context, bounds }) =>
          this.record(test, context, {
            time,
            cause: 'reset',
            from: bounds,
            to: testIn(test, context).written,
          }) ?? [],
      );
    });
  }

  /** The bounds in force in each operating context that a test has met. */
  boundsOf(test: AdaptiveTest): { context: string; bounds: Bounds }[] {
    return [...(this.learnt.get(test) ?? [])].map(([context, { bounds }]) => ({ context, bounds }));
  }

  /** Plain JSON, from which a new instance goes on exactly as this one would. */
  save(): AdaptiveState {
    const tests = [...this.learnt].map(([test, contexts]) => ({
      name: test.name,
      basis: basisOf(test, this.set.mode),
      contexts: [...contexts].map(([context, learnt]) => ({ context, ...learnt })),
    }));
    return JSON.parse(JSON.stringify(this.stateWith(tests, this.history))) as AdaptiveState;
  }

  /** All the state, or what is new since the last call, for `joinPieces`. A reset needs all. They are not copies. */
  *pieces(which: 'all' | 'new'): Generator<AdaptiveState> {
    const isAll = which === 'all';
    for (const [test, learnts] of this.learnt) {
      const contexts = [...learnts]
        .filter(([, learnt]) => isAll || this.touched.has(learnt))
        .map(([context, learnt]) => ({ context, ...learnt }));
      for (let at = 0; at < contexts.length; at += CONTEXTS_PER_PIECE) {
        const some = contexts.slice(at, at + CONTEXTS_PER_PIECE);
        yield this.stateWith([{ name: test.name, basis: basisOf(test, this.set.mode), contexts: some }], []);
      }
    }
    yield this.stateWith(
      [],
      this.history.slice(isAll ? 0 : Math.max(0, this.history.length - this.newChanges)),
    );
    this.touched.clear();
    this.newChanges = 0;
  }

  private stateWith(tests: StoredTest[], history: Change[]): AdaptiveState {
    return { version: STATE_VERSION, ...this.progress, frozen: this.frozen, tests, history };
  }

  private run(general: AdaptiveTest, value: unknown, data: unknown, time: number): Outcome {
    const { mode, weights, seed } = this.set;
    const context = contextOf(general, data);
    const test = testIn(general, context);
    const bounds = this.learnt.get(general)?.get(context)?.bounds ?? test.written;
    const measured = test.exact ? levelIn(value) : numberIn(value);
    const satisfied = isSatisfied(test, data);
    const verdict: Verdict = {
      measured: measured ?? null,
      passed: measured !== undefined && holds(bounds, measured),
      fitness: measured === undefined ? 0 : fitnessOf(test, bounds, measured, weights),
      lower: bounds.lower,
      expected: bounds.expected,
      upper: bounds.upper,
      adapted: false,
    };
    if (test.context.length > 0) verdict.context = context;
    const fault = faultOf(test, { value, measured, passed: verdict.passed, satisfied }, mode);
    if (fault) verdict.fault = fault;
    const outcome = { test: test.name, verdict };
    if (this.frozen || !canAdapt(test) || measured === undefined || satisfied === undefined) return outcome;

    const learnt = this.learntOf(general, context);
    if (learnt) this.touched.add(learnt);
    const random = seededRandom(seed, `${test.name} ${this.progress.step}`);
    const sigma = (): number => sigmaAt(this.progress, this.set);
    const move = learnt && RULES[mode](learnt, { test, measured, satisfied, weights, sigma, random });
    if (!learnt || !move?.to) return outcome;
    learnt.bounds = move.to;
    const change = this.record(test, context, {
      time,
      cause: move.cause,
      measured,
      from: bounds,
      to: move.to,
    });
    verdict.adapted = change !== undefined;
    return { ...outcome, change };
  }

  private learntOf(test: AdaptiveTest, context: string): Learnt | undefined {
    const contexts = this.learnt.get(test) as Map<string, Learnt>;
    const limit = Math.min(MAX_CONTEXTS, Math.floor(MAX_CONTEXTS_IN_ALL / this.set.tests.length));
    if (!contexts.has(context) && contexts.size < limit)
      contexts.set(context, { bounds: testIn(test, context).written, healthy: [], violated: [] });
    if (!contexts.has(context) && !this.crowded.has(test)) {
      this.crowded.add(test);
      this.options.onWarning?.(
        `the test "${test.name}" has met more than ${limit} contexts, and keeps its written bounds in the rest; a context should be a mode or a place, not a reading`,
      );
    }
    return contexts.get(context);
  }

  /** Adds a move to the history, unless it leaves the bounds where they were. */
  private record(
    test: AdaptiveTest,
    context: string,
    { time, from, to, ...why }: { time: number; cause: Cause; measured?: number; from: Bounds; to: Bounds },
  ): Change | undefined {
    if (from.lower === to.lower && from.expected === to.expected && from.upper === to.upper) return undefined;
    const copy = ({ lower, expected, upper }: Bounds): Bounds => ({ lower, expected, upper });
    const change = {
      time,
      test: test.name,
      ...(context !== '' && { context }),
      ...why,
      from: copy(from),
      to: copy(to),
    };
    this.newChanges += 1;
    if (this.history.push(change) > MAX_HISTORY) this.history.shift();
    return change;
  }
}
