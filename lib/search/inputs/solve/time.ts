// Comparisons that no field of an event steers: with the clock, with time gone by, and with a count of events.
import { DateTime } from 'luxon';
import { mergeSettings } from '../../../base/events/settings';
import { isJsonObject, type Json } from '../../../base/input/json';
import { numberIn, spelledLike } from '../fields';
import { withSteps, type Script } from '../script';
import { sharedEnding, type Proposal, type Scene } from './scene';
import { minutesIn } from './targets';

const MOST_REPEATS = 120;
const LONGEST_WAIT = 40 * 86_400_000;
/** A smaller number is not taken for a time. */
const EARLIEST_INSTANT = 1e11;
const LATEST_INSTANT = 4e12;
const UNITS = [1, 1000, 60_000, 3_600_000, 86_400_000];
/** Between the steps that are added. */
export const PAUSE = 1000;

/** A way of reading the clock. `getter` is the end of the name of the date's method that it starts from. */
interface Hand {
  getter: string;
  read(time: DateTime): number;
  /** One past the greatest reading, and the least. */
  range: [number, number];
  set(time: DateTime, value: number): DateTime;
}

const atMinute = (time: DateTime, minutes: number): DateTime =>
  time.set({ hour: Math.floor(minutes / 60), minute: Math.round(minutes % 60) });
const MINUTE_OF_DAY: Hand = {
  getter: 'Hours',
  range: [1440, 0],
  read: (t) => t.hour * 60 + t.minute,
  set: atMinute,
};

const HANDS: Hand[] = [
  {
    getter: 'Hours',
    range: [24, 0],
    read: (t) => t.hour + 0,
    set: (t, hours) => (Number.isInteger(hours) ? t.set({ hour: hours }) : atMinute(t, hours * 60)),
  },
  MINUTE_OF_DAY,
  {
    getter: 'Hours',
    range: [24, 0],
    read: (t) => t.hour + t.minute / 60,
    set: (t, hours) => atMinute(t, hours * 60),
  },
  {
    getter: 'Hours',
    range: [2400, 0],
    read: (t) => t.hour * 100 + t.minute,
    set: (t, value) => atMinute(t, Math.floor(value / 100) * 60 + Math.min(value % 100, 59)),
  },
  {
    getter: 'Day',
    range: [7, 0],
    read: (t) => t.weekday % 7,
    set: (t, day) => t.plus({ days: (day + 7 - (t.weekday % 7)) % 7 }),
  },
  { getter: 'Minutes', range: [60, 0], read: (t) => t.minute, set: (t, minute) => t.set({ minute }) },
  {
    getter: 'Month',
    range: [12, 0],
    read: (t) => t.month - 1,
    set: (t, month) => t.set({ month: month + 1 }),
  },
  { getter: 'Month', range: [13, 1], read: (t) => t.month, set: (t, month) => t.set({ month }) },
  { getter: 'Date', range: [32, 1], read: (t) => t.day, set: (t, day) => t.set({ day }) },
  { getter: 'Seconds', range: [60, 0], read: (t) => t.second, set: (t, second) => t.set({ second }) },
  { getter: 'FullYear', range: [2100, 1971], read: (t) => t.year, set: (t, year) => t.set({ year }) },
];

function instantIn(value: Json | undefined): number | undefined {
  const text = isJsonObject(value) ? value.$date : value;
  return typeof text === 'string' && /^\d{4}-\d\d-\d\dT/.test(text) ? Date.parse(text) : numberIn(value);
}

/** Changes the time between the step and the clue, by moving the last step before the clue, or else the end. */
function waiting(scene: Scene, since: number, extra: number): Script | undefined {
  const { script, times, clue } = scene;
  if (!extra || Math.abs(extra) > LONGEST_WAIT) return undefined;
  const index = times.lastIndexOf(clue.time);
  const step = script.steps[index];
  if (!step || index <= since) return extra > 0 ? { ...script, tail: script.tail + extra } : undefined;
  const moved = script.steps.findLastIndex(
    ({ gap }, at) => at > since && at <= index && !scene.isScenery(at) && gap + extra >= 0,
  );
  const late = script.steps[moved];
  return late && withSteps(script, script.steps.with(moved, { ...late, gap: late.gap + extra }));
}

/** At the time of the clue. */
function clockAt({ script: { settings }, clue, context }: Scene): { now: number; timezone: string } {
  const { start, timezone } = mergeSettings(context.settings, {
    start: settings?.start,
    timezone: settings?.timezone,
  });
  return { now: start + clue.time, timezone };
}

