// A function of a frame may carry its own code. Whatever is built from it then takes in that code, and not a call,
// so that a whole condition, key or row becomes one function.
import type { EplEvent } from '../types';
import { type Code, generate, js } from '../values/code';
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

/** The function on a frame of one event. V8 need not make that frame. */
export function ofEvent<Result>(evaluate: OfFrame<Result>): (event: EplEvent) => Result {
  return generate(js`e`, js`const f = [e]; return ${codeOf(evaluate)};`);
}
