// Makes tries, runs each once, and learns from it. Alone it looks for what has not been reached; a goal adds its own tries.
import { seededRandom, type Random } from '../../base/random/seeded';
import { digest } from '../../base/structures/digests';
import type { Variant } from '../../kernel/subject';
import type { Entry } from '../../kernel/subject/world';
import type { Parts } from '../inputs/parts';
import { allStepsOf, type Script } from '../inputs/script';
import { textOf } from '../inputs/text';
import { Corpus } from './corpus';
import type { CoverageMap } from './coverage-map';
import { Explorer, type Try } from './explorer';
import { Moves } from './moves';
import { OriginalFailures } from './original-failures';
import { Pace } from './pace';
import { runInOrder, type Task } from './pipeline';
import type { Trial, TrialRunner } from './trial-runner';

/** What a search is for, beyond reaching. */
export interface Goal<Aimed extends Try = Try> {
  /** Its runs give evidence in place of traces, and it learns from those that fail too. */
  readonly needsEvidence?: boolean;
  propose(): Aimed | undefined;
  /** The variants to work out beside the original. `tried` is absent for a try that it did not propose. */
  watched(script: Script, tried?: Aimed): Variant[];
  /** Gives the runs that the try calls for. Its trace lasts until they are done. */
  learn(trial: Trial, isNews: boolean, watched: Variant[], tried?: Aimed): Task[];
}

export interface SearchOptions {
  /** Makes every try, in place of all guidance. It is for measuring what the guidance gains. */
  propose?: (parts: Parts, random: Random) => Script;
  /** The sources to start from; by default all. */
  entries?: Entry[];
}

/** Of the tries that are left to chance, the share that may be as slow as they come. */
const UNPACED_SHARE = 0.03;
const MOST_REDRAWS = 6;
/** More than can be in use at once. */
const TRACE_NAMES = 64;
/** With a goal, the share of the tries that still look for something new. */
const REACHING_SHARE = 0.25;

export class Search {
  tries = 0;
  /** The number of the last try that reached something new. */
  lastNews = 0;
  /** Whether the last try that looked for something new was left to chance. */
  isGuessing = false;
  readonly random: Random;
  readonly corpus: Corpus;
  readonly moves: Moves;
  readonly originalFailures = new OriginalFailures();
  private readonly explorer: Explorer;
  private readonly pace = new Pace();
  private readonly played = new Set<string>();

  constructor(
    readonly runner: TrialRunner,
    readonly parts: Parts,
    readonly map: CoverageMap,
    private readonly options: SearchOptions = {},
  ) {
    this.random = seededRandom(runner.settings.seed, 'search');
    this.corpus = new Corpus(map, this.random);
    const entries = options.entries ?? parts.entries;
    this.moves = new Moves(parts, this.corpus, map, this.random, runner.settings);
    this.explorer = new Explorer(parts, this.corpus, map, this.random, this.moves, entries);
  }

  /** Tries until `goesOn` says no, and then does the runs that are still called for while `hasTime`. */
  run<Aimed extends Try>(
    goesOn: () => boolean,
    goal?: Goal<Aimed>,
    hasTime = (): boolean => true,
  ): Promise<void> {
    const calledFor: Task[] = [];
    return runInOrder(() => {
      if (calledFor.length > 0) return hasTime() ? calledFor.shift() : undefined;
      if (!goesOn()) return undefined;
      const { script, tried, aimed } = this.nextTry(goal);
      const watch = goal?.watched(script, aimed) ?? [];
      const evidence = goal?.needsEvidence;
      const traceName = goal && !evidence ? `try-${this.tries % TRACE_NAMES}` : undefined;
      this.tries += 1;
      return async () => {
        const played = await this.runner.play(script, {
          traceName,
          watch,
          evidence,
          clues: !this.options.propose,
        });
        return () => {
          for (const kind of new Set(script.steps.map((step) => step.kind)))
            kind?.noteOutcome(played?.passes ?? false);
          this.pace.learn(script, played?.baseline.work ?? this.runner.workLimitOf(script));
          if (!played) return this.options.propose ? undefined : this.explorer.learnOfLoss(script);
          const trial = this.trimmed(played);
          const isNews = this.learn(trial, tried);
          if (trial.passes || evidence) calledFor.push(...(goal?.learn(trial, isNews, watch, aimed) ?? []));
        };
      };
    });
  }

  /** Learns from a run with clues that was made elsewhere, so that later tries can build on it. */
  adopt(trial: Trial): void {
    this.learn(trial, trial);
  }

  /** The trial, with only that part of its scene which the run asked for. */
  trimmed(trial: Trial): Trial {
    const script = this.parts.trim(trial.script, (element) => this.map.mayBeAmong(trial.reached, element));
    return { ...trial, script };
  }

  private nextTry<Aimed extends Try>(goal?: Goal<Aimed>): { script: Script; tried: Try; aimed?: Aimed } {
    const { parts, random, explorer } = this;
    const { propose } = this.options;
    for (let redraws = 0; ; redraws++) {
      const aimed = goal && !propose && random() > REACHING_SHARE ? goal.propose() : undefined;
      const planned = aimed ?? (propose ? { script: propose(parts, random) } : explorer.nextPlanned());
      if (!aimed) this.isGuessing = !planned || propose !== undefined;
      const tried = planned ?? explorer.nextByChance();
      const whole = parts.complete(tried.script);
      const isPaced = whole.settings?.focus && (aimed ?? !planned) && random() > UNPACED_SHARE;
      const script = isPaced ? this.pace.limit(whole) : whole;
      const key = digest(`${goal === undefined} ${textOf(script)}`);
      if (
        this.played.size < this.played.add(key).size ||
        (redraws >= MOST_REDRAWS && (aimed || this.isGuessing))
      )
        return { script, tried, aimed };
    }
  }

  private learn(trial: Trial, { mends }: Try): boolean {
    const { script, compared = [], baseline } = trial;
    const isNews = this.corpus.learn(trial);
    if (isNews) this.lastNews = this.tries;
    if (!this.options.propose) this.explorer.learn(trial, isNews, this.corpus.follow(trial));
    this.parts.vocabularyFor(script).noteCompared(compared);
    if (isNews && !trial.isRough && !this.options.propose) {
      const before = new Set(mends && allStepsOf(mends).map(({ data }) => data));
      for (const { kind, data } of allStepsOf(script)) {
        const isMended = mends !== undefined && !before.has(data);
        if (data !== undefined && (isMended || baseline.errors.length === 0)) kind?.learn(data, isMended);
      }
    }
    this.originalFailures.learn(trial);
    return isNews;
  }
}
