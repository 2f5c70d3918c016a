// What a set of tests has learnt, as it is stored between runs.
import { InputError, type Place } from '../base/input/input-error';
import { isJsonObject } from '../base/input/json';
import { record, shapeCheck, listOf } from '../base/input/schema';
import { holds, type AdaptiveTest, type Bounds, type Mode } from './adaptive-test';
import type { Learnt, RuleCause } from './search/rules';
import type { SigmaState } from './search/sigma';

export const STATE_VERSION = 1;
export const MAX_HISTORY = 1000;

export type Cause = RuleCause | 'reset' | 'edited';

/** One move of a test's bounds. */
export interface Change {
  time: number;
  test: string;
  context?: string;
  cause: Cause;
  /** The reading that caused it, if one did. */
  measured?: number;
  from: Bounds;
  to: Bounds;
}

export interface StoredTest {
  name: string;
  /** What was learnt holds only while this stays the same. */
  basis: string;
  contexts: (Learnt & { context: string })[];
}

export interface AdaptiveState extends SigmaState {
  version: typeof STATE_VERSION;
  frozen: boolean;
  tests: StoredTest[];
  history: Change[];
}

const [NUMBER, TEXT] = [{ type: 'number' }, { type: 'string' }];
const BOUNDS = record({ lower: NUMBER, expected: NUMBER, upper: NUMBER });
const LEARNT = record(
  {
    context: TEXT,
    bounds: BOUNDS,
    healthy: listOf(NUMBER),
    violated: listOf(record({ value: NUMBER, age: NUMBER })),
  },
  { trial: BOUNDS },
);

const checkShape = shapeCheck<AdaptiveState>(
  record(
    {
      version: { enum: [STATE_VERSION] },
      step: NUMBER,
      frozen: { type: 'boolean' },
      tests: listOf(record({ name: TEXT, basis: TEXT, contexts: listOf(LEARNT) })),
      history: listOf(
        record({ time: NUMBER, test: TEXT, cause: TEXT, from: { type: 'object' }, to: { type: 'object' } }),
      ),
    },
    { saw: record({ sigma: NUMBER, sum: NUMBER, count: NUMBER }) },
  ),
);

/** A copy of stored state, checked. */
export function checkState(stored: unknown, place?: Place): AdaptiveState {
  if (isJsonObject(stored) && Number(stored.version) > STATE_VERSION)
    throw new InputError('these bounds were stored by a newer Shakedown; update the package', place);
  try {
    return structuredClone(checkShape(stored, () => undefined));
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    throw new InputError(`this is not the stored state of adaptive tests: ${error.reason}`, place);
  }
}

/** Part of the stored format: another text for the same test would make every user's tests forget. */
export function basisOf(test: AdaptiveTest, mode: Mode): string {
  const { measure, context, written, room, maxWidth, open = '', utilities, violatedAt } = test;
  const vouching = utilities.map(({ measure: name, shape }) => [
    name,
    shape?.lower,
    shape?.upper,
    shape?.margin,
  ]);
  const limits = [written.lower, written.expected, written.upper, room.lower, room.upper, maxWidth, open];
  const others = [...(test.inContexts ?? [])].map(([name, each]) => [name, each.written]);
  return JSON.stringify([mode, measure, context, limits, vouching, violatedAt, ...others]);
}

/** Stored state can be edited, and nothing may put bounds past safety. */
export function isLawful({ safety }: AdaptiveTest, { bounds, trial = bounds }: Learnt): boolean {
  return [bounds, trial].every(
    (each) => holds(safety, each.lower) && holds(safety, each.upper) && holds(each, each.expected),
  );
}
