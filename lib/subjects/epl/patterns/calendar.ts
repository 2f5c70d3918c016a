// Finds a crontab's next time. A "wall" time is what a clock in the zone shows, counted as if that were UTC.

const SECOND = 1000;
const MINUTE = 60 * SECOND;
const HOUR = 60 * MINUTE;
const DAY = 24 * HOUR;
/** The longest wait for a date that exists is for 29 February, across a year such as 2100. */
const DAYS_TO_SEARCH = 8 * 366;

/** How far a zone's clocks are ahead of UTC at a time, in milliseconds. */
export type Offset = (time: number) => number;

/** Each list is in ascending order. Months count from 1, and weekdays from 0 for Sunday. */
export interface Crontab {
  seconds: number[] | undefined;
  minutes: number[];
  hours: number[];
  days: number[];
  months: number[];
  weekdays: number[];
  /** From `last` or `weekday`. It takes the place of both kinds of day. */
  special: DayRule | undefined;
  offset: Offset;
}

export type DayRule = (date: Date) => boolean;

const [SUNDAY, SATURDAY] = [0, 6];

const daysInMonth = (date: Date): number =>
  new Date(Date.UTC(date.getUTCFullYear(), date.getUTCMonth() + 1, 0)).getUTCDate();

export const isLastOfMonth: DayRule = (date) => date.getUTCDate() === daysInMonth(date);
export const isLastOfWeek: DayRule = (date) => date.getUTCDay() === SATURDAY;

/** Such as the last Friday of the month. */
export const lastInMonth =
  (weekday: number): DayRule =>
  (date) =>
    date.getUTCDay() === weekday && date.getUTCDate() + 7 > daysInMonth(date);

/** The day from Monday to Friday that is nearest to a day of the month, and in the same month. */
export const workdayNear =
  (day: number): DayRule =>
  (date) => {
    const last = daysInMonth(date);
    const wanted = Math.min(day, last);
    const weekday = (date.getUTCDay() + wanted - date.getUTCDate() + 35) % 7;
    const shift =
      weekday === SATURDAY ? (wanted > 1 ? -1 : 2) : weekday === SUNDAY ? (wanted < last ? 1 : -2) : 0;
    return date.getUTCDate() === wanted + shift;
  };

export const processOffset: Offset = (time) => -new Date(time).getTimezoneOffset() * MINUTE;

function parseOffset(text: string): number | undefined {
  const parts = /GMT([+-])(\d\d?)(?::?(\d\d))?/.exec(text);
  if (!parts) return undefined;
  return (parts[1] === '-' ? -1 : 1) * (Number(parts[2]) * HOUR + Number(parts[3] ?? 0) * MINUTE);
}

/** Takes a zone's name or an offset such as `GMT-4:00`, and returns nothing for other text. */
export function offsetIn(timeZone: string): Offset | undefined {
  const fixed = timeZone.startsWith('GMT') ? parseOffset(timeZone) : undefined;
  if (fixed !== undefined) return () => fixed;
  try {
    const format = new Intl.DateTimeFormat('en-US', { timeZone, timeZoneName: 'longOffset' });
    return (time) => parseOffset(format.format(time)) ?? 0;
  } catch {
    return undefined;
  }
}

/** As in Esper, the result keeps the milliseconds of `after`. There is none if the date does not exist. */
export function nextOccurrence(crontab: Crontab, after: number): number | undefined {
  const { offset } = crontab;
  const unit = crontab.seconds ? SECOND : MINUTE;
  const earliest = (Math.floor(after / unit) + 1) * unit;
  const wall = nextWallTime(crontab, earliest + offset(earliest));
  if (wall === undefined) return undefined;
  // Where the clocks change, a wall time happens twice or never. One that is skipped runs that much later.
  const candidates = [wall - offset(wall - DAY), wall - offset(wall + DAY)];
  const time = candidates.find(
    (candidate) => candidate >= earliest && candidate + offset(candidate) === wall,
  );
  return (time ?? Math.max(...candidates)) + (after - Math.floor(after / SECOND) * SECOND);
}

function nextWallTime(crontab: Crontab, earliest: number): number | undefined {
  const today = Math.floor(earliest / DAY) * DAY;
  for (let day = today; day <= today + DAYS_TO_SEARCH * DAY; day += DAY) {
    const time = isDue(crontab, new Date(day)) ? firstTimeOfDay(crontab, earliest - day) : undefined;
    if (time !== undefined) return day + time;
  }
  return undefined;
}

/** When both kinds of day are restricted, either will do. */
function isDue({ days, months, weekdays, special }: Crontab, date: Date): boolean {
  if (!months.includes(date.getUTCMonth() + 1)) return false;
  if (special) return special(date);
  const byDate = days.includes(date.getUTCDate());
  const byWeekday = weekdays.includes(date.getUTCDay());
  return days.length < 31 && weekdays.length < 7 ? byDate || byWeekday : byDate && byWeekday;
}

function firstTimeOfDay({ hours, minutes, seconds = [0] }: Crontab, earliest: number): number | undefined {
  for (const hour of hours) {
    if ((hour + 1) * HOUR <= earliest) continue;
    for (const minute of minutes) {
      const start = hour * HOUR + minute * MINUTE;
      if (start + MINUTE <= earliest) continue;
      const second = seconds.find((candidate) => start + candidate * SECOND >= earliest);
      if (second !== undefined) return start + second * SECOND;
    }
  }
  return undefined;
}
