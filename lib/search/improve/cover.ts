// The first tests: few short scripts that between them reach all that the search has reached.
import { shuffled } from '../../base/random/draws';
import { addTo } from '../../base/structures/groups';
import type { Variant } from '../../kernel/subject';
import { waitsOf } from '../engine/agenda';
import type { Budget } from '../engine/budget';
import { costOf, pointsOf } from '../engine/corpus';
import type { Kill } from '../engine/difference-goal';
import { eachInOrder } from '../engine/pipeline';
import type { Search } from '../engine/search';
import { shrink } from '../engine/shrink';
import type { Trial } from '../engine/trial-runner';
import { bundled, MOST_OUTPUTS, type Bundle } from './bundles';
import type { Suite, Test } from './suite';

/** A script, and the points that it is there for. */
interface Chosen {
  trial: Trial;
  points: string[];
  outputs: number;
}

const MOST_CHECKS = 25;
const MOST_TESTS_FOR_A_VARIANT = 3;

const reachesAll = ({ reached }: Trial, points: string[]): boolean =>
  points.every((point) => reached.has(point));

/** Greedily: the one that reaches the most new points for its length comes next. */
function choose(trials: Trial[], isDone: Set<string>): Chosen[] {
  const worth = (trial: Trial, points: string[]): number => points.length / (5 + costOf(trial));
  const open = trials.map((trial) => ({ trial, points: pointsOf(trial), worth: Infinity }));
  const chosen: Chosen[] = [];
  for (let best; (best = open.pop());) {
    const points = best.points.filter((point) => !isDone.has(point));
    const now = { trial: best.trial, points, worth: worth(best.trial, points) };
    if (points.length === 0) continue;
    if (now.worth < (open.at(-1)?.worth ?? 0)) {
      open.splice(open.findLastIndex((other) => other.worth <= now.worth) + 1, 0, now);
      continue;
    }
    chosen.push({
      trial: best.trial,
      points: points.filter((point) => now.trial.reached.has(point)),
      outputs: best.trial.baseline.outputs,
    });
    for (const point of points) isDone.add(point);
  }
  return chosen;
}

/** As short as its points allow, and then with the time for its timers to show what they do. */
async function tidied(
  search: Search,
  { trial: found, points }: Chosen,
  hasTime: () => boolean,
): Promise<Trial> {
  const holds = (other: Trial): boolean =>
    other.passes &&
    reachesAll(other, points) &&
    (other.baseline.outputs > 0 || found.baseline.outputs === 0) &&
    (other.script.steps.length > 0 || found.script.steps.length === 0 || points.length > 0) &&
    other.baseline.errors.length <= found.baseline.errors.length &&
    other.baseline.outputs <= Math.max(found.baseline.outputs, MOST_OUTPUTS);
  const trial = await shrink(search, found, { holds, hasTime, mostChecks: MOST_CHECKS, clues: true });
  for (const tail of waitsOf(trial.script.entries).toReversed()) {
    if (tail <= trial.script.tail || !hasTime()) break;
    const waited = await search.runner.play(search.parts.complete({ ...trial.script, tail }), {
      clues: true,
    });
    if (waited?.baseline.outputs === trial.baseline.outputs) break;
    if (waited && holds(waited)) return search.trimmed(waited);
  }
  return trial;
}

async function established(suite: Suite, { script, members }: Bundle<Chosen>): Promise<Test[]> {
  const { search, goal } = suite;
  const reached = new Set(members.flatMap(({ trial }) => [...trial.reached]));
  const whole = search.parts.complete(script);
  const watch = goal.liveIn({ reached, script: whole });
  const short = search.trimmed({ ...(members[0] as Chosen).trial, script: whole, reached }).script;
  const test = await suite.establish(short, watch);
  const isWithin = (chosen: Chosen): boolean => test !== undefined && reachesAll(test, chosen.points);
  if (members.length === 1)
    return [isWithin(members[0] as Chosen) ? test : await suite.establish(whole, watch)].flatMap(
      (each) => each ?? [],
    );
  // Together they may do far more than apart, as where one starts a timer that ticks through the other's wait.
  const isKept =
    test !== undefined && test.events.length <= 2 * MOST_OUTPUTS && members.filter(isWithin).length > 1;
  const rest = members.filter((member) => !isKept || !isWithin(member));
  const alone = await Promise.all(
    rest.map((member) => established(suite, { script: member.trial.script, members: [member] })),
  );
  return [...(isKept ? [test] : []), ...alone.flat()];
}

/** Adds tests for what the search has reached and no test has. `isWanted` says which runs are worth one. */
export async function addCover(
  suite: Suite,
  budget: Budget,
  isWanted: (trial: Trial) => boolean,
): Promise<void> {
  const { search } = suite;
  const isDone = new Set(suite.tests.flatMap(({ reached }) => [...reached]));
  const holders = [...search.corpus.holders].flatMap(([point, { trial }]) =>
    isDone.has(point) ? [] : trial,
  );
  const trials = [...new Set(holders)].filter(isWanted);
  const isClean = ({ isRough, baseline }: Trial): boolean => !isRough && baseline.errors.length === 0;
  const chosen = [...choose(trials.filter(isClean), isDone), ...choose(trials, isDone)];

  const mayTidy = budget.portion(0.15);
  await eachInOrder(
    chosen,
    mayTidy,
    (each) => tidied(search, each, mayTidy),
    (trial, each) => Object.assign(each, { trial, outputs: trial.baseline.outputs }),
  );
  const rank = ({ members }: Bundle<Chosen>): number =>
    members.reduce((sum, { points }) => sum + points.length, 0);
  const bundles = bundled(chosen, search.map).sort((one, other) => rank(other) - rank(one));
  await eachInOrder(
    bundles,
    budget.portion(0.7),
    (bundle) => established(suite, bundle),
    (tests) => suite.tests.push(...tests),
  );
}

/** What a first pass over the variants has done so far. */
export interface Pass {
  /** In the order tried, which is random. */
  readonly tried: Variant[];
  /** Those that a test may kill, and that there was no time for. */
  readonly untried: Variant[];
}

/** Runs each live variant on the suite's tests in which it might differ. It is a fair sample wherever it is cut off. */
export class FirstPass implements Pass {
  readonly tried: Variant[] = [];
  private readonly candidates = new Map<Variant, Test[]>();
  private readonly order: Variant[];

  constructor(private readonly suite: Suite) {
    // One that shows more for less is likelier to kill, and quicker.
    const promise = ({ baseline: { work, outputs } }: Test): number => Math.min(outputs, 4) / (100 + work);
    for (const test of suite.tests.toSorted((one, other) => promise(other) - promise(one)))
      for (const variant of suite.goal.measure(test)) addTo(this.candidates, variant, test);
    this.order = shuffled(suite.search.random, [...this.candidates.keys()]);
  }

  get untried(): Variant[] {
    return this.order.slice(this.tried.length);
  }

  run(hasTime: () => boolean, onResult: () => void): Promise<void> {
    const { suite } = this;
    const firstKill = async (variant: Variant): Promise<[Test, Kill] | undefined> => {
      for (const test of this.candidates.get(variant)?.slice(0, MOST_TESTS_FOR_A_VARIANT) ?? []) {
        const kill = await suite.tryOn(test, variant);
        if (kill) return [test, kill];
      }
      return undefined;
    };
    return eachInOrder(this.order, hasTime, firstKill, (found, variant) => {
      this.tried.push(variant);
      if (found) suite.record(...found);
      else suite.goal.settle(variant, undefined);
      onResult();
    });
  }
}
