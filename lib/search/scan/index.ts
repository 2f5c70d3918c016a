// Finds a subject's bugs, with no tests and no rules.
import type { RunSettings, Scenario } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { withScratchFolder } from '../../base/input/scratch';
import { unlessAborted } from '../../base/time/abort';
import { measureCoverage } from '../../kernel/suite/coverage';
import type { WorkerPool } from '../../kernel/workers/pool';
import { Budget } from '../engine/budget';
import { openSearch, type SearchSetup } from '../engine/open';
import { eachInOrder } from '../engine/pipeline';
import { surveyOf } from '../engine/survey';
import type { ScanScope } from './check';
import { confirmed, findingOf, shortened } from './confirm';
import type { ScanResult } from './finding';
import { Scanner } from './scanner';
import { byWeight, type Case } from './suspects';

/** Of the time: what the search may take, and of that, what a second search for the rules' sake gets. */
const SHARES = { searching: 0.85, forRules: 0.3, shortening: 0.8 };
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

  const hasTime = budget.portion(SHARES.searching);
  let isThorough = true;
  for (const each of scanners) {
    const share = each === scanners.at(-1) ? 1 : 1 - SHARES.forRules;
    const hasTurn = budget.portion(share * SHARES.searching);
    const goesOn = (): boolean => {
      const progress = { ...scope.search.map.progress, tries: triesSoFar(), suspects: scanner.suspects.size };
      options.onProgress?.({ ...progress, ...(budget.isLimited && { left: budget.left }) });
      return hasTime() && hasTurn() && !options.interrupt?.aborted && progress.tries < share * mostTries;
    };
    isThorough = (await unlessAborted(each.run(goesOn), budget.over)) === true && isThorough;
  }

  const groups = scanner.suspects.standing();
  const shown = new Map<Case[], Case>();
  const note = (found: Case | undefined, group: Case[]): unknown => found && shown.set(group, found);
  const finishing = async (): Promise<void> => {
    await eachInOrder(
      groups,
      () => !budget.over.aborted,
      ([best]) => confirmed(best),
      note,
    );
    const mayShorten = budget.portion(SHARES.shortening);
    await eachInOrder(
      [...shown.keys()],
      mayShorten,
      (group) => shortened(shown.get(group) as Case, mayShorten),
      note,
    );
  };
  await unlessAborted(finishing(), budget.over);
  return {
    findings: [...shown]
      .sort(([, one], [, other]) => byWeight(one, other))
      .map(([group, found]) => findingOf(found, group)),
    coverage: measureCoverage(survey.goals, scanner.suspects.points),
    tries: triesSoFar(),
    isThorough,
    ...survey.about,
  };
}
