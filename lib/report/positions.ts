import type { Mutant, MutatedSource } from '../kernel/subject/mutant';

/** Both count from 1. */
export interface Position {
  line: number;
  column: number;
}

export type Locator = (mutant: Mutant) => { start: Position; end: Position };

/** Finds mutants' lines and columns, reading each source once. */
export function locator(sources: Record<string, MutatedSource>): Locator {
  const lineStarts = new Map(
    Object.entries(sources).map(([name, { text }]) => [
      name,
      [0, ...Array.from(text.matchAll(/\n/g), ({ index }) => index + 1)],
    ]),
  );
  return ({ source, start, end }) => {
    const starts = lineStarts.get(source) ?? [0];
    return { start: positionOf(start, starts), end: positionOf(end, starts) };
  };
}

function positionOf(offset: number, lineStarts: number[]): Position {
  let [low, high] = [0, lineStarts.length];
  while (high - low > 1) {
    const middle = (low + high) >> 1;
    if ((lineStarts[middle] ?? 0) <= offset) low = middle;
    else high = middle;
  }
  return { line: low + 1, column: offset - (lineStarts[low] ?? 0) + 1 };
}
