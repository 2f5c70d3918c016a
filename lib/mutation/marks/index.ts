// A user's word that a mutant is equivalent. It is no proof, so a marked mutant still runs.
import type { Mutant, MutantList } from '../../kernel/subject/mutant';
import type { MutantResult } from '../results';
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

/** A kill or a proof outweighs the mark. */
export function withMark(result: MutantResult, mark: Mark | undefined): MutantResult {
  if (!mark || result.status === 'Ignored' || result.status === 'CompileError') return result;
  const status = result.detections.length > 0 ? result.status : 'Ignored';
  return { ...result, status, mark: { note: mark.note } };
}

export const isMarkedEquivalent = ({ mark, status }: MutantResult): boolean =>
  mark !== undefined && status === 'Ignored';

/** Whether a scenario killed a mutant that is marked as equivalent. */
export const refutesMark = ({ mark, detections }: MutantResult): boolean =>
  mark !== undefined && detections.length > 0;

export function markWarnings(results: MutantResult[], stale: Mark[]): string[] {
  const wrong = results.filter(refutesMark).map(({ mutant, detections: [first] }) => {
    const fault = `${mutant.place}: ${mutant.description}`;
    return `WRONG MARK: ${fault} is marked as equivalent, but the scenario "${first?.scenario}" kills it; "shakedown mark --remove ${mutant.id}" removes the mark`;
  });
  const gone = stale.map(
    ({ place, change }) =>
      `stale mark: the mutant is gone or has changed (${place}: ${change}); "shakedown mark --prune" removes the mark`,
  );
  return [...wrong, ...gone];
}
