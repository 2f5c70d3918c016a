import type { DurationRange } from '../../../lib/base/time/duration';
import type { StatementInfo } from '../../../lib/subjects/epl/engine';

export const DEFAULTS = {
  query: '',
  statements: [] as string[],
  eventType: '',
  eventTypeType: 'str',
  property: 'payload',
  propertyType: 'msg',
  clock: 'wall',
  time: 'payload.time',
  timeType: 'msg',
  timeUnit: 'ms',
  late: 'accept',
  rows: 'each',
  maxRetained: 1_000_000 as number | string,
  timeLimit: '2s',
  keep: true,
};

export type EplSettings = typeof DEFAULTS;

export const MOST_RETAINED = 10_000_000;
export const TIME_LIMIT: DurationRange = { least: 100, most: 60_000, words: 'from 100ms to 1min' };

/** Who gets an output until the user chooses: the statements that feed no stream, or else the last that does. */
export function defaultOutputs(statements: readonly StatementInfo[]): string[] {
  const giving = statements.filter(({ hasOutput }) => hasOutput);
  const final = giving.filter(({ insertsInto }) => insertsInto === undefined);
  return (final.length > 0 ? final : giving.slice(-1)).map(({ name }) => name);
}
