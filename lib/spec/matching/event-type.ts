import type { Json } from '../../base/input/json';
import { typeKey, variablesIn, type Declaration, type Parent, type Pattern, type Use } from '../syntax/tree';
import type { MatchContext } from './context';
import { evaluate } from './evaluate';
import { NoValue, orNoValue } from '../values/no-value';
import { CLOCK } from '../values/functions';
import { numberIn } from '../values/numbers';
import { excerpt } from '../report';
import { compileGuard } from './guard';
import { compilePattern, type Cell, type Matcher, type Next } from './pattern';
import { compilePlainUse } from './plain-match';
import { lookUp, type Bindings } from '../values/bindings';

export interface EventType {
  /** Takes a cell for each parameter. */
  match: Matcher;
  /** Whether one event might match it in more than one way. */
  hasAlternatives: boolean;
  declarations: Declaration[];
}

export type EventTypes = Map<string, EventType>;

/** The variables that the event binds, or undefined if it does not match. */
export type UseMatcher = (event: Json, bindings: Bindings, context: MatchContext) => Bindings | undefined;

const NEVER: EventType = { match: () => false, hasAlternatives: false, declarations: [] };
const succeed: Next = () => true;

/** `known` must hold the type's parents. */
export function compileEventType(declarations: Declaration[], known: EventTypes): EventType {
  const alternatives = declarations.flatMap((declaration) => declaration.alternatives);
  const branches = (part: Pattern | Parent): boolean =>
    part.kind === 'choice' ||
    (part.kind === 'parent' && parentType(part, known).hasAlternatives) ||
    ('parts' in part && part.parts.some(branches));
  return {
    match: firstOf(declarations.map((declaration) => compileDeclaration(declaration, known))),
    hasAlternatives: alternatives.length > 1 || alternatives.some(branches),
    declarations,
  };
}

/** It binds the `numeric` variables only to numbers. */
export function compileUse(use: Use, types: EventTypes, numeric?: string[]): UseMatcher {
  const match = compileMatch(use, types);
  if (!numeric) return match;
  return (event, bindings, context) => {
    const found = match(event, bindings, context);
    for (let entry = found; entry; entry = entry.rest) {
      if (numberIn(entry.value) !== undefined || !numeric.includes(entry.name)) continue;
      context.noValue ??= new NoValue('type', `${excerpt(entry.value)} is not a number`, use.at);
      return undefined;
    }
    return found;
  };
}

function compileMatch(use: Use, types: EventTypes): UseMatcher {
  const { match, hasAlternatives, declarations } = types.get(typeKey(use.name, use.args.length)) ?? NEVER;
  const plain = compilePlainUse(use, declarations);
  if (plain) return plain;
  return (event, bindings, context) => {
    const cells: Cell[] = [];
    let unbound: Map<string, Cell> | undefined;
    for (const argument of use.args) {
      if (argument.kind === 'variable') {
        const cell = unbound?.get(argument.name) ?? { value: lookUp(bindings, argument.name) };
        if (cell.value === undefined) (unbound ??= new Map()).set(argument.name, cell);
        cells.push(cell);
        continue;
      }
      const value = argument.kind === 'wildcard' ? undefined : orNoValue(() => evaluate(argument, bindings));
      if (value instanceof NoValue) {
        context.noValue ??= value;
        return undefined;
      }
      cells.push({ value });
    }
    context.startMatch();
    if (!match(event, cells, context, succeed)) return undefined;
    if (!unbound) return null;
    if (hasAlternatives) context.choice = use;
    return boundIn(unbound);
  };
}

function boundIn(cells: Map<string, Cell>): Bindings {
  let found: Bindings = null;
  for (const [name, { value }] of cells) {
    if (value === undefined) continue;
    // Copied, because the caller may go on to change its event.
    found = { name, value: typeof value === 'object' ? structuredClone(value) : value, rest: found };
  }
  return found;
}

function parentType({ name, parts }: Parent, known: EventTypes): EventType {
  return known.get(typeKey(name, parts.length)) ?? NEVER;
}

function firstOf(matchers: Matcher[]): Matcher {
  if (matchers.length === 1 && matchers[0]) return matchers[0];
  return (event, cells, context, next) => {
    for (const match of matchers) {
      context.countAlternative();
      if (match(event, cells, context, next)) return true;
    }
    return false;
  };
}

function compileDeclaration(declaration: Declaration, known: EventTypes): Matcher {
  const { parameters, alternatives, guard } = declaration;
  const mentioned = new Set([...alternatives, ...(guard ? [guard] : [])].flatMap(variablesIn));
  const temporaries = [...mentioned].filter((name) => !parameters.includes(name));
  const names = [...parameters, ...temporaries];
  const source = firstOf(
    alternatives.map((part) =>
      part.kind === 'parent' ? compileParent(part, names, known) : compilePattern(part, names),
    ),
  );
  const body = withGuard(declaration.negated ? negate(source) : source, declaration, names);
  if (temporaries.length === 0) return body;
  return (event, cells, context, next) =>
    body(event, [...cells, ...temporaries.map(() => ({ value: undefined }))], context, next);
}

function negate(match: Matcher): Matcher {
  return (event, cells, context, next) => {
    let matched = false;
    // Refusing every success makes the match undo all that it bound.
    match(event, cells, context, () => {
      matched = true;
      return false;
    });
    return !matched && next();
  };
}

function withGuard(match: Matcher, { guard: data }: Declaration, names: string[]): Matcher {
  if (!data) return match;
  const guard = compileGuard(data);
  const slots = [...new Set(variablesIn(data))].map((name) => ({ name, slot: names.indexOf(name) }));
  const check = (cells: Cell[], context: MatchContext, next: Next): boolean => {
    let bindings: Bindings = { name: CLOCK, value: context.time, rest: null };
    const unbound: [string, Cell][] = [];
    for (const { name, slot } of slots) {
      const cell = cells[slot] as Cell;
      if (cell.value === undefined) unbound.push([name, cell]);
      else bindings = { name, value: cell.value, rest: bindings };
    }
    return guard(bindings, context, (defined) => {
      for (const [name, cell] of unbound) cell.value = lookUp(defined, name);
      if (next()) return true;
      for (const [, cell] of unbound) cell.value = undefined;
      return false;
    });
  };
  return (event, cells, context, next) => match(event, cells, context, () => check(cells, context, next));
}

function compileParent(parent: Parent, names: string[], known: EventTypes): Matcher {
  const { match } = parentType(parent, known);
  const passes = parent.parts.map((part) => compileArgument(part, names));
  return (event, cells, context, next) =>
    match(
      event,
      passes.map((pass) => pass(cells, context)),
      context,
      next,
    );
}

function compileArgument(part: Pattern, names: string[]): (cells: Cell[], context: MatchContext) => Cell {
  if (part.kind === 'literal') return () => ({ value: part.value });
  if (part.kind === 'wildcard') return () => ({ value: undefined });
  if (part.kind === 'variable') {
    const slot = names.indexOf(part.name);
    return (cells) => cells[slot] as Cell;
  }
  const match = compilePattern(part, names);
  return (cells, context) => ({
    value: undefined,
    pattern: (value, next) => match(value, cells, context, next),
  });
}
