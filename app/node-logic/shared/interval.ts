import { durationIn, readDuration, type DurationRange } from '../../../lib/base/time/duration';

// A longer timer overflows, and fires at once.
const RANGE: DurationRange = {
  least: 1,
  most: 24 * 86_400_000,
  words: 'between 1 ms and 24 days, such as 10s',
};

export const isInterval = (text: string): boolean => durationIn(text, RANGE) !== undefined;
export const readInterval = (text: string): number => readDuration(text, 'the interval', RANGE);
