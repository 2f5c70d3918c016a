// Looks for scripts on which mutants and the original differ.
import { pick } from '../../base/random/draws';
import { type Random, seededRandom } from '../../base/random/seeded';
import type { Json } from '../../base/input/json';
import type { Mutant } from '../../kernel/subject/mutant';
import { watchResultOf } from '../../mutation/runs/watching';
import { Corpus } from './corpus';
import { numberIn } from '../inputs/fields';
import type { Lab, Misdeed, Oracle, Play } from './trial-runner';
import type { Script } from '../inputs/script';
import { closeIn, compose, vary } from '../inputs/variations';
import type { Vocabulary } from '../inputs/vocabulary';

/** A script, not yet shrunk, that kills a mutant by an oracle. */
export interface Catch {
  mutant: Mutant;
  oracle: Oracle;
  script: Script;
}

export interface Try {
  script: Script;
  /** The mutant that it was made for. */
  aim?: Mutant;
}

/** Tries are made and judged in rounds of a fixed size, so that the result does not depend on the workers. */
export const ROUND = 8;
/** After about this many runs in vain, a mutant is run on only half of the ordinary tries that might kill it. */
const PATIENCE = 6;
const PATIENCE_FOR_NEWS = 60;
const MOST_MISDEEDS = 10;
const MOST_COMPARED = 200;

export class Search {
  tries = 0;
  /** In the order found. Under a specification, a catch by the trace alone stands until there is a better one. */
  readonly catches = new Map<Mutant, Catch>();
  readonly misdeeds = new Map<string, Misdeed & { script: Script }>();
  live: Mutant[];
  private readonly corpus = new Corpus();
  private readonly misses = new Map<Mutant, number>();
  /** What the original does wrong on the user's own scenarios is no find. */
  private readonly excused = new Set<string>();
  protected readonly random: Random;

  constructor(
    private readonly lab: Lab,
    protected readonly vocabulary: Vocabulary,
    private readonly seeds: Script[],
    targets: Mutant[],
    private readonly oracle: Oracle,
  ) {
    this.live = targets;
    this.random = seededRandom(lab.settings.seed, 'improve');
  }

  /** Learns from the user's scenarios. They count as no tries. */
  async begin(): Promise<void> {
    const plays = await this.lab.pool.map(this.seeds, (script, at) =>
      this.lab.calibrate(script, `seed-${at}`, this.live),
    );
    for (const { key } of plays.flatMap((play) => play?.misdeeds ?? [])) this.excused.add(key);
    await this.judge(plays, []);
  }

  async round(size = ROUND): Promise<void> {
    const tries = Array.from({ length: size }, () => this.nextTry());
    const plays = await this.lab.pool.map(tries, ({ script }, at) =>
      this.lab.play(script, `try-${at}`, this.live),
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
    const lead = aim && corpus.leadOn(aim);
    const words = aim?.description.match(/\d+\.\d+|[\p{L}\d_]+/gu) ?? [];
    const numbers = words.flatMap((word) => numberIn(word) ?? []);
    const chooser = { random, vocabulary, distance: lead?.distance, words: new Set(words), numbers };
    const closer = lead?.distance && random() < 0.5 ? closeIn(lead.script, chooser) : undefined;
    return { aim, script: closer ?? vary(lead?.script ?? any(), chooser, any()) };
  }

  private async judge(plays: (Play | undefined)[], tries: Try[]): Promise<void> {
    const chances = new Map<Mutant, Play[]>(this.live.map((mutant) => [mutant, []]));
    for (const [at, play] of plays.entries()) {
      const tried = tries[at];
      if (tried) this.vocabulary.noteOutcome(tried.script, play?.passes ?? false);
      if (!play) continue;
      this.note(play);
      if (!play.passes) continue;
      const patience = this.corpus.learn(play, this.live) ? PATIENCE_FOR_NEWS : PATIENCE;
      for (const [mutant, worthRunning] of chances) {
        if (watchResultOf(mutant, play.baseline, play.watchResults)?.changed === 0) continue;
        const chance = patience / (patience + (this.misses.get(mutant) ?? 0));
        if (this.random() < chance || tried?.aim === mutant) worthRunning.push(play);
      }
    }
    const catches = await this.lab.pool.map([...chances], ([mutant, candidates]) =>
      this.test(mutant, candidates),
    );
    for (const found of catches.filter((each) => each !== undefined)) {
      this.catches.delete(found.mutant);
      this.catches.set(found.mutant, found);
    }
    this.live = this.live.filter((mutant) => this.catches.get(mutant)?.oracle !== this.oracle);
  }

  private note({ script, misdeeds, compared = [] }: Play): void {
    const known: Json[] = [...compared, ...this.vocabulary.compared];
    this.vocabulary.compared = [...new Set(known)].slice(0, MOST_COMPARED);
    for (const misdeed of misdeeds.filter(({ key }) => !this.excused.has(key))) {
      const earlier = this.misdeeds.get(misdeed.key);
      if (earlier ? script.steps.length < earlier.script.steps.length : this.misdeeds.size < MOST_MISDEEDS)
        this.misdeeds.set(misdeed.key, { ...misdeed, script });
    }
  }

  private async test(mutant: Mutant, plays: Play[]): Promise<Catch | undefined> {
    const { lab, oracle } = this;
    let lesser: Catch | undefined;
    for (const { baseline, script } of plays) {
      if (await lab.kills(baseline, mutant, oracle)) return { mutant, oracle, script };
      this.misses.set(mutant, (this.misses.get(mutant) ?? 0) + 1);
      const mayBeHole = oracle === 'specification' && !lesser && !this.catches.has(mutant);
      if (mayBeHole && (await lab.kills(baseline, mutant, 'trace')))
        lesser = { mutant, oracle: 'trace', script };
    }
    return lesser;
  }
}
