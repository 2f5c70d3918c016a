import { type Code, js } from '../values/code';
import type { Accumulator, Way } from './contracts';

/** The accumulator's own code, or else a call of it. */
export function accumulatingCode(sample: Accumulator, state: Code, way: Way): Code {
  return sample.code?.(state, way) ?? (way === 'enter' ? js`${state}.enter(f);` : js`${state}.leave(f);`);
}

export function valueCode(sample: Accumulator, state: Code): Code {
  return sample.valueCode?.(state) ?? js`${state}.value()`;
}
