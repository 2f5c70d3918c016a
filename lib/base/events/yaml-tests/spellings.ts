// From a test as people write it to the model: short forms, other spellings, and misspelt keys.
import { distance } from 'fastest-levenshtein';
import { isJsonObject, type Json, type JsonObject, type JsonPath } from '../../input/json';
import { longDigits } from '../../input/long-integer';
import { suggestion } from '../../text/suggestion';
import { OWN_KEYS, SCENE_VERBS, type Test, type Verb } from './model';
import { GIVEN_SETTINGS, STEP_SCHEMAS, TEST_PROPERTIES } from './schema';
import { TestError } from './test-error';

const words = (pairs: Record<string, string>): Map<string, string> => new Map(Object.entries(pairs));

const VERBS = Object.keys(STEP_SCHEMAS);
const OTHER_VERBS = words({ set: 'states', state: 'states', device: 'devices', replies: 'reply' });
const OTHER_SETTINGS = words({ start: 'time' });
/** Mistakes that no likeness of letters would tell. */
const MEANT = words({
  ...{ inject: 'press', click: 'press', sleep: 'wait', delay: 'wait', assert: 'expect', then: 'expect' },
  ...{ tests: 'steps', when: 'steps', title: 'name', examples: 'table', rows: 'table', cases: 'table' },
});
const MEANT_IN_EXPECTATION = words({
  during: 'for',
  fro: 'for',
  timeout: 'within',
  in: 'within',
  times: 'count',
});

const NODE_WORDS = ['to', 'name', 'channel'];
const NAME_WORDS = ['node', 'channel'];
const TEXT_KEYS = ['node', 'of', 'tab', 'instance'];
const TIMING = ['within', 'after', 'for', 'count', 'since'];
/** Common fields that only look like a misspelt key. */
const FIELDS = new Set('state states name names mode code note model event level content message'.split(' '));

type Kind = keyof typeof OWN_KEYS;
const kindOf = (verb: Verb): Kind | undefined =>
  verb === 'never' ? 'expect' : Object.hasOwn(OWN_KEYS, verb) ? (verb as Kind) : undefined;

/** The key of the step that a field's name seems meant for. Such a field is written under `msg`. */
export function mistakenKey(kind: Kind, field: string): string | undefined {
  const keys = [...OWN_KEYS[kind], 'payload', 'topic'];
  if (keys.includes(field) || FIELDS.has(field)) return undefined;
  const lower = field.toLowerCase();
  const letters = (word: string): string => [...word].sort().join('');
  const isNear = (key: string): boolean =>
    key === lower || (key.length > 4 && (distance(key, lower) === 1 || letters(key) === letters(lower)));
  return keys.find(isNear) ?? (kind === 'expect' ? MEANT_IN_EXPECTATION.get(field) : undefined);
}

/** Whether the reader takes this key for a field of the message. */
export const isField = (kind: Kind, key: string): boolean =>
  !mistakenKey(kind, key) &&
  ![...OWN_KEYS[kind], ...(kind === 'expect' ? NAME_WORDS : kind === 'request' ? NODE_WORDS : [])].includes(
    key,
  );

/** Its values are not checked yet, as they may be columns of its table. */
export function resolveTest(written: Json): Test {
  if (!isJsonObject(written))
    throw new TestError('a test has a "name" and "steps", as in "- name: the lamp goes on"');
  for (const key of Object.keys(written)) checkKey(key, Object.keys(TEST_PROPERTIES), 'a test has no', [key]);
  const { name, given, steps, allowErrors, ...others } = withoutEmpty(written);
  if (name === undefined) throw new TestError('this test needs a "name"');
  if (!Array.isArray(steps))
    throw new TestError('this test needs "steps": a list with a dash before each step', ['steps']);
  return {
    name: asText(name),
    ...others,
    ...(allowErrors !== undefined && {
      allowErrors: typeof allowErrors === 'string' ? [allowErrors] : allowErrors,
    }),
    ...(given !== undefined && { given: resolveGiven(given) }),
    steps: steps.map((step, index) => resolveStep(step, ['steps', index])),
  } as unknown as Test;
}

const withoutEmpty = (object: JsonObject): JsonObject =>
  Object.fromEntries(Object.entries(object).filter(([, value]) => value !== null));

const asText = (value: Json): Json =>
  typeof value === 'number' || typeof value === 'boolean' ? String(value) : (longDigits(value) ?? value);

function checkKey(key: string, known: string[], opening: string, path: JsonPath): void {
  if (known.includes(key)) return;
  const meant = MEANT.get(key) ?? key.toLowerCase();
  const hint = known.includes(meant) ? `; did you mean "${meant}"?` : suggestion(key, known);
  throw new TestError(`${opening} "${key}"${hint || `; the choices are ${known.join(', ')}`}`, path);
}

