import { approvedTraceOf } from '../base/events/scenario-files';
import { withScratchFolder } from '../base/input/scratch';
import { unlessAborted } from '../base/time/abort';
import { markUnreached } from '../kernel/drawing';
import type { Mutant } from '../kernel/subject/mutant';
import type { WorkerPool } from '../kernel/workers/pool';
import type { CampaignOptions } from './campaign-options';
import { layGroundwork, type Groundwork } from './groundwork';
import { placeMarks, type Mark } from './marks';
import type { CampaignResult } from './results';
import { markWarnings, withMark } from './results/marks';
import { NO_RUNS, RowMaker, type Verdicts } from './results/rows';
import type { Baseline } from './runs/baseline';
import type { KillRules } from './runs/mutant-run';
import { inBlocks, likeliestFirst } from './runs/order';
import { reachAmong } from './runs/reach';
import { byMutant } from './runs/watching';
import { shardOf } from './shards/shard';
import { Budget, candidateOf, STRATEGIES } from './strategies';
import type { Candidate, KillRow, SearchSpace, StrategyKind, StrategyName, Trial } from './strategies';
import { replay } from './strategies/search';
import { runnable } from './strategies/strategy';

export type { CampaignOptions, SearchOptions } from './campaign-options';

/** A campaign that is killed loses the results of this long, or more if saving would take too much of its time. */
const SAVE_EVERY_MS = 3000;
const MOST_SAVING_SHARE = 0.02;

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
    const known = await unlessAborted(layGroundwork(pool, options, folder), options.interrupt);
    if (!known) throw options.interrupt?.reason;
    const campaign = new Campaign(pool, options, known);
    // A campaign that is cut short leaves its results to the next one.
    const save = (): void => known.cache?.save(known.list.mutants);
    process.once('exit', save);
    const saveOften = (): void => {
      const began = performance.now();
      save();
      const pause = Math.max(SAVE_EVERY_MS, (performance.now() - began) / MOST_SAVING_SHARE);
      saving = setTimeout(saveOften, pause).unref();
    };
    let saving = setTimeout(saveOften, SAVE_EVERY_MS).unref();
    try {
      return await task(campaign);
    } finally {
      clearTimeout(saving);
      process.off('exit', save);
      save();
    }
  });
}

export class Campaign {
  readonly space: SearchSpace;
  readonly strategy: StrategyName;
  readonly kind: StrategyKind;
  readonly seed: number;
  private readonly budget: Budget;
  private readonly rules: KillRules;
  private readonly wholeRows: boolean;
  private readonly inOrder: ReturnType<typeof likeliestFirst>;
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
    const { list, mutants, baselines, watched, rules, strategy, kind, limit } = known;
    for (const { mark, mutant } of placeMarks(options.marks ?? [], list)) {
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
    this.inOrder = likeliestFirst(baselines);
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
    for (const trial of own) if (trial.scenarios.length === 0) await settleOne(trial);
    const costly = own.filter(({ scenarios }) => scenarios.length > 0);
    const { capacity } = this.known.runner;
    // A sample keeps to its order, so that the next campaign finds the first of it in the cache.
    const blocks = inBlocks(costly, this.isSample ? Infinity : capacity);
    const settleBlock = async (block: Trial[]): Promise<void> => {
      for (const trial of block) await settleOne(trial);
    };
    const all = this.pool.map(blocks, settleBlock, capacity);
    if (!(await unlessAborted(all, interrupt))) this.stopped = true;
    for (const { mutant } of trials)
      if (this.settled.has(mutant) || !this.owns(mutant)) this.taken.push(mutant);
    return own.flatMap(({ mutant }): [number, KillRow][] => {
      const verdicts = this.settled.get(mutant);
      return verdicts ? [[mutant, [...verdicts.failures.keys()]]] : [];
    });
  }

  result(): CampaignResult {
    const { mutants, list, baselines, limit, drawing, cache } = this.known;
    const { sources, leftOut } = list;
    const { since, title } = this.options;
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
    const stopped = this.stopped && { stopped: { fair: this.isSample } };
    const order = this.taken.map((index) => (mutants[index] as Mutant).id);
    return {
      subject: this.options.subject.source.name,
      ...(title !== undefined && { title }),
      oracle: this.rules.oracle,
      scenarios: baselines.map(({ scenario }) => scenario.name),
      sources,
      results,
      leftOut,
      ...(since && {
        since: {
          revision: since.revision,
          edited: since.edits?.count,
          otherMutants: list.mutants.length - mutants.length,
        },
      }),
      staleMarks: this.staleMarks,
      search: {
        strategy: this.strategy,
        seed: this.seed,
        budget: limit,
        order,
        ...(this.strategy === 'all' && this.isSample && { shuffled: true }),
        ...stopped,
      },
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

  private get isSample(): boolean {
    return this.kind.create === STRATEGIES.random.create;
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
    const inOrder = this.inOrder(this.space.candidates[trial.mutant] as Candidate, trial.scenarios);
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
    const {
      baselines,
      watched,
      list: { notes = [] },
    } = this.known;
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
