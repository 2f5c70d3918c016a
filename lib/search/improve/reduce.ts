// Makes the suite smaller, and loses no kill and nothing that it reaches.
import { addTo } from '../../base/structures/groups';
import type { Variant } from '../../kernel/subject';
import type { Kill } from '../engine/difference-goal';
import { eachInOrder } from '../engine/pipeline';
import { withoutSpareSteps } from '../engine/shrink';
import type { Trial } from '../engine/trial-runner';
import { VariantIndex } from '../engine/variant-index';
import { bundled, MOST_OUTPUTS, type Bundle } from './bundles';
import type { Suite, Test } from './suite';

const MOST_TAKERS_TRIED = 3;
const MOST_DROPS_TRIED = 12;

/** The points for whose sake alone a test is kept. */
export type IsGoal = (point: string) => boolean;

/** Drops tests that reach no goal alone, the first first, as long as `mayGo` agrees. */
class Dropper {
  private readonly holders = new Map<string, number>();
  readonly kept: Set<Test>;

  constructor(
    private readonly suite: Suite,
    private readonly isGoal: IsGoal,
  ) {
    this.kept = new Set(suite.tests);
    for (const test of suite.tests) this.count(test, 1);
  }

  isSpare({ reached }: Test): boolean {
    return [...reached].every((point) => !this.isGoal(point) || this.holders.get(point) !== 1);
  }

  drop(test: Test): void {
    this.kept.delete(test);
    this.count(test, -1);
    this.suite.tests = [...this.kept];
  }

  private count({ reached }: Test, change: number): void {
    for (const point of reached) this.holders.set(point, (this.holders.get(point) ?? 0) + change);
  }
}

/** Those that kill nothing, and reach nothing that the others do not. It takes no run. */
export function dropIdle(suite: Suite, isGoal: IsGoal): void {
  const dropper = new Dropper(suite, isGoal);
  for (const test of suite.tests.toReversed())
    if (test.kills.size === 0 && dropper.isSpare(test)) dropper.drop(test);
}

/** Drops each test whose variants the others kill too, and hands those variants over. */
export async function dropNeedless(suite: Suite, isGoal: IsGoal, hasTime: () => boolean): Promise<void> {
  const dropper = new Dropper(suite, isGoal);
  const index = new VariantIndex(
    suite.tests.flatMap(({ kills }) => [...kills.keys()]),
    suite.search.parts,
  );
  const reaching = new Map<Variant, Test[]>();
  for (const test of suite.tests.toReversed())
    for (const variant of index.reachedIn(test))
      if (suite.mayKill(test, variant)) addTo(reaching, variant, test);

  const takersOf = async (test: Test): Promise<[Test, Kill][] | undefined> => {
    const others = (variant: Variant): Test[] =>
      reaching.get(variant)?.filter((other) => other !== test && dropper.kept.has(other)) ?? [];
    const wanted = [...test.kills.values()].map((kill) => ({ ...kill, others: others(kill.variant) }));
    if (!dropper.isSpare(test) || wanted.some(({ others: some }) => some.length === 0)) return undefined;
    const takers: [Test, Kill][] = [];
    for (const { variant, oracle, others: some } of wanted.sort(
      (one, other) => one.others.length - other.others.length,
    )) {
      const before = takers.length;
      for (const other of some.slice(0, MOST_TAKERS_TRIED)) {
        const kill = takers.length === before && hasTime() && (await suite.tryOn(other, variant, oracle));
        if (kill) takers.push([other, kill]);
      }
      if (takers.length === before) return undefined;
    }
    return takers;
  };
  const weight = ({ kills, events }: Test): number => kills.size / (MOST_OUTPUTS + events.length);
  await eachInOrder(
    suite.tests.toSorted((one, other) => weight(one) - weight(other)),
    hasTime,
    takersOf,
    (takers, test) => {
      // Meanwhile it may have taken kills over, or its takers may have gone.
      if (
        takers?.length !== test.kills.size ||
        !takers.every(([taker]) => dropper.kept.has(taker)) ||
        !dropper.isSpare(test)
      )
        return;
      dropper.drop(test);
      for (const [taker, kill] of takers) taker.kills.set(kill.variant, kill);
    },
  );
}

