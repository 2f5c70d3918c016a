// What the terminal and the page say alike.
import { isMarkedEquivalent } from '../mutation/marks';
import type { MutantResult, MutantStatus } from '../mutation/results';

export { formatScore } from './score';

/** In the order shown. */
export const STATUS_LABELS: [MutantStatus, string][] = [
  ['Killed', 'killed'],
  ['Timeout', 'timed out'],
  ['Survived', 'survived'],
  ['NoCoverage', 'never reached'],
  ['CompileError', 'invalid'],
  ['Ignored', 'equivalent'],
  ['Pending', 'not run'],
];

/** Says how many of the equivalent mutants have only the user's word for it. */
export function labelAmong(results: MutantResult[], [status, label]: [MutantStatus, string]): string {
  const marked = status === 'Ignored' ? results.filter(isMarkedEquivalent).length : 0;
  return marked > 0 ? `${label} (${marked} marked by you)` : label;
}

export const SAMPLE_CAVEAT = 'Some mutants were not run, so the score is of a sample, which may be biased.';

export const plural = (count: number, one: string, many = `${one}s`): string =>
  `${count} ${count === 1 ? one : many}`;

/** The results that have the status, by place, in their order. */
export function byPlace(results: MutantResult[], status: MutantStatus): [string, MutantResult[]][] {
  const groups = new Map<string, MutantResult[]>();
  for (const result of results.filter((each) => each.status === status)) {
    const group = groups.get(result.mutant.place) ?? [];
    group.push(result);
    groups.set(result.mutant.place, group);
  }
  return [...groups];
}

/** Users' text must not break a line or steer the terminal. */
export const printable = (text: string): string => text.replace(/\p{Cc}+/gu, ' ');

/** A heading with its lines indented, or nothing if there are none. */
export const section = (heading: string, lines: string[]): string[] =>
  lines.length === 0 ? [] : [[heading, ...lines].join('\n  ')];
