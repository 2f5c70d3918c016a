// What a subject that carries its own expectations says of a run.

export interface Fault {
  /** What it says of the subject, such as `Missing Constraint`. Absent if the scenario may as well be at fault. */
  type?: string;
  /** Starts with the place. */
  reason: string;
  /** It came while the scenario was setting up, so that the test itself never ran. */
  inFixture?: boolean;
  /** It is an outcome that the trace shows, and an approved trace or a specification may call it right. */
  unlessJudged?: boolean;
}

export type Verdict = 'passed' | 'failed' | 'inconclusive';

export const verdictOf = ({ passed, inconclusive }: { passed: boolean; inconclusive?: boolean }): Verdict =>
  passed ? 'passed' : inconclusive ? 'inconclusive' : 'failed';

/** How many of each type, the commonest first. */
export function countByType(faults: Fault[]): { type: string; count: number }[] {
  const counts = new Map<string, number>();
  for (const { type } of faults) if (type !== undefined) counts.set(type, (counts.get(type) ?? 0) + 1);
  return [...counts].map(([type, count]) => ({ type, count })).sort((one, other) => other.count - one.count);
}
