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

/** Shows progress on standard error: in place on a terminal, and a line for each tenth in a log. */
export function progressReporter(label: string): (progress: { done: number; total: number }) => void {
  let shownTenth = -1;
  return ({ done, total }) => {
    const text = `${label}: ${done} of ${total}`;
    const tenth = Math.floor((10 * done) / total);
    if (process.stderr.isTTY) process.stderr.write(done === total ? '\r\x1b[K' : `\r${text}\x1b[K`);
    else if (tenth > shownTenth) console.error(text);
    shownTenth = tenth;
  };
}

const PHASES = { campaign: 'Mutants', search: 'Survivors killed', shrink: 'Finds shrunk' };

export function phaseReporter(): (progress: ImproveProgress) => void {
  const reporters = new Map(Object.entries(PHASES).map(([phase, label]) => [phase, progressReporter(label)]));
  return (progress) => reporters.get(progress.phase)?.(progress);
}
