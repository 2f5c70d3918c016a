// Turns a try on which the versions differ into a difference that is confirmed, short and said in words.
import type { Change } from '../../kernel/comparison/changes';
import { VERSIONS } from '../../kernel/comparison/versions';
import { waitsOf } from '../engine/agenda';
import type { Search } from '../engine/search';
import { shrink } from '../engine/shrink';
import type { Trial } from '../engine/trial-runner';
import { numberIn } from '../inputs/fields';
import type { Script } from '../inputs/script';
import type { Aim } from './aim';
import { confirm, type Confirmed } from './confirm';
import { changeIn, type PairRunner, type PairTrial } from './pair-runner';
import { polished } from './polish';
import { rangeOf } from './ranges';
import { byKind, sentenceOf, whereOf, type Difference } from './result';
import { roughnessOf } from './roughness';
import { lengthOf } from './scripts';
import { sayCause, sayChange, sayRange, timeIn } from './sentences';

const MOST_CHECKS = 120;
/** A change is examined this often. After that it waits for some tries, each time twice as many. */
const FREE_ATTEMPTS = 3;
const FIRST_WAIT = 50;
const COST_OF_A_BAD_DAY = 1000;

interface Candidate {
  trial: PairTrial;
  change: Change;
  cost: number;
}

export class Findings {
  /** By the key of its change. */
  readonly found = new Map<string, Difference>();
  /** The number of the try at which the last was found. */
  lastFind = 0;
  private readonly pending = new Map<string, Candidate>();
  private readonly attempts = new Map<string, { count: number; next: number }>();

  constructor(
    private readonly search: Search,
    private readonly runner: PairRunner,
    private readonly aim: Aim,
    private readonly onDifference?: (difference: Difference) => void,
  ) {}

  get hasPending(): boolean {
    return this.pending.size > 0;
  }

  add(key: string, difference: Difference): void {
    const isNews = !this.found.has(key);
    this.found.set(key, difference);
    this.pending.delete(key);
    if (!isNews) return;
    this.lastFind = this.search.tries;
    this.onDifference?.(difference);
  }

  consider(trial: PairTrial): void {
    const needs = roughnessOf(trial.script);
    const cost =
      (needs.length > 0 ? COST_OF_A_BAD_DAY : 0) + trial.script.steps.length + trial.baseline.errors.length;
    for (const change of trial.changes) {
      const { key, mishap, version } = change;
      // The error of a run that lacked an input may be the fault of the try.
      const isExcused = mishap && version && trial.runs[version]?.isWhole === false;
      if (isExcused || !this.isWanted(key, needs) || this.search.tries < (this.attempts.get(key)?.next ?? 0))
        continue;
      if (cost < (this.pending.get(key)?.cost ?? Infinity)) this.pending.set(key, { trial, change, cost });
    }
  }

  /** Takes the pending try that matters most. Without time, it is only confirmed. */
  async examineNext(hasTime: () => boolean): Promise<void> {
    const { runner, search } = this;
    const [next] = [...this.pending.values()].sort(
      (one, other) =>
        byKind(whereOf(one.change, runner.versions), whereOf(other.change, runner.versions)) ||
        one.cost - other.cost,
    );
    if (!next) return;
    const { trial, change } = next;
    this.postpone(change.key, 1);
    // To shrink what only chance has changed would be in vain.
    if (runner.versions.usesChance && !(await confirm(runner, trial.script, change.key))) return;
    const holds = (other: Trial | undefined): boolean => changeIn(other, change.key) !== undefined;
    const short = await shrink(search, trial, { holds, hasTime, mostChecks: MOST_CHECKS });
    const plain = await polished(
      short.script,
      async (script) => hasTime() && holds(await runner.play(script)),
    );
    const [script, key] = (await this.movedInTime(plain, change)) ?? [plain, change.key];
    const confirmed = await confirm(runner, script, key);
    if (confirmed && key !== change.key) this.postpone(change.key, FREE_ATTEMPTS);
    if (confirmed) return this.record(confirmed, short, hasTime);
    const asTried = await confirm(runner, search.parts.complete(trial.script), change.key);
    if (asTried) return this.record(asTried, trial, hasTime);
  }

