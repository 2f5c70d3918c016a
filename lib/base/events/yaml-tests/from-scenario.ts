// A scenario, with or without its trace, as a test.
import { InputError } from '../../input/input-error';
import { isJsonObject, objectIn, type Json, type JsonObject } from '../../input/json';
import { longDigits } from '../../input/long-integer';
import { formatDuration, parseDuration } from '../../time/duration';
import {
  DEFAULT_SETTINGS,
  type RunSettings,
  type Scenario,
  type ScenarioLine,
  type TraceEvent,
} from '../event';
import { ownSettingsOf, readScenario, scenarioLabel, scenarioSettings, scriptIn } from '../scenario';
import type { ErrorLine } from '../trace';
import { isCondition, partsOf, SCENE_VERBS, stepOf } from './model';
import type { Duration, Expect, Given, OWN_KEYS, Step, Test } from './model';
import { soleEntityOf } from './service-call';
import { isField } from './spellings';

export interface Conversion {
  name: string;
  comment?: string;
  /** With it the test is `exact`, and expects just these outputs. Without, it has only inputs and waits. */
  trace?: Iterable<TraceEvent>;
  /** The uncaught errors to allow. */
  errors?: ErrorLine[];
  /** The project's, whose time zone a scenario with ISO times may need. */
  settings?: RunSettings;
  /** Words for a channel that is only an id. They become the step's comment. */
  labelOf?: (channel: string) => string | undefined;
}

export function testFromScenario(scenario: Scenario, conversion: Conversion): Test {
  const { name, comment, trace, errors = [], settings = DEFAULT_SETTINGS, labelOf } = conversion;
  const { timezone, start, until } = scenarioSettings(scenario, settings);
  const { start: ownStart, until: ownEnd, ...own } = ownSettingsOf(scenario);
  const time = ownStart ?? (start === settings.start ? undefined : new Date(start).toISOString());
  const zone = own.timezone ?? (timezone === settings.timezone ? undefined : timezone);
  const given = withValues({ time, ...own, timezone: zone }) as Given;
  const steps: Step[] = [];
  const outputs = [...(trace ?? [])].reverse();
  let [now, last, hasStarted] = [0, 0, false];

  const labelled = (step: Step, channel?: string): Step => {
    const label = channel === undefined ? undefined : labelOf?.(channel);
    return label === undefined || label === channel ? step : { ...step, comment: label };
  };
  /** The outputs of an instant follow all its inputs, as a trace does not tell which came first. */
  const expectBefore = (end: number): void => {
    for (let event = outputs.at(-1); event && event.time < end; outputs.pop(), event = outputs.at(-1)) {
      const after = event.time > last ? { after: durationOf(event.time - now) } : {};
      steps.push(labelled({ expect: { ...expectationOf(event), ...after } }, event.channel));
      now = event.time;
    }
  };
  const waitUntil = (end: number): void => {
    if (end > now) steps.push({ wait: durationOf(end - now) });
    now = Math.max(now, end);
  };

  let end = until ?? 0;
  for (const line of readScenario(scenario, timezone)) {
    if (line.time > (until ?? Infinity)) break;
    if (scriptIn(line.control ?? null))
      throw new InputError('a script cannot become a test', { file: scenarioLabel(scenario) });
    end = Math.max(end, line.time);
    const step = inputOf(line);
    const { verb, body } = step ? partsOf(step) : { verb: '', body: null };
    hasStarted ||= line.time > 0 || !(SCENE_VERBS as readonly string[]).includes(verb);
    if (!step) continue;
    if (!hasStarted) {
      Object.assign(given, { [verb]: [...(given[verb as 'control'] ?? []), body] });
      continue;
    }
    expectBefore(line.time);
    waitUntil(line.time);
    steps.push(labelled(step, line.channel));
    last = line.time;
  }
  expectBefore(Infinity);
  waitUntil(ownEnd === undefined ? end : (parseDuration(String(ownEnd)) ?? end));
  return withValues({
    ...{ name, comment, exact: trace && true },
    allowErrors:
      errors.length > 0
        ? errors.map(({ channel, error }) => withValues({ name: channel || undefined, error }))
        : undefined,
    given: Object.keys(given).length > 0 ? given : undefined,
    steps,
  });
}

const withValues = <Given extends object>(object: Given): Given =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as Given;

/** `90s`, `2min`, `1h 30min`. */
export const durationOf = (milliseconds: number): Duration =>
  Number.isInteger(milliseconds) && milliseconds > 0
    ? formatDuration(milliseconds).replace(/ (?=[a-z])/g, '')
    : `${Number(milliseconds.toFixed(3))}${milliseconds === 0 ? 's' : 'ms'}`;

