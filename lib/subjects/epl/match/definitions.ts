// The `define` clause, with `prev`.
import { CompileError } from '../errors';
import { compileCondition, compileExpression, slotsRead } from '../expressions';
import type { Scope, Slot, Typed } from '../expressions/scope';
import type { Call, Expression } from '../syntax/expression-tree';
import type { MatchRecognize } from '../syntax/pattern-tree';
import type { EplType, EventType } from '../types';
import type { Variable } from './variables';
import { inline, ofEvent } from '../expressions/inline';
import { js, literal, Local, slotCode } from '../values/code';

export function slotOf(variable: Variable, event: EventType, asGroup: boolean, implicit = false): Slot {
  const row: EplType = { kind: 'event', event };
  return {
    slot: variable.slot,
    names: [variable.name],
    type: asGroup ? { kind: 'array', element: row } : row,
    implicit,
  };
}

/** A frame has a slot for each variable, and then one for the earlier rows that `prev` reads. */
export function scopeOver(slots: Slot[], variableCount: number, outer: Scope): Scope {
  const earlierRows: Slot = { slot: variableCount, names: [], type: { kind: 'null' }, implicit: false };
  return { slots: [...slots, earlierRows], outer, environment: outer.environment };
}

/** Gives each variable its test. Returns the distances that `prev` looks back, in the order of the earlier rows. */
export function compileDefinitions(
  definitions: MatchRecognize['definitions'],
  variables: Map<string, Variable>,
  event: EventType,
  outer: Scope,
): number[] {
  const distances: number[] = [];
  for (const { name, condition } of definitions) {
    const variable = variables.get(name.text);
    if (!variable) throw new CompileError(`the variable "${name.text}" is not in the pattern`, name);
    if (variable.test) throw new CompileError(`the variable "${name.text}" is defined twice`, name);
    const earlier = [...variable.earlier];
    const slots = earlier.map((other) => slotOf(other, event, other.group, !other.group && !event.open));
    const scope = scopeOver([slotOf(variable, event, false, true), ...slots], variables.size, outer);
    const withPrev: Scope = {
      ...scope,
      special(expression, inner) {
        const call = prevCall(expression);
        return call && compilePrev(call, inner, distances, variables.size);
      },
    };
    variable.test = compileCondition(condition, withPrev);
    const read = slotsRead(condition, withPrev);
    variable.groupsRead = earlier.filter((other) => other.group && read.has(other.slot));
  }
  return distances;
}

function prevCall(expression: Expression): Call | undefined {
  if (expression.kind !== 'chain' || expression.root || expression.links.length !== 1) return undefined;
  const [link] = expression.links;
  return link?.kind === 'call' && link.name.text.toLowerCase() === 'prev' ? link : undefined;
}

/** `prev(A.x)`, `prev(A.x, 2)` or `prev(2, A.x)`: the property in an earlier row of the partition. */
function compilePrev(call: Call, scope: Scope, distances: number[], earlierSlot: number): Typed {
  const [property, ...others] = call.args.filter((arg) => arg.kind !== 'literal');
  const count = call.args.find((arg) => arg.kind === 'literal');
  const distance = count ? (count.type === 'int' ? count.value : -1) : 1;
  const [slot, ...moreSlots] = property?.kind === 'chain' ? slotsRead(property, scope) : [];
  if (
    !property ||
    slot === undefined ||
    others.length + moreSlots.length > 0 ||
    call.args.length > 2 ||
    distance < 0
  ) {
    throw new CompileError(
      'in "define", prev takes a property and a fixed number of rows, as in prev(A.x, 2)',
      call,
    );
  }
  const { type, evaluate } = compileExpression(property, scope);
  if (!distances.includes(distance)) distances.push(distance);
  const index = distances.indexOf(distance);
  const [read, earlier] = [ofEvent(evaluate, slot), new Local()];
  const row = js`${slotCode(earlierSlot)}[${literal(index)}]`;
  return { type, evaluate: inline(js`(${earlier} = ${row} ?? null) === null ? null : ${read}(${earlier})`) };
}
