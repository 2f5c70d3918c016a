// The times of schedules and the mistakes that they can have, for the nodes that keep one.
import type { Json } from '../../../base/input/json';
import type { Findings } from '../analysis/inputs/findings';
import { phrase, type Excerpt } from '../analysis/mutations/excerpt';
import { opposites } from '../analysis/mutations/replacements';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { SettingsMutator } from './mutator';

export const MINUTES_IN_A_DAY = 24 * 60;
export const SHORT_DAYS = ['mon', 'tue', 'wed', 'thu', 'fri', 'sat', 'sun'];

const NEAR_SUN_EVENTS = new Map(opposites(['sunrise', 'dawn'], ['sunset', 'dusk']));

/** The same cron schedule a minute or an hour off, if it names one. */
export function shiftedSchedules(crontab: string): string[] {
  const fields = crontab.trim().split(/\s+/);
  const minute = fields.length > 5 ? 1 : 0;
  return [minute, minute + 1].flatMap((index) => {
    const field = fields[index] ?? '';
    if (!/^\d+$/.test(field)) return [];
    return fields.with(index, String((Number(field) + 1) % (index === minute ? 60 : 24))).join(' ');
  });
}

/** Notes the first time that a cron schedule names, and how often it comes if that is within an hour. */
export function noteSchedule(crontab: string, findings: Findings): void {
  const fields = crontab.trim().split(/\s+/);
  if (fields.length < 5) return;
  const [minute, hour, dayOfMonth, month, weekday] = fields
    .slice(fields.length > 5 ? 1 : 0)
    .map((field) => numberIn(/^\d+/.exec(field)?.[0]));
  const [, everyMinutes] = /^\*(?:\/(\d+))?$/.exec(fields.at(fields.length > 5 ? 1 : 0) ?? '') ?? [
    null,
    null,
  ];
  if (everyMinutes !== null) findings.period(Number(everyMinutes ?? 1) * 60_000);
  findings.moment({
    minuteOfDay: (hour ?? 0) * 60 + (minute ?? 0),
    ...(dayOfMonth !== undefined && { dayOfMonth }),
    ...(month !== undefined && { month }),
    ...(weekday !== undefined && { weekday: weekday % 7 }),
  });
}

/** Notes a time such as `06:30`. An event of the sun lies between midnight and noon, or noon and midnight. */
export function noteTimeOfDay(time: Json | undefined, findings: Findings): void {
  const [, hour, minute] = /^(\d+):(\d+)/.exec(textIn(time).trim()) ?? [];
  if (hour) findings.moment({ minuteOfDay: (60 * Number(hour) + Number(minute)) % MINUTES_IN_A_DAY });
  else if (textIn(time) !== '') for (const minuteOfDay of [0, 720]) findings.moment({ minuteOfDay });
}

/** Minutes since midnight, as `06:30`. */
export function clockTime(minutes: number): string {
  const inDay = (minutes + MINUTES_IN_A_DAY) % MINUTES_IN_A_DAY;
  return [Math.floor(inDay / 60), inDay % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** A time of day a minute later and earlier, or the event of the sun that is nearest to this one. */
export function otherTimesOfDay(time: string): string[] {
  const [, hour, minute] = /^(\d+):(\d+)$/.exec(time.trim()) ?? [];
  if (!hour) return NEAR_SUN_EVENTS.get(time) ?? [];
  return [1, -1].map((step) => clockTime(60 * Number(hour) + Number(minute) + step));
}

/** An offset of zero gets no mutants beside a time of day, as they would repeat those of that time. */
export function offsetLine(
  node: FlowNode,
  times: SettingsMutator,
  key: string,
  what: string,
  isFixed: boolean,
): Excerpt | false {
  const offset = textIn(node[key]);
  return (
    offset !== '' &&
    !(isFixed && Number(offset) === 0) &&
    phrase(`move ${what} by`, times.number(key), 'minutes')
  );
}

/** A time of day or an event of the sun, and its offset in minutes. */
export function timeOfDayLines(
  node: FlowNode,
  times: SettingsMutator,
  what: string,
  [key, offsetKey]: [string, string],
): (Excerpt | false)[] {
  const time = textIn(node[key]);
  if (time === '') return [];
  return [
    phrase(`${what} at`, times.choice(key, time, otherTimesOfDay(time))),
    offsetLine(node, times, offsetKey, `"${what}"`, time.includes(':')),
  ];
}

/** Only where someone chose the days. Every day is the default. */
export function dayLines(node: FlowNode, days: SettingsMutator, keys: string[]): Excerpt[] {
  const chosen = keys.filter((key) => node[key]).length;
  return chosen === 0 || chosen === keys.length ? [] : keys.map((key) => days.checkbox(key, `run on ${key}`));
}
