// When a script starts.
import { below, pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Moment } from '../../kernel/subject/world';
import type { Script } from './script';

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
const FIRST_DAY = Date.UTC(2024, 0, 1);
const DAYS_SEARCHED = 4 * 366;

/** The script, started `lead` milliseconds before the moment, in local time. */
export function startingBefore(script: Script, moment: Omit<Moment, 'element'>, lead: number): Script {
  const { minuteOfDay = 0, weekday, dayOfMonth, month } = moment;
  let day = new Date(FIRST_DAY);
  const fits = (): boolean =>
    day.getUTCDay() === (weekday ?? day.getUTCDay()) &&
    day.getUTCDate() === (dayOfMonth ?? day.getUTCDate()) &&
    day.getUTCMonth() + 1 === (month ?? day.getUTCMonth() + 1);
  for (let days = 1; days < DAYS_SEARCHED && !fits(); days++) day = new Date(FIRST_DAY + days * DAY);
  const start = new Date(day.getTime() + minuteOfDay * MINUTE - lead).toISOString().slice(0, 19);
  return { ...script, settings: { ...script.settings, start } };
}

/** Around one of the moments that the subject names, or else at any hour, weekday and season. */
export function withAnyStart(script: Script, random: Random, moments: Moment[]): Script {
  if (moments.length > 0 && random() < 0.8) {
    const length = script.steps.reduce((sum, { gap }) => sum + gap, 0);
    const lead = pick(random, [0, 0, length, 1000, 30_000, MINUTE, -MINUTE, 30 * MINUTE, -30 * MINUTE]);
    return startingBefore(script, pick(random, moments), lead);
  }
  const date = random() < 0.5 ? {} : { weekday: below(random, 7), month: pick(random, [1, 1, 4, 7, 10]) };
  return startingBefore(script, { minuteOfDay: 60 * below(random, 24), ...date }, 0);
}
