import type { Json } from '../input/json';

/** The one shape that every part reads and writes. `data` is tagged JSON (see tagged.ts). */
export interface TraceEvent {
  /** Milliseconds from the start of the run. */
  time: number;
  channel: string;
  data: Json;
  /** Marks a row of an EPL statement's remove stream. */
  removed?: boolean;
}

/** An event going in, an instruction to the run (`control`), or a tick (neither). */
export interface ScenarioLine {
  time: number;
  channel?: string;
  data?: Json;
  control?: Json;
  /** The line of the scenario's file, for messages. */
  line: number;
}

/** One test case: a JSON Lines file, which is streamed, or such text held in memory. */
export type Scenario = { name: string; file: string } | { name: string; text: string };

export interface RunSettings {
  seed: number;
  /** The run's first instant in epoch milliseconds, unless the scenario has ISO times. */
  start: number;
  timezone: string;
  /** The run's length in milliseconds; by default it ends at the scenario's last line. */
  until?: number;
  /** Environment variables, which are all that the subject sees of the environment. */
  env?: Record<string, string | number | boolean>;
  /** Fields that do not count when traces are compared, as `payload.id` or `channel:payload.id`. */
  ignore?: string[];
  /** How far a field, or `time`, may be from the expected value. */
  tolerance?: Record<string, string | number>;
}

export const DEFAULT_SETTINGS: RunSettings = { seed: 1, start: Date.UTC(2024, 0, 1), timezone: 'UTC' };
