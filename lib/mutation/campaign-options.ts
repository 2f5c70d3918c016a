import type { RunSettings, Scenario } from '../base/events/event';
import type { Mutant } from '../kernel/subject/mutant';
import type { PoolOptions } from '../kernel/workers/pool';
import type { Mark } from './marks';
import type { Shard } from './results';
import type { CacheOptions } from './reuse';
import type { Baseline } from './runs/baseline';
import type { KillRules } from './runs/mutant-run';
import type { Runner } from './runs/runner';
import type { FitnessName, StrategyName } from './strategies';

export interface Edits {
  /** How many parts are new or edited. */
  count: number;
  holds(mutant: Mutant): boolean;
}

export interface SearchOptions {
  /** The order in which mutants run; by default `all`. */
  strategy?: StrategyName;
  /** What `emt` and `guided` rank mutants by; by default `kills`. */
  fitness?: FitnessName;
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
  title?: string;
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
  /** Keeps the campaign to the parts edited since a revision. With no `edits`, the whole subject is new. */
  since?: { revision: string; edits?: Edits };
  /** Where the mutants run, if not in the pool. */
  runner?: (baselines: Baseline[], rules: KillRules) => Promise<Runner>;
  /** On a budget it counts the mutants that run; otherwise all of them. */
  onProgress?: (progress: { done: number; total: number }) => void;
  /**
   * Asked before each mutant starts. Once it says so, the rest stay `Pending`, but for those that need no run.
   * With it, the strategy `all` takes the mutants in a seeded random order, so that those that ran are a fair sample.
   */
  isTimeUp?: (progress: { done: number; total: number }) => boolean;
  /**
   * Ends the campaign at once with the results so far. The mutants in hand stay `Pending` too.
   * While the original still runs there are no results, and the campaign rejects with the signal's reason.
   */
  interrupt?: AbortSignal;
}
