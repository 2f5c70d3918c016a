// The paper's measures of a suite: mutation score, fault detection rate and fault type detection rate.
import { tally, type MutantResult } from '../../mutation/results';
import type { FaultType } from './faults';
import { isFirstOrder, isHigherOrder, OPERATORS, type OperatorCode } from './mutants/catalogue';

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

const injected = ({ mutant }: MutantResult): FaultType => OPERATORS[mutant.operator as OperatorCode][0];

/** `diagnosed` is what `diagnose` gives. */
export function rateFaults(results: MutantResult[], diagnosed: string[]): FaultRates {
  const scored = results.filter((result) => tally([result]).score !== undefined);
  const named = new Set(diagnosed);

  const ratesOf = (isWanted: (operator: string) => boolean): Rates => {
    const group = scored.filter(({ mutant }) => isWanted(mutant.operator));
    const found = group.filter(({ mutant }) => named.has(mutant.id));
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
    firstOrder: ratesOf(isFirstOrder),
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
