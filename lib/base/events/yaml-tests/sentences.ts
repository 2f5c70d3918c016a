// A test in plain words. It needs nothing of Node.js, so a browser can use it too.
import type { Json, JsonObject } from '../../input/json';
import { plainJson } from '../../input/long-integer';
import { clip } from '../../text/clip';
import { eitherOf, plural } from '../../text/words';
import { formatDuration, parseDuration } from '../../time/duration';
import { isCondition, messageOf, partsOf, sceneOf } from './model';
import type {
  Check,
  Condition,
  ContextValues,
  Expect,
  Message,
  OutputFilter,
  Reply,
  Step,
  Test,
} from './model';

export interface Sentences {
  given: string[];
  /** One for each step. */
  steps: string[];
  /** What holds for the whole test. */
  notes: string[];
}

/** What people call the node that a test names, which may be by its id. */
export type LabelOf = (name: string) => string | undefined;

const LONGEST_VALUE = 120;
const MOST_LISTED = 12;

const isObject = (value: unknown): value is JsonObject =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

export function valueText(value: Json | undefined): string {
  if (isObject(value) && typeof value.$number === 'string') return value.$number;
  return value === undefined ? 'nothing' : clip(plainJson(value), LONGEST_VALUE);
}

const allOf = (parts: string[]): string =>
  [parts.slice(0, -1).join(', '), parts.at(-1)].filter(Boolean).join(' and ');

function durationText(written: unknown): string {
  const milliseconds = parseDuration(String(written));
  return milliseconds === undefined ? String(written) : formatDuration(milliseconds);
}

const CONDITIONS: { [Word in keyof Condition]-?: (operand: Json) => string } = {
  min: (bound) => `at least ${valueText(bound)}`,
  max: (bound) => `at most ${valueText(bound)}`,
  above: (bound) => `over ${valueText(bound)}`,
  below: (bound) => `under ${valueText(bound)}`,
  matches: (pattern) => `matching /${String(pattern)}/`,
  contains: (part) => `containing ${patternText(part)}`,
  oneOf: (choices) => eitherOf([choices].flat().map(patternText)),
  not: (other) => `other than ${patternText(other)}`,
  exists: (exists) => (exists ? 'present' : 'absent'),
  is: valueText,
};

/** A value, or a condition on one. */
export function patternText(pattern: Json): string {
  if (!isCondition(pattern)) return valueText(pattern);
  return allOf(
    Object.entries(pattern).map(([word, operand]) => CONDITIONS[word as keyof Condition](operand as Json)),
  );
}

/** An object that holds a condition is told field by field. */
function fieldTexts(fields: JsonObject, prefix = ''): string[] {
  const holdsCondition = (value: Json): boolean =>
    isObject(value) && (isCondition(value) || Object.values(value).some(holdsCondition));
  return Object.entries(fields).flatMap(([key, value]) =>
    holdsCondition(value) && !isCondition(value)
      ? fieldTexts(value as JsonObject, `${prefix}${key}.`)
      : `${prefix}${key} ${patternText(value)}`,
  );
}

const withFields = (fields: string[]): string => (fields.length > 0 ? ` with ${allOf(fields)}` : '');

function messageText(message: Json, each?: Json[], every?: string): string {
  if (!isObject(message)) return valueText(message);
  const { payload, ...others } = message;
  const fields = withFields(Object.entries(others).map(([key, value]) => `${key} ${valueText(value)}`));
  if (!Array.isArray(each)) return (payload === undefined ? 'a message' : valueText(payload)) + fields;
  const more = each.length > MOST_LISTED ? [`${each.length - MOST_LISTED} more`] : [];
  const pace = every === undefined ? '' : `, one every ${durationText(every)},`;
  return allOf([...each.slice(0, MOST_LISTED).map(valueText), ...more]) + fields + pace;
}

