// A function of a frame may carry its own code. Whatever is built from it then takes in that code, and not a call,
// so that a whole condition, key or row becomes one function.
import type { EplEvent } from '../types';
import { type Code, declareFrame, generate, js, literal, slotCode } from '../values/code';
import type { Frame } from './scope';

export type OfFrame<Result> = (frame: Frame) => Result;
type Inlined<Result> = OfFrame<Result> & { code?: Code };

/** Larger code is called, as V8 cannot parse what is nested thousands deep, nor optimize a vast function. */
const MOST_INLINED = 400;

/** `code` is one expression, in which `f` is the frame. Nothing is generated until the function is called. */
export function inline<Result>(code: Code): OfFrame<Result> {
  let generated: OfFrame<Result> | undefined;
  const evaluate: Inlined<Result> = (frame) =>
    (generated ??= generate<OfFrame<Result>>(js`f`, js`return (${code});`))(frame);
  if (code.size <= MOST_INLINED) evaluate.code = code;
  return evaluate;
}

/** The function's own code, or else a call of it. */
export function codeOf(evaluate: Inlined<unknown>): Code {
  return evaluate.code ? js`(${evaluate.code})` : js`${evaluate}(f)`;
}

/** The same function, generated now, for a caller that runs it on every event. */
export function direct<Result>(evaluate: Inlined<Result>): OfFrame<Result> {
  return evaluate.code ? generate(js`f`, js`return (${evaluate.code});`) : evaluate;
}

/** A function that reads no slot but one, as a function of its event. V8 need not make that frame. */
export function ofEvent<Result>(evaluate: OfFrame<Result>, slot = 0): (event: EplEvent) => Result {
  return generate(
    js`e`,
    js`${declareFrame(new Array<Code>(slot + 1).fill(js`e`))} return ${codeOf(evaluate)};`,
  );
}

/** The first slots of the frame `given`, with an event in the place of one of them. */
export function givenSlots(length: number, slot: number, event: Code): Code[] {
  return Array.from({ length }, (_, index) => (index === slot ? event : js`given[${literal(index)}]`));
}

/** The first slots of the frame `f`. */
export function firstSlots(length: number): Code[] {
  return Array.from({ length }, (_, slot) => slotCode(slot));
}

/** The function on a frame of this length with an event in one slot. The frame that it is given does not change. */
export function withEvent<Result>(
  evaluate: OfFrame<Result>,
  slot: number,
  length: number,
): (event: EplEvent, frame: Frame) => Result {
  return generate(
    js`e, given`,
    js`${declareFrame(givenSlots(length, slot, js`e`))} return ${codeOf(evaluate)};`,
  );
}

/** An empty frame, of the kind of array that a literal makes, so that V8 sees one kind. */
export function nulls(length: number): Frame {
  const frame: Frame = [];
  while (frame.length < length) frame.push(null);
  return frame;
}
