import { possibleKillers, type KillRow, type SearchSpace } from './strategy';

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

/** How far a mutant got in each scenario that reaches it, as a share of a kill. */
export type GradedRow = [scenario: number, share: number][];

const SHARES = { reached: 0.25, changed: 0.5, killed: 1 };

/** What the run of the original shows, before the mutant has run. */
export function gradedRowOf(space: SearchSpace, mutant: number): GradedRow {
  const changed = new Set(possibleKillers(space, mutant, 'changed'));
  return possibleKillers(space, mutant, 'reached').map((scenario) => [
    scenario,
    changed.has(scenario) ? SHARES.changed : SHARES.reached,
  ]);
}

export const withKills = (row: GradedRow, killers: KillRow): GradedRow =>
  row.map(([scenario, share]) => [scenario, killers.includes(scenario) ? SHARES.killed : share]);

/** The same formula, on a matrix that has shares in place of 0 and 1. */
export function gradedFitnessAmong(
  rows: readonly GradedRow[],
  scenarioCount: number,
): (row: GradedRow) => number {
  const totals = new Array<number>(scenarioCount).fill(0);
  for (const row of rows)
    for (const [scenario, share] of row) totals[scenario] = (totals[scenario] ?? 0) + share;
  return (row) =>
    row.reduce(
      (fitness, [scenario, share]) => fitness - share * (totals[scenario] ?? 0),
      rows.length * scenarioCount,
    );
}
