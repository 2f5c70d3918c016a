import { topicMatches } from '../../base/mqtt/topic';
import { MAX_NESTING, type Json } from '../../base/input/json';
import { LIMITS } from '../limits';
import { excerpt } from '../report';
import type { Position } from '../../base/text/position';
import { exactNumber, longDigits } from '../../base/input/long-integer';
import { longResult } from './long-arithmetic';
import { NoValue } from './no-value';
import { numberIn } from './numbers';
import { equal, lookUp, type Bindings } from './bindings';

interface DataFunction {
  arities: number[];
  apply(values: Json[], bindings: Bindings): Json;
}

const DEFAULT_WINDOW = 20;

/** A guard finds the clock under this name, which no variable can have. */
export const CLOCK = 'now()';

export function asNumber(value: Json | undefined, at?: Position): number {
  const number = numberIn(value);
  if (number === undefined) throw new NoValue('type', `${excerpt(value)} is not a number`, at);
  return number;
}

function asString(value: Json | undefined): string {
  if (typeof value !== 'string') throw new NoValue('type', `${excerpt(value)} is not a string`);
  return value;
}

function asList(value: Json | undefined): Json[] {
  if (!Array.isArray(value)) throw new NoValue('type', `${excerpt(value)} is not a list`);
  return value;
}

function asFilledList(value: Json | undefined): Json[] {
  const list = asList(value);
  if (list.length === 0) throw new NoValue('range', 'the list is empty');
  return list;
}

/** Keeps a list that is put into itself, round after round, from growing without end. */
export function asItem(item: Json): Json {
  if (typeof item !== 'object') return item;
  let room: number = LIMITS.valuesInList;
  const fits = (value: Json, levels: number): boolean => {
    if (--room < 0 || levels < 0) return false;
    return typeof value !== 'object' || Object.values(value ?? {}).every((part) => fits(part, levels - 1));
  };
  if (!fits(item, MAX_NESTING)) throw new NoValue('range', 'the value is too large to be put in a list');
  return item;
}

function push([list, item = null, size = DEFAULT_WINDOW]: Json[]): Json {
  const kept = asNumber(size);
  if (!Number.isInteger(kept) || kept < 1 || kept > LIMITS.valuesInList) {
    throw new NoValue('range', `push keeps from 1 to ${LIMITS.valuesInList} values, not ${kept}`);
  }
  const items = asList(list);
  const window = items.slice(Math.max(0, items.length + 1 - kept));
  window.push(asItem(item));
  return window;
}

/** What is no number has no value, which here is no slip of the specification's. */
function toNumber([value]: Json[]): Json {
  if (typeof value === 'number') return value;
  if (numberIn(value) !== undefined) return exactNumber(longDigits(value) ?? String(value));
  throw new NoValue('range', `${excerpt(value)} is not a number`);
}

function sum(list: Json[]): number {
  return list.reduce<number>((total, item) => total + asNumber(item), 0);
}

function numeric(apply: (x: number) => number): DataFunction {
  return { arities: [1], apply: ([x]) => apply(asNumber(x)) };
}

function extreme(sign: 1 | -1): DataFunction {
  const excess = (a: Json, b: Json): number => asNumber(longResult('-', a, b) ?? asNumber(a) - asNumber(b));
  const apply = (values: Json[]): Json =>
    (values.length === 1 ? asFilledList(values[0]) : values)
      .map((x) => (longDigits(x) ? x : asNumber(x)))
      .reduce((a, b) => (sign * excess(b, a) > 0 ? b : a));
  return { arities: [1, 2], apply };
}

/** What is not a number lies on neither side, so that one gap in a window does not spoil it. */
function countBeyond(beyond: (item: number, limit: number) => boolean): DataFunction {
  const apply = ([list, given]: Json[]): Json => {
    const limit = asNumber(given);
    return asList(list).filter((item) => beyond(numberIn(item) ?? NaN, limit)).length;
  };
  return { arities: [2], apply };
}

export const FUNCTIONS = new Map<string, DataFunction>([
  ['abs', numeric(Math.abs)],
  ['sin', numeric(Math.sin)],
  ['cos', numeric(Math.cos)],
  ['tan', numeric(Math.tan)],
  ['sqrt', numeric(Math.sqrt)],
  ['floor', numeric(Math.floor)],
  ['ceil', numeric(Math.ceil)],
  ['round', numeric(Math.round)],
  ['min', extreme(-1)],
  ['max', extreme(1)],
  ['number', { arities: [1], apply: toNumber }],
  ['push', { arities: [2, 3], apply: push }],
  ['length', { arities: [1], apply: ([list]) => asList(list).length }],
  ['first', { arities: [1], apply: ([list]) => asFilledList(list)[0] as Json }],
  ['last', { arities: [1], apply: ([list]) => asFilledList(list).at(-1) as Json }],
  ['rest', { arities: [1], apply: ([list]) => asList(list).slice(1) }],
  ['sum', { arities: [1], apply: ([list]) => sum(asList(list)) }],
  ['mean', { arities: [1], apply: ([list]) => sum(asFilledList(list)) / asList(list).length }],
  ['contains', { arities: [2], apply: ([list, x = null]) => asList(list).some((item) => equal(item, x)) }],
  [
    'count',
    { arities: [2], apply: ([list, x = null]) => asList(list).filter((item) => equal(item, x)).length },
  ],
  ['countAbove', countBeyond((item, limit) => item > limit)],
  ['countBelow', countBeyond((item, limit) => item < limit)],
  [
    'topicMatches',
    { arities: [2], apply: ([filter, topic]) => topicMatches(asString(filter), asString(topic)) },
  ],
  ['now', { arities: [0], apply: (_, bindings) => lookUp(bindings, CLOCK) ?? null }],
]);
