// Splits a filter into the terms that Esper would file it under. They decide the order of matches, and nothing else.
import { compileExpression, slotsRead } from '../expressions';
import type { Frame, Scope, Slot } from '../expressions/scope';
import { conjunctsOf, contains, isSubquery, childrenOf } from '../syntax/walk';
import type { Expression } from '../syntax/expression-tree';
import { printExpression } from '../syntax/print';
import type { EplType, Value } from '../types';
import { listOf } from '../expressions/properties';
import { direct } from '../expressions/inline';

export interface Term {
  /** Terms that test the same thing with the same operator share an index. */
  index: string;
  operator: string;
  /** The type of what it tests. */
  kind: EplType['kind'];
  /** What it is compared with. */
  values(tags: Frame): Value[];
  /** Whether those depend on earlier tags. */
  varies: boolean;
}

/** The order in which a filter's terms are filed. */
const OPERATORS =
  '=|is|in|in()|in[)|in(]|in[]|<|<=|>=|>|not in[]|not in(]|not in[)|not in()|not in|!=|is not|formula'.split(
    '|',
  );
const MIRRORED: Partial<Record<string, string>> = { '<': '>', '<=': '>=', '>': '<', '>=': '<=' };
/** Stands for all the conditions that have no index. */
const OTHER: Term = { index: '', operator: '', kind: 'null', values: () => [], varies: false };

interface Reading {
  subject: Expression;
  operator: string;
  operands: Expression[];
}

export function termsOf(conditions: Expression[], own: Slot, tags: Scope): Term[] {
  const environment = { ...tags.environment, instrument: undefined };
  const scope: Scope = { slots: [own], outer: tags, environment };
  const termOf = ({ subject, operator, operands }: Reading): Term[] => {
    const read = slotsRead(subject, scope);
    const reads = operands.map((operand) => slotsRead(operand, scope));
    if (!OPERATORS.includes(operator) || read.size !== 1 || !read.has(own.slot)) return [];
    if (reads.some((slots) => slots.has(own.slot))) return [];
    const compiled = operands.map((operand) => compileExpression(operand, scope));
    const varies = reads.some((slots) => slots.size > 0);
    if (!varies && !compiled.every(({ constant }) => constant)) return [];
    const index = `${unqualified(printExpression(subject), own)} ${operator}`;
    const { kind } = compileExpression(subject, scope).type;
    return [{ index, operator, kind, values: direct(listOf(compiled)), varies }];
  };
  const all = conditions.flatMap(conjunctsOf);
  const terms = all.flatMap((condition) =>
    [...readingsOf(condition).flatMap(termOf), ...formulaOf(condition, own, scope)].slice(0, 1),
  );
  terms.sort((a, b) => OPERATORS.indexOf(a.operator) - OPERATORS.indexOf(b.operator));
  return terms.length < all.length ? [...terms, OTHER] : terms;
}

/** Any other condition is filed under the one value in it that comes from earlier tags, or else its one constant. */
function formulaOf(condition: Expression, own: Slot, scope: Scope): Term[] {
  const readsEvent = (part: Expression): boolean => slotsRead(part, scope).has(own.slot);
  const isOr = condition.kind === 'binary' && condition.operator === 'or';
  if (
    isOr ||
    contains(condition, (part) => part.kind === 'lambda' || isSubquery(part)) ||
    !readsEvent(condition)
  )
    return [];
  const valuesIn = (part: Expression): Expression[] =>
    readsEvent(part) ? childrenOf(part).flatMap(valuesIn) : [part];
  const values = valuesIn(condition).map((value) => ({ value, ...compileExpression(value, scope) }));
  if (values.some(({ value, constant }) => !constant && slotsRead(value, scope).size === 0)) return [];
  const [key, other] = values.length > 1 ? values.filter(({ constant }) => !constant) : values;
  if (other || (!key && values.length > 0)) return [];
  const text = printExpression(condition);
  if (!key) return [{ ...OTHER, index: text, operator: 'formula' }];
  const index = text.replace(printExpression(key.value), '?');
  const { type, evaluate, constant } = key;
  return [
    { index, operator: 'formula', kind: type.kind, values: (frame) => [evaluate(frame)], varies: !constant },
  ];
}

function unqualified(text: string, { names: [tag] }: Slot): string {
  return tag !== undefined && text.startsWith(`${tag}.`) ? text.slice(tag.length + 1) : text;
}

/** A comparison can have the event's side on the left or on the right. */
function readingsOf(condition: Expression): Reading[] {
  if (condition.kind === 'binary') {
    const { left, operator, right } = condition;
    return [
      { subject: left, operator, operands: [right] },
      { subject: right, operator: MIRRORED[operator] ?? operator, operands: [left] },
    ];
  }
  if (condition.kind !== 'range' && condition.kind !== 'in') return [];
  const { operand: subject, negated } = condition;
  const operator = negated ? 'not in' : 'in';
  if (condition.kind === 'in') {
    return Array.isArray(condition.among) ? [{ subject, operator, operands: condition.among }] : [];
  }
  const ends = (condition.lowClosed ? '[' : '(') + (condition.highClosed ? ']' : ')');
  return [{ subject, operator: operator + ends, operands: [condition.low, condition.high] }];
}
