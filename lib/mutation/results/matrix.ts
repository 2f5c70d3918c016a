// What the kill matrix proves. A cell that was never filled might hold a kill, so nothing here rests on one.
import type { CampaignResult, Grade, MutantResult } from '.';
import { fitnessAmong, type KillRow } from '../strategies';
import type { WatchResult } from '../../kernel/subject';

/** `killed` is absent when the mutant did not run on the scenario. */
export function gradeOf(watchResult: WatchResult | null | undefined, killed?: boolean): Grade | null {
  if (killed) return 'killed';
  if (watchResult?.changed === 0) return watchResult.reached === 0 ? 'unreached' : 'reached';
  if (killed === undefined) return null;
  return watchResult ? 'changed' : 'reached';
}

export interface StrongMutants {
  /** No scenario kills them. */
  potentiallyEquivalent: MutantResult[];
  /** One scenario kills each, and that scenario kills nothing else. */
  difficultToKill: MutantResult[];
  /** Killed mutants that would be difficult to kill if the empty cells held no kill. */
  undecided: MutantResult[];
}

export type StrongIds = Record<keyof StrongMutants, string[]>;

export function strongIds({ potentiallyEquivalent, difficultToKill, undecided }: StrongMutants): StrongIds {
  const ids = (rows: MutantResult[]): string[] => rows.map(({ mutant }) => mutant.id);
  return {
    potentiallyEquivalent: ids(potentiallyEquivalent),
    difficultToKill: ids(difficultToKill),
    undecided: ids(undecided),
  };
}

export interface MatrixFindings {
  /** The mutants that are valid and not proved equivalent. */
  rows: MutantResult[];
  emptyCells: number;
  strong: StrongMutants;
  /** Can all be dropped together, and no mutant that any scenario kills would survive. */
  redundantScenarios: string[];
  /** Of the settled mutants, from the least fit. Absent unless each has a whole row. */
  fitness?: { best: number; counts: { fitness: number; mutants: number }[] };
  /** The strong mutants found after each run, from none. */
  curve: number[];
}

const killersOf = ({ grades }: MutantResult): KillRow =>
  grades.flatMap((grade, scenario) => (grade === 'killed' ? [scenario] : []));
const isWhole = ({ grades }: MutantResult): boolean => !grades.includes(null);
const isSettled = ({ status }: MutantResult): boolean => status !== 'Pending';

export function analyseMatrix({ results, scenarios, search }: CampaignResult): MatrixFindings {
  const rows = results.filter(({ status }) => status !== 'CompileError' && status !== 'Ignored');
  const strong = strongMutants(rows, scenarios.length);
  return {
    rows,
    emptyCells: rows.reduce((sum, { grades }) => sum + grades.filter((grade) => grade === null).length, 0),
    strong,
    redundantScenarios: redundantScenarios(rows, scenarios.length).map((at) => scenarios[at] as string),
    fitness: fitnessHistogram(rows.filter(isSettled), scenarios.length),
    curve: curveOf(rows, search.order, new Set([...strong.potentiallyEquivalent, ...strong.difficultToKill])),
  };
}

function strongMutants(rows: MutantResult[], scenarioCount: number): StrongMutants {
  const { isStrong } = fitnessAmong(rows.map(killersOf), scenarioCount);
  const candidates = rows.filter((row) => isSettled(row) && isStrong(killersOf(row)));
  const killed = candidates.filter(({ grades }) => grades.includes('killed'));
  const isProved = (row: MutantResult): boolean => {
    const killer = row.grades.indexOf('killed');
    return isWhole(row) && rows.every(({ grades }) => grades[killer] !== null);
  };
  return {
    potentiallyEquivalent: candidates.filter(({ grades }) => !grades.includes('killed')),
    difficultToKill: killed.filter(isProved),
    undecided: killed.filter((row) => !isProved(row)),
  };
}

/** Drops scenarios one by one, the weakest first, while each mutant that one might kill has a known killer left. */
function redundantScenarios(rows: MutantResult[], scenarioCount: number): number[] {
  // Where nothing is killed, the fault lies with no scenario in particular.
  if (!rows.some(({ grades }) => grades.includes('killed'))) return [];
  const cells = rows.map((row) => ({ grades: row.grades, killersLeft: killersOf(row).length }));
  const columns = Array.from({ length: scenarioCount }, (_, scenario) => ({
    scenario,
    kills: cells.filter(({ grades }) => grades[scenario] === 'killed'),
    empty: cells.filter(({ grades }) => grades[scenario] === null),
  }));
  const dropped: number[] = [];
  for (const { scenario, kills, empty } of columns.sort(
    (a, b) => a.kills.length - b.kills.length || b.scenario - a.scenario,
  )) {
    if (kills.some(({ killersLeft }) => killersLeft < 2) || empty.some(({ killersLeft }) => killersLeft < 1))
      continue;
    for (const row of kills) row.killersLeft -= 1;
    dropped.push(scenario);
  }
  return dropped.sort((a, b) => a - b);
}

function fitnessHistogram(settled: MutantResult[], scenarioCount: number): MatrixFindings['fitness'] {
  if (settled.length === 0 || !settled.every(isWhole)) return undefined;
  const rows = settled.map(killersOf);
  const { best, of } = fitnessAmong(rows, scenarioCount);
  const counts = new Map<number, number>();
  for (const fitness of rows.map(of).sort((a, b) => a - b))
    counts.set(fitness, (counts.get(fitness) ?? 0) + 1);
  return { best, counts: [...counts].map(([fitness, mutants]) => ({ fitness, mutants })) };
}

function curveOf(rows: MutantResult[], order: string[], strong: Set<MutantResult>): number[] {
  const byId = new Map(rows.map((row) => [row.mutant.id, row]));
  const curve: number[] = [];
  let found = 0;
  for (const row of order.flatMap((id) => byId.get(id) ?? [])) {
    if (row.testsCompleted > 0) curve.push(found);
    if (strong.has(row)) found += 1;
  }
  return [...curve, found];
}
