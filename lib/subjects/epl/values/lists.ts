// Lists on the way of every event. Most have one item or none.

/** It has held an object, so that V8 takes it for the same kind of array as the lists that are not empty. */
export const NONE: readonly never[] = [{}].slice(1) as never[];

/** Gives the list with the item at its end. An empty list stays so, as `push` would give it room for 17. */
export function appended<Item>(list: readonly Item[], item: Item): Item[] {
  if (list.length === 0) return [item];
  (list as Item[]).push(item);
  return list as Item[];
}

/** Joins lists that are not its own, and copies none while there is only one. */
export class Gathering<Item> {
  items: readonly Item[] = NONE;
  private isCopy = false;

  add(more: readonly Item[]): void {
    if (more.length === 0) return;
    if (this.items.length === 0) {
      this.items = more;
      this.isCopy = false;
      return;
    }
    if (!this.isCopy) this.items = this.items.slice();
    this.isCopy = true;
    for (const item of more) (this.items as Item[]).push(item);
  }

  take(): readonly Item[] {
    const { items } = this;
    this.items = NONE;
    return items;
  }
}

const MOST_INSERTED = 12;

/** Sorts the first `count` items in place, keeping equal ones in order. For a few, `Array.sort` is slow to start. */
export function sortFirst<Item>(
  items: Item[],
  count: number,
  compare: (one: Item, other: Item) => number,
): void {
  for (let next = 1; next < count; next++) {
    const item = items[next] as Item;
    let place = next;
    for (; place > 0 && compare(items[place - 1] as Item, item) > 0; place--)
      items[place] = items[place - 1] as Item;
    if (place === next) continue;
    items[place] = item;
    if (count <= MOST_INSERTED) continue;
    items.length = count;
    items.sort(compare);
    return;
  }
}
