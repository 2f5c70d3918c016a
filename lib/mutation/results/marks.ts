// What marks do to a campaign's results.
import type { Mark } from '../marks';
import type { MutantResult } from '.';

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
