// A test as its file has it, with short forms and other spellings resolved. Plain JSON.
import type { Json, JsonObject } from '../../input/json';

export interface Test {
  name: string;
  /** The comment above it. */
  comment?: string;
  /** Nothing may come out but what it expects, and each message is compared whole. */
  exact?: boolean;
  /** The uncaught errors that do not fail it. True allows them all. */
  allowErrors?: boolean | AllowedError[];
  given?: Given;
  steps: Step[];
  /** The test runs once for each row. Any text of the test may hold `<column>`. */
  table?: JsonObject[];
}

/** A part of the error's text, whose numbers do not count. With `name`, only from that node. */
export type AllowedError = string | { name?: string; error: string };

/** With its unit, such as `90s` or `1h 30min`. */
export type Duration = string;

export interface Settings {
  /** When the run starts, such as `2025-01-10 22:00`. */
  time?: string;
  timezone?: string;
  seed?: number;
  env?: Record<string, string | number | boolean>;
  notSecret?: string[];
  focus?: string[];
  debug?: string[];
  ignore?: string[];
  tolerance?: Record<string, string | number>;
}

/** How the flow finds the world when it starts. */
export type Given = Settings & { [Verb in SceneVerb]?: Inputs[Verb][] };

export const SCENE_VERBS = [
  'states',
  'context',
  'reply',
  'files',
  'fileErrors',
  'devices',
  'fault',
  'connection',
  'silence',
  'control',
] as const;
export type SceneVerb = (typeof SCENE_VERBS)[number];

/** Its other keys are the message's fields. One that a step has a use for itself goes under `msg`. */
export interface Message {
  topic?: Json;
  payload?: Json;
  msg?: Json;
  [field: string]: Json | undefined;
}

/** One message for each of these payloads. Together they are one input. */
export interface Series {
  each?: Json[];
  every?: Duration;
}

export interface Reply extends Message {
  node: string;
  error?: string;
  timeout?: true;
  delay?: Duration;
  once?: boolean;
  when?: JsonObject;
  /** For a node with several outputs: a message or null for each. */
  outputs?: (JsonObject | null)[];
}

export interface ContextValues {
  global?: JsonObject;
  flow?: JsonObject;
  node?: JsonObject;
  /** The node whose context, or whose tab's, this is. */
  of?: string;
  tab?: string;
  store?: string;
  instance?: string;
}

/** `node` is always a node's name or id. */
export interface Inputs {
  publish: Message & Series;
  press: string;
  /** A source sends the message, and any other node receives it. */
  send: Message & Series & { node: string };
  /** Any node sends the message. */
  emit: Message & Series & { node: string; output?: number; instance?: string };
  /** To an `http in` node. Without `node`, to the one whose route fits `method` and `url`. */
  request: Message & { node?: string; method?: string; url?: string };
  states: JsonObject;
  event: { type: string; data?: JsonObject; context?: JsonObject };
  reply: Reply;
  context: ContextValues;
  restart: true;
  files: JsonObject;
  fileErrors: JsonObject;
  devices: JsonObject;
  /** With nothing but `node` and `topic`, it ends the fault. */
  fault: JsonObject & { node?: string; topic?: string };
  connection: { state: 'down' | 'up' | 'close'; node?: string; session?: string | number };
  silence: { node: string; silent?: boolean };
  /** Any control of a scenario. */
  control: JsonObject & { node?: string };
}

/**
 * Names outputs as a rule does. Its other keys are fields, each with a value or a `Condition`. An object is compared
 * only in the keys that it gives.
 */
export interface OutputFilter extends Message {
  name?: string;
  topic?: string;
  entity?: string;
  service?: string;
  /** The payload. A list means any of its values. */
  value?: Json;
  /** By path, such as `payload.mode`. A list means any of its values. */
  where?: JsonObject;
  /** An uncaught error in place of an output: true for any, or a part of its text, or a `Condition`. */
  error?: Json;
  /** A row of an EPL statement's remove stream. */
  removed?: boolean;
  /** Looks at the whole test so far, and not only at what came since the last input. */
  since?: 'start';
}

