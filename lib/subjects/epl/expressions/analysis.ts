// What planners ask about an expression: which streams it reads, and whether it can be indexed.
import type { Expression } from '../syntax/expression-tree';
import { childrenOf } from '../syntax/walk';
import type { EplType, Value } from '../types';
import { compileExpression } from './compile';
import { isStaticCall } from './methods/statics';
import { findStart, scopesOf, wildcardSlot } from './names';
import type { Frame, Scope, Typed } from './scope';
import { keyOf, keyOfValue, numberIfSpelled, type Key } from './values';

function hasSubquery(node: Expression): boolean {
  return 'select' in node || ('among' in node && !Array.isArray(node.among));
}

/** A subquery counts as reading every slot, since it may be correlated with any. */
export function slotsRead(expression: Expression, scope: Scope): Set<number> {
  const slots = new Set<number>();
  const visit = (node: Expression, parameters: readonly string[]): void => {
    if (hasSubquery(node))
      for (const { slot } of scopesOf(scope).flatMap((each) => each.slots)) slots.add(slot);
    if (node.kind === 'wildcard' && node.stream) slots.add(wildcardSlot(node, scope).slot);
    if (node.kind === 'chain' && !node.root && !isStaticCall(node.links, scope)) {
      const [first] = node.links;
      const isOwn = first?.kind === 'property' && parameters.includes(first.name.text);
      const start = isOwn ? undefined : findStart(node.links, scope);
      if (start) slots.add(start.slot.slot);
    }
    const inner =
      node.kind === 'lambda' ? [...parameters, ...node.parameters.map(({ text }) => text)] : parameters;
    for (const child of childrenOf(node)) visit(child, inner);
  };
  visit(expression, ['context']);
  return slots;
}

/** The property of a slot's event that the expression is, if it is no more than that. */
export function plainProperty(
  expression: Expression,
  scope: Scope,
): { slot: number; property: string; type: EplType } | undefined {
  if (expression.kind === 'parentheses') return plainProperty(expression.inner, scope);
  if (expression.kind !== 'chain' || expression.root) return undefined;
  const { links } = expression;
  const last = links.at(-1);
  if (last?.kind !== 'property' || last.dynamic || isStaticCall(links, scope)) return undefined;
  const start = findStart(links, scope);
  if (start?.used !== links.length - 1 || start.slot.type.kind !== 'event') return undefined;
  const { properties, open } = start.slot.type.event;
  const type = properties.get(last.name.text) ?? (open ? { kind: 'untyped' } : undefined);
  return type && { slot: start.slot.slot, property: last.name.text, type };
}

/** Untyped '7' and 7 are one group, but '007' is a name and stays apart. */
export function groupingValue({ type, evaluate }: Typed): (frame: Frame) => Value {
  if (type.kind !== 'untyped') return evaluate;
  return (frame) => {
    const value = evaluate(frame);
    if (typeof value !== 'string') return value;
    const number = numberIfSpelled(value);
    return String(number) === value ? number : value;
  };
}

/** Frames on which the expressions have equal values get the same key. */
export function keyReader(parts: readonly Typed[]): (frame: Frame) => Key {
  const readers = parts.map(groupingValue);
  const [first] = readers;
  if (first && readers.length === 1) return (frame) => keyOfValue(first(frame));
  return (frame) => keyOf(readers.map((read) => read(frame)));
}

export function compileKey(expressions: readonly Expression[], scope: Scope): (frame: Frame) => Key {
  return keyReader(expressions.map((expression) => compileExpression(expression, scope)));
}
