import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings, type Scenario } from '../base/events/event';
import { checkScenario } from '../base/events/scenario';
import { approvedTraceOf } from '../base/events/scenario-files';
import { unlessAborted } from '../base/time/abort';
import { InputError } from '../base/input/input-error';
import { runBaseline, UnsoundOriginal, type Baseline } from './runs/baseline';
import { markUnreached, type Drawing } from '../kernel/drawing';
import { STRICT_ADVICE } from '../kernel/judge/specification';
import { untriggeredRules } from '../kernel/suite';
import { markWarnings, withMark } from './results/marks';
import { placeMarks, type Mark } from './marks';
import type { Mutant, MutantList } from '../kernel/subject/mutant';
import type { KillRules } from './runs/mutant-run';
import type { CampaignResult, Shard } from './results';
import { ResultCache, type CacheOptions } from './reuse';
import { poolRunner, type Runner } from './runs/runner';
import { withScratchFolder } from '../base/input/scratch';
import { checkShardable, shardOf } from './shards/shard';
import { reachAmong } from './runs/reach';
import { NO_RUNS, RowMaker, type Verdicts } from './results/rows';
import { byMutant, watchOriginal, watchSparingly } from './runs/watching';
import { Budget, candidateOf, STRATEGIES } from './strategies';
import type { Candidate, KillRow, SearchSpace, StrategyKind, StrategyName, Trial } from './strategies';
import { parseBudget, parseStrategy, runsWithin } from './strategies/options';
import { replay } from './strategies/search';
import { runnable } from './strategies/strategy';
import type { WatchResult } from '../kernel/subject';
import type { PoolOptions, WorkerPool } from '../kernel/workers/pool';

/** A campaign that is killed loses the results of at most this long. */
const SAVE_EVERY_MS = 3000;

export interface SearchOptions {
  /** The order in which mutants run; by default `all`. */
  strategy?: StrategyName;
  /** The most mutants to run, in per cent of them all: `30` or `'30%'`. */
  budget?: number | string;
  /** Runs every scenario that might kill a mutant, and not only up to the first that does. */
  fullMatrix?: boolean;
  /** What kills a mutant when there is a specification: by default it alone, and with `both` a changed trace too. */
  oracle?: 'specification' | 'both';
  /** False runs the whole subject for every mutant, and not only the parts that can have a hand in its verdict. */
  narrow?: boolean;
}

export interface CampaignOptions extends PoolOptions, SearchOptions {
  scenarios: Scenario[];
  /** The scenarios are only a start: there may be none, and they need not trigger every rule yet. */
  mayBeEmpty?: boolean;
  settings?: Partial<RunSettings>;
  /** Leaves the verdict to the oracle alone: a new uncaught error then kills nothing. */
  ignoreErrors?: boolean;
  /** False: a specification that still waits at the end neither fails the original nor kills a mutant. */
  strict?: boolean;
  /** The user's marks on equivalent mutants. */
  marks?: readonly Mark[];
  /** Where results are kept from one campaign to the next. Without it, everything runs. */
  cache?: CacheOptions;
  /** Runs only this part of the mutants. */
  shard?: Shard;
  /** Where the mutants run, if not in the pool. */
  runner?: (baselines: Baseline[], rules: KillRules) => Promise<Runner>;
  /** On a budget it counts the mutants that run; otherwise all of them. */
  onProgress?: (progress: { done: number; total: number }) => void;
  /**
   * Asked before each mutant starts. Once it says so, the rest stay `Pending`, but for those that need no run.
   * With it, the strategy `all` takes the mutants in a seeded random order, so that those that ran are a fair sample.
   */
  isTimeUp?: (progress: { done: number; total: number }) => boolean;
  /** Ends the campaign at once with the results so far. The mutants in hand stay `Pending` too. */
  interrupt?: AbortSignal;
}

/** Runs the subject's mutants against the scenarios, in the strategy's order, and fills the kill matrix. */
export function conductCampaign(pool: WorkerPool, options: CampaignOptions): Promise<CampaignResult> {
  return withCampaign(pool, options, async (campaign) => {
    const strategy = campaign.kind.create(campaign.space, campaign.seed);
    while (!campaign.finished) {
      for (const [mutant, killers] of await campaign.settle(strategy.propose()))
        strategy.learn(mutant, killers);
    }
    return campaign.result();
  });
}