/** The outputs that a step is about, as in `"off" on hall/lamp`. */
export function outputText(filter: OutputFilter, labelOf?: LabelOf): string {
  const { name, topic, entity, service, value, where = {}, error, removed } = filter;
  const from = name === undefined ? '' : ` from "${labelOf?.(name) ?? name}"`;
  if (error !== undefined) {
    const text = typeof error === 'string' ? { contains: error } : error;
    return `an uncaught error${error === true ? '' : ` ${patternText(text)}`}${from}`;
  }
  const anyOf = (values: Json): Json => (Array.isArray(values) ? { oneOf: values } : values);
  const message = messageOf('expect', filter);
  const { payload = value === undefined ? undefined : anyOf(value), ...others } =
    isObject(message) && !isCondition(message) ? message : ({ payload: message } as JsonObject);
  const paths = Object.fromEntries(Object.entries(where).map(([path, values]) => [path, anyOf(values)]));
  const isPlain =
    payload !== undefined &&
    service === undefined &&
    fieldTexts({ payload })[0] === `payload ${valueText(payload)}`;
  const fields = fieldTexts({ ...(payload !== undefined && !isPlain && { payload }), ...others, ...paths });
  const what =
    service === undefined
      ? isPlain
        ? valueText(payload)
        : removed
          ? 'a removed row'
          : 'a message'
      : `a call of ${service}`;
  return `${what}${topic === undefined ? '' : ` on ${topic}`}${entity === undefined ? '' : ` for ${entity}`}${from}${withFields(fields)}`;
}

export function countText(count: Expect['count']): string {
  if (typeof count !== 'object') return count === 1 ? 'just once' : `${count} times`;
  const { min, max } = count;
  if (min !== undefined && max !== undefined) return `${min} to ${max} times`;
  const times = (bound = 0): string => (bound === 1 ? 'once' : `${bound} times`);
  return min === undefined ? `at most ${times(max)}` : `at least ${times(min)}`;
}

function contextTexts(
  { global, flow, node, of, tab }: ContextValues,
  verb: string,
  labelOf?: LabelOf,
): string[] {
  const owner = of ?? tab;
  const whose = owner === undefined ? '' : ` of "${labelOf?.(owner) ?? owner}"`;
  return Object.entries({ global, flow, node }).flatMap(([scope, values = {}]) =>
    Object.entries(values).map(
      ([key, value]) => `${scope}.${key}${scope === 'global' ? '' : whose} ${verb} ${patternText(value)}`,
    ),
  );
}

const stateTexts = (states: JsonObject, verb: string): string[] =>
  Object.entries(states).map(([id, given]) => {
    if (!isObject(given) || isCondition(given)) return `${id} ${verb} ${patternText(given)}`;
    const { state, attributes, ...others } = given;
    const fields = fieldTexts({ ...(isObject(attributes) ? attributes : {}), ...others });
    return state === undefined
      ? `${id} has ${allOf(fields)}`
      : `${id} ${verb} ${patternText(state)}${withFields(fields)}`;
  });

const deviceTexts = (devices: JsonObject, verb: string): string[] =>
  Object.entries(devices).map(([name, fields]) =>
    isObject(fields)
      ? `the device "${name}" ${verb} ${allOf(fieldTexts(fields))}`
      : `the device "${name}" is removed`,
  );

const checkText = ({ context = {}, states = {}, devices = {} }: Check, labelOf?: LabelOf): string =>
  allOf([
    ...contextTexts(context, 'is', labelOf),
    ...stateTexts(states, 'is'),
    ...deviceTexts(devices, 'has'),
  ]);

function replyText(reply: Reply, node: string): string {
  const { error, timeout, outputs, delay, once, when } = reply;
  const requests = `${once ? 'one request' : 'each request'} of ${node}${when ? withFields(fieldTexts(when)) : ''}`;
  const answer = outputs ? valueText(outputs) : messageText(messageOf('reply', reply));
  const outcome = timeout
    ? 'times out'
    : error === undefined
      ? `is answered by ${answer}`
      : `fails with "${error}"`;
  return `${requests} ${outcome}${delay === undefined ? '' : ` after ${durationText(delay)}`}`;
}

