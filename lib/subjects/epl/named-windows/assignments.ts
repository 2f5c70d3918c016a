// `set a = 1, b[0] = 2` on the event in a slot.
import { CompileError, EvaluationError } from '../errors';
import { compileExpression, converter, plainProperty } from '../expressions';
import { beginningOf } from '../expressions/chains';
import { asKind } from '../expressions/coercion';
import type { Frame, Scope, Slot } from '../expressions/scope';
import type { Assignment } from '../syntax/statement-tree';
import type { EplEvent, Value } from '../types';
import { propertyWriter, setProperty } from '../values/records';
import { codeOf, direct, inline } from '../expressions/inline';
import { js } from '../values/code';

export interface Setter {
  property: string;
  /** Whether it sets one element of that property. */
  partial: boolean;
  compute(frame: Frame): Value;
  /** `event` is a copy that nothing else has yet. */
  store(event: EplEvent, value: Value, frame: Frame): void;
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
  const compute = direct(inline<Value>(js`${convert}(${codeOf(evaluate)})`));
  if (!index)
    return {
      property,
      partial: false,
      compute,
      store: propertyWriter(property),
    };
  const position = asKind(compileExpression(index, scope), 'int', index, scope);
  const store: Setter['store'] = (event, given, frame) => {
    const [items, at] = [event[property], position.evaluate(frame) as number | null];
    if (!Array.isArray(items) || at === null) return;
    if (!(at in items))
      throw new EvaluationError(`${property} has ${items.length} items, so there is no [${at}]`, index);
    setProperty(event, property, items.with(at, given));
  };
  return { property, partial: true, compute, store };
}
