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
