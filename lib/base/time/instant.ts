import { DateTime, Info } from 'luxon';
import { memoized } from '../structures/memo';

/** Reads an ISO 8601 time as epoch milliseconds. One without an offset is a wall time in `timezone`. */
export function parseInstant(text: string, timezone: string): number | undefined {
  const iso = text.trim().toUpperCase().replace(' ', 'T');
  // Luxon would also take a bare year, or a time of day on the real date.
  if (!/^\d{4}-\d\d-\d\d/.test(iso)) return undefined;
  const instant = DateTime.fromISO(iso, { zone: timezone });
  return instant.isValid ? instant.toMillis() : undefined;
}

/** A zone's name in its proper letter case, which the TZ variable needs. */
export const canonicalTimezone = memoized((name: string): string | undefined => {
  if (!Info.isValidIANAZone(name)) return undefined;
  return new Intl.DateTimeFormat('en', { timeZone: name }).resolvedOptions().timeZone;
}, 100);
