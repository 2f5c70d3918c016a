// The goal of telling two versions apart: come to an edit, and then make what it does show.
import { isDeepStrictEqual } from 'node:util';
import { pick } from '../../base/random/draws';
import { digest } from '../../base/structures/digests';
import type { Edit } from '../../kernel/comparison/versions';
import type { Variant } from '../../kernel/subject';
import type { Try } from '../engine/explorer';
import type { Task } from '../engine/pipeline';
import type { Goal } from '../engine/search';
import type { Trial } from '../engine/trial-runner';
import { numberIn } from '../inputs/fields';
import type { Script } from '../inputs/script';
import { byWeight } from '../inputs/values';
import { compose, withUnroundNumbers } from '../inputs/variations';
import type { Aim } from './aim';
import type { PairTrial } from './pair-runner';
import { TWISTS } from './twists';
import type { TwistContext } from './twists/twist';

/** Of the tries that come to one edit, this many get every twist. */
const MOST_PLANNED = 5;
const MOST_BASES = 24;
const PLANNED_SHARE = 0.65;
const LONGEST_BASE = 12;
/** What a try counts as, if it is made for an edit that has shown a difference already, or that none has come to. */
const EFFORT = { shown: 6, unreached: 2 };

interface Pursuit {
  /** Tries that came to the edit, each by another course. Until one has, those of the sources that lead to it. */
  bases: Trial[];
  /** Those after which the versions remember different things. */
  astray: Trial[];
  plans: Iterator<Script>[];
  planned: number;
  courses: Set<string>;
  tries: number;
}

/** Where the two runs left different values behind. */
function storedOtherwise({ runs: { old, new: now } }: PairTrial): string[] {
  if (!old || !now) return [];
  const values = [old, now].map(({ stored }) => new Map(stored.map(({ key, value }) => [key, { value }])));
  const keys = new Set(values.flatMap((each) => [...each.keys()]));
  return [...keys].filter((key) => !isDeepStrictEqual(values[0]?.get(key), values[1]?.get(key)));
}

export class DivergenceGoal implements Goal {
  /** The edits that a try has come to. */
  readonly reached = new Set<Edit>();
  private readonly pursuits = new Map<Edit, Pursuit>();

  constructor(
    private readonly context: TwistContext,
    private readonly aim: Aim,
    /** Tried first. */
    private readonly seeds: Script[],
    private readonly onChanges: (trial: PairTrial) => void,
  ) {}

  watched(): Variant[] {
    return [];
  }

  propose(): Try | undefined {
    const seed = this.seeds.shift();
    if (seed) return { script: seed };
    const { random } = this.context.search;
    const all = [...this.pursuits];
    // While edits are still to be reached, the search's own tries get their share of the time.
    if (all.length === 0 || random() > 0.4 + this.reached.size / this.aim.edits.length) return undefined;
    const effort = ([edit, { tries }]: [Edit, Pursuit]): number =>
      (this.aim.shown.has(edit) ? EFFORT.shown : this.reached.has(edit) ? 1 : EFFORT.unreached) * (tries + 1);
    const drawn = [pick(random, all), pick(random, all), pick(random, all)];
    const [edit, pursuit] = drawn.sort((one, other) => effort(one) - effort(other))[0] as [Edit, Pursuit];
    pursuit.tries += 1;
    const script =
      (random() < PLANNED_SHARE ? nextOf(pursuit.plans) : undefined) ?? this.byChance(edit, pursuit);
    return { script };
  }

  learn(given: Trial, isNews: boolean): Task[] {
    const trial = given as PairTrial;
    const { random, corpus } = this.context.search;
    const keys = storedOtherwise(trial);
    const course = digest(`${keys.join()} ${trial.baseline.outputs > 0} ${[...trial.reached].sort().join()}`);
    const met = this.aim.editsIn(trial);
    for (const edit of met.filter((each) => !this.reached.has(each))) {
      this.reached.add(edit);
      this.pursuits.delete(edit);
    }
    for (const edit of [
      ...met,
      ...this.aim.editsAhead(trial.script).filter((each) => !this.reached.has(each)),
    ]) {
      const pursuit = this.pursuits.get(edit) ?? {
        bases: [],
        astray: [],
        plans: [],
        planned: 0,
        courses: new Set(),
        tries: 0,
      };
      this.pursuits.set(edit, pursuit);
      if (pursuit.courses.size === pursuit.courses.add(course).size) continue;
      if (trial.script.steps.length > LONGEST_BASE && pursuit.bases.length > 0) continue;
      for (const list of keys.length > 0 ? [pursuit.bases, pursuit.astray] : [pursuit.bases])
        list[list.length < MOST_BASES ? list.length : 1 + Math.floor(random() * (MOST_BASES - 1))] = trial;
      if (!isNews && pursuit.bases.length === 1) corpus.keep(trial);
      const isPlain = trial.baseline.errors.length === 0 && !trial.isRough;
      if (pursuit.planned < (isPlain ? MOST_PLANNED : 1)) {
        pursuit.planned += 1;
        pursuit.plans.push(this.plan(trial, edit));
      }
    }
    if (trial.changes.length > 0) this.onChanges(trial);
    return [];
  }

  /** One of each twist in turn, so that a long one holds none back. Each is worked out when its turn comes. */
  private *plan({ script, clues }: Trial, { at }: Edit): Generator<Script> {
    const { context } = this;
    const solved = (): Script[] =>
      clues.flatMap((clue) =>
        at.includes(clue.element) ? context.search.moves.solutions(script, clue) : [],
      );
    const lists = [solved, ...TWISTS.map((twist) => () => twist(script, context))].map(function* (make) {
      yield* make();
    });
    for (let next; (next = nextOf(lists));) yield next;
  }

  private byChance({ at }: Edit, { bases, astray }: Pursuit): Script {
    const { context } = this;
    const { random, moves } = context.search;
    const base = pick(random, astray.length > 0 && random() < 0.5 ? astray : bases);
    const element = pick(random, at) ?? '';
    const numbers = context.edited.flatMap((constant) => numberIn(constant) ?? []);
    const chooser = { ...moves.chooserFor(base.script), numbers };
    let script =
      byWeight(random, [
        [4, () => base.script],
        [3, () => moves.solved(base, element)],
        [2, () => moves.solved(base)],
        [1, () => moves.answered(base, element)],
        [2, () => moves.prepared(base)],
        [2, () => moves.followedUp(base)],
        [1, () => moves.inOpenScene(base)],
        [1, () => moves.revisited(base, element)],
        [1, () => moves.timed(base, element)],
        [0.5, () => withUnroundNumbers(base.script, random)],
        [1, () => compose(base.script, chooser)],
        [5, () => moves.varied(base, chooser)],
      ]) ?? base.script;
    for (let left = pick(random, script === base.script ? [1, 2, 2, 3] : [0, 0, 1, 1, 2]); left > 0; left--)
      script = pick(random, pick(random, TWISTS)(script, context)) ?? script;
    return script;
  }
}

/** Takes one from each in turn. */
function nextOf(queue: Iterator<Script>[]): Script | undefined {
  for (let scripts; (scripts = queue.shift());) {
    const next = scripts.next();
    if (next.done) continue;
    queue.push(scripts);
    return next.value;
  }
  return undefined;
}
