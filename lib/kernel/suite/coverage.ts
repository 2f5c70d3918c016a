import type { CoverageGoal } from '../subject';

export interface Coverage {
  /** Such as `nodes` or `wires`. */
  kind: string;
  total: number;
  /** The places that no scenario reached. */
  missed: string[];
}

export function measureCoverage(goals: CoverageGoal[], reached: ReadonlySet<string>): Coverage[] {
  const byKind = new Map<string, Coverage>();
  for (const { kind, place, reachedBy } of goals) {
    const coverage = byKind.get(kind) ?? { kind, total: 0, missed: [] };
    byKind.set(kind, coverage);
    coverage.total += 1;
    if (!reachedBy.some((point) => reached.has(point))) coverage.missed.push(place);
  }
  return [...byKind.values()];
}
