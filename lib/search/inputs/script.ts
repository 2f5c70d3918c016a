// A scenario in the form that is easiest to vary: steps with the gaps between them.
import { isDeepStrictEqual } from 'node:util';
import type { RunSettings, Scenario } from '../../base/events/event';
import { readScenario, scenarioSettings } from '../../base/events/scenario';
import type { WrittenSettings } from '../../base/events/settings';
import type { Json } from '../../base/input/json';
import type { Entry } from '../../kernel/subject/world';
import type { InputKind } from './kind';

export interface Input {
  channel?: string;
  /** What may be varied: an event's data, or the control of a line whose kind is no event. */
  data?: Json;
  /** One of the user's control lines, which stays as it was written. */
  control?: Json;
  kind?: InputKind;
}

export interface Step extends Input {
  /** Milliseconds since the step before, or since the start. */
  gap: number;
}

export interface Script {
  /** Those that it has of its own. */
  settings?: WrittenSettings;
  /** How the subject finds the world when it starts. */
  scene?: readonly Step[];
  steps: readonly Step[];
  /** How long the run goes on after the last step. */
  tail: number;
  /** The sources under test. */
  entries?: readonly Entry[];
}

export const SECOND = 1000;

/** A recording gives a search its shapes and values, but would make every try slow. */
const MOST_STEPS_READ = 200;

export const inputOf = (kind: InputKind, data: Json | undefined): Input => ({
  channel: kind.input.channel,
  data,
  kind,
});

export const keyOfEntries = (entries: readonly Entry[] = []): string =>
  entries
    .map(({ element }) => element)
    .sort()
    .join('\n');

export const allStepsOf = ({ scene = [], steps }: Script): Step[] => [...scene, ...steps];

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

/** Whether `second` can follow `first` in one run, and find the world as it did by itself. */
export function canFollow(first: Script, second: Script): boolean {
  const own = ({ settings }: Script): object => ({ ...settings, focus: undefined });
  return (
    isDeepStrictEqual(own(first), own(second)) &&
    differencesOf(first, second).every(({ kind }) => kind && !kind.isConstant)
  );
}

/** One script and then another, with the world changed between them as the second needs it. */
export function joined(first: Script, second: Script): Script {
  const { scene = [] } = first;
  const isNew = (step: Step): boolean =>
    !scene.some((other) => (step.kind ? other.kind === step.kind : isDeepStrictEqual(other, step)));
  const changes = differencesOf(first, second).filter(({ kind }) => !kind?.isConstant);
  const [head, ...rest] = [
    ...changes.map((step) => ({ ...step, gap: 0 })),
    ...second.steps.map((step, at) => (at === 0 ? { ...step, gap: step.gap || SECOND } : step)),
  ];
  const pause = first.tail + (changes.length > 0 && first.tail === 0 ? SECOND : 0);
  return {
    settings: first.settings ?? second.settings,
    scene: [...scene, ...(second.scene ?? []).filter(isNew)],
    steps: head ? [...first.steps, { ...head, gap: head.gap + pause }, ...rest] : first.steps,
    tail: head ? second.tail : Math.max(first.tail, second.tail),
    entries: [...new Set([...(first.entries ?? []), ...(second.entries ?? [])])],
  };
}

/** The part of the second's scene that the first leaves otherwise. */
function differencesOf(first: Script, { scene = [] }: Script): Step[] {
  const latest = new Map(allStepsOf(first).map(({ kind, data }) => [kind, data]));
  return scene.filter(
    ({ kind, data }) => kind && latest.has(kind) && !isDeepStrictEqual(latest.get(kind), data),
  );
}
