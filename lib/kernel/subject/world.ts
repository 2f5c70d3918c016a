// Everything outside a subject that can steer it, as a search may vary it.
import type { Json } from '../../base/input/json';
import type { InputHint, InputHints } from './hints';

export interface World extends InputHints {
  inputs: WorldInput[];
  /** Times at which the subject acts, or begins to act differently. */
  moments?: Moment[];
  /** Whether a `restart` line can matter. */
  restarts?: boolean;
  /** Parts that no input can reach, or only with the user's help, by element: why. */
  obstacles?: Record<string, string>;
}

/** The world with only these inputs, and their conditions. */
export function withInputs(world: World, isKept: (input: WorldInput) => boolean): World {
  const kept = [...world.inputs.entries()].filter(([, input]) => isKept(input));
  const indexes = new Map(kept.map(([before], after) => [before, after]));
  const conditions = world.conditions.flatMap(({ input, terms }) =>
    input === undefined || indexes.has(input) ? { input: indexes.get(input ?? -1), terms } : [],
  );
  return { ...world, inputs: kept.map(([, input]) => input), conditions };
}

/** One kind of scenario line, which the real world could give. `example` is the plainest. */
export interface WorldInput extends InputHint {
  /** By default `event`, whose examples are the `data` of a line. Those of the other kinds are its `control`. */
  kind?: 'event' | 'signal' | 'state' | 'reply' | 'file' | 'context' | 'variable';
  /** For a control line: the path in it that tells this input from the others on its channel, as `states`, `sun.sun`. */
  key?: string[];
  /** For people, such as `sensor.lux` or `Weather › forecast`. */
  label?: string;
  /** More lines of a good day that differ from `example` by more than a value, such as a reply on another output. */
  others?: Json[];
  /** Lines of a bad day: `unavailable`, an error, a timeout, an empty result. */
  rough?: Json[];
  /** The only parts of a line that may be changed. Absent: all of it. */
  slots?: Slot[];
  /** The elements that it makes send a message. */
  fires?: string[];
  /** The elements that ask for it. */
  readBy?: string[];
}

/** A part of a line that may be changed. With no limit it takes any value, and any fields below it. */
export interface Slot {
  path: string[];
  type?: 'string' | 'number' | 'boolean' | 'bytes';
  values?: Json[];
  min?: number;
  max?: number;
  /** Counted from `min`, or from zero. */
  step?: number;
  /** An MQTT filter that the text must match. */
  filter?: string;
}

/** In local time. What is left out does not matter. */
export interface Moment {
  element: string;
  minuteOfDay?: number;
  /** Sunday is 0. */
  weekday?: number;
  dayOfMonth?: number;
  /** January is 1. */
  month?: number;
}

/** An element that starts messages, and what a run needs around it. A scenario's `focus` names entries. */
export interface Entry {
  element: string;
  /** What `focus` calls it. */
  channel: string;
  /** It sends with no input: at the start, at intervals or on a schedule. */
  startsItself?: boolean;
  /** The elements that its messages can come to, and itself. */
  reaches: string[];
  /** The other elements that run in its focus, as it depends on what they do by themselves. */
  supports: string[];
  /** The other entries that can change what it does: by context, through a node that remembers, or by an entity. */
  related: string[];
  /** The lengths of its own timer and of those that it reaches, in milliseconds. */
  durations: number[];
}
