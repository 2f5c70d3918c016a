// A scenario in the form that is easiest to vary: steps with the gaps between them.
import { isDeepStrictEqual } from 'node:util';
import type { RunSettings, Scenario } from '../../base/events/event';
import { readScenario, scenarioSettings } from '../../base/events/scenario';
import type { WrittenSettings } from '../../base/events/settings';
import { isJsonObject, toJsonLines, type Json } from '../../base/input/json';
import { fieldsOf } from './fields';

export interface Input {
  channel?: string;
  data?: Json;
  control?: Json;
}

export interface Step extends Input {
  /** Milliseconds since the step before, or since the start. */
  gap: number;
}

export interface Script {
  /** Those that the scenario it descends from had of its own. */
  settings?: WrittenSettings;
  steps: readonly Step[];
  /** How long the run goes on after the last step. */
  tail: number;
}

/** A recording gives a search its shapes and values, but would make every try slow. */
const MOST_STEPS_READ = 200;

/**
 * A control line that the search made up. It is kept as the `data` of an event, so that it is varied as events are.
 * The user's own control lines stay as they were written.
 */
function madeUpControl({ channel, data }: Input): Json | undefined {
  return channel === undefined && isJsonObject(data) && data.topic === undefined ? data.control : undefined;
}

/** The same for events that come from the same kind of sender. */
export function kindOf(input: Input): string {
  return JSON.stringify([input.channel === undefined, ...namesOf(input)]);
}

/** Its channel and its topic, as far as it has them, or what its control line sets. */
export function namesOf({ channel, data }: Input): string[] {
  const control = madeUpControl({ channel, data });
  if (control) return fieldsOf(control).map(({ path }) => String(path.at(-1)));
  return [channel, isJsonObject(data) ? data.topic : undefined].filter((name) => typeof name === 'string');
}

export function scriptOf(scenario: Scenario, defaults: RunSettings): Script {
  const own = scenarioSettings(scenario, defaults);
  const steps: Step[] = [];
  let [last, end] = [0, own.until ?? 0];
  for (const { time, channel, data, control } of readScenario(scenario, own.timezone)) {
    if (time > (own.until ?? Infinity)) break;
    if (steps.length === MOST_STEPS_READ) return { settings: ownSettings(own, defaults), steps, tail: 0 };
    end = Math.max(end, time);
    if (channel === undefined && data === undefined && control === undefined) continue;
    steps.push({ gap: time - last, channel, data, control });
    last = time;
  }
  return { settings: ownSettings(own, defaults), steps, tail: end - last };
}

function ownSettings(own: RunSettings, defaults: RunSettings): WrittenSettings | undefined {
  const entries = Object.entries(own)
    .filter(
      ([name, value]) =>
        !['until', 'timezoneGiven'].includes(name) && !isDeepStrictEqual(value, Reflect.get(defaults, name)),
    )
    .map(([name, value]: [string, unknown]) => [
      name,
      name === 'start' ? new Date(own.start).toISOString() : value,
    ]);
  return entries.length > 0 ? (Object.fromEntries(entries) as WrittenSettings) : undefined;
}

/** JSON Lines. The comment stands on the first line. */
export function textOf({ settings, steps, tail }: Script, comment?: string): string {
  let time = 0;
  const opening = { time, control: settings && { settings }, comment };
  const lines = [
    ...(settings || comment !== undefined || steps.length === 0 ? [opening] : []),
    ...steps.map(({ gap, channel, data, control }) => {
      const madeUp = madeUpControl({ channel, data });
      return { time: (time += gap), ...(madeUp ? { control: madeUp } : { channel, data, control }) };
    }),
    ...(tail > 0 ? [{ time: time + tail }] : []),
  ];
  return toJsonLines(lines);
}

export function withSteps(script: Script, steps: readonly Step[]): Script {
  return { ...script, steps };
}

/** What remains keeps its times. */
export function withoutSteps(script: Script, from: number, count: number): Script {
  const freed = script.steps.slice(from, from + count).reduce((sum, { gap }) => sum + gap, 0);
  const steps = script.steps.toSpliced(from, count);
  const next = steps[from];
  if (!next) return { ...script, steps, tail: script.tail + freed };
  return withSteps(script, steps.with(from, { ...next, gap: next.gap + freed }));
}
