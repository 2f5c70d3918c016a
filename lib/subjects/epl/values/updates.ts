import { NONE } from './lists';

/** The commonest update: one item enters, and at most one leaves. It needs no lists. */
export type UpdateOne<Item> = (entering: Item, leaving: Item | undefined) => void;

/** Takes what entered and what left at one stroke. It may keep the items, but not change them or the lists. */
export interface Update<Item> {
  (inserted: readonly Item[], removed: readonly Item[]): void;
  /** A quicker way to the same effect. It is called only as an event is taken from a filter, and never for a timer. */
  one?: UpdateOne<Item>;
}

export function withOne<Item>(update: Update<Item>, one: UpdateOne<Item> | undefined): Update<Item> {
  update.one = one;
  return update;
}

export function oneOf<Item>(update: Update<Item>): UpdateOne<Item> {
  return update.one ?? ((entering, leaving) => update([entering], leaving === undefined ? NONE : [leaving]));
}
