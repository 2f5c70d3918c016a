import type { EplEvent, Value } from '../types';
import { rememberAsSent, rememberSubtype, setProperty } from '../values/records';
import type { Archive, Each, Stateful } from '../state/archive';
import { type EngineState, type Shape, SPECIALS, type StoredObject, type Token } from '../state/format';

const OBJECTS_PER_STEP = 1000;

/** Restores the parts of one engine. It throws if the state does not fit them. */
export class Reader implements Archive {
  readonly loading = true;
  private readonly objects: object[] = [];
  private tokens: readonly Token[] = [];
  private next = 0;
  private weakMaps: WeakMap<object, unknown>[] = [];
  private postponed: Iterable<void>[] = [];

  /** Call it before `read`. */
  *makeObjects({ objects, shapes }: EngineState): Generator<void> {
    for (const [kind] of objects) {
      const made = kind === 'array' ? [] : kind === 'map' ? new Map() : kind === 'set' ? new Set() : {};
      if (this.objects.push(made) % OBJECTS_PER_STEP === 0) yield;
    }
    for (const [place, stored] of objects.entries()) {
      this.fill(this.objects[place] as object, stored, shapes);
      if (place % OBJECTS_PER_STEP === 0 || stored.length > OBJECTS_PER_STEP) yield;
    }
  }

  *read(part: Stateful, tokens: readonly Token[]): Generator<void> {
    this.tokens = tokens;
    this.next = 0;
    this.weakMaps = [];
    this.postponed = [];
    part.persist(this);
    for (const entries of this.weakMaps)
      for (const [key, item] of this.value<Map<object, unknown>>()) entries.set(key, item);
    if (this.next < tokens.length) throw new Error('it holds too much');
    yield;
    for (const steps of this.postponed) yield* steps;
  }

  later(steps: Iterable<void>): void {
    this.postponed.push(steps);
  }

  value<Data>(): Data {
    if (this.next >= this.tokens.length) throw new Error('it ends too soon');
    return this.dataOf(this.tokens[this.next++] as Token) as Data;
  }

  map<Key, Item>(items: Map<Key, Item>, each?: Each<Item, Key>): void {
    items.clear();
    for (let left = this.count(); left > 0; left--) {
      const key = this.value<Key>();
      items.set(key, each ? each(undefined, key) : this.value());
    }
  }

  list<Item>(_items: Item[], each: Each<Item, number>): Item[] {
    return Array.from({ length: this.count() }, (_, index) => each(undefined, index));
  }

  weak(entries: WeakMap<object, unknown>): void {
    this.weakMaps.push(entries);
  }

  private count(): number {
    const count = this.value<number>();
    if (Number.isInteger(count) && count >= 0 && count <= this.tokens.length) return count;
    throw new Error('a count is wrong');
  }

  private dataOf(token: Token): unknown {
    if (!Array.isArray(token)) return token;
    const [tag] = token;
    if (typeof tag === 'string') return SPECIALS.has(tag) ? SPECIALS.get(tag) : BigInt(tag);
    if (!this.objects[tag]) throw new Error('an object is missing');
    return this.objects[tag];
  }

  private fill(target: object, [kind, ...tokens]: StoredObject, shapes: Shape[]): void {
    const items = tokens.map((token) => this.dataOf(token));
    if (Array.isArray(target)) for (const item of items) target.push(item);
    else if (target instanceof Set) for (const item of items) target.add(item);
    else if (target instanceof Map)
      for (let at = 0; at < items.length; at += 2) target.set(items[at], items[at + 1]);
    else {
      const shape = shapes[kind as number];
      if (shape?.names.length !== items.length - Number(shape?.asSent === true))
        throw new Error('a shape is wrong');
      const record = target as EplEvent;
      shape.names.forEach((name, index) => setProperty(record, name, items[index] as Value));
      if (shape.asSent) rememberAsSent(record, items.at(-1) as EplEvent);
      if (shape.subtype !== undefined) rememberSubtype(record, shape.subtype);
    }
  }
}
