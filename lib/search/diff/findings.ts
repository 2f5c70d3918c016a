// Turns a try on which the versions differ into a difference that is confirmed, short and said in words.
import { digest } from '../../base/structures/digests';
import type { Change } from '../../kernel/comparison/changes';
import { both, runsIn, VERSIONS, type Edit } from '../../kernel/comparison/versions';
import { waitsOf } from '../engine/agenda';
import type { Search } from '../engine/search';
import { shrink } from '../engine/shrink';
import type { Trial } from '../engine/trial-runner';
import { numberIn } from '../inputs/fields';
import { allStepsOf, type Script } from '../inputs/script';
import { textOf } from '../inputs/text';
import { slug } from '../improve/names';
import { beyondChance } from './chance';
import type { DivergenceGoal } from './goal';
import type { PairRunner, PairTrial } from './pair-runner';
import { polished } from './polish';
import { rangeOf } from './ranges';
import { sentenceOf, type Difference, type Witness } from './result';
import { roughnessOf } from './roughness';
import { lengthOf, withoutFocus } from './scripts';
import { sayCause, sayChange, sayRange, timeIn } from './sentences';
import { Spelling } from './spelling';

/** A run of the whole subject may take far more than one of a part. */
const WORK_OF_THE_WHOLE = 60_000;
const MOST_CHECKS = 120;
/** So many tries are spent on a change before the next waits, each time twice as long. */
const FREE_ATTEMPTS = 3;
const FIRST_WAIT = 50;

interface Candidate {
  trial: PairTrial;
  change: Change;
  cost: number;
}

/** A script as it will be written, with the changes that plain runs of it show. */
interface Confirmed {
  script: Script;
  changes: Change[];
}

export const kindOf = (
  { element, mishap }: Change,
  { versions }: Pick<PairRunner, 'versions'>,
): Difference['kind'] =>
  mishap ? 'error' : versions.parts.get(element)?.role === 'debug' ? 'debug' : 'output';

const RANKS = { output: 0, error: 1, finding: 2, debug: 3 };
export const byKind = (one: Pick<Difference, 'kind'>, other: Pick<Difference, 'kind'>): number =>
  RANKS[one.kind] - RANKS[other.kind];

const changeIn = (trial: Trial | undefined, key: string): Change | undefined =>
  (trial as PairTrial | undefined)?.changes.find((change) => change.key === key);

export class Findings {
  /** By the key of its change. */
  readonly found = new Map<string, Difference>();
  /** The number of the try at which the last was found. */
  lastFind = 0;
  private readonly pending = new Map<string, Candidate>();
  private readonly attempts = new Map<string, { count: number; next: number }>();
  private readonly spelling: Spelling;

  constructor(
    private readonly search: Search,
    private readonly runner: PairRunner,
    private readonly goal: () => DivergenceGoal,
    private readonly onDifference: (difference: Difference) => void,
  ) {
    this.spelling = new Spelling(runner.versions);
  }

  get hasPending(): boolean {
    return this.pending.size > 0;
  }

  /** Keeps the try if it shows something new, or shows on a good day what so far took a bad one. */
  consider(trial: PairTrial): void {
    const isRough = roughnessOf(trial.script).length > 0;
    const cost = (isRough ? 1000 : 0) + trial.script.steps.length + trial.baseline.errors.length;
    for (const change of trial.changes) {
      const { key } = change;
      const known = this.found.get(key);
      if (known && (isRough || known.needs.length === 0)) continue;
      if (this.search.tries < (this.attempts.get(key)?.next ?? 0)) continue;
      if (cost < (this.pending.get(key)?.cost ?? Infinity)) this.pending.set(key, { trial, change, cost });
    }
  }