/** A message's fields beside the step's own keys, and under `msg` where they would be taken for those. */
function fieldsOf(kind: keyof typeof OWN_KEYS, message: Json | undefined): JsonObject {
  if (!isJsonObject(message)) return message === undefined ? {} : { msg: message };
  const entries = Object.entries(message);
  const clashing = entries.filter(([key]) => !isField(kind, key));
  const plain = Object.fromEntries(entries.filter(([key]) => isField(kind, key)));
  return clashing.length > 0 ? { ...plain, msg: Object.fromEntries(clashing) } : plain;
}

/** Nothing, for a line that only moves the clock. */
export function inputOf({
  channel: node,
  data,
  control,
}: Omit<ScenarioLine, 'time' | 'line'>): Step | undefined {
  if (control !== undefined) return controlOf(objectIn(control), node);
  if (node === undefined && data === undefined) return undefined;
  if (node !== undefined)
    return data === undefined ? { press: node } : { send: { node, ...fieldsOf('send', data) } };
  return 'topic' in objectIn(data)
    ? { publish: fieldsOf('publish', data) }
    : { request: fieldsOf('request', data) };
}

function controlOf(control: JsonObject, node: string | undefined): Step {
  const [verb = ''] = Object.keys(control).filter((key) => key in CONTROLS);
  const { [verb]: value = null, ...others } = control;
  const [stepVerb, body] = CONTROLS[verb]?.(value, others, node) ?? ['control', { node, ...control }];
  return stepOf(stepVerb, (isJsonObject(body) ? withValues(body) : body) as never);
}

type Control = (value: Json, others: JsonObject, node?: string) => [Parameters<typeof stepOf>[0], unknown];

const timed = ({ delay, ...others }: JsonObject): object => ({
  ...others,
  delay: delay === undefined ? undefined : durationOf(parseDuration(String(delay)) ?? 0),
});

const CONTROLS: Record<string, Control> = {
  states: (states) => ['states', states],
  files: (files) => ['files', files],
  fileErrors: (errors) => ['fileErrors', errors],
  devices: (devices) => ['devices', devices],
  restart: () => ['restart', true],
  event: (type, others) => ['event', { type, ...others }],
  send: (message, others, node) => ['emit', { node, ...others, ...fieldsOf('emit', message) }],
  reply: (reply, others, node) => [
    'reply',
    { node, ...(Array.isArray(reply) ? { outputs: reply } : fieldsOf('reply', reply)), ...timed(others) },
  ],
  error: (error, others, node) => ['reply', { node, error, ...timed(others) }],
  timeout: (timeout, others, node) => ['reply', { node, timeout, ...timed(others) }],
  context: (context, others, of) => ['context', { ...objectIn(context), of, ...others }],
  fault: (fault, others, node) => ['fault', { node, ...others, ...objectIn(fault) }],
  connection: (state, others, node) => ['connection', { state, node, ...others }],
  silence: (silent, _, node) => ['silence', { node, silent: silent ? undefined : false }],
};

/** Says all that the output holds. */
export function expectationOf({ channel, data, removed }: Omit<TraceEvent, 'time'>): Expect {
  const named: Expect = { name: channel };
  let rest = literal(data);
  if (isJsonObject(rest) && !isCondition(rest)) {
    const { topic, domain, service, target } = rest;
    const taken: string[] = [];
    if (typeof topic === 'string' && /^[^+#]+$/.test(topic)) {
      taken.push('topic');
      named.topic = topic;
    }
    if (typeof domain === 'string' && typeof service === 'string' && isCall(rest)) {
      taken.push('domain', 'service');
      named.service = `${domain}.${service}`;
      const entity = soleEntityOf(target);
      if (entity !== undefined) {
        taken.push('target');
        named.entity = entity;
      }
    }
    rest = Object.fromEntries(Object.entries(rest).filter(([key]) => !taken.includes(key)));
  }
  const fields = isCondition(rest) ? { msg: rest } : fieldsOf('expect', rest);
  return { ...named, ...fields, ...(removed && { removed }) };
}

const isCall = (data: JsonObject): boolean =>
  Object.keys(data).every((key) => ['domain', 'service', 'target', 'data'].includes(key));

/** Keeps an object whose keys are all words of conditions from being read as one. */
function literal(value: Json): Json {
  if (Array.isArray(value)) return value.map(literal);
  if (!isJsonObject(value) || longDigits(value)) return value;
  if (isCondition(value as unknown)) return { is: value };
  return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, literal(child)]));
}
