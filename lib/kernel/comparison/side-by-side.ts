import { isDeepStrictEqual } from 'node:util';
import type { TraceEvent } from '../../base/events/event';
import type { Difference } from './difference';

/** The events of two traces that answer to each other. One side is absent where an event is missing or extra. */
export interface Row {
  original?: TraceEvent;
  mutant?: TraceEvent;
}

/** The rows around the first difference. */
export interface SideBySide {
  rows: Row[];
  /** The index of the row that the comparison objected to, if it did. */
  first?: number;
  /** How many rows are left out on each side. */
  earlier: number;
  later: number;
}

const ROWS_BEFORE = 5;
const MOST_ROWS = 12;

/** Pairs the events of one channel and instant in their order. */
export function sideBySide(
  original: Iterable<TraceEvent>,
  mutant: Iterable<TraceEvent>,
  difference: Difference | undefined,
): SideBySide {
  const slots = new Map<string, Row>();
  for (const [side, trace] of [
    ['original', original],
    ['mutant', mutant],
  ] as const) {
    const counts = new Map<string, number>();
    for (const event of trace) {
      const instant = `${event.time} ${event.channel}`;
      counts.set(instant, (counts.get(instant) ?? 0) + 1);
      const slot = `${counts.get(instant)} ${instant}`;
      slots.set(slot, { ...slots.get(slot), [side]: event });
    }
  }
  const rows = [...slots.values()].sort((one, other) => timeOf(one) - timeOf(other));
  const first = difference ? rowOf(difference, rows) : -1;
  // With the same traces it was an error or a deadline, which nothing comes after.
  const start = Math.max(0, first < 0 ? rows.length - MOST_ROWS : first - ROWS_BEFORE);
  const shown = rows.slice(start, start + MOST_ROWS);
  return {
    rows: shown,
    ...(first >= 0 && { first: first - start }),
    earlier: start,
    later: rows.length - start - shown.length,
  };
}

export const timeOf = ({ original, mutant }: Row): number => (original ?? mutant)?.time ?? 0;

/** The oracle knows which fields are ignored, so a row that merely differs will not do. */
function rowOf({ expected, actual }: Difference, rows: Row[]): number {
  return rows.findIndex(
    ({ original, mutant }) =>
      !isDeepStrictEqual(original, mutant) &&
      (actual ? isDeepStrictEqual(mutant, actual) : isDeepStrictEqual(original, expected)),
  );
}
