// A script as the lines of a scenario.
import type { WrittenSettings } from '../../base/events/settings';
import { isJsonObject, objectIn, toJsonLines, valueAt, type Json } from '../../base/input/json';
import type { Script, Step } from './script';

interface Line {
  time: number;
  channel?: string;
  data?: Json;
  control?: Json;
  comment?: string;
}

function lineOf({ channel, data, control, kind }: Step, time: number): Line {
  if (kind && !kind.isEvent) return { time, channel, control: data };
  // A button has no data.
  const isBare = channel !== undefined && kind?.input.slots?.length === 0 && JSON.stringify(data) === '{}';
  return { time, channel, data: isBare ? undefined : data, control };
}

function merged(one: Json | undefined, other: Json, depth: number): Json {
  if (depth === 0 || !isJsonObject(one) || !isJsonObject(other)) return other;
  const both = Object.entries(other).map(([name, value]): [string, Json] => [
    name,
    merged(Object.hasOwn(one, name) ? one[name] : undefined, value, depth - 1),
  ]);
  return { ...one, ...Object.fromEntries(both) };
}

/** All entities stand on one line, and so do all files, and the context of each tab. */
function sceneLines(scene: readonly Step[]): Line[] {
  const lines = new Map<unknown, Line>();
  for (const step of scene) {
    const [verb = '', ...rest] = step.kind?.input.key ?? [];
    const key =
      rest.length > 0 ? JSON.stringify([step.channel, { ...objectIn(step.data), [verb]: 0 }]) : step;
    const earlier = lines.get(key);
    const data = earlier ? merged(earlier.control, step.data ?? null, rest.length + 1) : step.data;
    lines.set(key, lineOf({ ...step, data }, 0));
  }
  return [...lines.values()];
}

function settingsOf({ settings }: Script, variables: Step[]): WrittenSettings | undefined {
  const given = variables.map(({ data }) => objectIn(valueAt(data, ['settings', 'env'])));
  const env = Object.assign({}, settings?.env, ...given) as WrittenSettings['env'];
  const all = variables.length > 0 ? { ...settings, env } : settings;
  return Object.values(all ?? {}).some((value) => value !== undefined) ? all : undefined;
}

/** The comment stands on the first line. */
export function linesOf(script: Script, comment?: string): Line[] {
  const { scene = [], steps, tail } = script;
  const isVariable = ({ kind }: Step): boolean => kind?.input.kind === 'variable';
  const settings = settingsOf(script, scene.filter(isVariable));
  let time = 0;
  const opening = { time, control: (settings && { settings }) as Json | undefined, comment };
  return [
    ...(settings || comment !== undefined || steps.length === 0 ? [opening] : []),
    ...sceneLines(scene.filter((step) => !isVariable(step))),
    ...steps.map((step) => lineOf(step, (time += step.gap))),
    ...(tail > 0 ? [{ time: time + tail }] : []),
  ];
}

export const textOf = (script: Script, comment?: string): string => toJsonLines(linesOf(script, comment));
