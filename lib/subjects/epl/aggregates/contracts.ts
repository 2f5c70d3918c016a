import type { Frame, Scope } from '../expressions/scope';
import type { Call, Expression } from '../syntax/expression-tree';
import type { EplType, Value } from '../types';
import type { Stateful } from '../state/archive';
import type { Code } from '../values/code';

export type Way = 'enter' | 'leave';

/** One aggregate's state for one group. */
export interface Accumulator extends Stateful {
  enter(frame: Frame): void;
  leave(frame: Frame): void;
  value(): Value;
  /** Statements that do what `enter` or `leave` does with the frame `f`, for `state`, which is one like this. */
  code?(state: Code, way: Way): Code;
  /** Code for its `value`, likewise. */
  valueCode?(state: Code): Code;
  /** How many values it holds, if that can grow. */
  readonly size?: number;
  /** Its group is let go. */
  drop?(): void;
}

export interface Aggregate {
  type: EplType;
  create(): Accumulator;
  /** Whether its `size` grows with no window to bound it, and so should count against the engine's limit. */
  grows?: boolean;
  /** Set if its accumulators only feed state that is kept elsewhere: this then gives the value for a row. */
  valueAt?(frame: Frame): Value;
}

export interface Retainer {
  retain(count: number): void;
}

export interface AggregateOptions {
  /** Whether anything ever leaves. */
  removes: boolean;
  /** Whether the events are kept, as `window` and `sorted` need. By default, they are if they can leave. */
  windowed?: boolean;
}

/** A call, with its filter taken out of its arguments. */
export interface Site extends AggregateOptions {
  call: Call;
  name: string;
  args: Expression[];
  scope: Scope;
}
