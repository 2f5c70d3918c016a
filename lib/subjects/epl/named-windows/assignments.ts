// `set a = 1, b[0] = 2` on the event in a slot.
import { CompileError, EvaluationError } from '../errors';
import { compileExpression, converter, plainProperty } from '../expressions';
import { beginningOf } from '../expressions/chains';
import { asKind } from '../expressions/coercion';
import type { Scope, Slot } from '../expressions/scope';
import type { Assignment } from '../syntax/statement-tree';
import type { Value } from '../types';
import { codeOf } from '../expressions/inline';
import { type Code, js, literal } from '../values/code';
import { propertyCode, setProperty } from '../values/records';

export interface Setter {
  /** Whether it sets one element of a property. */
  partial: boolean;
  value: Code;
  /** A statement that puts a value into `event`, which is a copy that nothing else has yet. */
  store(event: Code, value: Code): Code;
}

export function compileSetter({ target, value }: Assignment, owner: Slot, scope: Scope): Setter {
  const last = target.kind === 'chain' ? target.links.at(-1) : undefined;
  const index = last?.kind === 'index' ? last.index : undefined;
  const whole = index && target.kind === 'chain' ? beginningOf(target, target.links.length - 1) : target;
  const plain = plainProperty(whole, scope);
  if (plain?.slot !== owner.slot)
    throw new CompileError('only a property of the changed event can be set here', target);
  const { property } = plain;
  const { type, evaluate } = compileExpression(value, scope);
  const convert = converter(type, index ? compileExpression(target, scope).type : plain.type, value);
  const computed = js`${convert}(${codeOf(evaluate)})`;
  const put: Setter['store'] = (event, given) =>
    property === '__proto__'
      ? js`${setProperty}(${event}, ${property}, ${given});`
      : js`${event}[${literal(property)}] = ${given};`;
  if (!index) return { partial: false, value: computed, store: put };
  const position = asKind(compileExpression(index, scope), 'int', index, scope);
  const withItem = (items: Value, at: number | null, item: Value): Value => {
    if (!Array.isArray(items) || at === null) return items;
    if (!(at in items))
      throw new EvaluationError(`${property} has ${items.length} items, so there is no [${at}]`, index);
    return items.with(at, item);
  };
  const store: Setter['store'] = (event, given) =>
    put(
      event,
      js`${withItem}(${propertyCode(event, property)} ?? null, ${codeOf(position.evaluate)}, ${given})`,
    );
  return { partial: true, value: computed, store };
}
