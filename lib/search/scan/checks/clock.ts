// Midnight or daylight saving skips, repeats or breaks something.
import { namesZone } from '../../../base/events/settings';
import { groupBy } from '../../../base/structures/groups';
import { formatDuration } from '../../../base/time/duration';
import type { Effect } from '../../../kernel/subject/evidence';
import { fieldsOf, numberIn } from '../../inputs/fields';
import { joined, keyOfEntries, SECOND, type Script } from '../../inputs/script';
import { blameAt, inputsOf, lacksOf, startOf } from '../blame';
import type { CheckMaker, Play, Probe, ScanScope, Suspicion } from '../check';
import { clockChanges, type ClockChange } from '../clock-changes';
import { isAction, weightiest, type Observed } from '../observed';
import { HOUR, MINUTE, timesOf } from '../steps';
import { beyond, meaningOf, never, shown } from '../values';
import { flawedEffects, makerElement } from './bad-value';
import { newErrors, quotedError } from './error';

const DAY = 24 * HOUR;
/** A Wednesday in the middle of a month, and the nights that end a day, a week, a month and a year. */
const NOON = Date.UTC(2025, 0, 15, 12);
const NIGHTS = {
  midnight: Date.UTC(2025, 0, 16),
  'the end of a week': Date.UTC(2025, 0, 19),
  'the end of a year': Date.UTC(2026, 0, 1),
};
/** Of the hours around a change of the clock. */
const WINDOW = { before: 130 * MINUTE, length: 4 * HOUR };
/** What one step past the end of a day, a week, a month or a year gives. */
const PAST_THE_END = /^(-1|0|7|12|13|24|32)$/;

/** `local` is the local time as if it were UTC. */
const startingAt = (script: Script, local: number, timezone = script.settings?.timezone): Script => ({
  ...script,
  settings: { ...script.settings, timezone, start: new Date(local).toISOString().slice(0, 19) },
});

const readersOf = (run: Observed, elements: string[]): string[] =>
  elements.filter((element) => /time|date/.test(run.traitsOf(element).clock ?? ''));
const readerBefore = (run: Observed, { hop }: Effect): string | undefined =>
  readersOf(run, run.elementsOf(run.trailOf(hop)))[0];
const outputsOf = (run: Observed): Effect[] => run.effects.filter(({ role }) => role !== 'debug');
const longestGap = (times: number[]): number =>
  Math.max(0, ...times.slice(1).map((time, at) => time - (times[at] as number)));

async function judgeChange(
  { local, shift, zone }: ClockChange,
  run: Observed,
  play: Play,
): Promise<Suspicion[]> {
  const usual = await play(startingAt(run.script, local - 7 * DAY - WINDOW.before));
  const byMeaning = (effect: Effect): string => `${effect.element} ${meaningOf(effect).replace(/\d+/g, '')}`;
  const [now, before] = [
    groupBy(outputsOf(run), byMeaning),
    groupBy(usual ? outputsOf(usual) : [], byMeaning),
  ];
  for (const [meaning, effects] of before) {
    const [output] = effects;
    const [times, usualTimes] = [now.get(meaning) ?? [], effects].map((each) =>
      each.map(({ time }) => time),
    ) as [number[], number[]];
    if (!usual || times.join() === usualTimes.join() || usual.hop(usual.rootOf(output.hop)).cause === 'input')
      continue;
    const count = times.filter((time) => time + (time >= WINDOW.before ? shift : 0) < WINDOW.length).length;
    const usualCount = usualTimes.filter((time) => time < WINDOW.length).length;
    const pause = longestGap(times);
    const isFrequent = usualCount >= WINDOW.length / HOUR;
    if (isFrequent ? pause <= 1.5 * longestGap(usualTimes) : count === usualCount) continue;
    const result = isFrequent
      ? `gets nothing for ${formatDuration(pause)}`
      : count > usualCount
        ? `gets ${shown(output.value)} twice`
        : `does not get ${shown(output.value)}`;
    const element = readerBefore(usual, output) ?? usual.sourceOf(output.hop);
    return [
      {
        kind: 'clock',
        severity: 'warning',
        element,
        cause: isFrequent ? 'repeated hour' : element,
        expectation:
          count > usualCount && !isFrequent
            ? never(output, times.at(-1))
            : { type: 'comes', channel: output.channel },
        output,
        message: `${run.placeOf(output.element)} ${result} in the night when daylight saving ${shift > 0 ? 'begins' : 'ends'} in ${zone}, because ${run.placeOf(element)} goes by local time`,
        cure: isFrequent
          ? 'Use an interval in place of a schedule.'
          : 'Move the job out of the hours from 1:00 to 3:00.',
      },
    ];
  }
  return [];
}

const negativesOf = ({ value }: Effect): number =>
  fieldsOf(value).flatMap((field) =>
    typeof field.value === 'string'
      ? (field.value.match(/(?<![\w])-\d+/g) ?? [])
      : (numberIn(field.value) ?? 0) < 0
        ? ['']
        : [],
  ).length;

