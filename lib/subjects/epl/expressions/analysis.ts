// What planners ask about an expression: which streams it reads, and whether it can be indexed.
import type { Expression } from '../syntax/expression-tree';
import { childrenOf } from '../syntax/walk';
import type { EplType, Value } from '../types';
import { compileExpression } from './compile';
import { isStaticCall } from './methods/statics';
import { aroundSubquery, findStart, scopesOf, wildcardSlot } from './names';
import type { Frame, Scope, Typed } from './scope';
import { keyOf, keyOfValue, numberIfSpelled, pairKey, type Key } from './values';
import { type Code, commas, js, Local } from '../values/code';
import { codeOf, inline } from './inline';

function hasSubquery(node: Expression): boolean {
  return 'select' in node || ('among' in node && !Array.isArray(node.among));
}

/** A subquery counts as reading every slot, since it may be correlated with any. */
export function slotsRead(expression: Expression, scope: Scope): Set<number> {
  const slots = new Set<number>();
  const visit = (node: Expression, parameters: readonly string[]): void => {
    if (node.kind === 'outer') {
      for (const slot of slotsRead(node.inner, aroundSubquery(scope))) slots.add(slot);
      return;
    }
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
  return inline(js`${numberIfExact}(${codeOf(evaluate)})`);
}

function numberIfExact(value: Value): Value {
  const number = numberIfSpelled(value);
  return number === value || String(number) === value ? number : value;
}

const MOST_PAIRED = 4;

/** One key for several, each of which is code. */
export function keyCode(keys: readonly Code[]): Code {
  if (keys.length === 0) return js`null`;
  if (keys.length > MOST_PAIRED) return js`${keyOf}([${commas(keys)}])`;
  return keys.reduce((first, second) => js`${pairKey}(${first}, ${second})`);
}

function partKeyCode({ type: { kind }, evaluate }: Typed): Code {
  // Among values of one such type, each is its own key.
  if (['string', 'int', 'long', 'boolean'].includes(kind)) return codeOf(evaluate);
  if (kind !== 'untyped') return js`${keyOfValue}(${codeOf(evaluate)})`;
  const value = new Local();
  // So is a text that begins with a letter.
  return js`(typeof (${value} = ${codeOf(evaluate)}) === 'string' && ${value}.charCodeAt(0) > 57
    ? ${value} : ${keyOfValue}(${numberIfExact}(${value})))`;
}

/** Frames on which the expressions have equal values get the same key. */
export function keyReader(parts: readonly Typed[]): (frame: Frame) => Key {
  return inline(keyCode(parts.map(partKeyCode)));
}

export function compileKey(expressions: readonly Expression[], scope: Scope): (frame: Frame) => Key {
  return keyReader(expressions.map((expression) => compileExpression(expression, scope)));
}
