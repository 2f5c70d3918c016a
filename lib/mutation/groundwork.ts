// All that a campaign does before any mutant runs.
import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings } from '../base/events/event';
import { checkScenario } from '../base/events/scenario';
import { InputError } from '../base/input/input-error';
import type { Drawing } from '../kernel/drawing';
import { STRICT_ADVICE } from '../kernel/judge/specification';
import type { Mutant, MutantList } from '../kernel/subject/mutant';
import { untriggeredRules } from '../kernel/suite';
import { checkAnyLeft, selectScenarios } from '../kernel/suite/selection';
import type { WorkerPool } from '../kernel/workers/pool';
import type { CampaignOptions } from './campaign-options';
import { ResultCache } from './reuse';
import { runBaseline, UnsoundOriginal, type Baseline } from './runs/baseline';
import type { KillRules } from './runs/mutant-run';
import { poolRunner, type Runner } from './runs/runner';
import { watchOriginal, watchSparingly, worthWatching, type Watched } from './runs/watching';
import { checkShardable } from './shards/shard';
import { STRATEGIES, strategyKind, type StrategyKind, type StrategyName } from './strategies';
import { parseBudget, parseStrategy, runsWithin } from './strategies/options';

export interface Groundwork {
  /** All the subject's mutants. */
  list: MutantList;
  /** Those of this campaign. */
  mutants: Mutant[];
  rules: KillRules;
  cache?: ResultCache;
  runner: Runner;
  strategy: StrategyName;
  kind: StrategyKind;
  limit?: number;
  drawing?: Drawing;
  baselines: Baseline[];
  untriggered: string[];
  /** By scenario; absent where watching was asked for, and altered the run. */
  watched: (Watched | undefined)[];
}

/** Traces go into `folder`. */
export async function layGroundwork(
  pool: WorkerPool,
  options: CampaignOptions,
  folder: string,
): Promise<Groundwork> {
  const { fullMatrix, since } = options;
  const settings = { ...DEFAULT_SETTINGS, ...options.settings };
  const strategy = parseStrategy(options.strategy ?? 'all');
  const percent = options.budget === undefined ? undefined : parseBudget(options.budget);
  if (options.shard) checkShardable(strategy);
  if (options.scenarios.length === 0 && !options.mayBeEmpty)
    throw new InputError('a campaign needs at least one scenario');
  for (const scenario of options.scenarios) checkScenario(scenario, settings);
  const selection = await selectScenarios(pool, options.scenarios, settings);
  if (!options.mayBeEmpty) checkAnyLeft(selection);
  const { scenarios } = selection;
  const rules: KillRules = {
    settings,
    oracle: options.specification && options.oracle !== 'both' ? 'specification' : 'trace',
    ignoreErrors: options.ignoreErrors,
    strict: options.strict ?? true,
    narrow: options.narrow ?? true,
  };
  const cache = options.cache && new ResultCache(options.cache, { ...options, scenarios }, rules);

  // A budget counts runs, and a full matrix of `all` is the check on watching. So neither skips any.
  const skipsRuns = strategy === 'all' && percent === undefined && !fullMatrix;
  const listing = pool.mutants().then((list) => {
    const mutants = list.mutants.filter((mutant) => since?.edits?.holds(mutant) ?? true);
    const isLimited = options.isTimeUp !== undefined;
    return {
      list,
      mutants,
      toWatch: skipsRuns ? worthWatching(mutants, list.mutants.length, isLimited) : undefined,
    };
  });
  const [{ list, mutants }, baselines] = await Promise.all([
    listing,
    pool.map(scenarios, (scenario, index) =>
      runBaseline(
        pool,
        scenario,
        settings,
        path.join(folder, `${index}`),
        async (footprint) => (await listing).toWatch?.(footprint) ?? [],
      ),
    ),
    cache?.open(pool),
  ]);
  checkOpenEnds(baselines, options);
  const untriggered = await findUntriggered(pool, baselines, options, settings);
  const named = strategyKind(strategy, options.fitness);
  // A full matrix is watched for its grades alone.
  const watched = fullMatrix
    ? await pool.map(baselines, (baseline) => watchOriginal(pool, baseline, mutants, settings))
    : named.skipsUnless === 'changed'
      ? await watchSparingly(pool, baselines, mutants, settings)
      : baselines.map((baseline) => baseline.watched ?? {});
  return {
    list: { ...list, notes: [...(list.notes ?? []), ...selection.notes] },
    ...{ mutants, rules, strategy, baselines, watched, untriggered, cache },
    kind: {
      ...named,
      ...(skipsRuns && { skipsUnless: 'changed' }),
      ...(strategy === 'all' && options.isTimeUp && { create: STRATEGIES.random.create }),
    },
    limit: percent === undefined ? undefined : runsWithin(percent, mutants.length),
    drawing: await pool.ask('drawing'),
    runner: (await options.runner?.(baselines, rules)) ?? poolRunner(pool, rules),
  };
}

/** A suite that `test` would fail gets no score. */
function checkOpenEnds(baselines: Baseline[], { strict }: CampaignOptions): void {
  const waiting = strict === false ? undefined : baselines.find(({ awaited }) => awaited.length > 0);
  if (waiting) {
    const failure = `${waiting.awaited[0]}. ${STRICT_ADVICE}`;
    throw new UnsoundOriginal(
      `No score: the original fails the scenario "${waiting.scenario.name}": ${failure}`,
    );
  }
}

/** The rules that no scenario triggers. They allow a score only to a search, which may yet trigger them. */
async function findUntriggered(
  pool: WorkerPool,
  baselines: Baseline[],
  { specification, mayBeEmpty }: CampaignOptions,
  settings: RunSettings,
): Promise<string[]> {
  const blank = { scenario: { name: 'blank', text: '{"time":0}' }, settings, useSpecification: true };
  const idle = untriggeredRules(
    baselines.length === 0 && specification ? [await pool.run(blank)] : baselines,
  );
  if (idle.length > 0 && !mayBeEmpty) throw new UnsoundOriginal(`No score: ${idle.join('\n')}`);
  return idle;
}
