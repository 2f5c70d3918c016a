// From the search's catches to short tests.
import { groupBy } from '../../base/structures/groups';
import type { Budget } from '../engine/budget';
import type { Catch, Kill } from '../engine/difference-goal';
import { eachInOrder } from '../engine/pipeline';
import { shrink } from '../engine/shrink';
import type { Trial } from '../engine/trial-runner';
import { MOST_OUTPUTS } from './bundles';
import type { Suite, Test } from './suite';

/** A script is shrunk for this many of its catches. The others mostly fall to the result too. */
const MOST_KEPT_WHILE_SHRINKING = 2;
/** Each check of a variant that stalls takes seconds. */
const MOST_CHECKS_OF_A_STALL = 4;
const MOST_PASSES = 4;

function shrunk(
  { search, goal }: Suite,
  trial: Trial,
  catches: Catch[],
  hasTime: () => boolean,
): Promise<Trial> {
  const quick = catches.filter(({ failure }) => failure.by !== 'runaway');
  const kept = quick.length > 0 ? quick.slice(0, MOST_KEPT_WHILE_SHRINKING) : catches.slice(0, 1);
  const holds = async ({ passes, baseline, watchResults }: Trial): Promise<boolean> => {
    if (!passes || baseline.errors.length > trial.baseline.errors.length) return false;
    if (baseline.outputs > Math.max(trial.baseline.outputs, MOST_OUTPUTS)) return false;
    if (kept.some(({ variant }) => watchResults?.[variant.id]?.changed === 0)) return false;
    for (const { variant, oracle } of kept) if (!(await goal.test(baseline, variant, oracle))) return false;
    return true;
  };
  return shrink(search, trial, {
    holds,
    hasTime,
    mostChecks: quick.length > 0 ? undefined : MOST_CHECKS_OF_A_STALL,
    traceName: search.runner.newTraceName(),
    watch: kept.map(({ variant }) => variant),
  });
}

async function testFor(
  suite: Suite,
  catches: [Catch, ...Catch[]],
  mayShrink: () => boolean,
): Promise<{ test?: Test; kills: Kill[] }> {
  const { script } = await shrunk(suite, catches[0].trial, catches, mayShrink);
  const variants = catches.map(({ variant }) => variant);
  const test =
    (await suite.establish(script, variants)) ??
    (await suite.establish(suite.search.parts.complete(script), variants));
  const kills: Kill[] = [];
  for (const { variant, oracle } of catches) {
    const kill = test && suite.mayKill(test, variant) && (await suite.tryOn(test, variant, oracle));
    if (kill) kills.push(kill);
  }
  return { test, kills };
}

/** Turns the goal's catches into tests. One that no test confirms is looked for again. */
export async function addCatches(suite: Suite, budget: Budget, share: number): Promise<void> {
  const { goal } = suite;
  const [mayShrink, hasTime] = [budget.portion(0.6 * share), budget.portion(Math.min(0.9, 2 * share))];
  for (let pass = 1; pass <= MOST_PASSES && goal.catches.size > 0; pass++) {
    const groups = [...groupBy(goal.catches.values(), ({ trial }) => trial).values()].sort(
      (one, other) => other.length - one.length,
    );
    const mayShrinkNow = (): boolean => pass < MOST_PASSES && mayShrink();
    await eachInOrder(
      groups,
      hasTime,
      (group) => testFor(suite, group, mayShrinkNow),
      ({ test, kills }) => {
        if (!test || kills.length === 0) return;
        suite.tests.push(test);
        for (const kill of kills) {
          suite.record(test, kill);
          goal.catches.delete(kill.variant);
        }
      },
    );
  }
  for (const variant of goal.catches.keys()) goal.reopen(variant);
  goal.catches.clear();
}
