import type { Accumulator, Aggregate } from '../aggregates';
import type { Call } from '../syntax/expression-tree';
import type { EplEvent, EplType, EventType } from '../types';

/** A column that `into table` feeds. Its aggregate takes frames of one value, or of one event. */
export interface AggregateColumn {
  name: string;
  /** As it was declared, such as `sum(int)`. */
  call: Call;
  aggregate: Aggregate;
  /** What it takes. Undefined if it only counts. */
  input: EplType | undefined;
  /** Whether it was declared with a filter, as in `sum(int, boolean)`. */
  filtered: boolean;
}

export interface TableShape {
  type: EventType;
  /** The primary key's columns. With none, there is at most one row. */
  keys: string[];
  columns: AggregateColumn[];
  /** The key under which a row is kept. It is what a lookup on the primary key's columns computes. */
  keyOf(row: EplEvent): unknown;
  /** The row with its aggregates' values, and with nulls in their place if there are no `totals`. */
  rowOf(row: EplEvent, totals: Accumulator[] | undefined): EplEvent;
}
