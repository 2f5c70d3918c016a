// Finds a subject's bugs, with no tests and no rules.
import type { RunSettings, Scenario } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { withScratchFolder } from '../../base/input/scratch';
import { unlessAborted } from '../../base/time/abort';
import { measureCoverage } from '../../kernel/suite/coverage';
import type { WorkerPool } from '../../kernel/workers/pool';
import { Budget } from '../engine/budget';
import { openSearch, type SearchSetup } from '../engine/open';

import { surveyOf } from '../engine/survey';
import type { ScanScope } from './check';

import type { ScanResult } from './finding';
import { Scanner } from './scanner';
import { Verdicts } from './verdicts';

/**
 * Each of the time that is left. The search pauses once to confirm what it has, so that a slow run near the end loses
 * little. `forRules` is what a second search for the rules' sake gets.
 */
const SHARES = { searching: [0.55, 0.65], forRules: 0.3, shortening: 0.6 };
/** What an interrupted scan still takes, to confirm what it has found. */
const WINDING_UP_MS = 2500;

export interface ScanProgress {
  /** Of the subject's parts. */
  done: number;
  total: number;
  tries: number;
  /** Not confirmed yet. */
  suspects: number;
  /** Milliseconds, if there is a limit. */
  left?: number;
}

export interface ScanOptions {
  settings: RunSettings;
  /** The user's, which show what real input looks like. */
  scenarios: Scenario[];
  /** Whether the pool has a specification. */
  hasRules?: boolean;
  /** Milliseconds for all of it. */
  time?: number;
  /** With no `time`, only this ends the search, so that it repeats. */
  tries?: number;
  /** Ends the search, and keeps what it has found. */
  interrupt?: AbortSignal;
  onProgress?: (progress: ScanProgress) => void;
}

export async function conductScan(pool: WorkerPool, options: ScanOptions): Promise<ScanResult> {
  const budget = new Budget(options.time);
  const windUp = (): void => budget.cutTo(WINDING_UP_MS);
  options.interrupt?.addEventListener('abort', windUp);
  try {
    return await withScratchFolder((folder) => scanWithin(budget, pool, folder, options));
  } finally {
    budget.release();
    options.interrupt?.removeEventListener('abort', windUp);
  }
}

async function scanWithin(
  budget: Budget,
  pool: WorkerPool,
  folder: string,
  options: ScanOptions,
): Promise<ScanResult> {
  const { settings, tries: mostTries = Infinity } = options;
  const [reading, survey] = await Promise.all([
    pool.ask('reading'),
    surveyOf(pool, options.scenarios, settings),
  ]);
  if (!reading) throw new InputError('only a flow can be scanned');
  const open = (rules: SearchSetup['rules']): ScanScope => ({
    reading,
    settings,
    search: openSearch(pool, folder, survey, { variants: [], rules }),
  });
  const scope = open(options.hasRules ? 'help' : undefined);
  const scanner = new Scanner(scope);
  // Rules judge only a whole subject, and a large one is searched part by part.
  const needsWhole = (options.hasRules === true || survey.hasConstraints) && scope.search.parts.isFocused;
  const scanners = [scanner, ...(needsWhole ? [new Scanner(open('decide'), scanner.suspects)] : [])];
  const triesSoFar = (): number => scanners.reduce((sum, each) => sum + each.tries, 0);

  const verdicts = new Verdicts(scanner.suspects);
  const hasTime = (): boolean => !budget.over.aborted;
  const exhausted = new Set<Scanner>();

  const search = async (): Promise<void> => {
    for (const each of scanners) {
      const share = each === scanners.at(-1) ? 1 : 1 - SHARES.forRules;
      for (const part of budget.isLimited ? SHARES.searching : [1]) {
        const hasTurn = budget.portion(share * part);
        const goesOn = (): boolean => {
          const progress = {
            ...scope.search.map.progress,
            tries: triesSoFar(),
            suspects: scanner.suspects.size,
          };
          options.onProgress?.({ ...progress, ...(budget.isLimited && { left: budget.left }) });
          return hasTurn() && !options.interrupt?.aborted && progress.tries < share * mostTries;
        };
        if (await each.run(goesOn)) exhausted.add(each);
        await verdicts.confirm(hasTime);
      }
    }
    await verdicts.shorten(budget.portion(SHARES.shortening));
  };
  await unlessAborted(search(), budget.over);
  return {
    findings: verdicts.findings,
    coverage: measureCoverage(survey.goals, scanner.suspects.points),
    tries: triesSoFar(),
    isThorough: exhausted.size === scanners.length,
    ...survey.about,
  };
}
