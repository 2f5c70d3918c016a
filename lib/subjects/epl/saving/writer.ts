import type { EplEvent } from '../types';
import { asSent, subtypeNameOf } from '../values/records';
import type { Archive, Each, Stateful } from '../state/archive';
import type { Shape, StoredObject, Token } from '../state/format';

/** Saves the parts of one engine. */
export class Writer implements Archive {
  readonly loading = false;
  readonly objects: StoredObject[] = [];
  readonly shapes: Shape[] = [];
  private tokens: Token[] = [];
  private readonly places = new Map<object, number>();
  private readonly originals: object[] = [];
  private readonly shapePlaces = new Map<string, number>();
  private lastShape = -1;
  private weakMaps: WeakMap<object, unknown>[] = [];

  write(part: Stateful): Token[] {
    this.tokens = [];
    this.weakMaps = [];
    part.persist(this);
    this.storeNew();
    const kept = this.weakMaps.length > 0 ? this.reached() : [];
    for (const entries of this.weakMaps)
      this.value(new Map(kept.filter((key) => entries.has(key)).map((key) => [key, entries.get(key)])));
    this.storeNew();
    return this.tokens;
  }

  value<Data>(current: Data): Data {
    this.tokens.push(this.tokenOf(current));
    return current;
  }

  map<Key, Item>(items: Map<Key, Item>, each?: Each<Item, Key>): void {
    this.value(items.size);
    items.forEach((item, key) => {
      this.value(key);
      if (each) each(item, key);
      else this.value(item);
    });
  }

  list<Item>(items: Item[], each: Each<Item, number>): Item[] {
    this.value(items.length);
    items.forEach((item, index) => each(item, index));
    return items;
  }

  weak(entries: WeakMap<object, unknown>): void {
    this.weakMaps.push(entries);
  }

  private tokenOf(data: unknown): Token {
    if (data === null || typeof data === 'string' || typeof data === 'boolean') return data;
    if (Object.is(data, -0)) return ['-0'];
    if (typeof data === 'number' && Number.isFinite(data)) return data;
    if (typeof data === 'number' || typeof data === 'bigint' || data === undefined) return [String(data)];
    if (typeof data !== 'object') throw new TypeError(`A ${typeof data} cannot be saved`);
    let place = this.places.get(data);
    if (place === undefined) this.places.set(data, (place = this.originals.push(data) - 1));
    return [place];
  }

  /** With no recursion, as a chain of objects can be as long as a match. */
  private storeNew(): void {
    while (this.objects.length < this.originals.length)
      this.objects.push(this.stored(this.originals[this.objects.length] as object));
  }

  private stored(data: object): StoredObject {
    const stored: StoredObject = ['array'];
    const add = (item: unknown): number => stored.push(this.tokenOf(item));
    if (Array.isArray(data)) for (const item of data) add(item);
    else if (data instanceof Map) {
      stored[0] = 'map';
      for (const entry of data) entry.forEach(add);
    } else if (data instanceof Set) {
      stored[0] = 'set';
      data.forEach(add);
    } else {
      const record = data as EplEvent;
      stored[0] = this.shapeOf(record);
      Object.values(record).forEach(add);
      if (asSent(record) !== record) add(asSent(record));
    }
    return stored;
  }

  private shapeOf(record: EplEvent): number {
    const names = Object.keys(record);
    const subtype = subtypeNameOf(record);
    const sent = asSent(record) !== record || undefined;
    const last = this.shapes[this.lastShape];
    const isSame =
      last && last.subtype === subtype && last.asSent === sent && last.names.length === names.length;
    if (isSame && names.every((name, index) => name === last.names[index])) return this.lastShape;
    if (Object.getPrototypeOf(record) !== Object.prototype)
      throw new TypeError('Only plain data can be saved');
    const shape: Shape = { names, ...(subtype !== undefined && { subtype }), ...(sent && { asSent: sent }) };
    const key = JSON.stringify(shape);
    this.lastShape = this.shapePlaces.get(key) ?? this.shapes.push(shape) - 1;
    this.shapePlaces.set(key, this.lastShape);
    return this.lastShape;
  }

  /** The objects that the tokens lead to. */
  private reached(): object[] {
    const places = new Set<number>();
    const follow = (tokens: readonly Token[]): void => {
      for (const token of tokens)
        if (Array.isArray(token) && typeof token[0] === 'number') places.add(token[0]);
    };
    follow(this.tokens);
    for (const place of places) follow(this.objects[place] as StoredObject);
    return [...places].map((place) => this.originals[place] as object);
  }
}
