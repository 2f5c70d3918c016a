// Values that come with a type, as the editor's typed inputs store them.
import type { Json, JsonPath } from '../../../base/input/json';
import { parseDuration } from '../../../base/time/duration';
import type { HintContext } from '../analysis/inputs/context';
import { readEntity } from '../analysis/inputs/entity';
import * as values from '../analysis/inputs/values';
import { constant, pathOf, type Value } from '../analysis/inputs/values';
import { wordsOf } from '../analysis/inputs/patterns';
import { neighbours, OTHER_TEXT } from '../analysis/mutations/replacements';
import { attempt } from '../analysis/terms/term';
import { numberIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';

export interface TypedValue {
  value: string;
  type: string;
}

/** A typed value, and where the node keeps it. */
export interface StoredValue extends TypedValue {
  valuePath: JsonPath;
  typePath?: JsonPath;
}

export type OtherValue = [value: string, type: string];

const OTHER_NAME = 'somethingElse';

export function showValue(value: string, type: string): string {
  if (type === 'str') return JSON.stringify(value);
  if (['msg', 'flow', 'global', 'env'].includes(type)) return `${type}.${value}`;
  if (type === 're') return `/${value}/`;
  if (type === 'date') return 'the current time';
  return type === 'prev' ? 'the previous value' : value;
}

export function otherValues(value: string, type: string): OtherValue[] {
  const number = numberIn(value);
  if (number !== undefined && (type === 'num' || type === 'str')) {
    return neighbours(number).map((other) => [String(other), type]);
  }
  if (type === 'str') return [[value === OTHER_TEXT ? '' : OTHER_TEXT, type]];
  if (type === 'bool') return [[String(!/^true$/i.test(value)), type]];
  if (type === 'msg' || type === 'env') return [[OTHER_NAME, type]];
  if (type === 'flow' || type === 'global') return [[value, type === 'flow' ? 'global' : 'flow']];
  return type === 'date' ? [['0', 'num']] : [];
}

export function otherTypes(value: string, type: string): OtherValue[] {
  if (type === 'num' || type === 'bool') return [[value, 'str']];
  if (type === 'str' && numberIn(value) !== undefined) return [[value, 'num']];
  return type === 'str' && /^(true|false)$/.test(value) ? [[value, 'bool']] : [];
}

/** What the value may be, for hints. */
export function readValue(
  given: Json | undefined,
  type: Json | undefined,
  msg: Value,
  context: HintContext,
  functions?: Record<string, Value>,
): Value {
  const text = textIn(given);
  const variable = /^\$[{(](\w+)[)}]$/.exec(text)?.[1];
  if (variable !== undefined) return context.environment(variable);
  if (type === 'env')
    return text.includes('${')
      ? values.joined(
          text
            .split(/\$\{(\w+)\}/)
            .map((part, index) => (index % 2 ? context.environment(part) : constant(part))),
        )
      : context.environment(text);
  switch (type) {
    case 'msg':
      return context.findings.member(msg, ...pathOf(text));
    case 'flow':
    case 'global':
      return context.stored(type, text);
    case 'jsonata':
      return context.jsonata(text, msg, functions);
    case 'num':
      return numberIn(text) === undefined ? [] : constant(Number(text));
    case 'bool':
      return constant(text === 'true');
    case 'json':
      return attempt(() => values.fromJson(JSON.parse(text) as Json), []);
    case 'date':
      return values.clock();
    case 're':
      return wordsOf(text);
    default:
      return type === 'str' || !type ? constant(text) : [];
  }
}

/** Sets what a typed input names, and gives the message after that. */
export function writeValue(
  key: Json | undefined,
  type: Json | undefined,
  value: Value,
  msg: Value,
  context: HintContext,
): Value {
  if (type !== 'flow' && type !== 'global') return values.withMember(msg, pathOf(textIn(key)), value);
  context.store(type, textIn(key), value);
  return msg;
}

/** Notes what a Mustache template reads, and gives the text that it may make. */
export function readTemplate(template: Json | undefined, msg: Value, context: HintContext): Value {
  const sections: Value[] = [];
  const parts = textIn(template)
    .split(/\{\{+\s*([^{}]{1,200}?)\s*\}\}+/)
    .map((part, index) => {
      if (index % 2 === 0) return constant(part);
      const [, mark, name = ''] = /^([#^/&]?)\s*([\w.$[\]-]+)$/.exec(part) ?? [];
      if (mark === '/') sections.pop();
      if (mark === '/' || name === '' || name === '.') return [];
      const [, scope, store, key = ''] = /^(flow|global|env|entity)(?:\[(\w+)\])?\.(.+)/.exec(name) ?? [];
      const stored = store ? `#:(${store})::${key}` : key;
      let value: Value;
      if (scope === 'entity')
        value = values.memberOf(readEntity(key.split('.', 2).join('.'), context), 'state');
      else if (scope) value = readValue(stored, scope, msg, context);
      else value = context.findings.member(sections.at(-1) ?? msg, ...pathOf(name));
      if (mark === '#' || mark === '^')
        sections.push(mark === '#' ? context.findings.member(value, values.ANY) : msg);
      return context.findings.known(value);
    });
  return values.joined(parts);
}

/** Notes a time that is kept as an amount and a unit. */
export function noteTime(
  amount: Json | undefined,
  unit: Json | undefined,
  context: HintContext,
  parts = 1,
): void {
  for (const each of values.constantsOf(readValue(amount, 'num', [], context)))
    context.findings.duration((Math.abs(Number(each)) * millisecondsIn(1, unit)) / parts);
}

/** The path of the message property that the node works on. */
export const propertyOf = (node: FlowNode): string[] => pathOf(textIn(node.property) || 'payload');

export const millisecondsIn = (amount: Json | undefined, unit: Json | undefined): number =>
  parseDuration(`${textIn(amount)}${textIn(unit)}`) ?? 0;