/** Whether `test` kills all that `other` does. If so, it now has those kills too. */
async function takesOver(suite: Suite, test: Test, other: Test, hasTime: () => boolean): Promise<boolean> {
  const kills: Kill[] = [];
  for (const { variant, oracle } of other.kills.values()) {
    const kill = hasTime() && (await suite.tryOn(test, variant, oracle));
    if (!kill) return false;
    kills.push(kill);
  }
  for (const kill of kills) test.kills.set(kill.variant, kill);
  return true;
}

/** Drops the steps that a test can do without, from the longest tests first. */
export async function shortenLong(suite: Suite, isGoal: IsGoal, hasTime: () => boolean): Promise<void> {
  const { search, goal } = suite;
  const shortened = async (old: Test): Promise<Test | undefined> => {
    const goals = [...old.reached].filter(isGoal);
    // A variant that one step was there for is likely to need the next one too.
    let kills = [...old.kills.values()].toReversed();
    const holds = async ({ passes, reached, baseline, watchResults }: Trial): Promise<boolean> => {
      if (
        !passes ||
        baseline.errors.length > old.baseline.errors.length ||
        !goals.every((point) => reached.has(point))
      )
        return false;
      if (kills.some(({ variant }) => watchResults?.[variant.id]?.changed === 0)) return false;
      for (const kill of kills) {
        if (hasTime() && (await goal.test(baseline, kill.variant, kill.oracle))) continue;
        kills = [kill, ...kills.filter((other) => other !== kill)];
        return false;
      }
      return true;
    };
    const watch = [...old.kills.keys()];
    const { script } = await withoutSpareSteps(search, old, {
      holds,
      hasTime,
      watch,
      traceName: search.runner.newTraceName(),
      mostChecks: MOST_DROPS_TRIED,
    });
    const test = script === old.script ? undefined : await suite.establish(script, watch);
    return test &&
      goals.every((point) => test.reached.has(point)) &&
      (await takesOver(suite, test, old, hasTime))
      ? test
      : undefined;
  };
  const isQuick = ({ kills }: Test): boolean =>
    [...kills.values()].every(({ failure }) => failure.by !== 'runaway');
  const long = suite.tests.filter((test) => test.script.steps.length > 2 && isQuick(test));
  await eachInOrder(
    long.sort((one, other) => other.script.steps.length - one.script.steps.length),
    hasTime,
    shortened,
    (test, old) => {
      if (test) suite.tests = suite.tests.map((each) => (each === old ? test : each));
    },
  );
}

type Member = { trial: Test; outputs: number };

/** Puts short tests of one part together. Those with the fewest kills come first, as each kill must be seen again. */
export async function mergeShort(suite: Suite, isGoal: IsGoal, hasTime: () => boolean): Promise<void> {
  const { search } = suite;
  const members = suite.tests
    .toSorted((one, other) => one.kills.size - other.kills.size)
    .map((trial) => ({ trial, outputs: suite.asWritten(trial).events.length }));
  const cost = ({ members: some }: Bundle<Member>): number =>
    some.reduce((sum, { trial }) => sum + trial.kills.size, 0) / (some.length - 1);
  const bundles = bundled(members, search.map).filter((bundle) => bundle.members.length > 1);

  const merged = async ({
    script,
    members: some,
  }: Bundle<Member>): Promise<{ test: Test; replaced: Test[] } | undefined> => {
    const reached = new Set(some.flatMap(({ trial }) => [...trial.reached]));
    const short = search.trimmed({
      ...(some[0] as Member).trial,
      script: search.parts.complete(script),
      reached,
    }).script;
    const test = await suite.establish(short, []);
    if (
      !test ||
      test.baseline.errors.length > some.reduce((sum, { trial }) => sum + trial.baseline.errors.length, 0)
    )
      return undefined;
    const replaced: Test[] = [];
    for (const { trial } of some) {
      if (![...trial.reached].every((point) => !isGoal(point) || test.reached.has(point))) continue;
      if (await takesOver(suite, test, trial, hasTime)) replaced.push(trial);
    }
    return replaced.length > 1 && suite.asWritten(test).events.length <= MOST_OUTPUTS + 2
      ? { test, replaced }
      : undefined;
  };
  await eachInOrder(
    bundles.sort((one, other) => cost(one) - cost(other)),
    hasTime,
    merged,
    (result) => {
      if (result)
        suite.tests = [...suite.tests.filter((test) => !result.replaced.includes(test)), result.test];
    },
  );
}
