// What the functions and methods that flows commonly call do with their arguments.
import type { Comparison } from '../../../kernel/subject/hints';
import { SURENESS } from './shape';
import type { Surroundings } from './surroundings';
import * as values from './values';
import { ANY, constantsOf, either, fieldsOf, numbersOf, type Value } from './values';

const TEXT_TESTS = new Map<string, Comparison['operator']>([
  ['includes', 'contains'],
  ['indexOf', 'contains'],
  ['startsWith', 'starts'],
  ['endsWith', 'ends'],
  ['match', 'contains'],
]);
const CLOCK_READINGS = new Map([
  ['getHours', 1 / 3_600_000],
  ['getMinutes', 1 / 60_000],
  ['getSeconds', 1 / 1000],
]);
const KEEPS_NUMBER =
  /^(Number|parseFloat|parseInt|isNaN|isFinite|Number\.\w+|Math\.(round|floor|ceil|trunc|abs|min|max))$/;
const WALKS_LIST = /^(filter|map|flatMap|forEach|some|every|find|findIndex|findLast|reduce|sort)$/;

export const callAll = (callee: Value, given: Value[]): Value =>
  either(...callee.map((origin) => (origin.kind === 'function' ? origin.call(given) : [])));

/** The words of a pattern, each of which may be enough to match it. */
export const wordsOf = (pattern: string): Value =>
  either(
    ...(
      pattern
        .replace(/\\\//g, '/')
        .replace(/\\.|\[.*?\]|\{.*?\}/g, '|')
        .match(/[\p{L}\d_ /-]+/gu) ?? []
    ).map(values.constant),
  );

export function sendAll(outputs: Value, around: Surroundings): void {
  for (const origin of outputs) {
    const ports =
      origin.kind === 'object' ? [...origin.members].filter(([key]) => /^(\d+|\*)$/.test(key)) : [];
    if (ports.length === 0 && origin.kind !== 'constant') around.send(0, [origin]);
    for (const [port, msg] of ports) {
      if (msg.some(({ kind }) => kind !== 'constant')) around.send(Number(port) || 0, msg);
    }
  }
}

/** `name` is as written, such as `flow.get`. Undefined for a function that is not known. */
export function callByName(
  name: string,
  given: Value[],
  nodeId: string,
  around: Surroundings,
): Value | undefined {
  const { findings } = around;
  const [first = [], second = []] = given;
  const key = String(constantsOf(first)[0] ?? ANY);
  const [, scope, action] = /^(?:context\.)?(context|flow|global)\.(get|set)$/.exec(name) ?? [];
  if (scope) {
    const owner = scope === 'context' ? nodeId : scope;
    if (action === 'set') findings.store(owner, values.pathOf(key), second);
    return findings.stored(owner, values.pathOf(key));
  }
  if (KEEPS_NUMBER.test(name)) {
    findings.expect(given.flat(), 1);
    return /min|max/.test(name) ? either(...given) : first;
  }
  switch (name) {
    case 'env.get':
      return around.environment(key);
    case 'node.send':
      sendAll(first, around);
      return [];
    case 'setTimeout':
    case 'setInterval':
      numbersOf(second).forEach((duration) => findings.duration(duration));
      return callAll(first, []);
    case 'Date':
    case 'Date.now':
      return given.length === 0 ? values.clock() : first;
    case 'JSON.parse':
      return findings.parsed(first);
    case 'Array.isArray':
      findings.expect(first, [1], SURENESS.guessed);
      return [];
    case 'Object.assign':
      return either(...given);
    case 'Object.values':
    case 'Set':
    case 'String':
    case 'Boolean':
    case 'RED.util.cloneMessage':
      return first;
    default:
      return undefined;
  }
}

export function callMethod(name: string, owner: Value, given: Value[], around: Surroundings): Value {
  const { findings } = around;
  const [first = []] = given;
  const test = TEXT_TESTS.get(name === 'has' ? 'includes' : name);
  if (test) {
    const items = values.memberOf(
      owner.filter(({ kind }) => kind === 'object'),
      ANY,
    );
    return [items.length > 0 ? findings.compare('=', first, items) : findings.compare(test, owner, first)];
  }
  const scale = CLOCK_READINGS.get(name);
  if (scale) return owner.some(({ kind }) => kind === 'clock') ? values.clock(scale) : [];
  if (WALKS_LIST.test(name)) {
    const items = findings.member(owner, ANY);
    const results = callAll(first, name === 'reduce' ? [[], items] : [items]);
    if (/^(some|every)$/.test(name)) return results;
    if (/^(find|findLast|reduce)$/.test(name)) return items;
    return values.list(/map$/i.test(name) ? results : items);
  }
  if (/^(toLowerCase|toUpperCase|trim|split|substring|substr|replace|charAt)$/.test(name))
    findings.expect(owner, 'example');
  switch (name) {
    case 'test':
      return [findings.compare('contains', first, owner)];
    case 'hasOwnProperty':
      for (const key of constantsOf(first)) findings.member(owner, String(key));
      return [];
    case 'split':
      return fieldsOf(owner).flatMap((field) =>
        field.path.join() === 'topic' ? { ...field, level: 'all' as const } : [],
      );
    case 'pop':
    case 'at':
      return findings.member(owner, fieldsOf(owner)[0]?.level ? String(numbersOf(first)[0] ?? -1) : ANY);
    case 'slice':
      numbersOf(first).forEach((start) => findings.count(-start));
      return owner;
    case 'toFixed':
      findings.expect(owner, 1);
      return owner;
    default:
      if (/^(toLowerCase|toUpperCase|trim|toString|getTime|valueOf)$/.test(name)) return owner;
      // A callback runs some time, and what it does is worth knowing.
      for (const argument of given) callAll(argument, []);
      return callAll(values.memberOf(owner, name), given);
  }
}