/** An error, a flawed value or a negative number that the same script does not give at noon. */
function breakOf(run: Observed, noon: Observed, when: string, scope: ScanScope): Suspicion | undefined {
  // Made-up input may hold a value for noon alone.
  const lacksInput = (trail: Set<number>): boolean =>
    inputsOf(run, trail).some(({ kind }) => kind?.input.slots?.length !== 0) &&
    lacksOf(run, trail).some(
      ({ goal, need }) =>
        noon.trial.reached.has(goal) && !(need.kind === 'member' && PAST_THE_END.test(need.missing[0] ?? '')),
    );
  const isOwn = (hop: number): boolean =>
    readersOf(run, run.elementsOf(run.trailOf(hop))).length > 0 && !lacksInput(run.trailOf(hop));
  const about = {
    kind: 'clock' as const,
    severity: 'warning' as const,
    cure: 'Work with whole dates or timestamps, and not with hours, minutes and days by themselves.',
  };
  const error = newErrors(run, noon).find(
    ({ hop }) => isOwn(hop) && blameAt(noon, Math.min(hop, noon.evidence.hops.length - 1), scope),
  );
  if (error)
    return {
      ...about,
      element: error.element,
      message: `${run.placeOf(error.element)} fails with ${quotedError(error)} ${when}`,
      expectation: { type: 'no error' },
    };
  const atNoon = ({ element }: Effect): Effect[] => noon.effects.filter((each) => each.element === element);
  const flawed = flawedEffects(run).find(
    (effect) => isOwn(effect.hop) && atNoon(effect).length > 0 && atNoon(effect).every(({ flaw }) => !flaw),
  );
  const impossible = outputsOf(run).find(
    (effect) =>
      isOwn(effect.hop) &&
      atNoon(effect).length > 0 &&
      (atNoon(effect).every((each) => negativesOf(each) < negativesOf(effect)) ||
        /\b(2[4-9]:\d\d|\d{4}-\d\d?-(0?0|32))\b/.test(shown(effect.value))),
  );
  const output = flawed ?? impossible;
  if (!output) return undefined;
  const element = flawed ? makerElement(run, flawed) : (readerBefore(run, output) ?? '');
  const message = `${run.placeOf(output.element)} gets ${output.flaw ?? shown(output.value)} from ${run.placeOf(element)} ${when}`;
  return { ...about, element, output, message, expectation: never(output) };
}

/** `controls` are runs that agree with each other unless the time of day is meant to matter. */
function differenceOf(
  run: Observed,
  controls: (Observed | undefined)[],
  when: string,
): Suspicion | undefined {
  const [one, other] = controls.map((control) => control?.effects.filter(isAction));
  const agree = (some: Effect[], others: Effect[]): boolean =>
    some.length === others.length && beyond(some, others).length === 0;
  const now = run.effects.filter(isAction);
  if (!one || !other || !agree(one, other) || agree(now, one)) return undefined;
  const [wrong, lacking] = [weightiest(beyond(now, one)), weightiest(beyond(one, now))];
  const output = (lacking ?? wrong) as Effect;
  const element = readerBefore(lacking ? (controls[0] as Observed) : run, output);
  const message = `${run.placeOf(output.element)} ${lacking ? 'does not get' : 'gets'} ${shown(output.value)} ${when}, unlike at other times, because of how ${run.placeOf(element ?? '')} reads the clock`;
  const cure = 'Compare timestamps, and not hours, minutes or days of the month.';
  return element === undefined
    ? undefined
    : { kind: 'clock', severity: 'warning', element, output, message, cure };
}

/** The script as it is, and with time enough between its last two steps or after them for hours to matter. */
function* spreadsOf(script: Script): Generator<[Script, middle: number]> {
  const two = script.steps.length === 1 ? joined({ ...script, tail: 0 }, script) : script;
  const last = two.steps.at(-1);
  for (const gap of last && two.steps.length > 1 ? [2 * MINUTE, 40 * MINUTE, 4 * HOUR] : []) {
    const spread = { ...two, steps: two.steps.with(-1, { ...(last as typeof last & object), gap }) };
    yield [spread, (timesOf(spread).at(-1) ?? 0) - gap / 2];
  }
  const isPolled = script.entries?.some(({ startsItself }) => startsItself);
  if (isPolled && last) yield [{ ...script, tail: 3 * HOUR }, (timesOf(script).at(-1) ?? 0) + 2 * MINUTE];
}

