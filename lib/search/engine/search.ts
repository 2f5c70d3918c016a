// Looks for scripts on which variants and the original differ.
import { pick } from '../../base/random/draws';
import { type Random, seededRandom } from '../../base/random/seeded';
import type { Json } from '../../base/input/json';
import type { Variant } from '../../kernel/subject';
import { watchResultOf } from '../../mutation/runs/watching';
import { Corpus } from './corpus';
import { numberIn } from '../inputs/fields';
import type { TrialRunner, OriginalFailure, Oracle, Trial } from './trial-runner';
import type { Script } from '../inputs/script';
import { closeIn, compose, vary } from '../inputs/variations';
import type { Vocabulary } from '../inputs/vocabulary';

/** A script, not yet shrunk, that kills a variant by an oracle. */
export interface Kill {
  variant: Variant;
  oracle: Oracle;
  script: Script;
}

export interface Try {
  script: Script;
  /** The variant that it was made for. */
  aim?: Variant;
}

/** Tries are made and judged in rounds of a fixed size, so that the result does not depend on the workers. */
export const ROUND = 8;
/** After about this many runs in vain, a variant is run on only half of the ordinary tries that might kill it. */
const PATIENCE = 6;
const PATIENCE_FOR_NEWS = 60;
const MOST_ORIGINAL_FAILURES = 10;
const MOST_COMPARED = 200;

export class Search {
  tries = 0;
  /** In the order found. Under a specification, a catch by the trace alone stands until there is a better one. */
  readonly catches = new Map<Variant, Kill>();
  readonly originalFailures = new Map<string, OriginalFailure & { script: Script }>();
  live: Variant[];
  private readonly corpus = new Corpus();
  private readonly misses = new Map<Variant, number>();
  /** What the original does wrong on the user's own scenarios is no find. */
  private readonly excused = new Set<string>();
  protected readonly random: Random;

  constructor(
    private readonly runner: TrialRunner,
    protected readonly vocabulary: Vocabulary,
    private readonly seeds: Script[],
    targets: Variant[],
    private readonly oracle: Oracle,
  ) {
    this.live = targets;
    this.random = seededRandom(runner.settings.seed, 'improve');
  }

  /** Learns from the user's scenarios. They count as no tries. */
  async begin(): Promise<void> {
    const plays = await this.runner.pool.map(this.seeds, (script, at) =>
      this.runner.calibrate(script, `seed-${at}`, this.live),
    );
    for (const { key } of plays.flatMap((play) => play?.originalFailures ?? [])) this.excused.add(key);
    await this.judge(plays, []);
  }

  async round(size = ROUND): Promise<void> {
    const tries = Array.from({ length: size }, () => this.nextTry());
    const plays = await this.runner.pool.map(tries, ({ script }, at) =>
      this.runner.play(script, `try-${at}`, this.live),
    );
    this.tries += size;
    await this.judge(plays, tries);
  }

  protected nextTry(): Try {
    const { random, vocabulary, corpus } = this;
    const any = (): Script => corpus.any(random) ?? { steps: [], tail: 0 };
    const draw = random();
    if (draw < 0.15 || this.tries < 2 * ROUND) return { script: compose(any(), { random, vocabulary }) };
    const aim = draw < 0.65 && this.live.length > 0 ? pick(random, this.live) : undefined;
    const lead = aim && corpus.nearestTo(aim);
    const words = aim?.description.match(/\d+\.\d+|[\p{L}\d_]+/gu) ?? [];
    const numbers = words.flatMap((word) => numberIn(word) ?? []);
    const chooser = { random, vocabulary, distance: lead?.distance, words: new Set(words), numbers };
    const closer = lead?.distance && random() < 0.5 ? closeIn(lead.script, chooser) : undefined;
    return { aim, script: closer ?? vary(lead?.script ?? any(), chooser, any()) };
  }

  private async judge(plays: (Trial | undefined)[], tries: Try[]): Promise<void> {
    const chances = new Map<Variant, Trial[]>(this.live.map((variant) => [variant, []]));
    for (const [at, play] of plays.entries()) {
      const tried = tries[at];
      if (tried) this.vocabulary.noteOutcome(tried.script, play?.passes ?? false);
      if (!play) continue;
      this.note(play);
      if (!play.passes) continue;
      const patience = this.corpus.learn(play, this.live) ? PATIENCE_FOR_NEWS : PATIENCE;
      for (const [variant, worthRunning] of chances) {
        if (watchResultOf(variant, play.baseline, play.watchResults)?.changed === 0) continue;
        const chance = patience / (patience + (this.misses.get(variant) ?? 0));
        if (this.random() < chance || tried?.aim === variant) worthRunning.push(play);
      }
    }
    const catches = await this.runner.pool.map([...chances], ([variant, candidates]) =>
      this.test(variant, candidates),
    );
    for (const found of catches.filter((each) => each !== undefined)) {
      this.catches.delete(found.variant);
      this.catches.set(found.variant, found);
    }
    this.live = this.live.filter((variant) => this.catches.get(variant)?.oracle !== this.oracle);
  }

  private note({ script, originalFailures, compared = [] }: Trial): void {
    const known: Json[] = [...compared, ...this.vocabulary.compared];
    this.vocabulary.compared = [...new Set(known)].slice(0, MOST_COMPARED);
    for (const failure of originalFailures.filter(({ key }) => !this.excused.has(key))) {
      const earlier = this.originalFailures.get(failure.key);
      if (
        earlier
          ? script.steps.length < earlier.script.steps.length
          : this.originalFailures.size < MOST_ORIGINAL_FAILURES
      )
        this.originalFailures.set(failure.key, { ...failure, script });
    }
  }

  private async test(variant: Variant, plays: Trial[]): Promise<Kill | undefined> {
    const { runner, oracle } = this;
    let lesser: Kill | undefined;
    for (const { baseline, script } of plays) {
      if (await runner.kills(baseline, variant, oracle)) return { variant, oracle, script };
      this.misses.set(variant, (this.misses.get(variant) ?? 0) + 1);
      const mayBeHole = oracle === 'specification' && !lesser && !this.catches.has(variant);
      if (mayBeHole && (await runner.kills(baseline, variant, 'trace')))
        lesser = { variant, oracle: 'trace', script };
    }
    return lesser;
  }
}