  /** Takes the pending try that matters most. Without time, it is only confirmed. */
  async examineNext(hasTime: () => boolean): Promise<void> {
    const rank = ({ change, cost }: Candidate): number => 10_000 * RANKS[kindOf(change, this.runner)] + cost;
    const [next] = [...this.pending.values()].sort((one, other) => rank(one) - rank(other));
    if (!next) return;
    const { trial, change } = next;
    this.pending.delete(change.key);
    const count = (this.attempts.get(change.key)?.count ?? 0) + 1;
    const wait = count < FREE_ATTEMPTS ? 0 : FIRST_WAIT * 2 ** (count - FREE_ATTEMPTS);
    this.attempts.set(change.key, { count, next: this.search.tries + wait });

    // An error of a run that lacked an input may be the fault of the try.
    if (change.mishap && change.version && trial.runs[change.version]?.passes === false) return;
    const holds = (other: Trial): boolean => changeIn(other, change.key) !== undefined;
    const isNoise = this.runner.versions.usesChance && !(await this.confirm(trial.script, change.key));
    if (isNoise) return;
    const short = await shrink(this.search, trial, { holds, hasTime, mostChecks: MOST_CHECKS });
    const plain = await polished(
      short.script,
      async (script) => hasTime() && changeIn(await this.runner.play(script), change.key) !== undefined,
    );
    const [script, key] = (await this.movedInTime(plain, change)) ?? [plain, change.key];
    const confirmed =
      (await this.confirm(script, key)) ??
      (await this.confirm(this.search.parts.complete(trial.script), change.key));
    if (!confirmed) return;
    if (key !== change.key)
      this.attempts.set(change.key, { count: count + FREE_ATTEMPTS, next: this.search.tries + FIRST_WAIT });
    await this.record(confirmed, confirmed.script.steps === script.steps ? short : trial, hasTime);
  }

  /** An event that only one version gave may come later in the other. */
  private async movedInTime(
    script: Script,
    { manner, mishap, element }: Change,
  ): Promise<[Script, string] | undefined> {
    if (manner !== 'only' || mishap) return undefined;
    for (const wait of waitsOf(script.entries)) {
      const longer = { ...script, tail: script.tail + wait };
      const trial = await this.runner.play(this.search.parts.complete(longer));
      const moved = trial?.changes.find((change) => change.element === element && change.manner === 'time');
      if (!moved) continue;
      const end = Math.max(...VERSIONS.map((version) => moved[version]?.time ?? 0));
      return [{ ...script, tail: Math.max(0, script.tail + Math.ceil(end) - lengthOf(script)) }, moved.key];
    }
    return undefined;
  }

  /** What shows in the part, in the whole subject too, and with other random numbers. That of `key` comes first. */
  private async confirm(given: Script, key: string): Promise<Confirmed | undefined> {
    const { runner } = this;
    const focus = given.settings?.focus;
    const [inPart, inWhole] = await Promise.all([
      runner.play(given, { isPlain: true }),
      focus && runner.play(withoutFocus(given), { isPlain: true, workLimit: WORK_OF_THE_WHOLE }),
    ]);
    if (!inPart) return undefined;
    const hasEnded = inWhole !== undefined && VERSIONS.every((version) => inWhole.runs[version]);
    const isEven = (given.entries ?? []).every(({ element }) =>
      VERSIONS.every((version) => runsIn(runner.versions.parts.get(element), version)),
    );
    // A part that only one version has may do what another part does in the other.
    if (!hasEnded && !isEven && focus && !changeIn(inWhole, key)) return undefined;
    const isInWhole = (change: Change): boolean => !hasEnded || changeIn(inWhole, change.key) !== undefined;
    const shown = inPart.changes.filter(isInWhole);
    if (!shown.some((change) => change.key === key)) return undefined;
    const changes = await beyondChance(runner, given, inPart, shown);
    const first = changes.find((change) => change.key === key);
    if (!first) return undefined;
    const all = [first, ...changes.filter((change) => change !== first)];
    if (!focus || !hasEnded || (isEven && this.spelling.areShared(focus)))
      return { script: given, changes: all };
    const asInWhole = (change: Change): Change =>
      ({ ...changeIn(inWhole, change.key), ...(change.fields && change) }) as Change;
    return { script: withoutFocus(given), changes: all.map(asInWhole) };
  }

