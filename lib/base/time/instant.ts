import { DateTime, Info } from 'luxon';
import { memoized } from '../structures/memo';

/** As `import` writes a time. `Date.parse` reads it many times as fast as Luxon, but would take 30 February too. */
const WITH_OFFSET = /^([12]\d{3})-(\d\d)-(\d\d)T(?:[01]\d|2[0-3]):\d\d:\d\d(?:\.\d{3})?(?:Z|[+-]\d\d:\d\d)$/;

/** Reads an ISO 8601 time as epoch milliseconds. One without an offset is a wall time in `timezone`. */
export function parseInstant(text: string, timezone: string): number | undefined {
  const [, year, month, day] = WITH_OFFSET.exec(text) ?? [];
  const exists =
    Date.UTC(Number(year), Number(month) - 1, Number(day)) < Date.UTC(Number(year), Number(month), 1);
  const quick = exists ? Date.parse(text) : NaN;
  if (!Number.isNaN(quick)) return quick;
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
