// How a part of a running statement is saved, restored and measured: by one method, which does all three.

/**
 * It is passed through a statement's parts, which must hand it the same things in the same order each time. A part
 * is restored just after it was opened, and between two events. That order is the stored format: see `STATE_VERSION`.
 */
export interface Archive {
  /** Whether state is being restored. */
  readonly loading: boolean;
  /**
   * Gives back `current`, or on loading what was saved in its place. It takes any plain data: values, undefined,
   * arrays, plain objects, Maps and Sets. An object that was in two places is still one object afterwards.
   */
  value<Data>(current: Data): Data;
  /** As `value`, for the entries of a Map that is filled in place. With `each`, the items are parts. */
  map<Key, Item>(items: Map<Key, Item>, each?: Each<Item, Key>): void;
  /** As `value`, for a list of parts. */
  list<Item>(items: Item[], each: Each<Item, number>): Item[];
  /** Those entries whose keys are among the objects that the statement keeps in this partition. */
  weak(entries: WeakMap<object, unknown>): void;
  /** Only on loading: long work that no other `persist` of this partition needs. The host may run between its steps. */
  later?(steps: Iterable<void>): void;
}

/** Persists an item and returns it. On loading it gets no item, and makes one first. */
export type Each<Item, Key> = (item: Item | undefined, key: Key) => Item;

/** For a part that keeps nothing between two events. */
export function persistNothing(): void {}

export interface Stateful {
  /** For example: `this.count = archive.value(this.count); this.inner.persist(archive);` */
  persist(archive: Archive): void;
}
