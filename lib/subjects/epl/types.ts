/**
 * A value at run time. A `long` is a number while it is a safe integer and a bigint only beyond, so that `===`
 * and a Map's keys mean the same for all numeric types. Nothing is ever `undefined`.
 */
export type Value = null | boolean | number | bigint | string | Value[] | EplEvent;

/** An event or a row. It never changes once it is made, and windows tell events apart by identity. */
export interface EplEvent {
  [property: string]: Value;
}

export type NumericKind = 'int' | 'long' | 'float' | 'double';

export type EplType =
  | { kind: NumericKind | 'string' | 'boolean' | 'null' }
  /** Esper's `Object`, as of `a?`: it has to be cast before it is computed with. */
  | { kind: 'object' }
  /** A property of a type with no schema: each operator goes by the value that it meets. */
  | { kind: 'untyped' }
  /** `sortKeys` is set for the aggregate `sorted(…)`, and is empty for `window(*)`. */
  | { kind: 'array'; element: EplType; sortKeys?: SortKey[] }
  | { kind: 'event'; event: EventType };

export interface SortKey {
  type: EplType;
  descending: boolean;
  of(event: Value): Value;
}

export interface EventType {
  name: string;
  /** In order, inherited ones included. */
  properties: Map<string, EplType>;
  /** All of them, however far up. */
  supertypes: EventType[];
  /** With no schema: any other name is a property too, untyped, and null where an event lacks it. */
  open: boolean;
  /** For a named window, the type that it was made like. Its events can be stored as that. */
  model?: EventType;
  /** The properties that say when an event starts and ends. */
  times?: { start: string; end: string };
}
