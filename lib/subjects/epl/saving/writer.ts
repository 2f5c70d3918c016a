import type { EplEvent } from '../types';
import { asSent, subtypeNameOf } from '../values/records';
import type { Archive, Each, Stateful } from '../state/archive';
import type { Shape, StatePiece, StoredObject, Token } from '../state/format';

/** In tokens. A text counts as one for each 16 characters. */
const PIECE_SIZE = 5000;

/** Saves the parts of one engine. It hands their objects over in pieces, so that they are never all in memory twice. */
export class Writer implements Archive {
  readonly loading = false;
  readonly shapes: Shape[] = [];
  private objects: StoredObject[] = [];
  private storedCount = 0;
  private size = 0;
  private values: unknown[] = [];
  private readonly places = new Map<object, number>();
  private readonly originals: object[] = [];
  private readonly shapePlaces = new Map<string, number>();
  private lastShape = -1;
  private weakMaps: WeakMap<object, unknown>[] = [];

  *write(part: Stateful): Generator<StatePiece, Token[]> {
    const values: unknown[] = (this.values = []);
    this.weakMaps = [];
    part.persist(this);
    const kept = this.weakMaps.length > 0 ? reached(values) : [];
    for (const entries of this.weakMaps)
      values.push(new Map(kept.filter((key) => entries.has(key)).map((key) => [key, entries.get(key)])));
    const tokens: Token[] = [];
    for (const value of values) {
      tokens.push(this.tokenOf(value));
      if (this.size > PIECE_SIZE) yield this.takePiece();
    }
    // With no recursion, as a chain of objects can be as long as a match.
    while (this.storedCount < this.originals.length) {
      const data = this.originals[this.storedCount++] as object;
      const stored: StoredObject = [this.kindOf(data)];
      for (const item of itemsOf(data)) {
        stored.push(this.tokenOf(item));
        if (this.size > PIECE_SIZE) yield this.takePiece();
      }
      this.objects.push(stored);
    }
    return tokens;
  }

  takePiece(): StatePiece {
    const { objects } = this;
    this.objects = [];
    this.size = 0;
    return { objects };
  }

  value<Data>(current: Data): Data {
    this.values.push(current);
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
    this.size += typeof data === 'string' ? 1 + (data.length >> 4) : 1;
    if (data === null || typeof data === 'string' || typeof data === 'boolean') return data;
    if (Object.is(data, -0)) return ['-0'];
    if (typeof data === 'number' && Number.isFinite(data)) return data;
    if (typeof data === 'number' || typeof data === 'bigint' || data === undefined) return [String(data)];
    if (typeof data !== 'object') throw new TypeError(`A ${typeof data} cannot be saved`);
    let place = this.places.get(data);
    if (place === undefined) this.places.set(data, (place = this.originals.push(data) - 1));
    return [place];
  }

  private kindOf(data: object): StoredObject[0] {
    if (Array.isArray(data)) return 'array';
    if (data instanceof Map) return 'map';
    return data instanceof Set ? 'set' : this.shapeOf(data as EplEvent);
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
}

function itemsOf(data: object): unknown[] {
  if (Array.isArray(data)) return data;
  if (data instanceof Set) return [...data];
  const items: unknown[] = [];
  if (data instanceof Map) {
    data.forEach((item, key) => items.push(key, item));
    return items;
  }
  const sent = asSent(data as EplEvent);
  return sent === data ? Object.values(data) : [...Object.values(data as EplEvent), sent];
}

/** The objects that the values lead to. */
function reached(values: unknown[]): object[] {
  const objects = new Set<object>();
  const follow = (items: unknown[]): void => {
    for (const item of items) if (typeof item === 'object' && item !== null) objects.add(item);
  };
  follow(values);
  for (const object of objects) follow(itemsOf(object));
  return [...objects];
}
