import type { Json, JsonObject } from '../base/input/json';

/** An event that a monitor has seen. */
export interface Witness {
  /** Counts every event since the start or the last reset, refused ones too, from 0. */
  index: number;
  /** The monitor's clock, in milliseconds. */
  time: number;
  event: Json;
}

export interface Violation {
  /** An event was refused, or a deadline passed. */
  kind: 'event' | 'deadline';
  /** Of the refused event. For a deadline, of the next event to come. */
  index: number;
  time: number;
  /** Absent for a deadline. */
  event?: Json;
  /** One line, for people. */
  reason: string;
  /** A few of the event types that were awaited, such as `close(7)`. */
  expected: string[];
  /** The values of the variables at `rule`. */
  variables: JsonObject;
  /** The part of the specification that objects, with the text of its line. Only one of a list of rules has a `name`. */
  rule?: { line: number; column: number; text: string; name?: string };
  /** The device that broke a rule with `per`. */
  device?: Json;
  /** Of a missed deadline: the topic of the event that set it, or of the device that never came. */
  topic?: string;
  /** A few of the events that led here, oldest first: those of the instance concerned, if there is one. */
  history: Witness[];
}

/** By the key of a rule: the other form in which it sees an event, or null if it does not see it. */
export type Views = Record<string, Json>;

/** Judges one trace. It reads no clock of its own: the same calls always give the same answers. */
export interface Monitor {
  /** The clock, in milliseconds. */
  readonly time: number;
  /** How many events it has seen. */
  readonly events: number;
  /** The number of parts in its state, which follows the number of live instances. */
  readonly size: number;
  /** The parts that it takes of `MonitorOptions.room`. */
  readonly footprint: number;
  /** Moves the clock, never backwards, and gives the deadlines that were missed on the way, each once. */
  advance(time: number): Violation[];
  /** The earliest time at which `advance` has something to do. */
  nextDeadline(): number | undefined;
  /** Moves the running deadlines that fall before `time` to that time. */
  postpone(time: number): void;
  /** Judges an event at the clock's time. A refused one leaves the state as it was. The event must not be changed later. */
  check(event: Json, views?: Views): Violation | undefined;
  /** Whether the events that were not refused make a whole trace. */
  verdict(): 'accepted' | 'pending';
  /** A few of the event types that keep the verdict pending. */
  awaited(): string[];
  /** Starts again, at the clock's time. */
  reset(): void;
  /** All that `MonitorOptions.snapshot` needs to go on from here, with the same specification text. */
  snapshot(): Json;
}

export interface MonitorOptions {
  /** Where the clock starts. The default is 0. */
  start?: number;
  snapshot?: Json;
  /** An event that would make `size` larger than this is refused. */
  maxSize?: number;
  /**
   * For a monitor that runs for good: how many more parts there is memory for. Large values then count as several
   * parts, and histories hold large events abridged.
   */
  room?: () => number;
  /** Hears, once for each place, of what only events reveal, such as a guard that meets a string. */
  onWarning?: (warning: string) => void;
}
