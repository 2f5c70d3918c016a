// The order of the work: search for differences, scan around the edits, and search on with the time that is left.
import type { Budget } from '../engine/budget';
import type { Search } from '../engine/search';
import type { Aim } from './aim';
import type { Findings } from './findings';
import type { DivergenceGoal } from './goal';
import type { NewBugs } from './new-bugs';

/** Of all the time: when each stage ends at the latest. What is left is for confirming the last finds. */
const ENDS = { firstSearch: 0.62, scan: 0.73, judging: 0.9, search: 0.94 };
/** Where tries are the limit, the scan gets this many of its own for each. */
const TRIES_FOR_THE_SCAN = 0.5;
/** Once every edit has shown a difference, the search ends after this many tries with nothing new, or twice its length. */
const PATIENCE = 400;

export interface DiffProgress {
  tries: number;
  /** Of the edits. */
  reached: number;
  total: number;
  found: number;
  /** Milliseconds, if there is a limit. */
  left?: number;
}

export interface Hunt {
  search: Search;
  aim: Aim;
  goal: DivergenceGoal;
  findings: Findings;
  newBugs: NewBugs;
}

export async function hunt(
  { search, aim, goal, findings, newBugs }: Hunt,
  budget: Budget,
  { tries = Infinity, onProgress }: { tries?: number; onProgress?: (progress: DiffProgress) => void },
): Promise<void> {
  const [inFirstSearch, inScan, inJudging, hasTime] = Object.values(ENDS).map((share) =>
    budget.portion(share),
  ) as [() => boolean, () => boolean, () => boolean, () => boolean];
  const report = (): void =>
    onProgress?.({
      ...{
        tries: search.tries,
        reached: goal.reached.size,
        total: aim.edits.length,
        found: findings.found.size,
      },
      ...(budget.isLimited && { left: budget.left }),
    });
  const isDone = (): boolean =>
    findings.found.size > 0 &&
    search.tries > findings.lastFind + Math.max(PATIENCE, findings.lastFind) &&
    aim.edits.every((edit) => aim.shown.has(edit) || edit.change === 'reordered');
  const searchWhile = async (hasTurn: () => boolean, mayConfirm: () => boolean): Promise<void> => {
    const goesOn = (): boolean => hasTurn() && search.tries < tries && !isDone();
    while (goesOn() || (findings.hasPending && mayConfirm())) {
      await search.run(() => (report(), goesOn() && !findings.hasPending), goal);
      await findings.examineNext(hasTime);
    }
  };

  await searchWhile(inFirstSearch, inFirstSearch);
  const mostOfTheScan = TRIES_FOR_THE_SCAN * Math.min(tries, Math.max(2 * PATIENCE, 2 * search.tries));
  if (inScan() && tries > 0)
    await newBugs.scan(
      search.corpus.holders.keys(),
      (done) => (report(), inScan() && done < mostOfTheScan),
      inJudging,
    );
  await searchWhile(hasTime, () => budget.left > 0);
}
