import type { EplEvent } from '../types';
import { asSent } from '../values/records';
import type { Archive, Each, Stateful } from '../state/archive';
import { BYTES } from '../values/intake';

/** How many items stand for a larger collection. */
const SAMPLE = 400;
const LEAST_SAMPLE = 16;

/** Estimates the memory that parts hold. An object counts once, where it is first met. */
export class Meter implements Archive {
  readonly loading = false;
  private bytes = 0;
  /** How many items the one in hand stands for. */
  private weight = 1;
  private readonly seen = new Set<object>();
  /** Objects that are yet to be opened, and their weights. */
  private readonly waiting: object[] = [];
  private readonly weights: number[] = [];

  /** With a `phase` from 0 to 1, it takes a sample of each large collection, and the phase says which. */
  constructor(private readonly phase?: number) {}

  measure(instances: Map<number, Stateful>): number {
    this.bytes = 0;
    this.sample(instances.values(), instances.size, BYTES.instance, (instance) => instance.persist(this));
    for (let next; (next = this.waiting.pop());) {
      this.weight = this.weights.pop() as number;
      this.open(next);
    }
    this.weight = 1;
    return Math.round(this.bytes);
  }

  value<Data>(current: Data): Data {
    let bytes = BYTES.slot;
    if (typeof current === 'string') bytes += BYTES.text + Buffer.byteLength(current);
    else if (typeof current === 'number' && !Number.isInteger(current)) bytes += BYTES.number;
    else if (typeof current === 'object' && current !== null && !this.seen.has(current)) {
      this.seen.add(current);
      this.waiting.push(current);
      this.weights.push(this.weight);
    }
    this.bytes += bytes * this.weight;
    return current;
  }

  map<Key, Item>(items: Map<Key, Item>, each?: Each<Item, Key>): void {
    this.sample(items.keys(), items.size, each ? BYTES.part : BYTES.entry, (key) => {
      this.value(key);
      if (each) each(items.get(key), key);
      else this.value(items.get(key));
    });
  }

  list<Item>(items: Item[], each: Each<Item, number>): Item[] {
    this.sample(items.keys(), items.length, BYTES.part, (index) => each(items[index], index));
    return items;
  }

  weak(): void {
    // Its entries are small beside the events that they belong to.
  }

  private readonly visit = (item: unknown): unknown => this.value(item);

  private open(data: object): void {
    this.bytes += BYTES.object * this.weight;
    if (data instanceof Map) return this.map(data);
    if (data instanceof Set) return this.sample(data, data.size, BYTES.entry, this.visit);
    const items: unknown[] = Array.isArray(data) ? data : Object.values(data);
    if (items.length <= LEAST_SAMPLE) for (const item of items) this.value(item);
    else this.sample(items, items.length, 0, this.visit);
    const sent = asSent(data as EplEvent);
    this.value(sent === data ? null : sent);
  }

  private sample<Item>(
    items: Iterable<Item>,
    size: number,
    overhead: number,
    visit: (item: Item) => void,
  ): void {
    const { weight, phase = 0 } = this;
    this.bytes += size * overhead * weight;
    // Collections inside a sampled one get smaller samples, so that the whole stays small.
    const stride = this.phase === undefined ? 1 : Math.ceil(size / Math.max(LEAST_SAMPLE, SAMPLE / weight));
    this.weight = weight * stride;
    let skip = Math.floor(phase * stride);
    for (const item of items) {
      if (skip-- > 0) continue;
      skip = stride - 1;
      visit(item);
    }
    this.weight = weight;
  }
}
