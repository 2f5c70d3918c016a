// The outcomes that the conditions of one run had, and the nearest miss of each that they never had.
import type { Json } from '../../../../base/input/json';
import { clip } from '../../../../base/text/clip';
import type { Clue, Need } from '../../../../kernel/subject/clues';
import type { Compared } from '../../../../kernel/subject/evidence';
import { OPPOSITE, type Comparison } from '../../../../kernel/subject/hints';
import { gap, STEP } from '../terms/distance';
import { readProperty } from '../terms/properties';
import { isNullish } from '../terms/term';
import { sampleOf, textMatching } from './samples';
import { snapshot } from './snapshot';

const MOST_CLUES = 200;
const LONGEST_QUOTE = 100;

/** A condition in a flow. It is made once, and serves every run. */
export interface Place {
  element: string;
  /** For true, and for false unless that is of no use. */
  goals: [string, string?];
  /** What to say if it was never true, and never false. */
  texts: [string, string?];
  /** The last names by which it gets the value that it tests. */
  path?: string[];
  /** Of a condition: its text. */
  words?: string;
  /** For one that the flow needs to be true at times. */
  ifNever?: Compared['ifNever'];
  /** It turns the value into text before it compares. */
  isAsText?: true;
}

/** Hears the operands that a run's conditions and sums get. */
export interface ConditionListener {
  compared(
    place: Place,
    outcome: boolean,
    operator: Comparison['operator'],
    actual: unknown,
    other: unknown,
  ): void;
  /** A `+` has put two numbers end to end. */
  joined(element: string, words: string, left: string, right: string): void;
}

export const quoted = (source: string): string => `\`${clip(source.replace(/\s+/g, ' '), LONGEST_QUOTE)}\``;

/** Both outcomes are goals. `key` tells it from the element's other places. */
export const condition = (element: string, key: string | number, words: string, path?: string[]): Place => ({
  element,
  goals: [`true:${element}:${key}`, `false:${element}:${key}`],
  texts: [`${words} was never true`, `${words} was never false`],
  path,
  words,
});

/** Something that the flow needs in order to work, so that only having it is a goal. */
export const demand = (element: string, key: string | number, text: string, path?: string[]): Place => ({
  element,
  goals: [`has:${element}:${key}`],
  texts: [text],
  path,
});

interface PlaceRecord {
  wasTrue: boolean;
  wasFalse: boolean;
  distance: number;
  time: number;
  need?: Need;
}

const FALSY: Record<string, Json> = { number: 0, string: '', boolean: false };

/** A value that is there is nearer than one that is not, as a solver can trace it. */
const stepsFrom = (actual: unknown): number => (actual === undefined ? 3 * STEP : STEP);

export class ConditionLog {
  listener?: ConditionListener;
  private readonly records = new Map<Place, PlaceRecord>();
  private readonly found = new Map<string, Place>();

  constructor(private readonly now: () => number) {}

  /** For a place that only a run shows. */
  placeOf(element: string, key: string, make: (key: string) => Place): Place {
    const id = `${element} ${key}`;
    const place = this.found.get(id) ?? make(key);
    this.found.set(id, place);
    return place;
  }

  /** False once there is nothing more to learn there. */
  isOpen(place: Place): boolean {
    const record = this.records.get(place);
    return !record?.wasTrue || !record.wasFalse;
  }

  /** Notes an outcome. `need` is what the other outcome would take, and is asked for only if this miss is kept. */
  tested(place: Place, outcome: boolean, need?: () => Need | undefined, distance = STEP): void {
    let record = this.records.get(place);
    if (!record) {
      record = { wasTrue: false, wasFalse: place.goals[1] === undefined, distance: Infinity, time: -1 };
      this.records.set(place, record);
    }
    if (outcome) record.wasTrue = true;
    else record.wasFalse = true;
    if ((record.wasTrue && record.wasFalse) || distance > record.distance) return;
    const time = this.now();
    // Of equal misses the latest is kept, since more of the scenario lies before it.
    if (distance === record.distance && time === record.time) return;
    const found = need?.();
    if (found) Object.assign(record, { distance, time, need: found });
  }

