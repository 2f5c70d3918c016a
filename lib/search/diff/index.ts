// Searches for input on which two versions of a subject differ.
import type { RunSettings, Scenario } from '../../base/events/event';
import type { Json } from '../../base/input/json';
import { withScratchFolder } from '../../base/input/scratch';
import { unlessAborted } from '../../base/time/abort';
import { both, bothAtOnce, type Both, type Edit, type Versions } from '../../kernel/comparison/versions';
import type { Entry } from '../../kernel/subject/world';
import type { WorkerPool } from '../../kernel/workers/pool';
import { Budget } from '../engine/budget';
import { openSearch } from '../engine/open';
import { Search } from '../engine/search';
import { surveyOf, type Survey } from '../engine/survey';
import { seedOf } from '../inputs/seed';
import { Aim } from './aim';
import { conclude, drawingsOf } from './conclusion';
import { Findings } from './findings';
import { DivergenceGoal } from './goal';
import { HistoryPlayer } from './history';
import { hunt, type DiffProgress, type Hunt } from './hunt';
import { NewBugs } from './new-bugs';
import { PairRunner } from './pair-runner';
import type { Comparison, Difference } from './result';
import { joinSurveys } from './survey';

/** What an interrupted search still takes, to confirm what it has found. */
const WINDING_UP_MS = 1500;
const MOST_SEEDS = 20;

export interface ComparisonOptions {
  settings: RunSettings;
  scenarios: Scenario[];
  /** They run on different runtimes or packages, so any part may differ. */
  isUpgrade?: boolean;
  /** Milliseconds. The user's scenarios are always played to their ends, and the search still gets half. */
  time?: number;
  tries?: number;
  /** Gives the drawings too. */
  draws?: boolean;
  /** Ends it early, with what has been found. */
  interrupt?: AbortSignal;
  onProgress?: (progress: DiffProgress) => void;
  /** Hears of each as the search finds it. The result may say it better. */
  onDifference?: (difference: Difference) => void;
}

export function conductComparison(
  pools: Both<WorkerPool>,
  versions: Versions,
  options: ComparisonOptions,
): Promise<Comparison> {
  return withScratchFolder(async (folder) => {
    const { settings, time = Infinity, interrupt } = options;
    const end = performance.now() + time;
    const [surveys, { undecidedTypes }] = await Promise.all([
      bothAtOnce((version) => surveyOf(pools[version], [], settings)),
      pools.new.ask('starter'),
    ]);
    const leastForSearching = (end - performance.now()) / 2;
    const player = new HistoryPlayer(pools, versions, settings, folder);
    await unlessAborted(player.playAll(options.scenarios), interrupt);
    const runner = new PairRunner(pools, versions, surveys, folder);
    const parts = await setUp(runner, surveys, player, folder, options);

    const budget = new Budget(Math.max(0, end - performance.now(), leastForSearching));
    const windUp = (): void => budget.cutTo(WINDING_UP_MS);
    interrupt?.addEventListener('abort', windUp);
    try {
      if (!interrupt?.aborted) await unlessAborted(hunt(parts, budget, options), budget.over);
    } finally {
      budget.cutTo(0);
      budget.release();
      interrupt?.removeEventListener('abort', windUp);
    }
    // First, as a difference that is being confirmed may still come in meanwhile.
    const drawings = options.draws ? await drawingsOf(pools, versions) : undefined;
    return {
      ...conclude(parts, { versions, surveys, player, undecidedTypes }),
      ...(options.isUpgrade && { runtimes: both((version) => surveys[version].about.runtime ?? '') }),
      drawings,
    };
  });
}

async function setUp(
  runner: PairRunner,
  surveys: Both<Survey>,
  player: HistoryPlayer,
  folder: string,
  options: ComparisonOptions,
): Promise<Hunt> {
  const { pool, settings, versions } = runner;
  const played = options.interrupt?.aborted ? [] : player.played;
  const scenarios = await pool.map(played, async ({ scenario, runs }) => ({
    scenario,
    run: runs.new,
    seed: await seedOf(pool, scenario, settings),
  }));
  const survey = { ...joinSurveys(surveys), scenarios };
  const { parts, map } = openSearch(pool, folder, survey, { variants: [] });
  const aim = new Aim(
    [...versions.edits, ...(options.isUpgrade ? survey.entries.map(asEdit) : [])],
    parts,
    map,
  );
  const search = new Search(runner, parts, map, { entries: aim.entries });
  const findings = new Findings(search, runner, aim, options.onDifference);
  const seeds = parts.catalogue.seeds.filter((_, at) => played[at]?.differs).slice(0, MOST_SEEDS);
  const context = {
    search,
    settings,
    edited: editedConstants(both((version) => surveys[version].world.constants)),
  };
  const goal = new DivergenceGoal(context, aim, seeds, (trial) => findings.consider(trial));
  return { search, aim, goal, findings, newBugs: new NewBugs(runner, aim, findings) };
}

/** On another runtime, each source is worth what an edit is. */
const asEdit = ({ element, channel }: Entry): Edit => ({
  ...{ element, place: channel, type: '', change: 'changed' as const, settings: [] },
  ...{ at: [element], reachedBy: [], actsAtStart: true },
});

function editedConstants(constants: Both<Json[]>): Json[] {
  const sets = both((version) => new Set(constants[version]));
  return [...constants.new, ...constants.old].filter((each) => !sets.old.has(each) || !sets.new.has(each));
}
