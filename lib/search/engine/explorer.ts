// Chooses the tries that are likeliest to reach something new.
import type { RunSettings } from '../../base/events/event';
import { pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Clue } from '../../kernel/subject/clues';
import type { Entry } from '../../kernel/subject/world';
import { startingBefore } from '../inputs/clock';
import type { InputKind } from '../inputs/kind';
import type { Parts } from '../inputs/parts';
import { joined, SECOND, type Script, type Step } from '../inputs/script';
import { solve } from '../inputs/solve';
import { allows, anyOf, type Chooser } from '../inputs/values';
import { compose, redrawn, vary } from '../inputs/variations';
import { alternativesOf, firstTries, waitsOf } from './agenda';
import type { Corpus, Lead } from './corpus';
import type { CoverageMap } from './coverage-map';
import type { Trial } from './trial-runner';

export interface Try {
  script: Script;
  /** It mends the shape of its input, so what it holds is better than what was guessed. */
  mends?: Script;
}

/** A distance that only creeps towards its goal is left to chance after this many steps. */
const MOST_ROUNDS = 8;
const EMPTY: Script = { steps: [], tail: 0 };

type SceneStep = Step & { isScene?: true };

export class Explorer {
  private readonly first: Generator<Script>;
  /** What news suggests. The urgent ones are at the edge of what has been reached. */
  private readonly urgent: Iterator<Try>[] = [];
  private readonly later: Iterator<Try>[] = [];
  private readonly swept = new Set<unknown>();
  private turn = 0;

  constructor(
    private readonly parts: Parts,
    private readonly corpus: Corpus,
    private readonly map: CoverageMap,
    private readonly random: Random,
    private readonly settings: RunSettings,
    entries: Entry[],
  ) {
    this.first = firstTries(parts, entries, random);
  }

  /** Nothing, once all that is left is a matter of luck. */
  nextPlanned(): Try | undefined {
    // Turns are shared, so that neither breadth nor depth waits for the other to end.
    const first = (): Try | undefined => {
      const next = this.first.next();
      return next.done ? undefined : { script: next.value };
    };
    const urgent = (): Try | undefined => nextOf(this.urgent);
    return this.turn++ % 2 === 0
      ? (first() ?? urgent() ?? nextOf(this.later))
      : (urgent() ?? first() ?? nextOf(this.later));
  }

  /** A variation of a try at the edge of what has been reached, or of any. */
  nextByChance(): Try {
    const { random, corpus } = this;
    const element = random() < 0.85 ? this.map.drawOpen(random) : undefined;
    const trial = (element === undefined ? undefined : corpus.anyAt(element)) ?? corpus.any();
    if (!trial || random() < 0.08) {
      const script = trial?.script ?? EMPTY;
      return { script: compose(script, this.chooserFor(script)) };
    }
    const { script } = trial;
    const own = trial.clues.filter((clue) => clue.element === element);
    const solved = (clues: Clue[]) => (): Script | undefined =>
      clues.length > 0 ? pick(random, this.solutions(script, pick(random, clues))) : undefined;
    const varied = (): Script => vary(script, this.chooserFor(script), this.neighbourOf(script) ?? script);
    const prepared = (): Script | undefined => {
      const other = this.anyOfEntries(script.entries?.flatMap((entry) => this.parts.relatedTo(entry)));
      return other && joined(other, script);
    };
    const answered = (): Script | undefined => {
      const kind = pick(random, this.parts.kindsAskedBy(element ?? '')) as InputKind | undefined;
      const scene = script.scene?.map((step) =>
        step.kind === kind ? redrawn(step, this.chooserFor(script)) : step,
      );
      return kind && { ...script, scene };
    };
    const options = [
      solved(own),
      solved(own),
      solved(trial.clues),
      prepared,
      prepared,
      answered,
      answered,
      varied,
      varied,
      varied,
    ];
    return { script: anyOf(random, options) ?? varied() };
  }

