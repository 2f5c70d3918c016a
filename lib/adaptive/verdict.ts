import { holds, type AdaptiveTest, type Bounds, type Mode } from './adaptive-test';

/** Each kind of fault, with what it means. */
export const FAULTS = {
  violated: 'the test failed and its utility is violated',
  masked: 'the utility is violated, and only learnt bounds pass the reading',
  invariant: 'an invariant failed',
  unsafe: 'the reading is past a safety threshold',
  unexplained: 'the test failed, and no utility vouches for the reading',
  missing: 'the measure is missing',
  'not-a-number': 'the measure is not a number',
};

export type FaultKind = keyof typeof FAULTS;

/** What a test says of one event, with the bounds that judged it. A failure with no `fault` is a false alarm. */
export interface Verdict extends Bounds {
  measured: number | null;
  passed: boolean;
  fitness: number;
  /** Whether this reading moved the bounds, for the readings after it. */
  adapted: boolean;
  context?: string;
  fault?: FaultKind;
}

interface Findings {
  value: unknown;
  measured?: number;
  passed: boolean;
  satisfied?: boolean;
}

export function faultOf(test: AdaptiveTest, findings: Findings, mode: Mode): FaultKind | undefined {
  const { value, measured, passed, satisfied } = findings;
  if (measured === undefined) return value === undefined ? 'missing' : 'not-a-number';
  if (passed)
    return mode === 'safe' && satisfied === false && !holds(test.written, measured) ? 'masked' : undefined;
  if (test.invariant) return 'invariant';
  if (satisfied === false) return 'violated';
  if (!holds(test.safety, measured)) return 'unsafe';
  return satisfied ? undefined : 'unexplained';
}
