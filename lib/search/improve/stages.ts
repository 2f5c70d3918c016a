// The order of the work: reach, cover what was reached, then look for what kills the rest, and at last tidy up.
import type { Bug } from '../../mutation/results/killers';
import type { Budget } from '../engine/budget';
import type { Trial } from '../engine/trial-runner';
import { collectBugs } from './bugs';
import { addCover, FirstPass, type Pass } from './cover';
import { dropIdle, dropNeedless, mergeShort, shortenLong, type IsGoal } from './reduce';
import { addCatches } from './refine';
import type { Suite } from './suite';

/** Of the time that is left when each begins. */
const SHARES = { reaching: 0.33, reachingOn: 0.45, firstPass: 0.9, searching: 0.86 };
/** Of the tries, where those are the limit. */
const TRIES_FOR_REACHING = 0.4;
/** Reaching gives way once it has guessed in vain this long, and half as long as it took to get so far. */
const PATIENCE = 150;
/** What it takes to make the first tests, and to run a sample that is good for a score, in tries. */
const TRIES_FOR_A_SAMPLE = 1500;
/** Catches are turned into tests in batches. */
const BATCH = { catches: 60, tries: 1500 };

export type Stage = 'reach' | 'search' | 'shrink';

export class Stages {
  readonly bugs: Bug[] = [];
  readonly reaching = { tries: 0, seconds: 0 };
  firstPass: Pass = { tried: [], untried: [] };

  constructor(
    private readonly suite: Suite,
    private readonly budget: Budget,
    private readonly mostTries: number,
    private readonly isGoal: IsGoal,
    private readonly report: (stage: Stage) => void,
  ) {}

  /** What tests are kept for. One that has killed nothing of a sample may be the only one to kill some of the rest. */
  goals(): IsGoal {
    const unmeasured = new Set(this.firstPass.untried.flatMap(({ reachedBy = [] }) => reachedBy));
    return (point) => this.isGoal(point) || unmeasured.has(point);
  }

  async run(): Promise<void> {
    const { suite, budget } = this;
    await this.reach();
    await this.cover();
    if (this.firstPass.untried.length === 0) await this.search();
    const isGoal = this.goals();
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
    const spare = isGoingOn() ? this.spareShare() : 0;
    if (spare > 0) await reachFor(Math.min(spare, SHARES.reachingOn));
  }

  /** Of the time left. Where only a sample of the variants can run, more runs would make the score surer, but no higher. */
  private spareShare(): number {
    const { search, goal } = this.suite;
    const reached = new Set(search.corpus.holders.keys());
    const variants = goal.liveIn({ reached, script: { steps: [], tail: 0 } }).length;
    // The runs of one variant take about as long as a try.
    const affordable = (this.reaching.tries / this.reaching.seconds) * (this.budget.left / 1000);
    return variants > affordable ? 1 - TRIES_FOR_A_SAMPLE / affordable : 0;
  }

  private async cover(): Promise<void> {
    const { suite, budget, isGoal } = this;
    const isWanted = (trial: Trial): boolean =>
      [...trial.reached].some(isGoal) || suite.goal.liveIn(trial).length > 0;
    this.report('search');
    await addCover(suite, budget, isWanted);
    const pass = (this.firstPass = new FirstPass(suite));
    await pass.run(budget.portion(SHARES.firstPass), () => this.report('search'));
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
