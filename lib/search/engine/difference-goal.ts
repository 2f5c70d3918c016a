// The goal of telling variants from the original: first make each give another value, then make that show.
import { readTrace } from '../../base/events/trace';
import { below } from '../../base/random/draws';
import { digest } from '../../base/structures/digests';
import type { Failure } from '../../kernel/judge';
import type { Variant } from '../../kernel/subject';
import type { Baseline } from '../../mutation/runs/baseline';
import { fieldsOf, numberIn } from '../inputs/fields';
import type { Script } from '../inputs/script';
import { byWeight } from '../inputs/values';
import { closeIn, compose, withUnroundNumbers } from '../inputs/variations';
import type { Try } from './explorer';
import { fannedOut } from './fan-out';
import type { Task } from './pipeline';
import type { Goal, Search } from './search';
import type { Oracle, Trial } from './trial-runner';
import { VariantIndex } from './variant-index';

export interface Kill {
  variant: Variant;
  oracle: Oracle;
  failure: Failure;
  /** Where the trace first differs. */
  channel?: string;
}

/** A script, not yet shrunk, that kills a variant. */
export interface Catch extends Kill {
  trial: Trial;
}

interface Pursuit {
  /** The run that came nearest. */
  trial: Trial;
  /** Zero once the variant gives another value, and Infinity if it is only reached. */
  distance: number;
  aims: number;
  misses: number;
  /** The courses of the runs in which it did not show. */
  courses: Set<string>;
}

interface AimedTry extends Try {
  aim?: Variant;
  base?: Trial;
}

/** A script may drift at the same distance, which is how it crosses a plateau, but not grow for ever. */
const DRIFT_STEPS = 30;
/** A run of a part with more work than this gets fewer runs of variants. */
const CHEAP_WORK = 100;
const MOST_SEEDS = 20;
const MOST_WATCHED = 300;
/** After about this many runs in vain, a variant is run on only half of the tries that might kill it. */
const PATIENCE = { same: 0.5, usual: 3, news: 30 };
/** The variant that a try was made for gets this many times the patience. */
const AIMED = 20;
const AIMS_DRAWN = 6;
const WITH_A_DISTANCE = 3;
/** Of the variants that have been run before, so that those which never show cannot use up the time. */
const MOST_RERUNS = { usual: 4, news: 30 };
/** A field with more values than this is a measurement, and no value of it is news. */
const MOST_STATES = 12;

/** Counts that differ little are alike: 1, 2, 3, 4 to 7, 8 to 15, and so on. */
const bucket = (count: number): number => (count < 4 ? count : 2 + Math.floor(Math.log2(count)));

/** With nothing to show a change in, or much more work. */
const isWorse = ({ baseline: one }: Trial, { baseline: other }: Trial): boolean =>
  (one.outputs === 0 && other.outputs > 0) || one.work > Math.max(CHEAP_WORK, other.work);

export class DifferenceGoal implements Goal<AimedTry> {
  /** Not yet killed by the goal's oracle. */
  readonly live: Set<Variant>;
  /** In the order found. Under a specification, a catch by the trace alone stands until there is a better one. */
  readonly catches = new Map<Variant, Catch>();
  private readonly index: VariantIndex;
  /** The user's scenarios come first, as they may be nearer to a variant than any try. */
  private readonly seeds: Script[];
  private readonly pursuits = new Map<Variant, Pursuit>();
  /** Those that were reached. It may still hold some that have been killed. */
  private readonly pursued: Variant[] = [];
  /** Killed by the trace, where the specification is the oracle. */
  private readonly holes = new Set<Variant>();
  private readonly features = new Set<string>();
  private readonly states = new Map<string, Set<string>>();

  constructor(
    private readonly search: Search,
    variants: Variant[],
    readonly oracle: Oracle,
  ) {
    this.live = new Set(variants);
    this.seeds = search.parts.isFocused ? [] : search.parts.catalogue.seeds.slice(0, MOST_SEEDS);
    this.index = new VariantIndex(variants, search.parts);
  }

  liveIn(trial: Pick<Trial, 'reached' | 'script'>): Variant[] {
    return this.index.reachedIn(trial).filter((variant) => this.live.has(variant));
  }

  missesOf(variant: Variant): number {
    return this.pursuits.get(variant)?.misses ?? 0;
  }

