// Chooses the tries that are likeliest to reach something new.
import type { Random } from '../../base/random/seeded';
import type { Clue } from '../../kernel/subject/clues';
import type { Entry } from '../../kernel/subject/world';
import { startingBefore } from '../inputs/clock';
import type { Parts } from '../inputs/parts';
import { joined, SECOND, type Script, type Step } from '../inputs/script';
import { byWeight } from '../inputs/values';
import { compose, redrawn } from '../inputs/variations';
import { alternativesOf, firstTries, waitsOf } from './agenda';
import { outputPoint, type Corpus, type Lead } from './corpus';
import type { CoverageMap } from './coverage-map';
import type { Moves } from './moves';
import { Preparations } from './preparations';
import type { Trial } from './trial-runner';

export interface Try {
  script: Script;
  /** It mends the shape of its input, so what it holds is better than what was guessed. */
  mends?: Script;
}

/** A distance that only creeps towards its goal is left to chance after this many steps. */
const MOST_ROUNDS = 14;
const MOST_PUSHES = 4;
const MOST_OTHER_SCENES = 10;
const EMPTY: Script = { steps: [], tail: 0 };

export class Explorer {
  private readonly first: Generator<Script>;
  /** What news suggests. The urgent ones are at the edge of what has been reached. */
  private readonly urgent: Iterator<Try>[] = [];
  private readonly later: Iterator<Try>[] = [];
  private readonly swept = new Set<unknown>();
  private readonly pushes = new Map<string, number>();
  private readonly lost = new Set<Entry>();
  private turn = 0;
  private readonly preparations = new Preparations((goal) => this.corpus.leads.has(goal));

  constructor(
    private readonly parts: Parts,
    private readonly corpus: Corpus,
    private readonly map: CoverageMap,
    private readonly random: Random,
    private readonly moves: Moves,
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
    const { random, corpus, moves } = this;
    const element = random() < 0.85 ? this.map.drawOpen(random) : undefined;
    const trial = (element === undefined ? undefined : corpus.anyAt(element)) ?? corpus.any();
    if (!trial || random() < 0.08) {
      const script = trial?.script ?? EMPTY;
      return { script: compose(script, moves.chooserFor(script)) };
    }
    const script = byWeight(random, [
      [2, () => moves.solved(trial, element)],
      [1, () => moves.solved(trial)],
      [2, () => moves.prepared(trial)],
      [2, () => moves.answered(trial, element ?? '')],
      [1, () => moves.timed(trial, element ?? '')],
      [0.5, () => moves.waited(trial)],
      [3, () => moves.varied(trial)],
    ]);
    return { script: script ?? moves.varied(trial) };
  }

  /** Plans what a run suggests. */
  learn(trial: Trial, isNews: boolean, leads: Lead[]): void {
    for (const { clue, rounds } of leads) {
      if (clue.need.kind === 'input') {
        if (this.parts.discover(clue.need.input)) this.urgent.push([{ script: trial.script }].values());
      } else if (rounds < MOST_ROUNDS)
        (this.map.isOpen(clue.element) ? this.urgent : this.later).push(this.solving(trial.script, clue));
    }
    for (const { clue, script } of this.preparations.learn(trial, leads))
      (this.map.isOpen(clue.element) ? this.urgent : this.later).push(this.whileOpen(clue, script));
    if (isNews) this.urgent.push(this.sweep(trial));
    const point = outputPoint(trial.script);
    const pushes = point === undefined ? Infinity : (this.pushes.get(point) ?? 0);
    if (point === undefined || trial.baseline.outputs > 0 || pushes >= MOST_PUSHES) return;
    this.pushes.set(point, pushes + 1);
    this.later.push(this.pushing(trial, point));
  }

  /** The try gave no run. An answer that stays the same can keep a flow retrying for ever, so others are tried. */
  learnOfLoss(script: Script): void {
    const [entry, other] = script.entries ?? [];
    if (entry && !other && script.scene?.length && this.lost.size < this.lost.add(entry).size)
      this.urgent.push(this.inOtherScenes(script, entry));
  }

  private *inOtherScenes(script: Script, { element }: Entry): Generator<Try> {
    const chooser = this.moves.chooserFor(script);
    for (let count = 0; count < MOST_OTHER_SCENES && this.corpus.allAt(element).length === 0; count++)
      yield { script: { ...script, scene: script.scene?.map((step) => redrawn(step, chooser)) } };
  }

  /** For a source that has given no output yet, though others may have passed the same conditions. */
  private *pushing(trial: Trial, point: string): Generator<Try> {
    const { moves } = this;
    for (const move of [
      () => moves.inOpenScene(trial),
      () => moves.solved(trial),
      () => moves.waited(trial),
    ]) {
      const script = this.corpus.holders.has(point) ? undefined : move();
      if (script) yield { script };
    }
  }

  private *whileOpen({ goal }: Clue, script: Script): Generator<Try> {
    if (this.corpus.leads.has(goal)) yield { script };
  }

  private *solving(script: Script, clue: Clue): Generator<Try> {
    const mends = clue.need.kind === 'comparison' ? undefined : script;
    for (const solved of this.moves.solutions(script, clue)) {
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
