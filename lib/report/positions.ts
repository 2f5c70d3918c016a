import { positionsIn, type Position } from '../base/text/position';
import type { Mutant, MutatedSource } from '../kernel/subject/mutant';

export type Locator = (mutant: Mutant) => { start: Position; end: Position };

/** Finds mutants' lines and columns, reading each source once. */
export function locator(sources: Record<string, MutatedSource>): Locator {
  const finders = new Map(Object.entries(sources).map(([name, { text }]) => [name, positionsIn(text)]));
  return ({ source, start, end }) => {
    const positionOf = finders.get(source) ?? positionsIn('');
    return { start: positionOf(start), end: positionOf(end) };
  };
}