function clauseOf(step: Step, isGiven: boolean, labelOf?: LabelOf): string {
  const { verb, body } = partsOf(step);
  const named = (node: string): string => `"${labelOf?.(node) ?? node}"`;
  const becomes = isGiven ? 'is' : 'becomes';
  const listed = (values: JsonObject, text: (name: string, value: Json) => string): string =>
    allOf(Object.entries(values).map(([name, value]) => text(name, value)));
  switch (verb) {
    case 'publish': {
      const { topic, ...message } = body;
      return `publish ${messageText(messageOf(verb, message as Message), body.each, body.every)} to ${String(topic)}`;
    }
    case 'press':
      return `press ${named(body)}`;
    case 'send':
      return `send ${messageText(messageOf(verb, body), body.each, body.every)} at ${named(body.node)}`;
    case 'emit': {
      const output = body.output === undefined ? '' : `output ${body.output} of `;
      return `send ${messageText(messageOf(verb, body), body.each, body.every)} from ${output}${named(body.node)}`;
    }
    case 'request': {
      const { node, method, url, ...others } = body;
      const fields = withFields(fieldTexts(messageOf(verb, others) as JsonObject));
      return ['request', method, url, node && `at ${named(node)}`].filter(Boolean).join(' ') + fields;
    }
    case 'states':
      return allOf(stateTexts(body, becomes));
    case 'event':
      return `Home Assistant fires ${body.type}${withFields(fieldTexts(body.data ?? {}))}`;
    case 'reply':
      return replyText(body, named(body.node));
    case 'context':
      return allOf(contextTexts(body, becomes, labelOf));
    case 'restart':
      return 'restart Node-RED';
    case 'files':
      return listed(
        body,
        (file, content) => `the file ${file} ${content === null ? 'is gone' : `holds ${valueText(content)}`}`,
      );
    case 'fileErrors':
      return listed(
        body,
        (file, code) => `the file ${file} ${code === null ? 'works again' : `fails with ${String(code)}`}`,
      );
    case 'devices':
      return allOf(deviceTexts(body, isGiven ? 'has' : 'gets'));
    case 'fault': {
      const { node, topic, ...fault } = body;
      const messages = `the messages ${node === undefined ? 'by MQTT' : `of ${named(node)}`}${topic ? ` on ${topic}` : ''}`;
      const fields = fieldTexts(fault);
      return `${messages} are ${fields.length > 0 ? `faulty${withFields(fields)}` : 'sound again'}`;
    }
    case 'connection': {
      const change = { down: 'is down', up: 'comes back', close: 'is closed' }[body.state];
      return `${body.node === undefined ? 'every connection' : `the connection of ${named(body.node)}`} ${change}`;
    }
    case 'silence':
      return `${named(body.node)} ${body.silent === false ? 'sends by itself again' : 'sends nothing by itself'}`;
    case 'control': {
      const { node, ...control } = body;
      return `apply ${valueText(control)}${node === undefined ? '' : ` to ${named(node)}`}`;
    }
    case 'wait':
      return `wait ${durationText(body)}`;
    case 'expect': {
      const { within, after, count, since } = body;
      const isTimed = after !== undefined && parseDuration(String(after)) !== 0;
      const parts = [
        `expect ${outputText(body, labelOf)}`,
        count !== undefined && countText(count),
        since && 'since the start',
        within !== undefined && `within ${durationText(within)}`,
        after !== undefined && (isTimed ? `after exactly ${durationText(after)}` : 'at that moment'),
      ];
      return parts.filter(Boolean).join(', ');
    }
    case 'never': {
      const span = [
        body.since && 'since the start',
        body.for !== undefined && `for ${durationText(body.for)}`,
      ];
      const told = allOf(span.filter((part) => typeof part === 'string'));
      return `${told && `${told}, `}there must never be ${outputText(body, labelOf)}`;
    }
    case 'check':
      return `check that ${checkText(body, labelOf)}`;
  }
}

/** An entity's id or a key of context keeps its small letter. */
const sentence = (clause: string): string =>
  `${clause.replace(/^[a-z](?=[a-z]*[ ,])/, (first) => first.toUpperCase())}.`;

export const sentenceOf = (step: Step, labelOf?: LabelOf): string => sentence(clauseOf(step, false, labelOf));

export function sentencesOf(
  { given = {}, steps, exact, allowErrors, table }: Test,
  labelOf?: LabelOf,
): Sentences {
  const { time, timezone, env = {}, focus, seed } = given;
  const settings = [
    time !== undefined && `it is ${time}`,
    timezone !== undefined && `the time zone is ${timezone}`,
    seed !== undefined && `the seed is ${seed}`,
    ...Object.entries(env).map(([name, value]) => `the variable ${name} is ${valueText(value)}`),
    focus && `only what starts at ${allOf(focus.map((node) => `"${labelOf?.(node) ?? node}"`))} runs`,
  ];
  const allowed = Array.isArray(allowErrors) ? allowErrors : [];
  const notes = [
    exact && 'nothing else may come out',
    allowErrors === true && 'uncaught errors do not fail this test',
    ...allowed.map(
      (error) => `${outputText(typeof error === 'string' ? { error } : error, labelOf)} is allowed`,
    ),
    table &&
      `it runs for ${plural(table.length, 'row')}: ${table.map((row) => fieldTexts(row).join(', ')).join('; ')}`,
  ];
  const told = (clauses: unknown[]): string[] =>
    clauses.filter((clause) => typeof clause === 'string').map(sentence);
  return {
    given: told([...settings, ...sceneOf(given).map((step) => clauseOf(step, true, labelOf))]),
    steps: steps.map((step) => sentenceOf(step, labelOf)),
    notes: told(notes),
  };
}
