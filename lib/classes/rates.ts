// The paper's measures of a suite: mutation score, fault detection rate and fault type detection rate.
import { DEFAULT_SETTINGS, type RunSettings, type Scenario } from '../events/event';
import { scenarioLabel, scenarioSettings } from '../events/scenario';
import { isScriptFile } from '../events/scenario-files';
import type { Source } from '../input/files';
import { tally, type MutantResult } from '../mutation/result';
import { spliced } from '../mutation/splice';
import type { RunObserver } from '../mutation/subject';
import type { FaultType } from './faults';
import { loadModel } from './model';
import { isHigherOrder, OPERATORS, type OperatorCode } from './mutants/catalogue';
import { ScenarioRun } from './run/scenario-run';

export interface Rates {
  /** The valid mutants that are not equivalent, and have run. Each holds one fault. */
  mutants: number;
  killed: number;
  /** By the type that was injected: the faults that a test case failed on and reported as of that type. */
  detected: Partial<Record<FaultType, number>>;
  /** Shares from 0 to 1. Absent where there is no mutant. */
  score?: number;
  faultDetectionRate?: number;
  faultTypeDetectionRate?: number;
}

export interface FaultRates {
  byOperator: Partial<Record<OperatorCode, Rates>>;
  firstOrder: Rates;
  higherOrder: Rates;
}

const IGNORED = (): void => undefined;
const DEAF: RunObserver = {
  stopped: false,
  output: IGNORED,
  observe: IGNORED,
  advance: IGNORED,
  error: IGNORED,
  progress: IGNORED,
};
/** In thousands of steps. A mutant that needs more reports no fault. */
const WORK_LIMIT = 30_000;

const typesOf = ({ mutant }: MutantResult): FaultType[] => OPERATORS[mutant.operator as OperatorCode];

/** A kill says only that some trace differs. This runs the killed mutants on, until a test names their fault. */
export function rateFaults(
  source: Source,
  results: MutantResult[],
  scenarios: Scenario[],
  settings: RunSettings = DEFAULT_SETTINGS,
): FaultRates {
  // Events expect nothing, so they name no fault.
  const scripts = scenarios.filter((scenario) => isScriptFile(scenarioLabel(scenario)));
  const isNamed = (result: MutantResult): boolean => {
    const { mutant, status, detections, coveredBy } = result;
    if (status !== 'Killed') return false;
    const model = loadModel({ ...source, text: spliced(source.text, mutant) });
    const reaching = new Set(coveredBy);
    const isKiller = ({ name }: Scenario): number =>
      Number(detections.some(({ scenario }) => scenario === name));
    return scripts
      .filter(({ name }) => reaching.has(name))
      .sort((one, other) => isKiller(other) - isKiller(one))
      .some((scenario) => {
        const job = {
          scenario,
          mutant,
          settings: scenarioSettings(scenario, settings),
          workLimit: WORK_LIMIT,
        };
        const { faults = [] } = new ScenarioRun(model, job, DEAF).play();
        return faults.some(
          ({ type, inFixture }) => !inFixture && typesOf(result).includes(type as FaultType),
        );
      });
  };
  const scored = results.filter((result) => tally([result]).score !== undefined);
  const named = new Set(scored.filter(isNamed));

  const ratesOf = (isWanted: (operator: string) => boolean): Rates => {
    const group = scored.filter(({ mutant }) => isWanted(mutant.operator));
    const injected = (result: MutantResult): FaultType => typesOf(result)[0] as FaultType;
    const found = group.filter((result) => named.has(result));
    const detected: Rates['detected'] = {};
    for (const type of found.map(injected)) detected[type] = (detected[type] ?? 0) + 1;
    const counts = { mutants: group.length, killed: tally(group).detected, detected };
    if (group.length === 0) return counts;
    return {
      ...counts,
      score: counts.killed / group.length,
      faultDetectionRate: found.length / group.length,
      faultTypeDetectionRate: Object.keys(detected).length / new Set(group.map(injected)).size,
    };
  };
  const used = Object.keys(OPERATORS).filter((code) => scored.some(({ mutant }) => mutant.operator === code));
  return {
    byOperator: Object.fromEntries(used.map((code) => [code, ratesOf((operator) => operator === code)])),
    firstOrder: ratesOf((operator) => !isHigherOrder(operator)),
    higherOrder: ratesOf(isHigherOrder),
  };
}

/** Only the whole reads as 1.00. */
export function formatShare(share: number | undefined): string {
  if (share === undefined) return '-';
  return share < 1 && share >= 0.995 ? Math.min(share, 0.999).toFixed(3) : share.toFixed(2);
}

/** A table for the terminal. */
export function formatRates({ byOperator, firstOrder, higherOrder }: FaultRates): string {
  const rows = [
    ...Object.entries(byOperator),
    ['First order', firstOrder] as const,
    ['Higher order', higherOrder] as const,
  ].map(([name, rates]) => [
    name,
    `${rates.mutants}`,
    `${rates.killed}`,
    ...[rates.score, rates.faultDetectionRate, rates.faultTypeDetectionRate].map(formatShare),
  ]);
  const heading = ['Operator', 'Mutants', 'Killed', 'Score', 'Faults detected', 'Fault types detected'];
  const widths = heading.map((title, column) =>
    Math.max(title.length, ...rows.map((row) => row[column]?.length ?? 0)),
  );
  return [heading, ...rows]
    .map((row) =>
      row
        .map((cell, column) =>
          column === 0 ? cell.padEnd(widths[0] ?? 0) : cell.padStart(widths[column] ?? 0),
        )
        .join('  '),
    )
    .join('\n');
}