function resolveGiven(given: Json): JsonObject {
  if (!isJsonObject(given))
    throw new TestError('"given" holds keys such as time and states, with no dash before them', ['given']);
  const resolved: JsonObject = {};
  for (const [written, value] of Object.entries(withoutEmpty(given))) {
    const key = OTHER_VERBS.get(written) ?? OTHER_SETTINGS.get(written) ?? written;
    const path = ['given', written];
    checkKey(key, [...Object.keys(GIVEN_SETTINGS), ...SCENE_VERBS], '"given" has no', path);
    if (key in resolved) throw new TestError(`"${written}" is another word for "${key}"; give one`, path);
    if (VERBS.includes(key))
      resolved[key] = [value].flat().map((body) => resolveBody(key as Verb, body, path));
    else if (['focus', 'debug', 'ignore', 'notSecret'].includes(key))
      resolved[key] = [value].flat().map(asText);
    else resolved[key] = key === 'time' ? asText(value) : value;
  }
  return resolved;
}

function resolveStep(step: Json, path: JsonPath): JsonObject {
  if (step === 'restart') return { restart: true };
  if (!isJsonObject(step) || Object.keys(step).length === 0) {
    const advice = 'write a word, a colon and a space, as in "- wait: 90s"';
    throw new TestError(`${JSON.stringify(step)} is not a step; ${advice}`, path);
  }
  const [[written, body], ...others] = Object.entries(step) as [[string, Json], ...[string, Json][]];
  const verb = (OTHER_VERBS.get(written) ?? written) as Verb;
  checkKey(verb, VERBS, 'there is no step', [...path, written]);
  const resolved = resolveBody(verb, body, [...path, written]);
  const takesTiming = kindOf(verb) === 'expect' && isJsonObject(resolved);
  const [stray] = others.find(([key]) => !takesTiming || !TIMING.includes(key) || key in resolved) ?? [];
  if (stray !== undefined) {
    const advice = VERBS.includes(stray) ? 'put a dash before it' : `indent it under "${written}"`;
    throw new TestError(`a step does one thing, and "${stray}" is a second; ${advice}`, [...path, stray]);
  }
  if (others.length === 0) return { [verb]: resolved };
  return { [verb]: resolveBody(verb, { ...(resolved as JsonObject), ...Object.fromEntries(others) }, path) };
}

function resolveBody(verb: Verb, body: Json, path: JsonPath): Json {
  if (!isJsonObject(body) || longDigits(body)) return spelledOut(verb, asText(body));
  if (verb === 'press' && Object.keys(body).length === 1)
    return asText(renamed(body, NODE_WORDS, 'node').node ?? body);
  if (verb === 'states')
    return Object.fromEntries(Object.entries(body).map(([id, state]) => [id, stateOf(state)]));
  if (['files', 'fileErrors', 'devices'].includes(verb)) return body;
  const kind = kindOf(verb);
  let resolved = body;
  if (kind === 'expect') {
    resolved = renamed(body, NAME_WORDS, 'name');
    if (verb === 'never') resolved = renamed(resolved, ['within'], 'for');
  } else if (verb === 'event') resolved = renamed(body, ['name', 'event'], 'type');
  else if (verb === 'check') resolved = renamed(renamed(body, ['device'], 'devices'), ['state'], 'states');
  else if (!['publish', 'context', 'control'].includes(verb)) resolved = renamed(body, NODE_WORDS, 'node');
  for (const key of kind ? Object.keys(resolved) : []) {
    const meant = mistakenKey(kind as Kind, key);
    const advice = `If the message has such a field, write msg: { ${key}: … }`;
    if (meant)
      throw new TestError(`"${verb}" has no "${key}"; did you mean "${meant}"? ${advice}`, [...path, key]);
  }
  const texts = kind === 'expect' ? ['name', 'topic'] : verb === 'publish' ? ['topic'] : TEXT_KEYS;
  const isText = (key: string): boolean =>
    texts.includes(key) && (!kind || ['topic', ...OWN_KEYS[kind]].includes(key));
  return Object.fromEntries(
    Object.entries(resolved).map(([key, value]) => [key, isText(key) ? asText(value) : value]),
  );
}

/** The first of `others` becomes `key`, unless that is there. */
function renamed(body: JsonObject, others: string[], key: string): JsonObject {
  const other = key in body ? undefined : others.find((word) => word in body);
  return Object.fromEntries(
    Object.entries(body).map(([name, value]) => [name === other ? key : name, value]),
  );
}

/** Home Assistant has no true or false, but their texts. */
function stateOf(given: Json): Json {
  if (isJsonObject(given) && typeof given.state === 'boolean')
    return { ...given, state: String(given.state) };
  return typeof given === 'boolean' ? String(given) : given;
}

function spelledOut(verb: Verb, body: Json): Json {
  if (verb === 'restart') return body === null || body === 'true' ? true : body;
  if (typeof body !== 'string') return body;
  switch (verb) {
    case 'expect':
    case 'never':
      return /\/|^[+#]/.test(body) ? { topic: body } : { name: body };
    case 'request': {
      const [, method, url] = /^(?:([a-z]+) +)?(\/.*)$/i.exec(body) ?? [];
      return url ? { method: method?.toUpperCase() ?? 'GET', url } : { node: body };
    }
    case 'event':
      return { type: body };
    case 'connection':
      return { state: body };
    case 'silence':
      return { node: body };
    default:
      return body;
  }
}
