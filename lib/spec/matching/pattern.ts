import { topicMatches } from '../../base/mqtt/topic';
import { isJsonObject, type Json, type JsonObject } from '../../base/input/json';
import { isSameScalar } from '../../base/input/long-integer';
import { variablesIn, type Pattern } from '../syntax/tree';
import type { MatchContext } from './context';
import { covers } from '../values/bindings';

/** A variable during one match. Caller and callee share it, so that a binding travels both ways. */
export interface Cell {
  value: Json | undefined;
  /** The pattern that a derived type gave as this argument. */
  pattern?: (value: Json, next: Next) => boolean;
}

/** The rest of the match. When it fails, bindings are undone and the next alternative is tried. */
export type Next = () => boolean;
export type Matcher = (value: Json, cells: Cell[], context: MatchContext, next: Next) => boolean;
type Test = (value: Json) => boolean;
type Container = Pattern & { kind: 'object' | 'list' };

/** `names` lists the declaration's variables in the order of their cells. */
export function compilePattern(pattern: Pattern, names: string[]): Matcher {
  if (pattern.kind === 'variable') {
    const slot = names.indexOf(pattern.name);
    return (value, cells, _attempt, next) => matchCell(cells[slot] as Cell, value, next);
  }
  if (pattern.kind === 'topic' && hasVariables(pattern)) {
    const fits = compileTest(pattern);
    const matchLevels = compileContainer({ ...pattern, kind: 'list' }, names);
    return (value, cells, context, next) =>
      fits(value) && matchLevels((value as string).split('/'), cells, context, next);
  }
  if (!('parts' in pattern) || pattern.kind === 'topic' || !hasVariables(pattern)) {
    const test = compileTest(pattern);
    return (value, _cells, _attempt, next) => test(value) && next();
  }
  if (pattern.kind !== 'choice') return compileContainer(pattern, names);
  const alternatives = pattern.parts.map((part) => compilePattern(part, names));
  return (value, cells, context, next) =>
    alternatives.some((alternative) => {
      context.countAlternative();
      return alternative(value, cells, context, next);
    });
}

function hasVariables(pattern: Pattern): boolean {
  return variablesIn(pattern).length > 0;
}

function matchCell(cell: Cell, value: Json, next: Next): boolean {
  const before = cell.value;
  if (before !== undefined && !cell.pattern) return covers(before, value) && next();
  cell.value = value;
  if (cell.pattern ? cell.pattern(value, next) : next()) return true;
  cell.value = before;
  return false;
}

/** Most events differ in a constant, so all constants are tested before anything is bound. */
function compileContainer(pattern: Container, names: string[]): Matcher {
  const parts = pattern.parts.map((part): Pattern =>
    hasVariables(part) ? { kind: 'wildcard', at: part.at } : part,
  );
  const hasShape = compileTest({ ...pattern, parts });
  const binders = pattern.parts.flatMap((part, index) => {
    const key = pattern.kind === 'object' ? (pattern.keys[index] as string) : index;
    return hasVariables(part) ? [{ key, match: compilePattern(part, names) }] : [];
  });
  const bindFrom = (
    index: number,
    value: JsonObject,
    cells: Cell[],
    context: MatchContext,
    next: Next,
  ): boolean => {
    const binder = binders[index];
    if (!binder) return next();
    const bindRest = (): boolean => bindFrom(index + 1, value, cells, context, next);
    return binder.match(value[binder.key] as Json, cells, context, bindRest);
  };
  return (value, cells, context, next) =>
    hasShape(value) && bindFrom(0, value as JsonObject, cells, context, next);
}

function compileTest(pattern: Pattern): Test {
  if (pattern.kind === 'literal') {
    const expected = pattern.value;
    return (value) => isSameScalar(expected, value);
  }
  if (!('parts' in pattern)) return () => true;
  if (pattern.kind === 'topic') {
    const levels = pattern.parts.map((part) => (part.kind === 'literal' ? part.value : '+'));
    const filter = [...levels, ...(pattern.open ? ['#'] : [])].join('/');
    return (value) => typeof value === 'string' && topicMatches(filter, value);
  }
  const tests = pattern.parts.map(compileTest);
  if (pattern.kind === 'choice') return (value) => tests.some((test) => test(value));
  if (pattern.kind === 'list') {
    return (value) =>
      Array.isArray(value) &&
      (pattern.open ? value.length >= tests.length : value.length === tests.length) &&
      tests.every((test, index) => test(value[index] as Json));
  }
  const fields = tests.map((test, index) => ({ key: pattern.keys[index] as string, test }));
  return (value) => {
    if (!isJsonObject(value)) return false;
    for (const { key, test } of fields) {
      const part = value[key];
      if (part === undefined || !test(part) || !Object.hasOwn(value, key)) return false;
    }
    return true;
  };
}
