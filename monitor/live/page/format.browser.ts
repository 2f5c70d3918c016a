import { nounFor } from '../../../lib/base/text/words';
import { formatDuration } from '../../../lib/base/time/duration';
import type { ViolationRow } from '../protocol';

export const KINDS: Record<ViolationRow['kind'], string> = {
  event: 'Refused event',
  deadline: 'Missed deadline',
};

/** A smaller time is an event's own, and counts from the start of a run. */
const EARLIEST_DATE = 1e11;
const CLOCK = new Intl.DateTimeFormat(undefined, { timeStyle: 'medium' });
const DATE_AND_CLOCK = new Intl.DateTimeFormat(undefined, { dateStyle: 'medium', timeStyle: 'medium' });

export function counted(count: number, noun: string): string {
  return `${count.toLocaleString()} ${nounFor(count, noun)}`;
}

/** With the date, unless that is today. */
export function clock(time: number): string {
  if (time < EARLIEST_DATE || Number.isNaN(new Date(time).getTime())) return `at ${formatDuration(time)}`;
  const isToday = new Date(time).toDateString() === new Date().toDateString();
  return (isToday ? CLOCK : DATE_AND_CLOCK).format(time);
}

export function ago(elapsed: number): string {
  if (elapsed < 2000) return 'now';
  const unit = [86_400_000, 3_600_000, 60_000].find((length) => elapsed >= length) ?? 1000;
  return `${formatDuration(elapsed - (elapsed % unit))} ago`;
}

export function placeOf({ specification, session, channel }: ViolationRow): string {
  return [specification, session === undefined ? '' : `session ${session}`, channel]
    .filter(Boolean)
    .join(' · ');
}