  /** Runs the variant. Under a specification, a kill by the trace alone is looked for too, until there is one. */
  async test(baseline: Baseline, variant: Variant, oracle?: Oracle): Promise<Kill | undefined> {
    const mayBeHole = this.oracle === 'specification' && !this.holes.has(variant);
    for (const each of oracle ? [oracle] : mayBeHole ? [this.oracle, 'trace' as const] : [this.oracle]) {
      const { failure, run } = await this.search.runner.judge(baseline, variant, each);
      if (failure)
        return {
          variant,
          oracle: each,
          failure,
          channel: failure.by === 'trace' ? run.differingChannel : undefined,
        };
    }
    return undefined;
  }

  /** Takes note of a run of the variant. */
  settle(variant: Variant, kill: Kill | undefined): void {
    const pursuit = this.pursuits.get(variant);
    if (kill?.oracle === this.oracle) this.live.delete(variant);
    else if (pursuit) pursuit.misses += 1;
    if (kill && kill.oracle !== this.oracle) this.holes.add(variant);
  }

  /** For a catch that could not be confirmed. */
  reopen(variant: Variant): void {
    this.holes.delete(variant);
    this.live.add(variant);
    this.pursued.push(variant);
  }

  /** Notes how near a run came to each variant, and gives those that might differ in it. */
  measure(trial: Trial, variants = this.liveIn(trial)): Variant[] {
    return variants.filter((variant) => {
      const watched = trial.watchResults?.[variant.id];
      if (watched?.reached === 0) return false;
      const distance = watched?.changed ? 0 : (watched?.distance ?? Infinity);
      const known = this.pursuits.get(variant);
      const longest = Math.max(distance === 0 ? DRIFT_STEPS : 0, known?.trial.script.steps.length ?? 0);
      if (!known) {
        this.pursuits.set(variant, { trial, distance, aims: 0, misses: 0, courses: new Set() });
        this.pursued.push(variant);
      } else if (
        distance < known.distance ||
        (distance === known.distance && trial.script.steps.length <= longest && !isWorse(trial, known.trial))
      )
        Object.assign(known, { trial, distance });
      return watched?.changed !== 0;
    });
  }

  propose(): AimedTry | undefined {
    const { random, moves, corpus } = this.search;
    const seed = this.seeds.shift();
    if (seed) return { script: seed };
    const aim = random() < 0.85 ? this.drawAim() : undefined;
    const pursuit = aim && this.pursuits.get(aim);
    const base =
      (aim && random() < 0.25 ? corpus.anyAt(aim.element) : undefined) ?? pursuit?.trial ?? corpus.any();
    if (!base) return undefined;
    const { script } = base;
    const words = aim?.description.match(/\d+\.\d+|[\p{L}\d_]+/gu) ?? [];
    const numbers = words.flatMap((word) => numberIn(word) ?? []);
    const chooser = {
      ...moves.chooserFor(script),
      distance: pursuit?.distance,
      words: new Set(words),
      numbers,
    };
    if (!aim || !pursuit)
      return { base, script: random() < 0.5 ? compose(script, chooser) : moves.varied(base, chooser) };
    pursuit.aims += 1;

    // One that differs already has to be made to show. Of one that cannot be watched, either may be true.
    const [toDiffer, toShow] =
      pursuit.distance === 0 ? [0.2, 1] : pursuit.distance === Infinity ? [1, 0.7] : [1, 0.1];
    const { element } = aim;
    const made = byWeight(random, [
      [2 * toDiffer, () => closeIn(script, chooser)],
      [2 * toDiffer, () => moves.solved(base, element)],
      [1 + 4 * toDiffer, () => fannedOut(script, chooser)],
      [toDiffer, () => moves.answered(base, element)],
      [toDiffer, () => moves.prepared(base)],
      [2 * toShow, () => moves.followedUp(base)],
      [toShow, () => moves.solved(base)],
      [(base.baseline.outputs > 0 ? 0.5 : 3) * toShow, () => moves.inOpenScene(base)],
      [toShow, () => moves.waited(base)],
      [0.7, () => withUnroundNumbers(script, random)],
      [1, () => moves.revisited(base, element)],
      [2, () => moves.timed(base, element)],
      [4, () => moves.varied(base, chooser)],
    ]);
    return { aim, base, script: made ?? script };
  }

  watched(script: Script, tried?: AimedTry): Variant[] {
    if (this.live.size <= MOST_WATCHED && !script.settings?.focus) return [...this.live];
    const near = tried?.base ? this.liveIn(tried.base) : [];
    const from = below(this.search.random, Math.max(1, near.length - MOST_WATCHED + 1));
    return [...new Set([...(tried?.aim ? [tried.aim] : []), ...near.slice(from, from + MOST_WATCHED)])];
  }

