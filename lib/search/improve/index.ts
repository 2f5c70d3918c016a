// Writes the scenarios that kill a campaign's survivors.
import { DEFAULT_SETTINGS } from '../../base/events/event';
import { InputError } from '../../base/input/input-error';
import { toJsonLines } from '../../base/input/json';
import { withScratchFolder } from '../../base/input/scratch';
import { unlessAborted } from '../../base/time/abort';
import { namesToRecord } from '../../kernel/approval/file';
import { errorLinesOf } from '../../kernel/approval/trace';
import { describeError } from '../../kernel/judge';
import type { NamedPart } from '../../kernel/subject';
import type { Mutant } from '../../kernel/subject/mutant';
import { measureCoverage } from '../../kernel/suite/coverage';
import { REVIEW_MARK } from '../../kernel/suite/review';
import type { WorkerPool } from '../../kernel/workers/pool';
import { type CampaignOptions, conductCampaign } from '../../mutation/campaign';
import type { CampaignResult } from '../../mutation/results';
import type { NewScenario } from '../../mutation/results/killers';
import { Budget } from '../engine/budget';
import type { CoverageMap } from '../engine/coverage-map';
import { DifferenceGoal } from '../engine/difference-goal';
import { openSearch, type SearchSetup } from '../engine/open';
import { textOf } from '../inputs/text';
import { behaviourOf, type ChannelFacts } from './behaviour';
import { distinctNames } from './names';
import { dropIdle } from './reduce';
import type { Improvement } from './result';
import { scoresOf } from './scores';
import { Stages, type Stage } from './stages';
import { Suite, type Test } from './suite';
import { explainUnreached } from './unreached';

/** What an interrupted search still takes, to turn its finds into tests. */
const WINDING_UP_MS = 2500;
/** Of the time, for the campaign on the user's scenarios. A suite is worth more of it than a first scenario. */
const CAMPAIGN_SHARES = { trial: 0.04, first: 0.12, suite: 0.45 };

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
    const before = options.before ?? (await firstCampaign(pool, options, budget, report));
    if (!options.interrupt?.aborted)
      budget.cutTo(Math.max(budget.left / 2, budget.left - (options.reserve?.(before.results.length) ?? 0)));
    return await withScratchFolder((folder) =>
      improveOn(before, pool, folder, { ...options, onProgress: report }, budget),
    );
  } finally {
    budget.release();
    options.interrupt?.removeEventListener('abort', windUp);
  }
}

/** One that would take too much of the time gives way early, with a sample. */
function firstCampaign(
  pool: WorkerPool,
  options: ImproveOptions,
  budget: Budget,
  report: (progress: ImproveProgress) => void,
): Promise<CampaignResult> {
  let first: { done: number; left: number } | undefined;
  const isTimeUp = ({ done, total }: { done: number; total: number }): boolean => {
    first ??= { done, left: budget.left };
    const spent = 1 - budget.left / first.left || 0;
    const share = options.scenarios.length > 1 ? CAMPAIGN_SHARES.suite : CAMPAIGN_SHARES.first;
    const whole = (spent * (total - first.done)) / (done - first.done);
    return first.left === 0 || spent > share || (spent > CAMPAIGN_SHARES.trial && whole > 1.5 * share);
  };
  return conductCampaign(pool, {
    ...options,
    mayBeEmpty: true,
    isTimeUp: budget.isLimited ? isTimeUp : undefined,
    onProgress: (progress) => report({ phase: 'campaign', ...progress }),
  });
}

async function improveOn(
  before: CampaignResult,
  pool: WorkerPool,
  folder: string,
  options: ImproveOptions,
  budget: Budget,
): Promise<Improvement> {
  const settings = { ...DEFAULT_SETTINGS, ...options.settings };
  const targets = targetsOf(before, options.mutants);
  const isAimed = options.mutants !== undefined;
  const rules = options.specification && (before.oracle === 'specification' ? 'decide' : 'help');
  const [{ search, covered, approval }, parts] = await Promise.all([
    openSearch(pool, folder, { ...options, settings, variants: targets, isAimed, rules }),
    pool.ask('names'),
  ]);
  const { goals } = search.map;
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
  dropIdle(suite, isGoal);

  const distinct = distinctNames();
  const facts = channelFacts(parts, search.map);
  const scenarios = suite.tests
    .map((test) => scenarioOf(suite, test, facts))
    .map((each) => ({ ...each, name: distinct(each.name) }));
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

function channelFacts(parts: NamedPart[], { places, successors }: CoverageMap): ChannelFacts {
  const byChannel = new Map(parts.map((part) => [part.channel, part]));
  return {
    labelOf(channel) {
      const part = byChannel.get(channel);
      return (part && (part.name || places.get(part.id))) ?? channel;
    },
    isEnd(channel) {
      const part = byChannel.get(channel);
      return part?.role === 'output' && !successors.has(part.id);
    },
  };
}

function scenarioOf(suite: Suite, test: Test, facts: ChannelFacts): NewScenario {
  const { script, events } = suite.asWritten(test);
  const { errors, work } = test.baseline;
  const { name, sentence } = behaviourOf(script, events, facts);
  const approved = errors.map((error) => ` Its trace approves this error: ${describeError(error)}.`);
  return {
    name,
    text: textOf(script, `${REVIEW_MARK} It pins this: ${sentence}.${approved.join('')}`),
    work,
    trace: errorLinesOf(errors) + toJsonLines(events),
    kills: [...test.kills.values()].map(({ variant, failure }) => ({ mutant: variant.id, ...failure })),
  };
}
