import type { DurationRange } from '../../lib/base/time/duration';
import { countUpTo } from '../../app/node-logic/shared/whole-number';

export const MAX_EVENTS = 200_000;
export const MAX_MEGABYTES = 50;
export const MAX_DAYS = 7;

// Each reads a setting as typed, and gives nothing if it is out of range. The editor uses them too.

export const eventLimit = (typed: string | number): number | undefined => countUpTo(MAX_EVENTS, typed);

export function byteLimit(megabytes: string | number): number | undefined {
  const amount = Number(String(megabytes).replace(',', '.'));
  return amount > 0 && amount <= MAX_MEGABYTES ? amount * 1e6 : undefined;
}

export const TIME_LIMIT: DurationRange = {
  least: 1,
  most: MAX_DAYS * 86_400_000,
  words: `such as 30s or 2h, up to ${MAX_DAYS} days`,
};
