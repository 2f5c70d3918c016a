// A test as the lines of a scenario. Its expectations are lines too, so whatever carries a scenario carries them.
import { objectIn, type Json, type JsonObject, type JsonPath } from '../../input/json';
import { parseDuration } from '../../time/duration';
import { canonicalTimezone, parseInstant } from '../../time/instant';
import { DEFAULT_SETTINGS } from '../event';
import { messageOf, partsOf, SCENE_VERBS, stepOf } from './model';
import type { Given, Inputs, Step, StepMark, Test, TestHeader } from './model';
import { TestError } from './test-error';

interface Action {
  channel?: string;
  data?: Json;
  control?: Json;
}

export interface CompiledLine {
  line: Action & { time: number; step?: StepMark; test?: TestHeader; comment?: string };
  /** Of the step that it comes from. */
  path: JsonPath;
}

const defined = (object: Record<string, unknown>): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== undefined)) as JsonObject;

const ACTIONS: { [Verb in keyof Inputs]: (body: Inputs[Verb]) => Action } = {
  publish: (body) => ({ data: messageOf('publish', body) }),
  press: (channel) => ({ channel }),
  send: (body) => ({ channel: body.node, data: messageOf('send', body) }),
  emit: (body) => ({
    channel: body.node,
    control: defined({ send: messageOf('emit', body), output: body.output, instance: body.instance }),
  }),
  request: (body) => ({ channel: body.node, data: messageOf('request', body) }),
  states: (states) => ({ control: { states } }),
  event: ({ type, ...others }) => ({ control: { event: type, ...others } }),
  reply(body) {
    const { node, error, timeout, outputs, delay, once, when } = body;
    const reply = (error ?? timeout) === undefined ? (outputs ?? messageOf('reply', body)) : undefined;
    return { channel: node, control: defined({ reply, error, timeout, delay, once, when }) };
  },
  context: ({ of, tab, store, instance, ...context }) => ({
    channel: of,
    control: defined({ context, tab, store, instance }),
  }),
  restart: (restart) => ({ control: { restart } }),
  files: (files) => ({ control: { files } }),
  fileErrors: (fileErrors) => ({ control: { fileErrors } }),
  devices: (devices) => ({ control: { devices } }),
  fault: ({ node, topic, ...fault }) => ({
    channel: node,
    control: defined({ fault: Object.keys(fault).length > 0 ? fault : null, topic }),
  }),
  connection: ({ node, state, session }) => ({
    channel: node,
    control: defined({ connection: state, session }),
  }),
  silence: ({ node, silent = true }) => ({ channel: node, control: { silence: silent } }),
  control: ({ node, ...control }) => ({ channel: node, control }),
};

const actionOf = <Verb extends keyof Inputs>(verb: Verb, body: Inputs[Verb]): Action => ACTIONS[verb](body);

export function compileTest({ given = {}, steps, exact, allowErrors, comment }: Test): CompiledLine[] {
  const lines: CompiledLine[] = [];
  let time = 0;

  function add(step: Step, path: JsonPath, isScene = false): void {
    const { verb, body } = partsOf(step);
    const push = (line: Omit<CompiledLine['line'], 'time'>): void =>
      void lines.push({ line: { time, ...line }, path });
    const pass = (duration: unknown, ...keys: JsonPath): void => {
      // To the microsecond, as durations are.
      time = Math.round((time + millisecondsOf(duration, [...path, verb, ...keys])) * 1000) / 1000;
    };
    switch (verb) {
      case 'wait':
        pass(body);
        return push({ step: { wait: true } });
      case 'expect':
        pass(body.within, 'within');
        pass(body.after, 'after');
        return push({ step: { expect: body } });
      case 'never':
        pass(body.for, 'for');
        return push({ step: { never: body } });
      case 'check':
        return push({ step: { check: body } });
      default:
    }
    if (verb === 'reply') millisecondsOf(body.delay, [...path, verb, 'delay']);
    if (!isScene) push({ step: { input: verb === 'states' ? { entities: Object.keys(body) } : {} } });
    if ((verb !== 'publish' && verb !== 'send' && verb !== 'emit') || !body.each)
      return push(actionOf(verb, body));
    body.each.forEach((payload, index) => {
      if (index > 0) pass(body.every, 'every');
      push(actionOf(verb, { ...body, payload }));
    });
  }

  for (const verb of SCENE_VERBS)
    given[verb]?.forEach((body, index) => add(stepOf(verb, body), ['given', verb, index], true));
  steps.forEach((step, index) => add(step, ['steps', index]));
  // A test lasts as long as its steps, whatever `until` the project has.
  const settings = { ...settingsOf(given), until: time };
  const header = { time: 0, test: { exact, allowErrors }, control: { settings }, comment };
  return [{ line: header, path: ['given'] }, ...lines];
}

function millisecondsOf(written: unknown, path: JsonPath): number {
  const text = String(written ?? 0).trim();
  const duration = parseDuration(text);
  if (duration === undefined)
    throw new TestError(`"${text}" is not a duration, such as 500ms, 90s or 1h 30min`, path);
  if (duration > 0 && !/[a-z]/i.test(text))
    throw new TestError(`${text} needs a unit, as in ${text}s or ${text}ms`, path);
  return duration;
}

function settingsOf({
  time,
  timezone,
  seed,
  env,
  notSecret,
  focus,
  debug,
  ignore,
  tolerance,
}: Given): JsonObject {
  if (timezone !== undefined && !canonicalTimezone(timezone))
    throw new TestError(`"${timezone}" is not a zone name, such as Europe/Rome`, ['given', 'timezone']);
  const start = time === undefined ? undefined : startOf(time);
  return objectIn(defined({ start, timezone, seed, env, notSecret, focus, debug, ignore, tolerance }));
}

/** A time of day alone is on the default date. */
function startOf(written: string): string {
  const defaultDate = new Date(DEFAULT_SETTINGS.start).toISOString().slice(0, 10);
  const iso = written
    .trim()
    .replace(/^(\d{4})\/(\d\d)\/(\d\d)/, '$1-$2-$3')
    .replace(/^(?=\d\d?:\d\d)/, `${defaultDate} `)
    .replace(
      /^([\d-]+)(?:T|\s+)(\d\d?):/i,
      (_, date: string, hour: string) => `${date}T${hour.padStart(2, '0')}:`,
    )
    .replace(/\s+(?=[+-]\d|Z$)/i, '');
  if (parseInstant(iso, 'UTC') !== undefined) return iso;
  throw new TestError(`"${written}" is not a time; write it as 2025-01-10 22:00, or as 22:00`, [
    'given',
    'time',
  ]);
}
