// Writes the scenarios that kill a campaign's survivors.
import { DEFAULT_SETTINGS } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { withScratchFolder } from '../../base/input/scratch';
import { unlessAborted } from '../../base/time/abort';
import { namesToRecord } from '../../kernel/approval/file';
import type { Mutant } from '../../kernel/subject/mutant';
import { measureCoverage } from '../../kernel/suite/coverage';
import type { WorkerPool } from '../../kernel/workers/pool';
import type { CampaignOptions } from '../../mutation/campaign';
import type { CampaignResult } from '../../mutation/results';
import type { NewScenario } from '../../mutation/results/killers';
import { Budget } from '../engine/budget';
import { DifferenceGoal } from '../engine/difference-goal';
import { openSearch, type SearchSetup } from '../engine/open';
import { surveyOf, type Survey } from '../engine/survey';
import { firstCampaign } from './first-campaign';
import { distinctNames } from './names';
import { dropIdle } from './reduce';
import type { Improvement } from './result';
import { scoresOf } from './scores';
import { Stages, type Stage } from './stages';
import { Suite } from './suite';
import { explainUnreached } from './unreached';
import { scenariosOf } from './written';

/** What an interrupted search still takes, to turn its finds into tests. */
const WINDING_UP_MS = 2500;

export interface ImproveProgress {
  phase: 'campaign' | Stage;
  /** Of mutants, or while reaching, of the subject's parts. */
  done: number;
  total: number;
  tries?: number;
  /** Milliseconds, if there is a limit. */
  left?: number;
}

export interface ImproveOptions
  extends
    Omit<CampaignOptions, 'onProgress' | 'mayBeEmpty' | 'strategy' | 'budget' | 'fullMatrix' | 'isTimeUp'>,
    Pick<SearchSetup, 'inputs' | 'domains' | 'propose'> {
  /** The campaign on these scenarios, if it has run already. Only tests that kill are then kept. */
  before?: CampaignResult;
  /** Milliseconds for all of it. */
  time?: number;
  /** The milliseconds of that which the caller needs afterwards, for this many mutants. */
  reserve?: (mutants: number) => number;
  /** The most scenarios to try. With no `time`, only this ends the search. */
  tries?: number;
  /** The ids of the survivors to look for; by default all. */
  mutants?: string[];
  onProgress?: (progress: ImproveProgress) => void;
}

export async function conductImprovement(pool: WorkerPool, options: ImproveOptions): Promise<Improvement> {
  const budget = new Budget(options.time);
  const windUp = (): void => budget.cutTo(WINDING_UP_MS);
  options.interrupt?.addEventListener('abort', windUp);
  const report = (progress: ImproveProgress): void => {
    if (!budget.over.aborted)
      options.onProgress?.({ ...progress, ...(budget.isLimited && { left: budget.left }) });
  };
  try {
    const surveying = surveyOf(pool, options.scenarios, { ...DEFAULT_SETTINGS, ...options.settings });
    // It runs beside the campaign, whose errors say more.
    surveying.catch(() => undefined);
    const onProgress: CampaignOptions['onProgress'] = (progress) =>
      report({ phase: 'campaign', ...progress });
    const before = options.before ?? (await firstCampaign(pool, { ...options, onProgress }, budget));
    const survey = await surveying;
    if (!options.interrupt?.aborted)
      budget.cutTo(Math.max(budget.left / 2, budget.left - (options.reserve?.(before.results.length) ?? 0)));
    return await withScratchFolder((folder) =>
      improveOn(before, survey, pool, folder, { ...options, onProgress: report }, budget),
    );
  } finally {
    budget.release();
    options.interrupt?.removeEventListener('abort', windUp);
  }
}

async function improveOn(
  before: CampaignResult,
  survey: Survey,
  pool: WorkerPool,
  folder: string,
  options: ImproveOptions,
  budget: Budget,
): Promise<Improvement> {
  const targets = targetsOf(before, options.mutants);
  const isAimed = options.mutants !== undefined;
  const rules = options.specification && (before.oracle === 'specification' ? 'decide' : 'help');
  const search = openSearch(pool, folder, survey, { ...options, variants: targets, isAimed, rules });
  const parts = await pool.ask('names');
  const { goals } = survey;
  const approval = survey.scenarios[0]?.scenario.approval;
  const covered = new Set(survey.scenarios.flatMap(({ run }) => run.reached ?? []));
  // Rules may speak of debug output.
  const debug = rules ? [] : parts.filter(({ role }) => role === 'debug').map(({ channel }) => channel);
  const suite = new Suite(search, new DifferenceGoal(search, targets, before.oracle), new Set(debug));
  const missed = goals.filter(({ reachedBy }) => !reachedBy.some((point) => covered.has(point)));
  const wanted = new Set(isAimed || options.before ? [] : missed.flatMap(({ reachedBy }) => reachedBy));
  const isGoal = (point: string): boolean => wanted.has(point);
  const stages = new Stages(suite, budget, options.tries ?? Infinity, isGoal, (phase) => {
    const killed = { done: targets.length - suite.goal.live.size, total: targets.length };
    options.onProgress?.({
      phase,
      tries: search.tries,
      ...(phase === 'reach' ? search.map.progress : killed),
    });
  });
  if (targets.length > 0 && options.tries !== 0) await unlessAborted(stages.run(), budget.over);
  budget.cutTo(0);
  dropIdle(suite, stages.goals());

  const distinct = distinctNames();
  const scenarios = scenariosOf(suite, parts).map((each) => ({ ...each, name: distinct(each.name) }));
  const kills = new Map(
    suite.tests.flatMap((test, at) =>
      [...test.kills].map(([variant, { oracle }]) => [
        variant,
        { oracle, scenario: (scenarios[at] as NewScenario).name },
      ]),
    ),
  );
  const killed = new Set(
    [...kills].flatMap(([variant, { oracle }]) => (oracle === before.oracle ? variant : [])),
  );
  const reached = new Set([...covered, ...suite.tests.flatMap((test) => [...test.reached])]);
  return {
    before,
    score: scoresOf(before, killed, stages.firstPass),
    tries: search.tries,
    reaching: stages.reaching,
    names: namesToRecord(parts, approval?.inputs, approval?.tabs),
    bugs: stages.bugs.map((bug) => ({ ...bug, name: distinct(bug.name) })),
    scenarios: scenarios.toSorted((one, other) => (one.name < other.name ? -1 : 1)),
    holes: targets.flatMap((mutant) => {
      const kill = kills.get(mutant);
      return kill && !killed.has(mutant) ? { mutant, scenario: kill.scenario } : [];
    }),
    left: targets.filter((mutant) => !kills.has(mutant)),
    coverage: measureCoverage(goals, reached),
    unreached: isAimed ? [] : explainUnreached(search, reached),
  };
}

/** Those that the campaign had no time for are looked for too. */
function targetsOf({ results }: CampaignResult, wanted: string[] | undefined): Mutant[] {
  const unknown = wanted?.find((id) => !results.some(({ mutant }) => mutant.id === id));
  if (unknown !== undefined)
    throw new InputError(`there is no mutant "${unknown}"; mutation.json has the ids`);
  const isLeft = new Set(['Survived', 'NoCoverage', 'Pending']);
  return results
    .filter(({ status, mutant }) => isLeft.has(status) && (wanted?.includes(mutant.id) ?? true))
    .map(({ mutant }) => mutant);
}