  learn(trial: Trial, reachesNews: boolean, watched: Variant[], tried?: AimedTry): Task[] {
    const { random, corpus } = this.search;
    // Input that only breaks the subject would make a test that pins the breakage.
    if (!reachesNews && trial.baseline.errors.length > (tried?.base?.baseline.errors.length ?? 0)) return [];
    const asked = new Set(watched);
    // Of one that was not watched, a run says too little to spend another on it.
    const variants = this.liveIn(trial).filter(
      (variant) => reachesNews || asked.has(variant) || this.missesOf(variant) === 0,
    );
    const showsNews = this.hasNewFeature(trial);
    if (showsNews && !reachesNews) corpus.keep(trial);
    const sort = reachesNews || showsNews ? 'news' : 'usual';
    const candidates = this.measure(trial, variants).sort(
      (one, other) => this.missesOf(one) - this.missesOf(other),
    );
    const course = digest(`${trial.baseline.outputs} ${[...trial.reached].sort().join()}`);
    const thrift = trial.script.settings?.focus ? Math.min(1, CHEAP_WORK / trial.baseline.work) : 1;
    let reruns = thrift * MOST_RERUNS[sort];
    const isWorthARun = (variant: Variant): boolean => {
      const misses = this.missesOf(variant);
      const { courses } = this.pursuits.get(variant) as Pursuit;
      const patience = thrift * (courses.has(course) ? PATIENCE.same : PATIENCE[sort]);
      const isLucky = (runs: number): boolean => random() < runs / (runs + misses);
      const isDue =
        misses === 0 ||
        (variant === tried?.aim ? isLucky(AIMED * patience) : isLucky(patience) && reruns-- > 0);
      if (isDue) courses.add(course);
      return isDue;
    };
    return candidates.filter(isWorthARun).map((variant) => async () => {
      const kill = this.live.has(variant) ? await this.test(trial.baseline, variant) : undefined;
      return () => {
        if (!this.live.has(variant) || (kill?.oracle !== this.oracle && kill && this.holes.has(variant)))
          return;
        this.settle(variant, kill);
        if (!kill) return;
        this.catches.delete(variant);
        this.catches.set(variant, { ...kill, trial });
      };
    });
  }

  /** The least tried of a few. One whose distance shows the way gets more tries, as it is seldom equivalent. */
  private drawAim(): Variant | undefined {
    const { pursued } = this;
    const drawn: Variant[] = [];
    while (drawn.length < AIMS_DRAWN && pursued.length > 0) {
      const at = below(this.search.random, pursued.length);
      if (this.live.has(pursued[at] as Variant)) drawn.push(pursued[at] as Variant);
      else pursued.splice(at, 1);
    }
    const effort = (variant: Variant): number => {
      const { aims = 0, distance = 0 } = this.pursuits.get(variant) ?? {};
      return (aims + 1) / (distance > 0 && distance < Infinity ? WITH_A_DISTANCE : 1);
    };
    return drawn.sort((one, other) => effort(one) - effort(other))[0];
  }

  private hasNewFeature(trial: Trial): boolean {
    const known = this.features.size;
    for (const feature of this.featuresOf(trial)) this.features.add(feature);
    return this.features.size > known;
  }

  /** How often a variant differs, how often an output speaks, and from which state to which it changes. */
  private *featuresOf({ baseline, watchResults = {} }: Trial): Generator<string> {
    for (const [id, { changed }] of Object.entries(watchResults))
      if (changed) yield `${id} changed ${bucket(changed)}`;
    const counts = new Map<string, number>();
    const latest = new Map<string, string>();
    for (const { channel, data } of baseline.outputs > 0 ? readTrace(baseline.traceFile) : []) {
      counts.set(channel, (counts.get(channel) ?? 0) + 1);
      for (const { path, value } of fieldsOf(data)) {
        const field = `${channel} ${path.join()}`;
        const states = this.states.get(field) ?? new Set();
        if (states.size > MOST_STATES) continue;
        const state = JSON.stringify(value);
        this.states.set(field, states.add(state));
        yield `${field} from ${latest.get(field)} to ${state}`;
        latest.set(field, state);
      }
    }
    for (const [channel, count] of counts) yield `${channel} gave ${bucket(count)}`;
  }
}
