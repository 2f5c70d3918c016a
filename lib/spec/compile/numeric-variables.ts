// Finds the variables that a specification is bound to calculate with. An event that gives one of them a word is
// refused at once: if the word were kept, the good events after it would be refused in its place.
import { approximate } from '../../base/input/long-integer';
import { addTo } from '../../base/structures/groups';
import type { EventTypes } from '../matching/event-type';
import { operandsOf, typeKey, type Data, type Expression, type Tree, type Use } from '../syntax/tree';
import type { Resolve } from './facts';

/** The names of variables that must be numbers, and with `ITEMS` after them, of lists of numbers. */
type Needs = string[];
type Join = (one: Needs, other: Needs) => Needs;

const ITEMS = '[]';
const MAX_PASSES = 100;
const OF_NUMBERS = new Set([
  'abs',
  'sin',
  'cos',
  'tan',
  'sqrt',
  'floor',
  'ceil',
  'round',
  'number',
  'min',
  'max',
]);
const OF_LISTS = new Set(['sum', 'mean', 'min', 'max']);

const either: Join = (one, other) => (one.length === 0 ? other : [...new Set([...one, ...other])]);
const both: Join = (one, other) => one.filter((need) => other.includes(need));
const nameIn = (need: string): string => need.replace(ITEMS, '');

/** For each use that may bind such variables, their names. */
export function findNumericVariables(
  { expressions }: Tree,
  resolve: Resolve,
  types: EventTypes,
): Map<Use, string[]> {
  const needs = expressions.map((part) => (part.kind === 'use' ? needsOfUse(part, types) : []));
  const settles = (join: Join): boolean => {
    for (let pass = 0; pass < MAX_PASSES; pass++) {
      let changed = false;
      for (const expression of expressions) {
        if (expression.kind === 'use') continue;
        const found = needsOf(expression, ({ id }) => needs[id] ?? [], join, resolve);
        changed ||= found.length !== needs[expression.id]?.length;
        needs[expression.id] = found;
      }
      if (!changed) return true;
    }
    return false;
  };
  const found = new Map<Use, string[]>();
  // First what some way needs, and then, of that, what every way needs.
  if (!settles(either) || !settles(both)) return found;
  for (const block of expressions) {
    if (block.kind !== 'let' || !needs[block.body.id]?.includes(block.name)) continue;
    for (const use of usesOf(block.name, block.body)) addTo(found, use, block.name);
  }
  return found;
}

function needsOf(
  expression: Expression,
  of: (part: Expression) => Needs,
  join: Join,
  resolve: Resolve,
): Needs {
  switch (expression.kind) {
    case 'reference': {
      const { parameters = [], body } = resolve(expression) ?? {};
      const passed = (body ? of(body) : []).flatMap((need) => {
        const argument = expression.args[parameters.indexOf(nameIn(need))];
        if (!argument) return need;
        return need.endsWith(ITEMS) ? asNumbers(argument) : asNumber(argument);
      });
      return [...expression.args.flatMap(needsIn), ...passed].reduce(add, []);
    }
    case 'if':
      return needsIn(expression.condition).reduce(add, join(of(expression.left), of(expression.right)));
    case 'union':
      return join(of(expression.left), of(expression.right));
    case 'let':
      return of(expression.body).filter((need) => nameIn(need) !== expression.name);
    case 'concatenation':
      if (expression.left.kind === 'optional' || expression.left.kind === 'star') return of(expression.right);
  }
  return operandsOf(expression).map(of).reduce(either, []);
}

/** What its arguments need, and what the guards of all its type's declarations need of them. */
function needsOfUse({ name, args }: Use, types: EventTypes): Needs {
  const declarations = types.get(typeKey(name, args.length))?.declarations ?? [];
  const isGuarded = (position: number): boolean =>
    declarations.length > 0 &&
    declarations.every(
      ({ guard, parameters }) => guard && needsToHold(guard).includes(parameters[position] ?? ''),
    );
  return args
    .flatMap((arg, at) =>
      arg.kind === 'wildcard' ? [] : [...needsIn(arg), ...(isGuarded(at) ? asNumber(arg) : [])],
    )
    .reduce(add, []);
}

function needsToHold(guard: Data): Needs {
  if (guard.kind !== 'binary' || (guard.operator !== '&&' && guard.operator !== '||')) return needsIn(guard);
  const join = guard.operator === '&&' ? either : both;
  return join(needsToHold(guard.operands[0]), needsToHold(guard.operands[1]));
}

const add = (needs: Needs, need: string): Needs => either(needs, [need]);

function needsIn(data: Data): Needs {
  if (!('operands' in data)) return [];
  const { operands } = data;
  // The right operand of these may never be looked at.
  if (data.kind === 'binary' && /^(&&|\|\|)$/.test(data.operator)) return needsIn(data.operands[0]);
  const inner = operands.flatMap(needsIn);
  if (data.kind === 'call' && operands.length === 1 && OF_LISTS.has(data.name))
    return [...inner, ...operands.flatMap(asNumbers)];
  const ordersNumbers = data.kind === 'binary' && /^[<>]/.test(data.operator) && operands.some(isNumber);
  return ordersNumbers || calculates(data) ? [...inner, ...operands.flatMap(asNumber)] : inner;
}

function calculates(data: Data): boolean {
  if (data.kind === 'call') return OF_NUMBERS.has(data.name);
  return 'operator' in data && '+-*/%^'.includes(data.operator);
}

const isNumber = (data: Data): boolean =>
  data.kind === 'literal' ? typeof approximate(data.value) === 'number' : calculates(data);

const asNumber = (data: Data): Needs => (data.kind === 'variable' ? [data.name] : []);

function asNumbers(data: Data): Needs {
  if (data.kind === 'variable') return [data.name + ITEMS];
  if (data.kind === 'list') return data.operands.flatMap(asNumber);
  const [list, item] = data.kind === 'call' && data.name === 'push' ? data.operands : [];
  return list && item ? [...asNumbers(list), ...asNumber(item)] : [];
}

/** A filter's selector is left out, as an event that it did not match would pass unseen. */
function usesOf(name: string, body: Expression): Use[] {
  const parts = new Set([body]);
  for (const part of parts) {
    if (part.kind === 'let' && part.name === name) continue;
    for (const operand of part.kind === 'filter' ? [part.left, part.right] : operandsOf(part))
      parts.add(operand);
  }
  return [...parts].filter(
    (part): part is Use =>
      part.kind === 'use' &&
      part.args.some((argument) => argument.kind === 'variable' && argument.name === name),
  );
}
