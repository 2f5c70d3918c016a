import { toExactTagged } from '../../../lib/base/events/tagged';
import type { Json } from '../../../lib/base/input/json';
import { weightOf } from '../../../lib/base/structures/weight';

const STEP_BYTES = 64;
const VALUE_BYTES = 16;

/** What was done to an engine. Doing it again gives the same state. */
export type Step =
  | [kind: 'start' | 'advance' | 'jump', time: number]
  | [kind: 'calendar', offset: number]
  | [kind: 'event', time: number, type: string, data: Json]
  | [kind: 'reset'];

export type PlainStep = Exclude<Step, ['event', ...unknown[]]>;

/** Steps in order. They are held in columns, as an array for each would make the collector copy three times as much. */
export class StepLog {
  /** Roughly. */
  bytes = 0;
  /** An event's type, or another step's kind. */
  private readonly names: string[] = [];
  private readonly numbers: number[] = [];
  private readonly events: (Json | undefined)[] = [];

  get size(): number {
    return this.names.length;
  }

  add([kind, number = 0]: PlainStep): void {
    this.push(kind, number, undefined, 0);
  }

  addEvent(time: number, type: string, data: object): void {
    // A copy, as its sender may change it. Most events hold only texts and numbers, and those are quick to copy.
    const flatBytes = weightIfFlat(data);
    const copy = flatBytes ? { ...data } : toExactTagged(data);
    this.push(type, time, copy, flatBytes ?? weightOf(copy));
  }

  cutTo(size: number): void {
    this.names.length = this.numbers.length = this.events.length = size;
  }

  *[Symbol.iterator](): Generator<Step> {
    for (const [index, name] of this.names.entries()) {
      const [number, event] = [this.numbers[index] as number, this.events[index]];
      if (event !== undefined) yield ['event', number, name, event];
      else yield (name === 'reset' ? [name] : [name, number]) as PlainStep;
    }
  }

  private push(name: string, number: number, event: Json | undefined, bytes: number): void {
    this.names.push(name);
    this.numbers.push(number);
    this.events.push(event);
    this.bytes += STEP_BYTES + bytes;
  }
}

function weightIfFlat(data: object): number | undefined {
  if (Symbol.iterator in data) return undefined;
  let bytes = STEP_BYTES;
  for (const name in data) {
    const value: unknown = Reflect.get(data, name);
    if (typeof value === 'string') bytes += value.length;
    else if (!Number.isFinite(value) && typeof value !== 'boolean' && value !== null) return undefined;
    bytes += VALUE_BYTES;
  }
  return bytes;
}
