// The methods of the aggregates `window(*)` and `sorted(…)`, such as `last(temp)` and `floorEvent(20)`.
import { CompileError } from '../../errors';
import type { Call, Expression } from '../../syntax/expression-tree';
import type { EplType, SortKey, Value } from '../../types';
import { asKind, converter } from '../coercion';
import { compileCondition, compileExpression } from '../compile';
import { scopesOf } from '../names';
import type { Frame, Scope, Typed } from '../scope';
import { arrayOf, BOOLEAN, INT } from '../typing';
import { compareValues, keyOf } from '../values';
import { checkArity } from './signatures';

interface Site {
  element: EplType;
  keys: SortKey[];
  call: Call;
  scope: Scope;
}

type Compiled = [result: EplType, apply: (events: Value[], frame: Frame) => Value];

/** An argument that reads one of the events, by its properties' names. */
function selector({ element, call, scope }: Site): [EplType, (event: Value, frame: Frame) => Value] {
  const [argument] = call.args;
  if (!argument || argument.kind === 'wildcard') return [element, (event) => event];
  const slot = Math.max(-1, ...scopesOf(scope).flatMap(({ slots }) => slots.map((each) => each.slot))) + 1;
  const own = { slot, names: [], type: element, implicit: true };
  const { type, evaluate } = compileExpression(argument, {
    slots: [own],
    outer: scope,
    environment: scope.environment,
  });
  return [type, (event, frame) => evaluate(Object.assign(frame.slice(), { [slot]: event }))];
}

function windowMethod(name: string, site: Site): Compiled | undefined {
  const { call, scope } = site;
  if (!['first', 'last', 'window', 'listreference'].includes(name)) return undefined;
  const isOne = name === 'first' || name === 'last';
  checkArity(call, 0, isOne ? 2 : 1);
  const [type, select] = selector(site);
  if (!isOne)
    return [
      arrayOf(type),
      (events, frame) => (events.length === 0 ? null : events.map((event) => select(event, frame))),
    ];
  const position = call.args[1] && asKind(compileExpression(call.args[1], scope), 'int', call.args[1], scope);
  return [
    type,
    (events, frame) => {
      const skipped = Number(position ? (position.evaluate(frame) ?? -1) : 0);
      const event = events[name === 'first' ? skipped : events.length - 1 - skipped];
      return event === undefined ? null : select(event, frame);
    },
  ];
}

/** Which events are candidates, by how their keys compare with the one that is sought, and whether the last of them wins. */
const SEARCHES = new Map<string, [fits: (order: number) => boolean, last: boolean]>([
  ['first', [() => true, false]],
  ['last', [() => true, true]],
  ['get', [(order) => order === 0, false]],
  ['lower', [(order) => order < 0, true]],
  ['floor', [(order) => order <= 0, true]],
  ['ceiling', [(order) => order >= 0, false]],
  ['higher', [(order) => order > 0, false]],
]);

const SYNONYMS = new Map([
  ['minby', 'firstevent'],
  ['maxby', 'lastevent'],
]);

function onlyKey({ keys: [key, other], call }: Site): SortKey {
  if (key && !other) return key;
  throw new CompileError(`${call.name.text} needs events that are sorted by one value`, call);
}

/** Gives, for a frame, how each event's key compares with the argument. */
function comparedWith(argument: Expression, site: Site): (frame: Frame) => (event: Value) => number {
  const key = onlyKey(site);
  const { type, evaluate } = compileExpression(argument, site.scope);
  const convert = converter(type, key.type, argument);
  return (frame) => {
    const value = convert(evaluate(frame));
    return (event) => (key.descending ? -1 : 1) * compareValues(key.of(event), value);
  };
}

/** `eventsBetween(low, true, high, false)`: each flag says whether its end is included. */
function eventsBetween(site: Site): Compiled {
  const { call, scope, element } = site;
  checkArity(call, 4, 4);
  const end = (place: number, sign: number): ((frame: Frame) => (event: Value) => boolean) => {
    const compare = comparedWith(call.args[place] as Expression, site);
    const isIncluded = compileCondition(call.args[place + 1] as Expression, scope);
    return (frame) => {
      const [orderOf, least] = [compare(frame), isIncluded(frame) ? 0 : 1];
      return (event) => Math.sign(sign * orderOf(event)) >= least;
    };
  };
  const [low, high] = [end(0, 1), end(2, -1)];
  return [arrayOf(element), (events, frame) => events.filter(low(frame)).filter(high(frame))];
}

function sortedMethod(name: string, site: Site): Compiled | undefined {
  const { element, keys, call } = site;
  if (name === 'eventsbetween') return eventsBetween(site);
  const keyOfEvent = (event: Value): unknown => keyOf(keys.map((key) => key.of(event)));
  if (name === 'sorted') return [arrayOf(element), (events) => (events.length === 0 ? null : events)];
  if (name === 'countkeys') return [INT, (events) => new Set(events.map(keyOfEvent)).size];
  const [, where = '', what] = /^(.*?)(key|events?)$/.exec(SYNONYMS.get(name) ?? name) ?? [];
  const [fits, last] = SEARCHES.get(name === 'containskey' ? 'get' : where) ?? [];
  if (!fits) return undefined;
  const count = where === 'first' || where === 'last' ? 0 : 1;
  checkArity(call, count, count);
  const key = what === 'key' ? onlyKey(site) : (keys[0] as SortKey);
  const compare = call.args[0] && comparedWith(call.args[0], site);
  const find = (events: Value[], frame: Frame): Value[] => {
    const orderOf = compare?.(frame);
    const fitting = orderOf ? events.filter((event) => fits(orderOf(event))) : events;
    const found = fitting.at(last ? -1 : 0);
    return found === undefined ? [] : fitting.filter((event) => keyOfEvent(event) === keyOfEvent(found));
  };
  if (name === 'containskey') return [BOOLEAN, (events, frame) => find(events, frame).length > 0];
  const results: Record<string, [EplType, (found: Value[]) => Value]> = {
    key: [key.type, ([event = null]) => key.of(event)],
    event: [element, ([event = null]) => event],
    events: [arrayOf(element), (found) => found],
  };
  const [type, result] = results[what as string] as (typeof results)[string];
  return [
    type,
    (events, frame) => {
      const found = find(events, frame);
      return found.length === 0 ? null : result(found);
    },
  ];
}

/** Undefined unless `owner` is such an aggregate, and has such a method. */
export function compileKeptMethod(owner: Typed, call: Call, scope: Scope): Typed | undefined {
  if (owner.type.kind !== 'array' || !owner.type.sortKeys) return undefined;
  if (call.args.some(({ kind }) => kind === 'lambda')) return undefined;
  const site = { element: owner.type.element, keys: owner.type.sortKeys, call, scope };
  const name = call.name.text.toLowerCase();
  const compiled: Compiled | undefined =
    name === 'countevents'
      ? [INT, (events) => events.length]
      : (site.keys.length > 0 ? sortedMethod : windowMethod)(name, site);
  if (!compiled) return undefined;
  const [type, apply] = compiled;
  return {
    type,
    evaluate(frame) {
      const events = owner.evaluate(frame);
      return events === null ? null : apply(events as Value[], frame);
    },
  };
}
