import type { Span } from '../../../base/text/splice';
import type { Expression } from '../syntax/expression-tree';
import type { EplType, Value } from '../types';

/** What an expression is evaluated on: the current event of each stream or tag, by slot. */
export type Frame = Value[];

export interface Typed {
  type: EplType;
  evaluate(frame: Frame): Value;
  /** Whether its value is known without a frame, and never changes. */
  constant?: boolean;
}

/** A stream, a pattern's tag or a row pattern's variable. Its slot holds an event, an array of events, or null. */
export interface Slot {
  slot: number;
  /** The names that qualify it, as in `a.fill`: an alias or a tag, and a stream's type name. */
  names: string[];
  type: EplType;
  /** Whether its properties can be named alone, as in `fill`. */
  implicit: boolean;
}

/** What the names in an expression mean. */
export interface Scope {
  slots: Slot[];
  /** Searched for what this scope lacks. Its slots are in the same frame, before these. */
  outer?: Scope;
  /**
   * Gets every expression first, innermost scope first, to compile what needs a statement's state: aggregates,
   * `prev`, subqueries, `context.x`. For a chain it is offered the whole, and then each shorter beginning.
   */
  special?(expression: Expression, scope: Scope): Typed | undefined;
  /** In a subquery, the scope that it stands in. */
  around?: Scope;
  /** Names that `special` gives, whose values stay the same in a partition. */
  fixed?: Set<string>;
  environment: Environment;
}

/** What all the statements of one engine share. */
export interface Environment {
  now(): number;
  /** How far the calendar is ahead of `now`. */
  calendarOffset(): number;
  variable(name: string): Typed | undefined;
  /** A schema's type, for casts. */
  typeNamed(name: string): EplType | undefined;
  /** Tells the user something about a place in the text, once. */
  warn(text: string, at: Span): void;
  /** Gets each expression once it is compiled, and may wrap it: mutation testing watches values through this. */
  instrument?(expression: Expression, compiled: Typed, scope: Scope): Typed;
}
