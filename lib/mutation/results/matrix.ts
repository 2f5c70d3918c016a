// What the kill matrix proves. A cell that was never filled might hold a kill, so nothing here rests on one.
import type { CampaignResult, Grade, MutantResult } from '.';
import { countBy } from '../../base/structures/groups';
import { fitnessAmong, type KillRow } from '../strategies';
import type { WatchResult } from '../../kernel/subject';

/** `killed` is absent when the mutant did not run on the scenario. */
export function gradeOf(watchResult: WatchResult | null | undefined, killed?: boolean): Grade | null {
  if (killed) return 'killed';
  if (watchResult?.changed === 0) return watchResult.reached === 0 ? 'unreached' : 'reached';
  // With no watch result, nothing shows that its values were the same.
  return killed === undefined ? null : 'changed';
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

/** A row's cells that are not plain misses, by scenario. */
interface Cells {
  killers: KillRow;
  empty: number[];
}

/** Many mutants share one row, which is then read once. */
const cellsByRow = new WeakMap<MutantResult['grades'], Cells>();

function cellsOf({ grades }: MutantResult): Cells {
  let cells = cellsByRow.get(grades);
  if (cells) return cells;
  cellsByRow.set(grades, (cells = { killers: [], empty: [] }));
  for (let scenario = 0; scenario < grades.length; scenario++) {
    if (grades[scenario] === 'killed') cells.killers.push(scenario);
    else if (grades[scenario] === null) cells.empty.push(scenario);
  }
  return cells;
}

const killersOf = (row: MutantResult): KillRow => cellsOf(row).killers;
const isKilled = (row: MutantResult): boolean => killersOf(row).length > 0;
export const isWhole = (row: MutantResult): boolean => cellsOf(row).empty.length === 0;
const isSettled = ({ status }: MutantResult): boolean => status !== 'Pending';

export function analyseMatrix({ results, scenarios, search, since }: CampaignResult): MatrixFindings {
  const rows = results.filter(({ status }) => status !== 'CompileError' && status !== 'Ignored');
  const strong = strongMutants(rows, scenarios.length);
  return {
    rows,
    emptyCells: rows.reduce((sum, row) => sum + cellsOf(row).empty.length, 0),
    strong,
    // The mutants that were left out may need any scenario.
    redundantScenarios: since
      ? []
      : redundantScenarios(rows, scenarios.length).map((at) => scenarios[at] as string),
    fitness: fitnessHistogram(rows.filter(isSettled), scenarios.length),
    curve: curveOf(rows, search.order, new Set([...strong.potentiallyEquivalent, ...strong.difficultToKill])),
  };
}

function strongMutants(rows: MutantResult[], scenarioCount: number): StrongMutants {
  const { isStrong } = fitnessAmong(rows.map(killersOf), scenarioCount);
  const candidates = rows.filter((row) => isSettled(row) && isStrong(killersOf(row)));
  const killed = candidates.filter(isKilled);
  const openColumns = new Set<number>();
  for (const { empty } of new Set(rows.map(cellsOf))) for (const scenario of empty) openColumns.add(scenario);
  const isProved = (row: MutantResult): boolean =>
    isWhole(row) && !openColumns.has(killersOf(row)[0] as number);
  return {
    potentiallyEquivalent: candidates.filter((row) => !isKilled(row)),
    difficultToKill: killed.filter(isProved),
    undecided: killed.filter((row) => !isProved(row)),
  };
}

/** Drops scenarios one by one, the weakest first, while each mutant that one might kill has a known killer left. */
function redundantScenarios(rows: MutantResult[], scenarioCount: number): number[] {
  // Where nothing is killed, the fault lies with no scenario in particular.
  if (!rows.some(isKilled)) return [];
  const columns = Array.from({ length: scenarioCount }, (_, scenario) => ({
    scenario,
    killed: 0,
    kills: [] as { killersLeft: number }[],
    // It might kill a mutant that has no known killer.
    isOpen: false,
  }));
  for (const [{ killers, empty }, mutants] of countBy(rows, cellsOf)) {
    const row = { killersLeft: killers.length };
    for (const column of killers.flatMap((scenario) => columns[scenario] ?? [])) {
      column.kills.push(row);
      column.killed += mutants;
    }
    if (killers.length === 0)
      for (const column of empty.flatMap((scenario) => columns[scenario] ?? [])) column.isOpen = true;
  }
  const dropped: number[] = [];
  for (const { scenario, kills, isOpen } of columns.sort(
    (a, b) => a.killed - b.killed || b.scenario - a.scenario,
  )) {
    if (isOpen || kills.some(({ killersLeft }) => killersLeft < 2)) continue;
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