function* midnightProbes(base: Observed, scope: ScanScope): Generator<Probe> {
  const readers = readersOf(base, base.elementsOf(base.evidence.hops.keys()));
  if (readers.length === 0 || base.script.steps.length > 3) return;
  // A longer run would come to the very days that it is to be compared with.
  const script = { ...base.script, tail: Math.min(base.script.tail, DAY / 2) };
  const key = `${keyOfEntries(script.entries)} ${script.steps.map(({ kind }) => kind?.label).join()} ${base.elementsOf(base.effects.map(({ hop }) => hop)).join()}`;
  const readsDate = readers.some((element) => base.traitsOf(element).clock === 'date');
  const isScheduled = base.evidence.hops.some(({ element }) => base.traitsOf(element).clock === 'schedule');
  const nights = Object.entries(NIGHTS).slice(0, readsDate ? undefined : 1);
  // A schedule keeps its time of day.
  const timeOfDay = startOf(base, scope) % DAY || 0;
  const usualStart = isScheduled ? NIGHTS.midnight + timeOfDay : NOON;
  yield { key: `noon ${key}`, script: startingAt(script, usualStart) };
  for (const [name, night] of nights) {
    for (const [side, lead, day] of [
      ['before', 30 * MINUTE, night - DAY],
      ['after', -10 * MINUTE, night],
    ] as const) {
      if (isScheduled && (!readsDate || name === 'midnight')) continue;
      const when = `${isScheduled ? 'on the day' : 'shortly'} ${side} ${name}`;
      const judge: Probe['judge'] = async (run, play) => {
        const noon = await play(startingAt(run.script, usualStart));
        return [(noon && breakOf(run, noon, when, scope)) ?? []].flat();
      };
      yield {
        key: `${when} ${key}`,
        script: startingAt(script, isScheduled ? day + timeOfDay : night - lead),
        rough: `it is ${when}`,
        judge,
      };
    }
    if (name === 'the end of a week' || base.evidence.accesses.length === 0) continue;
    for (const [spread, middle] of spreadsOf(script)) {
      const [when, length] = [`across ${name}`, (timesOf(spread).at(-1) ?? 0) + spread.tail];
      // A new day is meant to matter to a part that reads the date, so a new year is compared with other nights.
      const controls =
        name === 'midnight'
          ? [night - length - MINUTE, night + MINUTE]
          : [NIGHTS.midnight - middle, NIGHTS.midnight + 7 * DAY - middle];
      const judge: Probe['judge'] = async (run, play) => {
        const noon = await play(startingAt(run.script, NOON - middle));
        const broken = noon && breakOf(run, noon, when, scope);
        if (broken || (readsDate && name === 'midnight')) return [broken ?? []].flat();
        const others = await Promise.all(controls.map((start) => play(startingAt(run.script, start))));
        return [differenceOf(run, others, when) ?? []].flat();
      };
      yield {
        key: `${when} ${middle} ${key}`,
        script: startingAt(spread, night - middle + SECOND),
        rough: `the run goes ${when}`,
        judge,
      };
    }
  }
}

/** The day on which daylight saving ends has 25 hours, so its last one is past the end of a table. */
function* longDayProbes(base: Observed, changes: ClockChange[], scope: ScanScope): Generator<Probe> {
  const readers = readersOf(base, base.elementsOf(base.evidence.hops.keys()));
  const change = changes.find(({ shift }) => shift < 0);
  if (!change || readers.length === 0 || base.script.steps.length > 1) return;
  const late = change.local - (change.local % DAY) + DAY - HOUR + MINUTE;
  const script = { ...base.script, tail: Math.min(base.script.tail, HOUR - 2 * MINUTE) };
  const when = `in the last hour of the day on which daylight saving ends in ${change.zone}`;
  yield {
    key: `long day ${readers.join()} ${base.effects.length > 0}`,
    script: startingAt(script, late, change.zone),
    rough: 'daylight saving ends',
    async judge(run, play) {
      const usual = await play(startingAt(run.script, late - 7 * DAY));
      return [(usual && breakOf(run, usual, when, scope)) ?? []].flat();
    },
  };
}

export const clock: CheckMaker = (scope) => {
  const { settings, search } = scope;
  const zone = search.parts.catalogue.seeds.find((seed) => seed.settings?.timezone)?.settings?.timezone;
  const changes = clockChanges(zone ?? (namesZone(settings) ? settings.timezone : undefined));
  return {
    *probes(base) {
      const { script } = base;
      const [entry, other] = script.entries ?? [];
      const usesClock = entry?.reaches.some((element) => base.traitsOf(element).clock);
      for (const change of entry?.startsItself && !other && usesClock && script.steps.length === 0
        ? changes
        : []) {
        const night = startingAt(
          { ...script, tail: WINDOW.length + HOUR },
          change.local - WINDOW.before,
          change.zone,
        );
        const rough = `daylight saving ${change.shift > 0 ? 'begins' : 'ends'}`;
        yield {
          key: `${entry?.element} ${change.zone} ${change.shift}`,
          script: night,
          rough,
          judge: (run, play) => judgeChange(change, run, play),
        };
      }
      yield* midnightProbes(base, scope);
      yield* longDayProbes(base, changes, scope);
    },
  };
};
