// Esper's enumeration methods, and the few of Java's collections that queries use.
import { EvaluationError } from '../../errors';
import type { Call, Expression } from '../../syntax/expression-tree';
import { asAllRows } from '../../syntax/walk';
import type { EplType, Value } from '../../types';
import { operationOf } from '../operators/arithmetic';
import { asArray, asBoolean, asKind, asNumber, asSortable, widened } from '../coercion';
import { comparer } from '../operators/comparison';
import { compileExpression } from '../compile';
import type { Numeric } from '../../values/numbers';
import type { Frame, Scope, Typed } from '../scope';
import { arrayOf, BOOLEAN, commonType, constantOf, DOUBLE, INT, isNumeric, OBJECT, UNTYPED } from '../typing';
import { compareValues, keyOfValue, preference, sameValue, textOf, type Key } from '../values';
import { compileLambda, type Lambda, parameter } from './lambdas';
import { checkArity } from './signatures';
import { codeOf } from '../inline';
import { generate, js } from '../../values/code';

interface Site {
  element: EplType;
  call: Call;
  scope: Scope;
}
type Compiled = [result: EplType, apply: (items: Value[], frame: Frame) => Value];
type Method = (site: Site) => Compiled;
type Coercion = (operand: Typed, at: Expression | Call, scope: Scope) => Typed;

export const MAX_ITEMS = 1_000_000;
/** Lambdas inside lambdas multiply, so the outermost call has a budget for all of them. */
const MAX_STEPS = 10_000_000;
let depth = 0;
let steps = 0;

function spend(count: number, call: Call): void {
  steps += count;
  if (steps > MAX_STEPS)
    throw new EvaluationError(`this takes more than ${MAX_STEPS} steps for one event`, call);
}

function itself(type: EplType): Lambda {
  const values: Value[] = [];
  return { values, body: { type, evaluate: parameter(values, 0) } };
}

/** The values of the lambda at `position`, or the items themselves if there is none. */
function selector(
  { element, call, scope }: Site,
  coerce?: Coercion,
  position = 0,
  ifNull: Value = null,
): [EplType, (items: Value[], frame: Frame) => Value[]] {
  const given = call.args[position];
  const { body, values } = given ? compileLambda(given, [element, INT, INT], scope) : itself(element);
  const { type, evaluate } = coerce
    ? coerce(body, given?.kind === 'lambda' ? given.body : call, scope)
    : body;
  const select = generate<(items: Value[], frame: Frame) => Value[]>(
    js`items, f`,
    js`const selected = items.slice();
    for (let index = 0; index < items.length; index++) {
      ${values}[0] = items[index];
      ${values}[1] = index;
      ${values}[2] = items.length;
      selected[index] = ${codeOf(evaluate)} ?? ${ifNull};
    }
    return selected;`,
  );
  return [type, select];
}

/** A method of the items and of whether each passes a test. With no lambda, all do. */
function testing(
  least: number,
  result: (element: EplType) => EplType,
  apply: (items: Value[], passed: boolean[]) => Value,
  nullFails = false,
): Method {
  return (site) => {
    checkArity(site.call, least, 1);
    if (site.call.args.length === 0)
      return [
        result(site.element),
        (items) =>
          apply(
            items,
            items.map(() => true),
          ),
      ];

    // Esper keeps an item whose test is null. With no schema, that would keep all that lack a property.
    const { element } = site;
    const ifNull =
      !nullFails && element.kind !== 'untyped' && !(element.kind === 'event' && element.event.open);
    const [, test] = selector(site, asBoolean, 0, ifNull);
    return [result(site.element), (items, frame) => apply(items, test(items, frame) as boolean[])];
  };
}

/** A method of the items and of a value selected from each. */
function selecting(
  result: (selected: EplType, element: EplType) => EplType,
  apply: (selected: Value[], items: Value[], type: EplType) => Value,
  coerce?: Coercion,
): Method {
  return (site) => {
    checkArity(site.call, 0, 1);
    const [type, select] = selector(site, coerce);
    return [result(type, site.element), (items, frame) => apply(select(items, frame), items, type)];
  };
}

/** A method of the items and of one plain argument. */
function given(
  coerce: Coercion | undefined,
  result: (element: EplType) => EplType,
  apply: (items: Value[], value: never) => Value,
): Method {
  return ({ element, call, scope }) => {
    checkArity(call, 1, 1);
    const at = call.args[0] as Expression;
    const operand = compileExpression(coerce === asArray ? asAllRows(at) : at, scope);
    const { evaluate } = coerce ? coerce(operand, at, scope) : operand;
    return [
      result(element),
      (items, frame) => {
        const value = evaluate(frame);
        return value === null && coerce === asInt ? null : apply(items, value as never);
      },
    ];
  };
}