  /** It is new, or shows on a good day what so far took a bad one. */
  private isWanted(key: string, needs: string[]): boolean {
    const known = this.found.get(key);
    return !known || (known.needs.length > 0 && needs.length === 0);
  }

  private postpone(key: string, attempts: number): void {
    const count = (this.attempts.get(key)?.count ?? 0) + attempts;
    const wait = count < FREE_ATTEMPTS ? 0 : FIRST_WAIT * 2 ** (count - FREE_ATTEMPTS);
    this.attempts.set(key, { count, next: this.search.tries + wait });
    this.pending.delete(key);
  }

  /** An event that only one version gave may come later in the other. */
  private async movedInTime(
    script: Script,
    { manner, mishap, element }: Change,
  ): Promise<[Script, string] | undefined> {
    if (manner !== 'only' || mishap) return undefined;
    for (const wait of waitsOf(script.entries)) {
      const trial = await this.runner.play({ ...script, tail: script.tail + wait });
      const moved = trial?.changes.find((change) => change.element === element && change.manner === 'time');
      if (!moved) continue;
      const end = Math.max(...VERSIONS.map((version) => moved[version]?.time ?? 0));
      return [{ ...script, tail: Math.max(0, script.tail + Math.ceil(end) - lengthOf(script)) }, moved.key];
    }
    return undefined;
  }

  private async record({ script, changes }: Confirmed, trial: Trial, hasTime: () => boolean): Promise<void> {
    const { runner, aim } = this;
    const [lead] = changes;
    const needs = roughnessOf(script);
    if (!this.isWanted(lead.key, needs)) return;
    const wordsFor = (change: Change): string => `${sayCause(script)}, ${sayChange(change, timeIn(script))}`;
    const witness = runner.witnessOf(
      script,
      whereOf(lead, runner.versions).place,
      sentenceOf(wordsFor(lead)).summary,
    );
    const note = (change: Change, words = wordsFor(change)): void => {
      const edits = aim.causesAt(change.element, trial);
      for (const edit of edits) aim.shown.add(edit);
      const causes = edits.map(({ element }) => element);
      this.add(change.key, {
        ...whereOf(change, runner.versions),
        ...sentenceOf(words),
        causes,
        needs,
        witness,
      });
    };
    for (const change of changes) if (this.isWanted(change.key, needs)) note(change);
    // With its focus, as that is quicker.
    const range = await this.rangeFor({ ...script, settings: trial.script.settings }, lead, hasTime);
    if (range) note(lead, `${wordsFor(lead)}. This shows ${range}`);
  }

  private async rangeFor(
    script: Script,
    change: Change,
    hasTime: () => boolean,
  ): Promise<string | undefined> {
    if (change.mishap?.kind === 'storm') return undefined;
    const constants = this.search.parts.vocabularyFor(script).numbers.all;
    const range = await rangeOf(script, constants, async (other) =>
      hasTime() ? changeIn(await this.runner.play(other), change.key) !== undefined : undefined,
    );
    if (!range) return undefined;
    // Values that are worked out may be the same by accident, and a second reading may set the bounds of the first.
    const numbers = change.fields?.flatMap(({ expected, actual }) =>
      [expected, actual].flatMap((value) => numberIn(value) ?? []),
    );
    const isWorkedOut = numbers?.some((number) => !constants.includes(number)) ?? false;
    const isRelative = script.steps.filter(({ kind }) => kind === range.step.kind).length > 1;
    const isAtAConstant = [range.from, range.to].some((bound) => bound && constants.includes(bound.value));
    return isAtAConstant || !(isWorkedOut || isRelative) ? sayRange(range, script) : undefined;
  }
}
