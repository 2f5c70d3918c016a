// Twists of the date and time at which a script plays.
import { namesZone } from '../../../base/events/settings';
import { memoized } from '../../../base/structures/memo';
import type { Moment } from '../../../kernel/subject/world';
import { startingBefore } from '../../inputs/clock';
import { SECOND, withSteps, type Script } from '../../inputs/script';
import { clockChanges } from '../../scan/clock-changes';
import { HOUR, MINUTE } from '../../scan/steps';
import { partnersOf } from './order';
import { after, type Twist } from './twist';

/** For a user who has named none: a zone with summer time, where local time is never UTC. */
const SOME_ZONE = 'Europe/Berlin';
const MOST_MOMENTS = 4;

const changesIn = memoized((timezone: string) => clockChanges(timezone));

/** Its steps just before the moment, and again just after it. */
function across(script: Script, moment: Omit<Moment, 'element'>): Script {
  const steps = [...script.steps, ...after(MINUTE, script.steps)];
  return startingBefore({ ...script, steps, tail: script.tail + MINUTE }, moment, 30 * SECOND);
}

/** Across each time that its part names, also at a weekend. So is each source that it shares memory with. */
export const moments: Twist = (script, { search }) => {
  const { moments: all } = search.parts.vocabularyFor(script);
  const times = [...new Set(all.map(({ minuteOfDay }) => minuteOfDay))].slice(0, MOST_MOMENTS);
  return [script, ...partnersOf(script, search)].flatMap((each) =>
    times.flatMap((minuteOfDay) => [1, 0, 6].map((weekday) => across(each, { minuteOfDay, weekday }))),
  );
};

/** Hours of the day, ends of weeks, months and years, and the changes to and from summer time. */
export const clocks: Twist = (script, { settings }) => {
  const timezone = namesZone(settings) ? settings.timezone : SOME_ZONE;
  const local = { ...script, settings: { ...script.settings, timezone } };
  const days = [
    { weekday: 0 },
    { weekday: 6 },
    { weekday: 5 },
    { dayOfMonth: 1, month: 3 },
    { dayOfMonth: 31, month: 12 },
    { dayOfMonth: 15, month: 7 },
  ];
  const changes = changesIn(timezone).map((change) => ({
    ...local,
    settings: { ...local.settings, start: new Date(change.local - 90 * MINUTE).toISOString().slice(0, 19) },
  }));
  return [
    ...[12, 23, 6, 18, 3, 9, 21].map((hour) => startingBefore(script, { minuteOfDay: 60 * hour + 7 }, 0)),
    ...[0, 12].map((hour) => startingBefore(local, { minuteOfDay: 60 * hour + 30, month: 7 }, 0)),
    ...days.map((day) => startingBefore(script, { ...day, minuteOfDay: 12 * 60 + 45 }, 0)),
    ...[{ weekday: 3 }, { weekday: 0 }, { dayOfMonth: 1, month: 2 }, { dayOfMonth: 1, month: 1 }].map((day) =>
      across(script, day),
    ),
    ...changes.flatMap((change) => [
      { ...change, tail: 4 * HOUR },
      withSteps(change, [...script.steps, ...after(24 * HOUR, script.steps)]),
    ]),
  ];
};
