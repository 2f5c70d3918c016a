// `reset()` leaves null in a row's copy. That alone would not tell it from an aggregate that has no value yet.
import type { EplEvent } from '../types';

const resets = new WeakMap<EplEvent, string[]>();

export function noteReset(row: EplEvent, column: string): void {
  resets.set(row, [...(resets.get(row) ?? []), column]);
}

export function wasReset(row: EplEvent, column: string): boolean {
  return row[column] === null && resets.get(row)?.includes(column) === true;
}