/** Runs the original, and lends a campaign in which no mutant has run yet. */
export function withCampaign<Result>(
  pool: WorkerPool,
  options: CampaignOptions,
  task: (campaign: Campaign) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (folder) => {
    const { fullMatrix } = options;
    const settings = { ...DEFAULT_SETTINGS, ...options.settings };
    const strategy = parseStrategy(options.strategy ?? 'all');
    const percent = options.budget === undefined ? undefined : parseBudget(options.budget);
    if (options.shard) checkShardable(strategy);
    if (options.scenarios.length === 0 && !options.mayBeEmpty)
      throw new InputError('a campaign needs at least one scenario');
    for (const scenario of options.scenarios) checkScenario(scenario, settings);
    const scenarios = await pool.map(options.scenarios, (scenario) => pool.withApproval(scenario, settings));
    const oracle = options.specification && options.oracle !== 'both' ? 'specification' : 'trace';
    const rules: KillRules = {
      settings,
      oracle,
      ignoreErrors: options.ignoreErrors,
      strict: options.strict ?? true,
      narrow: options.narrow ?? true,
    };
    const cache = options.cache && new ResultCache(options.cache, { ...options, scenarios }, rules);
    const [list, baselines] = await Promise.all([
      pool.mutants(),
      pool.map(scenarios, (scenario, index) =>
        runBaseline(pool, scenario, settings, path.join(folder, `${index}`)),
      ),
      cache?.open(pool),
    ]);
    checkOpenEnds(baselines, options);
    const untriggered = await findUntriggered(pool, baselines, options, settings);
    // A full matrix is watched for its grades alone.
    const watched = fullMatrix
      ? await pool.map(baselines, (baseline) => watchOriginal(pool, baseline, list.mutants, settings))
      : STRATEGIES[strategy].skipsUnless === 'changed'
        ? await watchSparingly(pool, baselines, list.mutants, settings)
        : baselines.map(() => ({}));
    const limit = percent === undefined ? undefined : runsWithin(percent, list.mutants.length);
    const drawing = await pool.ask('drawing');
    const campaign = new Campaign(pool, options, {
      ...list,
      drawing,
      rules,
      strategy,
      limit,
      baselines,
      watched,
      untriggered,
      cache,
      runner: (await options.runner?.(baselines, rules)) ?? poolRunner(pool, rules),
    });
    // A campaign that is cut short leaves its results to the next one.
    const save = (): void => cache?.save(list.mutants);
    process.once('exit', save);
    const saving = setInterval(save, SAVE_EVERY_MS).unref();
    try {
      return await task(campaign);
    } finally {
      clearInterval(saving);
      process.off('exit', save);
      save();
    }
  });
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

/** What is known before any mutant runs. */
interface Groundwork extends MutantList {
  rules: KillRules;
  cache?: ResultCache;
  runner: Runner;
  strategy: StrategyName;
  limit?: number;
  drawing?: Drawing;
  baselines: Baseline[];
  untriggered: string[];
  /** By scenario; absent where watching altered the run. */
  watched: (Record<string, WatchResult> | undefined)[];
}

export class Campaign {
  readonly space: SearchSpace;
  readonly strategy: StrategyName;
  readonly kind: StrategyKind;
  readonly seed: number;
  private readonly budget: Budget;
  private readonly rules: KillRules;
  private readonly wholeRows: boolean;
  /** By scenario: its place in the order of trying. */
  private readonly rank: number[] = [];
  private readonly rows: RowMaker;
  private stopped = false;
  private readonly unsettled: Set<number>;
  /** In the order of the search, with those that other shards settle. */
  private readonly taken: number[] = [];
  private readonly settled = new Map<number, Verdicts>();
  private readonly marks = new Map<Mutant, Mark>();
  private readonly staleMarks: Mark[] = [];
  private readonly progress: { done: number; total: number };

