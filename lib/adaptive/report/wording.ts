import type { Bounds } from '../adaptive-test';
import type { Cause } from '../state';

const CAUSES: Record<Cause, string> = {
  'false-alarm': 'failed with its utility satisfied',
  'missed-violation': 'passed with its utility violated',
  'masked-fault': 'passed by learnt bounds alone, with its utility violated',
  'fitter-child': 'fitted the mutated test better',
  reset: 'reset',
  edited: 'the test was edited',
};

export const shortNumber = (value: number): string => String(Number(value.toPrecision(6)));

/** A bound that a test lacks is infinite, or null once it has been through JSON. */
export function describeBounds({ lower, upper }: Omit<Bounds, 'expected'>): string {
  if (!Number.isFinite(lower)) return `up to ${shortNumber(upper)}`;
  if (!Number.isFinite(upper)) return `from ${shortNumber(lower)}`;
  return lower === upper ? `exactly ${shortNumber(lower)}` : `${shortNumber(lower)} to ${shortNumber(upper)}`;
}

export function describeCause({ cause, measured }: { cause: Cause; measured?: number }): string {
  return measured === undefined ? CAUSES[cause] : `${shortNumber(measured)} ${CAUSES[cause]}`;
}
