// Checks the values of a test whose table has been filled in.
import type { SchemaObject } from 'ajv';
import { InputError, messageOf as reasonOf } from '../../input/input-error';
import { isJsonObject, type Json, type JsonPath } from '../../input/json';
import { shapeCheck } from '../../input/schema';
import { isCondition, messageOf, OWN_KEYS, partsOf, SCENE_VERBS, stepOf } from './model';
import type { Expect, Never, Step, Test } from './model';
import { GIVEN_SETTINGS, STEP_SCHEMAS, TEST_PROPERTIES } from './schema';
import { TestError } from './test-error';

type Check = (value: unknown, path: JsonPath) => void;

function checkOf(properties: Record<string, SchemaObject>): Check {
  const check = shapeCheck({ type: 'object', properties });
  return (value, path) => {
    let within: JsonPath = [];
    try {
      check(value, (found) => void (within = found));
    } catch (error) {
      throw error instanceof InputError ? new TestError(error.reason, [...path, ...within]) : error;
    }
  };
}

export const checkOutline = checkOf(TEST_PROPERTIES);
const checkSettings = checkOf(GIVEN_SETTINGS);
/** One for each verb, as compiling them all would take longer than most tests. */
const STEP_CHECKS = new Map(
  Object.entries(STEP_SCHEMAS).map(([verb, schema]) => [verb, checkOf({ [verb]: schema })]),
);

export function validateTest({ given = {}, steps }: Test): void {
  if (Object.keys(given).some((key) => key in GIVEN_SETTINGS)) checkSettings(given, ['given']);
  for (const verb of SCENE_VERBS)
    for (const body of given[verb] ?? []) checkStep(stepOf(verb, body), ['given']);
  steps.forEach((step, index) => checkStep(step, ['steps', index]));
}

function checkStep(step: Step, path: JsonPath): void {
  STEP_CHECKS.get(partsOf(step).verb)?.(step, path);
  const { verb, body } = partsOf(step);
  const refuse = (reason: string, ...keys: JsonPath): never => {
    throw new TestError(reason, [...path, verb, ...keys]);
  };
  switch (verb) {
    case 'publish':
    case 'send':
    case 'emit':
      if (body.each && 'payload' in body) refuse('give "payload" or "each", not both', 'each');
      if (!body.each && body.every !== undefined)
        refuse('"every" goes with "each", a list of payloads', 'every');
      return;
    case 'request':
      if (body.node === undefined && body.url === undefined) refuse('a request needs a "url" or a "node"');
      return;
    case 'reply': {
      const hasMessage = Object.keys(messageOf('reply', body) ?? {}).length > 0;
      if ([hasMessage, body.outputs, body.error, body.timeout].filter(Boolean).length > 1)
        refuse('a reply has a message, "outputs", "error" or "timeout", and only one of them');
      return;
    }
    case 'context':
      if (!(body.global ?? body.flow ?? body.node)) refuse('context needs "global", "flow" or "node"');
      return;
    case 'expect':
    case 'never':
      return checkExpectation(verb, body, refuse);
    case 'check': {
      const { global, flow, node } = body.context ?? {};
      if (body.context && Object.keys({ ...global, ...flow, ...node }).length === 0)
        refuse('context needs keys under "global", "flow" or "node"', 'context');
      return checkConditions(body as Json, refuse);
    }
    default:
  }
}

function checkExpectation(
  verb: 'expect' | 'never',
  body: Expect | Never,
  refuse: (reason: string, ...keys: JsonPath) => never,
): void {
  const has = (key: string): boolean => body[key] !== undefined;
  if (verb === 'expect' && has('for')) refuse('"for" goes with "never"; "expect" takes "within"', 'for');
  for (const key of verb === 'never' ? ['within', 'after', 'count'] : [])
    if (has(key)) refuse(`"${key}" goes with "expect"; "never" takes "for"`, key);
  if (has('within') && has('after')) refuse('give "within" or "after", not both', 'after');
  const fields = Object.keys(messageOf('expect', body) ?? {});
  const naming = OWN_KEYS.expect.slice(0, OWN_KEYS.expect.indexOf('since')).filter(has);
  if (fields.length + naming.length === 0)
    refuse(`"${verb}" needs a name, a topic, an entity, a service, an error or a field`);
  if (body.error === false) refuse('write "never: { error: true }" for no error', 'error');
  const beside = [...fields, ...naming].find((key) => key !== 'error' && key !== 'name');
  if (has('error') && beside)
    refuse(`an uncaught error has no "${beside}"; for a field, write msg: { error: … }`, 'error');
  const levels = body.topic?.split('/') ?? [];
  if (
    levels.some(
      (level, index) => /[+#]/.test(level) && level !== '+' && (level !== '#' || index < levels.length - 1),
    )
  )
    refuse('in a topic, + stands for one whole level, and # for all the last ones', 'topic');
  const { count, ...filter } = body as Expect;
  if (typeof count === 'object' && (count.min ?? 0) > (count.max ?? Infinity))
    refuse('"min" is over "max"', 'count');
  for (const [key, value] of Object.entries(filter))
    checkConditions(value ?? null, (reason) => refuse(reason, key));
}

function checkConditions(value: Json, refuse: (reason: string) => never): void {
  if (typeof value !== 'object' || value === null) return;
  if (isCondition(value)) {
    const { min, max, matches } = value;
    if (typeof min === 'number' && typeof max === 'number' && min > max) refuse('"min" is over "max"');
    for (const key of ['min', 'max', 'above', 'below'] as const)
      if (key in value && (typeof value[key] !== 'number' || isJsonObject(value[key])))
        refuse(`"${key}" needs a number. For a field of that name, write { is: … } around the value`);
    if ('oneOf' in value && !Array.isArray(value.oneOf)) refuse('"oneOf" needs a list');
    if ('exists' in value && typeof value.exists !== 'boolean') refuse('"exists" is true or false');
    try {
      if (matches !== undefined) RegExp(matches);
    } catch (error) {
      refuse(reasonOf(error));
    }
  }
  for (const [key, child] of Object.entries(value))
    if (key !== 'is' || !isCondition(value)) checkConditions(child, refuse);
}