  constructor(
    private readonly pool: WorkerPool,
    private readonly options: CampaignOptions,
    private readonly known: Groundwork,
  ) {
    const { mutants, baselines, watched, rules, strategy, limit } = known;
    const kind: StrategyKind =
      options.isTimeUp && strategy === 'all'
        ? { ...STRATEGIES.all, create: STRATEGIES.random.create }
        : STRATEGIES[strategy];
    for (const { mark, mutant } of placeMarks(options.marks ?? [], known)) {
      if (mutant) this.marks.set(mutant, mark);
      else this.staleMarks.push(mark);
    }
    const reachOf = reachAmong(baselines);
    const watchResults = byMutant(watched);
    const candidates = mutants.map((mutant): Candidate => {
      // A marked mutant runs to check its mark, but no budget is spent on that.
      const spared = limit !== undefined && this.marks.has(mutant);
      return {
        ...candidateOf(mutant, watchResults.get(mutant.id)),
        reachedIn: reachOf(mutant),
        ...(spared && { setAside: true }),
      };
    });
    this.space = { candidates, scenarioCount: baselines.length };
    this.strategy = strategy;
    this.kind = kind;
    this.rows = new RowMaker(baselines.map(({ scenario }) => scenario.name));
    this.seed = rules.settings.seed;
    this.budget = new Budget(this.space, kind, limit);
    this.rules = rules;
    this.wholeRows = Boolean(options.fullMatrix || kind.wholeRows);
    // A fixed order, and not one learnt on the way, so that the report does not depend on which worker was quicker.
    const likeliestFirst = baselines
      .map(({ reached, work }, scenario) => ({ scenario, breadth: reached?.size ?? 0, work }))
      .sort((a, b) => b.breadth - a.breadth || a.work - b.work)
      .map(({ scenario }) => scenario);
    for (const [place, scenario] of likeliestFirst.entries()) this.rank[scenario] = place;
    this.unsettled = new Set(runnable(this.space));
    this.progress = this.initialProgress(kind);
    options.onProgress?.({ ...this.progress });
  }

  /** Whether the budget or the time is spent, or every mutant is settled. */
  get finished(): boolean {
    return this.stopped || this.budget.exhausted || this.unsettled.size === 0;
  }

  /** Gives the kill rows of as many of these mutants as the budget allows. None is settled twice. */
  async settle(mutants: number[]): Promise<[mutant: number, KillRow][]> {
    const trials = this.budget.admit([...new Set(mutants)].filter((mutant) => this.unsettled.has(mutant)));
    for (const { mutant } of trials) this.unsettled.delete(mutant);
    const { interrupt, isTimeUp, onProgress } = this.options;
    const settleOne = async (trial: Trial): Promise<void> => {
      const needsRun = trial.scenarios.length > 0;
      if (needsRun) this.stopped ||= Boolean(interrupt?.aborted || isTimeUp?.({ ...this.progress }));
      if (this.stopped) return;
      this.settled.set(trial.mutant, needsRun ? await this.test(trial) : NO_RUNS);
      if (!needsRun && this.known.limit !== undefined) return;
      this.progress.done += 1;
      onProgress?.({ ...this.progress });
    };
    const own = trials.filter(({ mutant }) => this.owns(mutant));
    // Those that need no run come first, so that progress tells of the runs that are left.
    const inTurn = [false, true].flatMap((needsRun) =>
      own.filter(({ scenarios }) => scenarios.length > 0 === needsRun),
    );
    const all = this.pool.map(inTurn, settleOne, this.known.runner.capacity);
    if (!(await unlessAborted(all, interrupt))) this.stopped = true;
    for (const { mutant } of trials)
      if (this.settled.has(mutant) || !this.owns(mutant)) this.taken.push(mutant);
    return own.flatMap(({ mutant }): [number, KillRow][] => {
      const verdicts = this.settled.get(mutant);
      return verdicts ? [[mutant, [...verdicts.failures.keys()]]] : [];
    });
  }

