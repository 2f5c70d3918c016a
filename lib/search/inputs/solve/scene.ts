// The parts of a script that a clue's element may have seen, and the scripts that changing one of them gives.
import { isJsonObject, type Json, type JsonPath } from '../../../base/input/json';
import { below } from '../../../base/random/draws';
import { ANY_NAME, type Clue } from '../../../kernel/subject/clues';
import { fieldAt, isTagged, numberIn, unfolded, withField, withoutField, type Field } from '../fields';
import { withSteps, type Script, type Step } from '../script';
import type { SolverContext } from './solver';

const MOST_STEPS = 120;
const MOST_ROWS = 8;
const MOST_PARTS_OF_A_STEP = 400;

/** A value in a step's data, at any depth, the whole included. */
export interface Part extends Field {
  index: number;
}

/** A script that may meet the goal. More likely ones have more `weight`. */
export interface Proposal {
  weight: number;
  /** Undefined if the real world could not give it. */
  make(): Script | undefined;
}

const partsOfSteps = new WeakMap<Step, Field[]>();

function partsOf(step: Step): Field[] {
  let parts = partsOfSteps.get(step);
  if (parts) return parts;
  parts = step.data === undefined ? [] : [{ path: [], value: step.data }];
  for (const { path, value } of parts) {
    const inner = unfolded(value);
    const children = Array.isArray(inner)
      ? inner.entries()
      : isJsonObject(inner) && !isTagged(inner)
        ? Object.entries(inner)
        : [];
    for (const [name, child] of children)
      if (parts.length < MOST_PARTS_OF_A_STEP) parts.push({ path: [...path, name], value: child });
  }
  partsOfSteps.set(step, parts);
  return parts;
}

/** How many last names the two have in common. */
export function sharedEnding(path: JsonPath, names: readonly string[] = []): number {
  let shared = 0;
  for (let back = 1; back <= Math.min(path.length, names.length); back += 1) {
    const name = names.at(-back);
    if (name === String(path.at(-back))) shared += 1;
    else if (name !== ANY_NAME) break;
  }
  return shared;
}

export class Scene {
  /** Of each step. */
  readonly times: number[] = [];
  /** The indexes of the steps that the element may have seen by the clue's time, the latest first. */
  readonly seen: number[] = [];
  readonly parts: Part[];
  private used?: Set<string>;

  constructor(
    readonly script: Script,
    readonly clue: Clue,
    readonly context: SolverContext,
  ) {
    let time = 0;
    script.steps.forEach((step, index) => {
      this.times.push((time += step.gap));
      if (time <= clue.time && step.control === undefined && context.mayReach(step, clue.element))
        this.seen.unshift(index);
    });
    // What sets the scene stands first.
    this.seen.splice(MOST_STEPS / 2, this.seen.length - MOST_STEPS);
    this.parts = this.seen.flatMap((index) => partsOf(this.step(index)).map((part) => ({ ...part, index })));
  }

  step(index: number): Step {
    return this.script.steps[index] as Step;
  }

  /** Whether the step only sets the scene, so that it is neither to be moved nor repeated. */
  isScenery(index: number): boolean {
    return this.times[index] === 0 && this.step(index).kind?.isStanding === true;
  }

  /** The latest step that the element may have seen happen. */
  get last(): number | undefined {
    return this.seen.find((index) => !this.isScenery(index));
  }

  /** From 0 to 1: more for a later step, and most for one at the clue's very time. */
  recency(index: number): number {
    return (this.times[index] === this.clue.time ? 0.5 : 0) + 0.5 / (1 + this.seen.indexOf(index));
  }

  /** A number that the script has nowhere, so that the next run shows where it went. */
  freshNumber(): number {
    this.used ??= new Set(
      this.parts.flatMap(({ value }) => (typeof value === 'object' ? [] : String(value))),
    );
    let number = 11 + below(this.context.random, 60);
    while (this.used.has(String(number)) || this.used.has(`text${number}`)) number += 1;
    this.used.add(String(number));
    return number;
  }

  freshText(): string {
    return `text${this.freshNumber()}`;
  }

  /** The step with the value at the path, or with nothing there. */
  changed({ index, path }: Omit<Part, 'value'>, given: Json | undefined): Step | undefined {
    const step = this.step(index);
    // A device may send only text, or only numbers, whichever the flow compares it with.
    const respelled = typeof given === 'number' ? String(given) : numberIn(given);
    const spellings = respelled === undefined ? [given] : [given, respelled];
    const at = spellings.findIndex((each) => this.context.allows(step, path, each ?? null));
    if (at < 0) return undefined;
    const value = spellings[at];
    const { data = {} } = step;
    return { ...step, data: value === undefined ? withoutField(data, path) : withField(data, path, value) };
  }

  with(part: Omit<Part, 'value'>, value: Json | undefined): Script | undefined {
    const step = this.changed(part, value);
    return step && withSteps(this.script, this.script.steps.with(part.index, step));
  }

  /** Adds a changed copy of the item that holds the part to its list, for a flow that looks for several kinds of row. */
  withAnother({ index, path }: Omit<Part, 'value'>, value: Json): Script | undefined {
    const depth = path.findLastIndex((name) => typeof name === 'number');
    if (depth < 0 || depth === path.length - 1) return undefined;
    const list = { index, path: path.slice(0, depth) };
    const items = fieldAt(this.step(index).data, list.path);
    if (!Array.isArray(items) || items.length >= MOST_ROWS) return undefined;
    return this.with(list, [...items, withField(items[Number(path[depth])], path.slice(depth + 1), value)]);
  }

  /** Puts a changed copy before the step, for a flow that remembers the value. */
  withBefore(part: Omit<Part, 'value'>, value: Json | undefined, gap: number): Script | undefined {
    const copy = this.isScenery(part.index) ? undefined : this.changed(part, value);
    const later = { ...this.step(part.index), gap };
    return copy && withSteps(this.script, this.script.steps.toSpliced(part.index, 1, copy, later));
  }
}
