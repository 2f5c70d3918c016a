import { Info } from 'luxon';
import type { DateOrder } from '../options';

/** A date and time taken apart, before it is known which number is the day. */
export interface DateText {
  /** Missing in a bare time of day. */
  date?: [number, number, number];
  /** Set where the spelling leaves no doubt. */
  order?: DateOrder;
  /** Milliseconds after midnight. */
  clock?: number;
  /** Minutes ahead of UTC. */
  offset?: number;
  /** Set for `Z` and `UTC`, which name no place. */
  universal?: boolean;
  /** A zone's abbreviation that gives no certain offset. */
  zoneName?: string;
}

const MAX_LENGTH = 100;
const LOCALES = ['en', 'de', 'fr', 'es', 'it', 'pt', 'nl'];
// Not IST, CST or BST, which each name several zones.
const ZONE_HOURS = new Map(
  Object.entries({
    z: 0,
    ut: 0,
    utc: 0,
    gmt: 0,
    wet: 0,
    west: 1,
    cet: 1,
    cest: 2,
    eet: 2,
    eest: 3,
    jst: 9,
    aest: 10,
    aedt: 11,
    est: -5,
    edt: -4,
    mst: -7,
    mdt: -6,
    pst: -8,
    pdt: -7,
  }),
);
const CLOCK =
  /(?<![\d:])(\d{1,4}):(\d\d?)(?::(\d\d?))?(?:[.,:](\d+))?(?: ?([ap])\.? ?m\b\.?)?(?: ?(?!am|pm)([a-z]{1,5})\b)?(?: ?([+-])(\d\d?)(?::?(\d\d))?(?![\d/.-]))?(?: ?(?:\([^)]*\)|\[[^\]]*\]|utc))?/;
const COMPACT = /^((?:19|20)\d\d)(\d\d)(\d\d)(?:[t_ -]?(\d\d)(\d\d)(\d\d)?(?=$|[.z+-])|(?=$|[t ]))/;
const NUMERIC_DATE = /^(\d{1,4})([-/. ]) ?(\d\d?)\2 ?(\d{1,4})\.?$/;
// The usual spelling of a long export, which needs none of the clean-up.
const ISO =
  /^(\d{4})-(\d\d)-(\d\d)[T ](?=(?:[01]\d|2[0-3]):)(\d\d):(\d\d):(\d\d)(?:\.(\d+))?(Z)?(?:([+-])(\d\d):?(\d\d))?$/;

let calendarWords: Map<string, number> | undefined;

export function splitDate(written: string): DateText | undefined {
  if (written.length > MAX_LENGTH) return undefined;
  const iso = ISO.exec(written);
  if (iso) {
    const [, year, month, day, hours, minutes, seconds, fraction, zone, ...offset] = iso;
    const clock = splitClock([written, hours, minutes, seconds, fraction, undefined, zone && 'z', ...offset]);
    return clock && Object.assign(clock, { date: [Number(year), Number(month), Number(day)], order: 'ymd' });
  }
  const text = written
    .trim()
    .toLowerCase()
    .replace(/\s+/g, ' ')
    .replace(COMPACT, (_, year, month, day, hour?: string, minute?: string, second: string = '00') =>
      hour ? `${year}-${month}-${day} ${hour}:${minute}:${second}` : `${year}-${month}-${day}`,
    )
    // Finnish clocks, file names and Apache's logs.
    .replace(/^(\S{8,10})[ t_](\d\d?)([.-])(\d\d)\3(\d\d)/, '$1 $2:$4:$5')
    .replace(/(?<=\/\d{4}):/, ' ');
  const match = CLOCK.exec(text);
  if (!match) return splitDay(text);
  const clock = splitClock(match);
  const rest = `${text.slice(0, match.index).replace(/(?<=\d)[t_]$/, '')} ${text.slice(match.index + match[0].length)}`;
  const dayText = rest.replace(/^[ ,]+|[ ,-]+$/g, '');
  if (!clock || dayText === '') return clock;
  const day = (clock.clock ?? 0) <= 86_400_000 ? splitDay(dayText) : undefined;
  return day && Object.assign(clock, day);
}