  private async record({ script, changes }: Confirmed, trial: Trial, hasTime: () => boolean): Promise<void> {
    const { runner } = this;
    const needs = roughnessOf(script);
    const isWanted = ({ key }: Change): boolean => {
      const known = this.found.get(key);
      return !known || (known.needs.length > 0 && needs.length === 0);
    };
    const [lead, ...others] = changes as [Change, ...Change[]];
    if (!isWanted(lead)) return;
    const cause = sayCause(script);
    const sayOf = (change: Change): string => `${cause}: ${sayChange(change, timeIn(script))}`;
    const placeOf = ({ element }: Change): string => runner.versions.parts.get(element)?.place ?? 'The flow';
    const witness = this.witnessOf(script, placeOf(lead), sentenceOf(sayOf(lead)).summary);
    const note = (change: Change, words: string): Difference => {
      const causes = this.causesOf(change, trial);
      for (const edit of causes) this.goal().shown.add(edit);
      const difference = {
        node: change.element,
        place: placeOf(change),
        kind: kindOf(change, runner),
        ...sentenceOf(words),
        causes: causes.map(({ element }) => element),
        needs,
        witness,
      };
      this.found.set(change.key, difference);
      this.pending.delete(change.key);
      return difference;
    };
    const isNews = !this.found.has(lead.key);
    for (const change of others.filter(isWanted)) note(change, sayOf(change));
    const difference = note(lead, sayOf(lead));
    if (isNews) this.onDifference(difference);
    this.lastFind = this.search.tries;
    const range =
      lead.mishap?.kind === 'storm'
        ? undefined
        : await this.rangeFor({ ...script, settings: trial.script.settings }, lead, hasTime);
    if (range) note(lead, `${sayOf(lead)}. This shows ${range}`);
  }

  private async rangeFor(
    script: Script,
    change: Change,
    hasTime: () => boolean,
  ): Promise<string | undefined> {
    const { search, runner } = this;
    const constants = search.parts.vocabularyFor(script).numbers.all;
    // A value that is worked out may be the same by accident, and that is no boundary.
    const isWorkedOut = change.fields?.some(({ expected, actual }) =>
      [expected, actual].some(
        (value) => numberIn(value) !== undefined && !constants.includes(numberIn(value) as number),
      ),
    );
    const range = await rangeOf(script, [...constants], async (other) =>
      hasTime() ? changeIn(await runner.play(other), change.key) !== undefined : undefined,
    );
    const isAtAConstant = [range?.from, range?.to].some((bound) => bound && constants.includes(bound.value));
    // Where a source speaks twice, the bounds may only follow from its other value.
    const isRelative = script.steps.filter(({ kind }) => kind === range?.step.kind).length > 1;
    return range && (isAtAConstant || !(isWorkedOut || isRelative)) ? sayRange(range, script) : undefined;
  }

  /** The edits that the run came to, without those that lead elsewhere and leave nothing behind. */
  private causesOf({ element }: Change, trial: Trial): Edit[] {
    const {
      map: { successors },
      parts,
    } = this.search;
    const reached = this.goal().editsIn(trial);
    const storing = new Set(trial.stored.map((stored) => stored.element));
    const leadsThere = ({ at }: Edit): boolean => {
      const after = new Set(at);
      for (const each of after) for (const next of successors.get(each) ?? []) after.add(next);
      // A source that is in the shrunk try, and has no wire to the part, matters by what it leaves behind.
      const sources = at.flatMap((each) => parts.entriesReaching(each));
      const isApart = parts.isFocused || sources.every(({ startsItself }) => !startsItself);
      const byMemory = isApart && sources.every(({ reaches }) => !reaches.includes(element));
      return after.has(element) || byMemory || [...storing].some((each) => after.has(each));
    };
    const causes = reached.filter(leadsThere);
    const all = causes.length > 0 ? causes : reached;
    return all.some(({ change }) => change !== 'reordered')
      ? all.filter(({ change }) => change !== 'reordered')
      : all;
  }

  private witnessOf(script: Script, place: string, summary: string): Witness {
    const comment = `${place}: ${summary}.`;
    const aligned = textOf(script);
    const name = `${slug(place.split(' › ').at(-1) as string, 40)}-${digest(aligned)}`;
    const text = this.spelling.shared(script, comment);
    if (text !== undefined) return { name, text, aligned };
    const scripts = both((version) => this.runner.scriptFor(version, script) ?? { steps: [], tail: 0 });
    const apart = this.spelling.apart(scripts, comment);
    const isOldFuller = allStepsOf(scripts.old).length > allStepsOf(scripts.new).length;
    return { name, text: isOldFuller ? apart.old : apart.new, apart, aligned };
  }
}
