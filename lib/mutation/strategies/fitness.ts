import type { KillRow } from './strategy';

export interface Fitness {
  /** What a survivor scores: mutants × scenarios. */
  best: number;
  of(killers: KillRow): number;
  /** Whether the mutant survives, or falls to one scenario only, which kills no other. */
  isStrong(killers: KillRow): boolean;
}

/** EMT's fitness among these rows: the best, less the number of mutants that each of the mutant's killers kills. */
export function fitnessAmong(rows: readonly KillRow[], scenarioCount: number): Fitness {
  const kills = new Array<number>(scenarioCount).fill(0);
  for (const killers of rows) for (const scenario of killers) kills[scenario] = (kills[scenario] ?? 0) + 1;
  const best = rows.length * scenarioCount;
  const penalty = (killers: KillRow): number =>
    killers.reduce((sum, scenario) => sum + (kills[scenario] ?? 0), 0);
  return { best, of: (killers) => best - penalty(killers), isStrong: (killers) => penalty(killers) <= 1 };
}
