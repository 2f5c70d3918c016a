// The ways to make a new script of a try, with what the rest of the search has found. One that does not apply gives nothing.
import type { RunSettings } from '../../base/events/event';
import { pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Clue } from '../../kernel/subject/clues';
import type { Entry, Moment } from '../../kernel/subject/world';
import { startingBefore } from '../inputs/clock';
import type { InputKind } from '../inputs/kind';
import type { Parts } from '../inputs/parts';
import { joined, SECOND, type Script, type Step } from '../inputs/script';
import { solve } from '../inputs/solve';
import { allows, type Chooser } from '../inputs/values';
import { redrawn, vary } from '../inputs/variations';
import { waitsOf } from './agenda';
import type { Corpus } from './corpus';
import type { CoverageMap } from './coverage-map';
import type { Trial } from './trial-runner';

type SceneStep = Step & { isScene?: true };

export class Moves {
  constructor(
    private readonly parts: Parts,
    private readonly corpus: Corpus,
    private readonly map: CoverageMap,
    private readonly random: Random,
    private readonly settings: RunSettings,
  ) {}

  chooserFor(script: Script): Chooser {
    return { random: this.random, vocabulary: this.parts.vocabularyFor(script) };
  }

  varied({ script }: Trial, chooser = this.chooserFor(script)): Script {
    const other = script.entries?.length ? this.anyOfEntries(script.entries) : this.corpus.any()?.script;
    return vary(script, chooser, other ?? script);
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
      const first = steps.findIndex(({ isScene, gap }) => !isScene || gap > 0);
      const end = first === -1 ? steps.length : first;
      const plain = steps.map((step) => ({ ...step, isScene: undefined }));
      return { ...solved, scene: plain.slice(0, end), steps: plain.slice(end) };
    });
  }

  /** With one of its conditions the other way, in this element or in any. */
  solved({ script, clues }: Trial, element?: string): Script | undefined {
    const own = element === undefined ? clues : clues.filter((clue) => clue.element === element);
    return own.length > 0 ? pick(this.random, this.solutions(script, pick(this.random, own))) : undefined;
  }

  /** With another answer to something that the element asks of the world. */
  answered({ script }: Trial, element: string): Script | undefined {
    const kind = pick(this.random, this.parts.kindsAskedBy(element)) as InputKind | undefined;
    const scene = script.scene?.map((step) =>
      step.kind === kind ? redrawn(step, this.chooserFor(script)) : step,
    );
    return kind && { ...script, scene };
  }

  /** In the world in which another try came through the same part to an output. */
  inOpenScene({ script, reached }: Trial): Script | undefined {
    const element = pick(this.random, this.map.elementsIn(reached).slice(-3)) as string | undefined;
    const loud = this.corpus.allAt(element ?? '').filter(({ baseline }) => baseline.outputs > 0);
    const other = (pick(this.random, loud) as Trial | undefined)?.script;
    if (!other?.scene?.length && !other?.settings?.start) return undefined;
    const fired = new Set(script.steps.map(({ kind }) => kind));
    return {
      ...script,
      settings: { ...script.settings, start: script.settings?.start ?? other.settings?.start },
      scene: [...(script.scene ?? []), ...(other.scene ?? []).filter(({ kind }) => kind && !fired.has(kind))],
    };
  }

  /** After something that can change what it does. */
  prepared({ script }: Trial): Script | undefined {
    const other = this.anyOfEntries(script.entries?.flatMap((entry) => this.parts.relatedTo(entry)));
    return other && joined(other, script);
  }

  /** Before something that it can change, so that the change shows. */
  followedUp({ script }: Trial): Script | undefined {
    const other = this.anyOfEntries(script.entries?.flatMap((entry) => this.parts.affectedBy(entry)));
    return other && joined(script, other);
  }

  /** Before another try that comes to the same element. */
  revisited({ script }: Trial, element: string): Script | undefined {
    const other = this.corpus.anyAt(element)?.script;
    return other && joined(script, other);
  }

  waited({ script }: Trial): Script | undefined {
    const tail = pick(this.random, waitsOf(script.entries)) as number | undefined;
    return tail && tail > script.tail ? { ...script, tail } : undefined;
  }

  /** Around a time that the element names. */
  timed({ script }: Trial, element: string): Script | undefined {
    const moments = this.parts.vocabularyFor(script).moments.filter((moment) => moment.element === element);
    const moment = pick(this.random, moments) as Moment | undefined;
    const lead = pick(this.random, [30, 30, 30, -30, 90, -90]) * SECOND;
    return moment && startingBefore({ ...script, tail: Math.max(script.tail, lead + SECOND) }, moment, lead);
  }

  private anyOfEntries(entries: readonly Entry[] = []): Script | undefined {
    return entries.length > 0 ? this.corpus.anyAt(pick(this.random, entries).element)?.script : undefined;
  }
}
