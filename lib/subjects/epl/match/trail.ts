import type { Frame } from '../expressions/scope';
import type { EplEvent } from '../types';
import type { Variable } from './variables';

/** The rows that group variables took, newest first. Trails that began alike share their older part. */
export interface GroupRow {
  /** The variable's. */
  slot: number;
  event: EplEvent;
  before: GroupRow | undefined;
  /** How many there are, with this one. */
  count: number;
}

/** A run of rows that fits the beginning of the pattern, or all of it. Only its `next` ever changes. */
export interface Trail {
  /** The index of the state that took its last row. */
  state: number;
  /** The row of each single variable. */
  frame: Frame;
  groupRows: GroupRow | undefined;
  tallies: readonly number[];
  /** The serial numbers of its first and last rows. */
  first: number;
  last: number;
  startedAt: number;
  partition: unknown;
  /** The next of its partition's unfinished trails. */
  next: Trail | undefined;
}

/** Oldest first, or null if it took none. */
export function rowsOf(trail: Trail, variable: Variable): EplEvent[] | null {
  const events: EplEvent[] = [];
  for (let row = trail.groupRows; row; row = row.before)
    if (row.slot === variable.slot) events.push(row.event);
  return events.length > 0 ? events.reverse() : null;
}