function plain(result: (element: EplType) => EplType, apply: (items: Value[]) => Value): Method {
  return ({ element, call }) => {
    checkArity(call, 0, 0);
    return [result(element), apply];
  };
}

const asInt: Coercion = (operand, at, scope) => asKind(operand, 'int', at, scope);
const same = (type: EplType): EplType => type;
const always = (type: EplType) => (): EplType => type;
const anElement = (_: EplType, element: EplType): EplType => element;
const elements = (_: EplType, element: EplType): EplType => arrayOf(element);
const known = (values: Value[]): Value[] => values.filter((value) => value !== null);

function indexOfExtreme(values: Value[], sign: 1 | -1, type: EplType = INT): number {
  const compare = preference(type, sign);
  let best = -1;
  values.forEach((value, index) => {
    if (value !== null && (best === -1 || compare(value, values[best] ?? null) > 0)) best = index;
  });
  return best;
}

function groups(keys: Value[], items: Value[]): { key: Value; members: Value[] }[] {
  const found = new Map<Key, { key: Value; members: Value[] }>();
  keys.forEach((key, index) => {
    const group = found.get(keyOfValue(key)) ?? { key, members: [] };
    group.members.push(items[index] ?? null);
    found.set(keyOfValue(key), group);
  });
  return [...found.values()];
}

function byFrequency(sign: 1 | -1): Method {
  return selecting(same, (values) => {
    const all = groups(values, values);
    return (
      all[
        indexOfExtreme(
          all.map(({ members }) => members.length),
          sign,
        )
      ]?.key ?? null
    );
  });
}

function ordered(sign: number): Method {
  const sort = (keys: Value[], items: Value[]): Value[] =>
    [...items.keys()]
      .sort((a, b) => sign * compareValues(keys[a] ?? null, keys[b] ?? null))
      .map((index) => items[index] ?? null);
  return selecting(elements, sort, asSortable);
}

function membership(kept: boolean): Method {
  return given(asArray, arrayOf, (items, others: Value[] | null) => {
    if (others === null) return items;
    const keys = new Set(others.map(keyOfValue));
    return items.filter((item) => keys.has(keyOfValue(item)) === kept);
  });
}

const union: Method = (site) =>
  given(asArray, arrayOf, (items, others: Value[] | null) => {
    // An array that a statement feeds back into itself can double on every event.
    if (items.length + (others?.length ?? 0) <= MAX_ITEMS) return items.concat(others ?? []);
    throw new EvaluationError(`the array would have more than ${MAX_ITEMS} items`, site.call);
  })(site);

function sum(values: Value[], _: Value[], { kind }: EplType): Value {
  const numbers = known(values) as Numeric[];
  return numbers.length === 0 ? null : numbers.reduce(operationOf('+', kind), 0);
}

function average(values: Value[]): Value {
  const numbers = known(values);
  return numbers.length === 0
    ? null
    : numbers.reduce((total: number, n) => total + Number(n), 0) / numbers.length;
}

const fold: Method = ({ element, call, scope }) => {
  checkArity(call, 2, 2);
  const [start, step] = call.args as [Expression, Expression];
  const initial = compileExpression(start, scope);
  const { body, values } = compileLambda(step, [initial.type, element, INT, INT], scope);
  // An untyped step would put fractions into what was declared by `0` to be an int.
  const isLoose = body.type.kind === 'untyped' || initial.type.kind === 'null';
  const type = isLoose ? UNTYPED : commonType([initial.type, body.type], call);
  const lambda =
    type.kind === initial.type.kind
      ? { body, values }
      : compileLambda(step, [type, element, INT, INT], scope);
  const first = widened(initial, type);
  const apply = (items: Value[], frame: Frame): Value =>
    items.reduce((result, item, index) => {
      lambda.values.splice(0, 4, result, item, index, items.length);
      return lambda.body.evaluate(frame);
    }, first.evaluate(frame));
  return [type, apply];
};

function mapping(collect: (members: Value[]) => Value, least: number): Method {
  return (site) => {
    checkArity(site.call, least, 2);
    const [[type, keysOf], [, valuesOf]] = [selector(site), selector(site, undefined, 1)];
    const entriesOf = (items: Value[], frame: Frame): [string, Value][] =>
      groups(keysOf(items, frame), valuesOf(items, frame)).map(({ key, members }) => [
        textOf(key, type),
        collect(members),
      ]);
    return [UNTYPED, (items, frame) => Object.fromEntries(entriesOf(items, frame))];
  };
}