/** The number may be the time from a date in the script until now, or from now until that date, in any unit. */
export function solveAge(scene: Scene, actual: Json | undefined, targets: Json[]): Proposal[] {
  if (typeof actual !== 'number' || Math.abs(actual) < 2) return [];
  const { now } = clockAt(scene);
  const units = UNITS.flatMap((unit) => [unit, -unit]);
  return scene.parts.flatMap((part) => {
    const given = instantIn(part.value);
    const isText = numberIn(part.value) === undefined;
    // A number may be in milliseconds or in seconds.
    return (given === undefined ? [] : isText ? [1] : [1, 1000]).flatMap((scale) => {
      const unit = units.find((each) => Math.abs((now - Number(given) * scale) / each - actual) < 1);
      return (unit === undefined ? [] : targets).map((target, rank): Proposal => {
        const instant = now - Number(target) * Number(unit);
        const date = (): Json =>
          isText ? new Date(instant).toISOString() : spelledLike(part.value, Math.round(instant / scale));
        return {
          weight: 8 - rank,
          make: () => (instant > 0 && instant < LATEST_INSTANT ? scene.with(part, date()) : undefined),
        };
      });
    });
  });
}

export function solveClock(
  scene: Scene,
  actual: Json | undefined,
  targets: Json[],
  path: string[] = [],
): Proposal[] {
  const { script, clue } = scene;
  const [reading, timeOfDay] = [instantIn(actual), minutesIn(actual)];
  if (reading === undefined && timeOfDay === undefined) return [];
  const { now, timezone } = clockAt(scene);
  const startingSoThat = (instant: number): Script | undefined =>
    instant > clue.time && instant < LATEST_INSTANT
      ? { ...script, settings: { ...script.settings, start: new Date(instant - clue.time).toISOString() } }
      : undefined;
  const [, isUtc, getter] = /^get(UTC)?([A-Z]\w+)$/.exec(path.at(-1) ?? '') ?? [];
  const local = DateTime.fromMillis(now, { zone: isUtc ? 'UTC' : timezone });
  const hands =
    timeOfDay === undefined
      ? HANDS.filter((hand) => (getter ?? hand.getter) === hand.getter)
      : [MINUTE_OF_DAY];
  // Most hands stand at 0 or 1 when a run starts, as do many other values.
  const trust = getter || timeOfDay !== undefined ? 9 : Number(reading) > 1 ? 3 : 0.9;
  // A date's getter may as well have been called on a time that the script gave.
  const dates = (getter ? scene.parts : []).flatMap((part) => {
    const instant = instantIn(part.value) ?? 0;
    return instant > EARLIEST_INSTANT
      ? { part, time: DateTime.fromMillis(instant, { zone: local.zone }) }
      : [];
  });
  const proposals: Proposal[] = [];
  targets.forEach((target, rank) => {
    const value = timeOfDay === undefined ? instantIn(target) : minutesIn(target);
    if (value === undefined) return;
    hands.forEach(({ read, set, range: [end, least] }, order) => {
      if (value < least || value >= end) return;
      const weight = trust - rank * 0.5 - order * 0.05;
      const whole = end === 24 ? value : Math.round(value);
      if (read(local) === (timeOfDay ?? reading))
        proposals.push({ weight, make: () => startingSoThat(set(local, whole).toMillis()) });
      for (const { part, time } of dates.filter((date) => read(date.time) === reading)) {
        const moved = (): Json => {
          const instant = set(time, whole).toMillis();
          return typeof part.value === 'number' ? instant : new Date(instant).toISOString();
        };
        const isNamed = sharedEnding(part.path, path.slice(0, -1)) > 0;
        proposals.push({ weight: weight + (isNamed ? 1 : -2), make: () => scene.with(part, moved()) });
      }
    });
    if (reading === undefined) return;
    for (const unit of UNITS) {
      const extra = Math.ceil((value - reading) * unit);
      const isNear = (time: number): boolean => Math.abs(reading * unit - time) < Math.max(unit, 2);
      if (unit <= 1000 && isNear(now)) {
        // The other side is a fixed date, or a deadline that an earlier step set.
        proposals.push({ weight: 9 - rank, make: () => waiting(scene, 0, extra) });
        proposals.push({ weight: 8.5 - rank, make: () => startingSoThat(now + extra) });
      }
      const since = scene.seen.find(
        (index, order) => order > 0 && isNear(clue.time - (scene.times[index] ?? 0)),
      );
      const weight = (reading === 0 ? 0.8 : unit > 1 && reading < 3 ? 3 : 6) - rank * 0.5;
      if (since !== undefined) proposals.push({ weight, make: () => waiting(scene, since, extra) });
    }
  });
  return proposals;
}

/** The script with copies of the step right after it. */
export function repeating({ script }: Scene, index: number, times: number, gap: number): Script | undefined {
  const step = script.steps[index];
  if (!step || times < 1 || times > MOST_REPEATS) return undefined;
  const copies = Array.from({ length: times }, () => ({ ...step, gap }));
  return withSteps(script, script.steps.toSpliced(index + 1, 0, ...copies));
}

/** A small whole number that is too small may be a count of the last step. */
export function solveCount(scene: Scene, actual: Json | undefined, [target]: Json[]): Proposal[] {
  const { last } = scene;
  const [count, wanted] = [actual ?? 0, numberIn(target)];
  if (last === undefined || typeof count !== 'number' || wanted === undefined) return [];
  if (!Number.isInteger(count) || count < 0 || count > scene.seen.length + 1) return [];
  return [PAUSE, 10].map((gap, rank) => ({
    weight: 3.5 - 2 * rank,
    make: () => repeating(scene, last, Math.ceil(wanted - count), gap),
  }));
}