  compared(
    place: Place,
    outcome: boolean,
    operator: Comparison['operator'],
    actual: unknown,
    other: unknown,
  ): void {
    this.listener?.compared(place, outcome, operator, actual, other);
    const wanted = outcome ? OPPOSITE[operator] : operator;
    const need = (): Need => ({
      kind: 'comparison',
      // Any other value is likely not to contain what this one does.
      operator: wanted ?? '!=',
      actual: snapshot(actual),
      wanted: snapshot(wanted ? other : actual) ?? null,
      path: place.path,
    });
    // An empty text shows no more of where it came from than a missing one does.
    const known = actual === '' && other !== '' ? undefined : actual;
    this.tested(
      place,
      outcome,
      need,
      (wanted && wanted !== '!=' ? gap(known, other) : 0) + stepsFrom(actual),
    );
  }

  truthy(place: Place, value: unknown): void {
    const need = (): Need => ({
      kind: 'comparison',
      operator: '=',
      actual: snapshot(value),
      wanted: value ? (FALSY[typeof value] ?? null) : (typeof value) in FALSY ? sampleOf(typeof value) : true,
      path: place.path,
    });
    this.tested(place, Boolean(value), need, stepsFrom(value));
  }

  matched(place: Place, outcome: boolean, actual: unknown, pattern: Pick<RegExp, 'source' | 'flags'>): void {
    this.tested(place, outcome, () => {
      const wanted = outcome ? snapshot(actual) : textMatching(pattern);
      if (wanted === undefined) return undefined;
      const operator = outcome ? '!=' : '=';
      return {
        kind: 'comparison',
        operator,
        actual: snapshot(actual),
        wanted,
        path: place.path,
        ...(!outcome && { isSample: true }),
      };
    });
  }

  /** `sample` would have had the other outcome. */
  formed(place: Place, outcome: boolean, actual: unknown, sample: Json): void {
    const need = (): Need => ({ kind: 'form', actual: snapshot(actual), sample, path: place.path });
    this.tested(place, outcome, need, stepsFrom(actual) + (typeof actual === typeof sample ? 0 : STEP));
  }

  typed(place: Place, outcome: boolean, actual: unknown, isOfType: boolean, type: string): void {
    const other = type === 'string' ? 'number' : 'string';
    this.formed(place, outcome, actual, sampleOf(isOfType ? other : type));
  }

  /** A test of whether `owner` has the key. */
  keyed(place: Place, outcome: boolean, owner: unknown, key: string): void {
    this.tested(place, outcome, () => {
      if (!outcome) return { kind: 'member', owner: snapshot(owner), missing: [key], path: place.path };
      const actual = snapshot(readProperty(owner, key));
      return {
        kind: 'comparison',
        operator: '=',
        actual,
        wanted: null,
        path: place.path && [...place.path, key],
      };
    });
  }

  /** Follows the keys down from `root`, which the place's path leads to. Gives what is there. */
  read(place: Place, root: unknown, keys: string[]): unknown {
    let value = root;
    for (const [depth, key] of keys.entries()) {
      const owner = value;
      value = isNullish(owner) ? undefined : readProperty(owner, key);
      if (value !== undefined) continue;
      const need = (): Need => {
        const path = place.path && [...place.path, ...keys.slice(0, depth)];
        // The path says all of a whole message, which is large.
        const known = path?.length === 0 ? undefined : snapshot(owner);
        return { kind: 'member', owner: known, missing: keys.slice(depth), path };
      };
      this.tested(place, false, need, keys.length - depth);
      return undefined;
    }
    this.tested(place, true);
    return value;
  }

  goalsMet(): string[] {
    const met: string[] = [];
    for (const [{ goals }, { wasTrue, wasFalse }] of this.records) {
      if (wasTrue) met.push(goals[0]);
      if (wasFalse && goals[1] !== undefined) met.push(goals[1]);
    }
    return met;
  }

  clues(): Clue[] {
    const [neverTrue, neverFalse]: [Clue[], Clue[]] = [[], []];
    for (const [{ element, goals, texts }, { wasTrue, wasFalse, distance, time, need }] of this.records) {
      if (!need || (wasTrue && wasFalse)) continue;
      const [goal = '', text = ''] = [goals[Number(wasTrue)], texts[Number(wasTrue)]];
      (wasTrue ? neverFalse : neverTrue).push({ goal, element, text, distance, time, need });
    }
    // The last to be come to are those that stand between the run and what it has not reached.
    return [...neverFalse, ...neverTrue].slice(-MOST_CLUES);
  }
}