  result(): CampaignResult {
    const { mutants, sources, leftOut, baselines, limit, drawing, cache } = this.known;
    const results = mutants.map((mutant, index) => {
      const candidate = this.space.candidates[index] as Candidate;
      const isKnown =
        this.stopped &&
        this.owns(index) &&
        !candidate.setAside &&
        this.budget.scenariosFor(index).length === 0;
      const verdicts = this.settled.get(index) ?? (isKnown ? NO_RUNS : undefined);
      return withMark(this.rows.resultOf(mutant, candidate, verdicts), this.marks.get(mutant));
    });
    const stopped = this.stopped && { stopped: { fair: this.kind.create === STRATEGIES.random.create } };
    const order = this.taken.map((index) => (mutants[index] as Mutant).id);
    return {
      subject: this.options.subject.source.name,
      oracle: this.rules.oracle,
      scenarios: baselines.map(({ scenario }) => scenario.name),
      sources,
      results,
      leftOut,
      staleMarks: this.staleMarks,
      search: { strategy: this.strategy, seed: this.seed, budget: limit, order, ...stopped },
      ...(drawing && {
        drawing: markUnreached(
          drawing,
          baselines.map(({ reached }) => reached),
        ),
      }),
      ...(cache && { reuse: cache.reuse }),
      runtime: baselines[0]?.runtime,
      notes: this.notes(),
      warnings: [...this.known.untriggered, ...markWarnings(results, this.staleMarks), ...this.warnings()],
    };
  }

  private owns(mutant: number): boolean {
    const { shard } = this.options;
    return !shard || shardOf(mutant, shard.count) === shard.index;
  }

  private initialProgress(kind: StrategyKind): { done: number; total: number } {
    const { mutants, limit } = this.known;
    if (limit === undefined) {
      const own = [...mutants.keys()].filter((mutant) => this.owns(mutant));
      return { done: own.filter((mutant) => !this.unsettled.has(mutant)).length, total: own.length };
    }
    if (!this.options.shard) return { done: 0, total: this.budget.mostRuns() };
    // A strategy that can be sharded has the same order whatever the results.
    const trials = replay(kind, this.space, [], { seed: this.seed, limit });
    return {
      done: 0,
      total: trials.filter(({ mutant, scenarios }) => this.owns(mutant) && scenarios.length > 0).length,
    };
  }

  private async test(trial: Trial): Promise<Verdicts> {
    const { mutants, baselines, cache, runner } = this.known;
    const inOrder = trial.scenarios.toSorted((a, b) => (this.rank[a] as number) - (this.rank[b] as number));
    const row = [mutants[trial.mutant] as Mutant, inOrder.map((at) => baselines[at] as Baseline)] as const;
    const request = { whole: this.wholeRows, abandoned: this.options.interrupt };
    const failures = cache
      ? await cache.failuresOf(runner, ...row, request)
      : (await runner.run(...row, { ...request, footprint: false })).map(({ failure }) => failure);
    return {
      ran: inOrder.slice(0, failures.length),
      failures: new Map(
        failures.flatMap((failure, at) => (failure ? [[inOrder[at] as number, failure]] : [])),
      ),
    };
  }

  private notes(): string[] {
    const { baselines, watched, notes = [] } = this.known;
    const unwatched = baselines
      .filter((_, at) => !watched[at])
      .map(
        ({ scenario }) =>
          `watching values altered the scenario "${scenario.name}", so it runs on each mutant that it reaches`,
      );
    return [...new Set([...baselines.flatMap((baseline) => baseline.notes), ...notes]), ...unwatched];
  }

  private warnings(): string[] {
    const { baselines } = this.known;
    const warnings = new Set(baselines.flatMap((baseline) => baseline.warnings));
    if (
      this.rules.oracle === 'trace' &&
      baselines.length > 0 &&
      baselines.every(({ outputs }) => outputs === 0)
    ) {
      warnings.add('no scenario makes the original put anything out, so little can be noticed');
    }
    if (
      this.rules.oracle === 'specification' &&
      !this.options.oracle &&
      baselines.some(({ scenario }) => approvedTraceOf(scenario))
    )
      warnings.add(
        'only the specification judged the mutants, so an approved trace may notice a survivor; --oracle both counts those',
      );
    for (const { scenario, awaited } of baselines)
      for (const text of awaited) warnings.add(`${scenario.name}: ${text}`);
    return [...warnings];
  }
}