export interface Expect extends OutputFilter {
  /** Lets this time pass first. */
  within?: Duration;
  /** The same, and the output must come just as it ends. */
  after?: Duration;
  /** How many such outputs there are. Without it, one is enough. */
  count?: number | { min?: number; max?: number };
}

export interface Never extends OutputFilter {
  /** Lets this time pass, and looks at it. */
  for?: Duration;
}

/** How things stand now. Each value may be a `Condition`. */
export interface Check {
  context?: ContextValues;
  /** By entity: its state, or `state` and `attributes`. */
  states?: JsonObject;
  /** By device: fields of its state. */
  devices?: JsonObject;
}

/** Stands in the place of a value. All that it gives must hold. */
export interface Condition {
  min?: number;
  max?: number;
  above?: number;
  below?: number;
  /** A regular expression. */
  matches?: string;
  /** A part of a text, or an item of a list. */
  contains?: Json;
  oneOf?: Json[];
  not?: Json;
  exists?: boolean;
  /** Just this value, with nothing more, and no conditions in it. */
  is?: Json;
}

const CONDITION_WORDS = new Set('min max above below matches contains oneOf not exists is'.split(' '));

export function isCondition(value: unknown): value is Condition & JsonObject {
  const keys = typeof value === 'object' && value !== null ? Object.keys(value) : [];
  return keys.length > 0 && keys.every((key) => CONDITION_WORDS.has(key));
}

export interface Steps extends Inputs {
  wait: Duration;
  expect: Expect;
  never: Never;
  check: Check;
}

export type Verb = keyof Steps;

/** One verb with its body, as in `{wait: '90s'}`. */
export type Step = { [Key in Verb]: { [Only in Key]: Steps[Key] } }[Verb] & { comment?: string };

/** A step in the form that a `switch` can tell apart. */
export type StepParts = { [Key in Verb]: { verb: Key; body: Steps[Key] } }[Verb];

export function partsOf(step: Step): StepParts {
  const [verb, body] = Object.entries<unknown>(step).find(([key]) => key !== 'comment') ?? [];
  return { verb, body } as StepParts;
}

export const stepOf = <Key extends Verb>(verb: Key, body: Steps[Key]): Step =>
  ({ [verb]: body }) as unknown as Step;

/** What `given` sets before the flow starts, as steps. */
export const sceneOf = (given: Given = {}): Step[] =>
  SCENE_VERBS.flatMap((verb) => (given[verb] ?? []).map((body) => stepOf(verb, body)));

/** The keys of each step that are not fields of its message. */
export const OWN_KEYS = {
  publish: ['msg', 'each', 'every'],
  send: ['node', 'msg', 'each', 'every'],
  emit: ['node', 'output', 'instance', 'msg', 'each', 'every'],
  request: ['node', 'msg'],
  reply: ['node', 'error', 'timeout', 'delay', 'once', 'when', 'outputs', 'msg'],
  expect: [
    ...['name', 'topic', 'entity', 'service', 'value', 'where', 'error', 'removed', 'msg'],
    ...['since', 'within', 'after', 'count', 'for'],
  ],
} as const;

/** The message of a step, or the fields that an expectation compares. */
export function messageOf(verb: keyof typeof OWN_KEYS, body: Message): Json {
  const own: readonly string[] = OWN_KEYS[verb];
  const { msg = {} } = body;
  if (typeof msg !== 'object' || msg === null || Array.isArray(msg)) return msg;
  const fields = Object.entries(body).filter(([key, value]) => !own.includes(key) && value !== undefined);
  return { ...(Object.fromEntries(fields) as JsonObject), ...msg };
}

/** On the first line of a test's scenario. */
export type TestHeader = Pick<Test, 'exact' | 'allowErrors'>;

/** What a line of a test's scenario tells the oracle. A wait that the step has is over by then. */
export type StepMark =
  | { input: { entities?: string[] } }
  | { wait: true }
  | { expect: Expect }
  | { never: Never }
  | { check: Check };
