import type { ImproveProgress } from '../../lib/search/improve';

export function note(notes: Iterable<string>): void {
  for (const text of new Set(notes)) console.error(`note: ${text}`);
}

/** How a subject ran, and on what. */
export function noteRun({ runtime, notes = [] }: { runtime?: string; notes?: string[] }): void {
  note([...(runtime === undefined ? [] : [`ran on ${runtime}`]), ...notes]);
}

export function warn(warnings: Iterable<string>): void {
  for (const warning of new Set(warnings)) console.error(`warning: ${warning}`);
}

/** On a terminal it takes the place of the line of progress. */
export const notify = (text: string): void =>
  console.error(`${process.stderr.isTTY ? '\r\x1b[K' : ''}${text}`);

interface Progress {
  done: number;
  total: number;
  /** Milliseconds, if there is a limit. */
  left?: number;
}

/** A terminal is not redrawn more often. */
const REDRAW_MS = 100;

/** Shows progress on standard error: in place on a terminal, and a line for each tenth in a log. */
export function progressReporter(label: string): (progress: Progress) => void {
  let [shownTenth, shownAt] = [-1, -Infinity];
  return ({ done, total, left }) => {
    const text = (): string =>
      `${label}: ${done} of ${total}${left === undefined ? '' : `, ${Math.ceil(left / 1000)} s left`}`;
    const tenth = Math.floor((10 * done) / total);
    if (!process.stderr.isTTY) {
      if (tenth > shownTenth) console.error(text());
      shownTenth = Math.max(tenth, shownTenth) || 0;
    } else if (done === total && left === undefined) clearProgress();
    else if (performance.now() - shownAt > REDRAW_MS) {
      shownAt = performance.now();
      process.stderr.write(`\r${text()}\x1b[K`);
    }
  };
}

export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write('\r\x1b[K');
}

const PHASES = {
  campaign: 'Mutants',
  reach: 'Reached',
  search: 'Survivors killed',
  shrink: 'Tidying up. Survivors killed',
};

export function phaseReporter(): (progress: ImproveProgress) => void {
  const reporters = new Map(Object.entries(PHASES).map(([phase, label]) => [phase, progressReporter(label)]));
  return (progress) => reporters.get(progress.phase)?.(progress);
}