/** Midnight of that date, as if in UTC, or undefined if there is no such day. */
export function midnightOf(
  [first, second, third]: [number, number, number],
  order: DateOrder,
): number | undefined {
  const [written, month, day] =
    order === 'ymd'
      ? [first, second, third]
      : order === 'dmy'
        ? [third, second, first]
        : [third, first, second];
  const year = written >= 100 ? written : written + (written < 69 ? 2000 : 1900);
  const midnight = Date.UTC(year, month - 1, day);
  const exists = year >= 1000 && month >= 1 && month <= 12 && day >= 1 && midnight < Date.UTC(year, month, 1);
  return exists ? midnight : undefined;
}

function splitClock(match: (string | undefined)[]): DateText | undefined {
  const [, first, second, third, fraction, half, zone, sign, offsetHours, offsetMinutes = '0'] = match;
  // A stopwatch's 02:05.3 has no hours.
  const parts = fraction && !third ? [0, first, second] : [first, second, third ?? 0];
  const [written = 0, minutes = 0, seconds = 0] = parts.map(Number);
  if (minutes > 59 || seconds > 60 || (half && written > 12) || Number(offsetHours) > 14) return undefined;
  const hours = half ? (written % 12) + (half === 'p' ? 12 : 0) : written;
  const milliseconds = Number((fraction ?? '').padEnd(3, '0').slice(0, 3));
  const clock = ((hours * 60 + minutes) * 60 + seconds) * 1000 + milliseconds;
  if (sign) return { clock, offset: Number(`${sign}1`) * (Number(offsetHours) * 60 + Number(offsetMinutes)) };
  if (zone === undefined || zone === 'uhr') return { clock };
  const zoneHours = ZONE_HOURS.get(zone);
  if (zoneHours !== undefined) return { clock, offset: zoneHours * 60, universal: /^(z|utc?)$/.test(zone) };
  return zone.endsWith('t') ? { clock, zoneName: zone.toUpperCase() } : undefined;
}

function splitDay(text: string): DateText | undefined {
  const numeric = NUMERIC_DATE.exec(text.replace(/[年月]/g, '-').replace('日', ''));
  if (numeric) {
    const [, first = '', , second, third] = numeric;
    return {
      date: [Number(first), Number(second), Number(third)],
      order: first.length > 2 ? 'ymd' : undefined,
    };
  }
  const months: number[] = [];
  const numbers: string[] = [];
  for (const [token] of text.matchAll(/\d+|\p{L}+/gu)) {
    const month = /^\d/.test(token) ? 0 : monthOf(token);
    if (month === undefined) return undefined;
    if (month > 0) months.push(month);
    else if (/^\d/.test(token)) numbers.push(token);
  }
  // The last, as "mar" is also a Tuesday.
  const month = months.at(-1);
  const [first = '', second] = numbers;
  if (month === undefined || numbers.length !== 2) return undefined;
  return { date: [Number(first), month, Number(second)], order: first.length > 2 ? 'ymd' : 'dmy' };
}

/** 0 for a word that may stand in a date and says nothing, such as a weekday. */
function monthOf(word: string): number | undefined {
  if (!calendarWords) {
    const words = (calendarWords = new Map([['sept', 9]]));
    const learn = (name: string, month: number): unknown =>
      words.set(name.toLowerCase().replace('.', ''), month);
    for (const filler of ['st', 'nd', 'rd', 'th', 'of', 'at', 'de', 'um']) learn(filler, 0);
    const styles = LOCALES.flatMap((locale) =>
      (['long', 'short'] as const).map((length) => ({ locale, length })),
    );
    for (const { locale, length } of styles)
      Info.weekdays(length, { locale }).forEach((name) => learn(name, 0));
    for (const { locale, length } of styles) {
      Info.months(length, { locale }).forEach((name, index) => learn(name, index + 1));
    }
  }
  return calendarWords.get(word);
}
