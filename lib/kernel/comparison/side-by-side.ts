import { isDeepStrictEqual } from 'node:util';
import type { TraceEvent } from '../../base/events/event';
import { alignTraces } from './alignment';
import type { Difference } from './difference';
import { FieldRules } from './field-rules';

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

export function sideBySide(
  original: Iterable<TraceEvent>,
  mutant: Iterable<TraceEvent>,
  difference: Difference | undefined,
): SideBySide {
  const rows = [...alignTraces(original, mutant, new FieldRules({})).values()]
    .flat()
    .map(({ expected, actual }): Row => ({
      ...(expected && { original: expected }),
      ...(actual && { mutant: actual }),
    }))
    .sort((one, other) => timeOf(one) - timeOf(other));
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