const contains: Method = ({ element, call, scope }) => {
  checkArity(call, 1, 1);
  const sought = call.args[0] ? compileExpression(call.args[0], scope) : constantOf(OBJECT, null);
  const isLoose =
    [element, sought.type].some((type) => type.kind === 'untyped') ||
    (isNumeric(element) && isNumeric(sought.type));
  const equal = isLoose ? comparer('=', element, sought.type, call, scope) : sameValue;
  const apply = (items: Value[], frame: Frame): boolean => {
    const value = sought.evaluate(frame);
    return items.some((item) => (item === null || value === null ? item === value : equal(item, value)));
  };
  return [BOOLEAN, apply];
};

const METHODS = new Map<string, Method>(
  Object.entries({
    size: plain(always(INT), (items) => items.length),
    isempty: plain(always(BOOLEAN), (items) => items.length === 0),
    reverse: plain(arrayOf, (items) => items.toReversed()),
    contains,
    get: given(asInt, same, (items, index: number) => items[index] ?? null),
    take: given(asInt, arrayOf, (items, count: number) => items.slice(0, Math.max(0, count))),
    takelast: given(asInt, arrayOf, (items, count: number) => (count > 0 ? items.slice(-count) : [])),
    union,
    intersect: membership(true),
    except: membership(false),
    sequenceequal: given(asArray, always(BOOLEAN), sameValue),
    where: testing(1, arrayOf, (items, passed) => items.filter((_, index) => passed[index])),
    anyof: testing(1, always(BOOLEAN), (_, passed) => passed.includes(true), true),
    allof: testing(1, always(BOOLEAN), (_, passed) => !passed.includes(false), true),
    countof: testing(0, always(INT), (_, passed) =>
      passed.reduce((count, passes) => count + Number(passes), 0),
    ),
    firstof: testing(0, same, (items, passed) => items[passed.indexOf(true)] ?? null),
    lastof: testing(0, same, (items, passed) => items[passed.lastIndexOf(true)] ?? null),
    takewhile: testing(1, arrayOf, (items, passed) => items.slice(0, [...passed, false].indexOf(false))),
    takewhilelast: testing(1, arrayOf, (items, passed) => items.slice(passed.lastIndexOf(false) + 1)),
    selectfrom: selecting(arrayOf, known),
    arrayof: selecting(arrayOf, (values) => values),
    sumof: selecting(same, sum, asNumber),
    average: selecting(always(DOUBLE), average, asNumber),
    min: selecting(same, (values, _, type) => values[indexOfExtreme(values, -1, type)] ?? null, asSortable),
    max: selecting(same, (values, _, type) => values[indexOfExtreme(values, 1, type)] ?? null, asSortable),
    minby: selecting(
      anElement,
      (values, items, type) => items[indexOfExtreme(values, -1, type)] ?? null,
      asSortable,
    ),
    maxby: selecting(
      anElement,
      (values, items, type) => items[indexOfExtreme(values, 1, type)] ?? null,
      asSortable,
    ),
    orderby: ordered(1),
    orderbydesc: ordered(-1),
    distinctof: selecting(elements, (keys, items) =>
      groups(keys, items).map(({ members }) => members[0] ?? null),
    ),
    mostfrequent: byFrequency(1),
    leastfrequent: byFrequency(-1),
    aggregate: fold,
    groupby: mapping((members) => members, 1),
    tomap: mapping((members) => members.at(-1) ?? null, 2),
  }),
);

export function compileCollectionMethod(owner: Typed, call: Call, scope: Scope): Typed | undefined {
  const method = METHODS.get(call.name.text.toLowerCase());
  if (!method) return undefined;
  const { type, evaluate } = asArray(owner, call, scope);
  const [result, apply] = method({ element: type.kind === 'array' ? type.element : UNTYPED, call, scope });
  const isInstant = /^(size|get|isEmpty)$/i.test(call.name.text);
  return {
    type: result,
    evaluate: (frame) => {
      const items = evaluate(frame) as Value[] | null;
      if (items === null) return null;
      if (isInstant) return apply(items, frame);
      if (depth === 0) steps = 0;
      depth += 1;
      try {
        spend(items.length, call);
        return apply(items, frame);
      } finally {
        depth -= 1;
      }
    },
  };
}
