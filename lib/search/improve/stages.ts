// The order of the work: reach, cover what was reached, then look for what kills the rest, and at last tidy up.
import type { Bug } from '../../mutation/results/killers';
import type { Budget } from '../engine/budget';
import type { Trial } from '../engine/trial-runner';
import { collectBugs } from './bugs';
import { addCover, runVariants, type Pass } from './cover';
import { dropIdle, dropNeedless, mergeShort, shortenLong, type IsGoal } from './reduce';
import { addCatches } from './refine';
import type { Suite } from './suite';

/** Of the time that is left when each begins. */
const SHARES = { reaching: 0.33, reachingOn: 0.45, firstPass: 0.9, searching: 0.86 };
/** Of the tries, where those are the limit. */
const TRIES_FOR_REACHING = 0.4;
/** Reaching gives way once it has guessed in vain this long, and half as long as it took to get so far. */
const PATIENCE = 150;
/** What the first runs of a variant cost, in tries. */
const TRIES_FOR_A_VARIANT = 1;
/** Catches are turned into tests in batches. */
const BATCH = { catches: 60, tries: 1500 };

export type Stage = 'reach' | 'search' | 'shrink';

export class Stages {
  readonly bugs: Bug[] = [];
  readonly reaching = { tries: 0, seconds: 0 };
  firstPass: Pass = { tried: [], untried: [] };
  /** The points of the variants that there was no time to run. */
  private unmeasured = new Set<string>();

  constructor(
    private readonly suite: Suite,
    private readonly budget: Budget,
    private readonly mostTries: number,
    private readonly isWanted: IsGoal,
    private readonly report: (stage: Stage) => void,
  ) {}

  /** A test that has killed nothing of a sample may still be the only one to kill some of the rest. */
  readonly isGoal: IsGoal = (point) => this.isWanted(point) || this.unmeasured.has(point);

  async run(): Promise<void> {
    const { suite, budget, isGoal } = this;
    await this.reach();
    this.firstPass = await this.cover(SHARES.firstPass);
    this.unmeasured = new Set(this.firstPass.untried.flatMap(({ reachedBy = [] }) => reachedBy));
    if (this.firstPass.untried.length === 0) await this.search();
    this.report('shrink');
    await collectBugs(suite.search, this.bugs, budget.portion(0.3));
    dropIdle(suite, isGoal);
    await dropNeedless(suite, isGoal, budget.portion(0.25));
    await mergeShort(suite, isGoal, budget.portion(0.7));
    await shortenLong(suite, isGoal, budget.portion(0.7));
    await mergeShort(suite, isGoal, budget.portion(0.7));
  }

  private async reach(): Promise<void> {
    const { search } = this.suite;
    const began = performance.now();
    const most = Math.ceil(TRIES_FOR_REACHING * this.mostTries);
    const reachFor = async (share: number): Promise<void> => {
      const hasTime = this.budget.portion(share);
      await search.run(() => {
        this.report('reach');
        const isStuck =
          search.isGuessing && search.tries - search.lastNews > Math.max(PATIENCE, search.lastNews / 2);
        return hasTime() && search.tries < most && !isStuck;
      });
      Object.assign(this.reaching, { tries: search.tries, seconds: (performance.now() - began) / 1000 });
    };
    const isGoingOn = this.budget.portion(1);
    await reachFor(SHARES.reaching);
    if (isGoingOn() && this.isOutnumbered()) await reachFor(SHARES.reachingOn);
  }

  /** Whether only a sample of the variants can be run. More runs would then make the score surer, but no higher. */
  private isOutnumbered(): boolean {
    const { search, goal } = this.suite;
    const reached = new Set(search.corpus.holders.keys());
    const variants = goal.liveIn({ reached, script: { steps: [], tail: 0 } }).length;
    const { tries, seconds } = this.reaching;
    return variants * TRIES_FOR_A_VARIANT > (tries / seconds) * (this.budget.left / 1000);
  }

  private async cover(share: number): Promise<Pass> {
    const { suite, budget, isGoal } = this;
    const known = suite.tests.length;
    const isWanted = (trial: Trial): boolean =>
      [...trial.reached].some(isGoal) || suite.goal.liveIn(trial).length > 0;
    this.report('search');
    await addCover(suite, budget, isWanted);
    return runVariants(suite, suite.tests.slice(known), budget.portion(share), () => this.report('search'));
  }

  private async search(): Promise<void> {
    const { suite, budget, mostTries } = this;
    const { search, goal } = suite;
    const [hasTime, mayBegin] = [budget.portion(SHARES.searching), budget.portion(SHARES.searching - 0.05)];
    const goesOn = (): boolean => goal.live.size > 0 && search.tries < mostTries && hasTime();
    while (goesOn() && mayBegin()) {
      const [from, hasTurn] = [search.tries, budget.portion(0.35)];
      const isBatchOpen = (): boolean =>
        goal.catches.size === 0 ||
        (goal.catches.size < BATCH.catches && search.tries - from < BATCH.tries && hasTurn());
      await search.run(() => (this.report('search'), goesOn() && isBatchOpen()), goal, hasTime);
      await addCatches(suite, budget, 0.3);
    }
    // What the search has reached meanwhile, and killed nothing in.
    const reached = new Set(suite.tests.flatMap((test) => [...test.reached]));
    const isNew = (point: string): boolean => this.isGoal(point) && !reached.has(point);
    await addCover(suite, budget, (trial) => [...trial.reached].some(isNew));
  }
}
