import { parseDuration } from '../../lib/base/time/duration';

const MIN_MS = 1;
// A longer timer overflows, and fires at once.
const MAX_MS = 24 * 86_400_000;

/** What is wrong with a sensor's interval, for the form and the runtime alike. Empty means no timer. */
export function intervalFault(text: string): string | undefined {
  if (text.trim() === '') return undefined;
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) return 'is not a duration such as 500ms, 10s or 5min';
  return milliseconds < MIN_MS || milliseconds > MAX_MS ? 'is not between 1 ms and 24 days' : undefined;
}
