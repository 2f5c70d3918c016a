// A user's word that a mutant is equivalent. It is no proof, so a marked mutant still runs.
import type { Mutant, MutantList } from '../../kernel/subject/mutant';
import { Anchors, type Anchor } from './anchor';

export interface Mark {
  /** The mutant's id when it was marked. */
  id: string;
  note: string;
  /** Its place and description then, for the reader. */
  place: string;
  change: string;
  /** The kind of subject. */
  kind: string;
  /** The subject's file, from the folder of the marks. */
  subject?: string;
  element: string;
  anchor: Anchor;
}

/** A mark with no mutant is stale. */
export interface PlacedMark {
  mark: Mark;
  mutant?: Mutant;
}

/** Leaves out the marks on parts that do not run this time, such as other tabs. */
export function placeMarks(marks: readonly Mark[], list: MutantList): PlacedMark[] {
  if (marks.length === 0) return [];
  const anchors = new Anchors(list);
  const leftOut = new Set(list.leftOut);
  return marks
    .filter(({ element }) => !leftOut.has(element))
    .map((mark) => ({ mark, mutant: anchors.find(mark.anchor) }));
}