  /** Plans what a run suggests. */
  learn(trial: Trial, isNews: boolean, leads: Lead[]): void {
    for (const { clue, rounds } of leads) {
      if (clue.need.kind === 'input') {
        if (this.parts.discover(clue.need.input)) this.urgent.push([{ script: trial.script }].values());
      } else if (rounds < MOST_ROUNDS)
        (this.map.isOpen(clue.element) ? this.urgent : this.later).push(this.solving(trial.script, clue));
    }
    if (isNews) this.urgent.push(this.sweep(trial));
  }

  chooserFor(script: Script): Chooser {
    return { random: this.random, vocabulary: this.parts.vocabularyFor(script) };
  }

  /** Another script with one of the same sources, or any if there are no parts. */
  neighbourOf({ entries }: Script): Script | undefined {
    return entries?.length ? this.anyOfEntries(entries) : this.corpus.any()?.script;
  }

  anyOfEntries(entries: readonly Entry[] = []): Script | undefined {
    return entries.length > 0 ? this.corpus.anyAt(pick(this.random, entries).element)?.script : undefined;
  }

  /** Scripts that may meet the goal of a clue from a run of `script`. */
  solutions(script: Script, clue: Clue): Script[] {
    const scene = (script.scene ?? []).map((step): SceneStep => ({ ...step, isScene: true }));
    const mayReach = (step: Step, element: string): boolean => {
      const { fires = [], readBy = [] } = step.kind?.input ?? {};
      return fires.length + readBy.length === 0 || this.parts.runs(script, element);
    };
    const { random, settings } = this;
    const flat = { ...script, steps: [...scene, ...script.steps] };
    return solve(flat, clue, { random, settings, allows, mayReach }).map((solved) => {
      const steps: readonly SceneStep[] = solved.steps;
      const end = steps.findIndex(({ isScene, gap }) => !isScene || gap > 0);
      const plain = steps.map((step) => ({ ...step, isScene: undefined }));
      return {
        ...solved,
        scene: end === -1 ? plain : plain.slice(0, end),
        steps: end === -1 ? [] : plain.slice(end),
      };
    });
  }

  private *solving(script: Script, clue: Clue): Generator<Try> {
    const mends = clue.need.kind === 'comparison' ? undefined : script;
    for (const solved of this.solutions(script, clue)) {
      yield { script: solved, mends };
      // A boundary is left for those who look for faults.
      if (!this.corpus.leads.has(clue.goal)) return;
    }
  }

  /** For what a run came to for the first time: the other answers of the world, its timers, and its times of day. */
  private *sweep({ script, reached }: Trial): Generator<Try> {
    const isFirst = (key: unknown): boolean => this.swept.size < this.swept.add(key).size;
    const { scene = [] } = script;
    const elements = this.map.elementsIn(reached);
    const fresh = elements.filter(isFirst);
    if (fresh.some((element) => this.map.isOpen(element))) {
      for (const tail of waitsOf(script.entries))
        if (tail > script.tail) yield { script: { ...script, tail } };
      if (script.steps.length > 0) yield { script: joined(script, script) };
    }
    const asked = new Set(fresh.flatMap((element) => this.parts.kindsAskedBy(element)));
    const withLine = (at: number, step: Step): Try => ({
      script: { ...script, scene: scene.with(at, step) },
    });
    for (const [at, step] of scene.entries())
      if (step.kind && asked.has(step.kind))
        for (const other of alternativesOf(step, this.random)) yield withLine(at, other);
    for (const { element, ...moment } of this.parts.vocabularyFor(script).moments)
      if (fresh.includes(element))
        for (const lead of [-30 * SECOND, 90 * SECOND])
          yield { script: startingBefore(script, moment, lead) };
    const rough = scene.flatMap((step, at) =>
      step.kind && asked.has(step.kind)
        ? (step.kind.input.rough ?? []).map((data) => withLine(at, { ...step, data }))
        : [],
    );
    this.later.push(rough.values());
  }
}

/** Takes one from each in turn. */
function nextOf(queue: Iterator<Try>[]): Try | undefined {
  for (let tries; (tries = queue.shift());) {
    const next = tries.next();
    if (next.done) continue;
    queue.push(tries);
    return next.value;
  }
  return undefined;
}
