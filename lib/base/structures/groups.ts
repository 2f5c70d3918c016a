/** Sorts names into groups, so that those in one list, or in lists that share a name, end up together. */
export function grouper(ties: Iterable<string[]>): (name: string) => string {
  const parents = new Map<string, string>();
  const rootOf = (name: string): string => {
    const way: string[] = [];
    let root = name;
    for (let up; (up = parents.get(root)) !== undefined; root = up) way.push(root);
    for (const step of way) parents.set(step, root);
    return root;
  };
  for (const tie of ties) {
    const [first = '', ...others] = new Set(tie.map(rootOf));
    for (const other of others) parents.set(other, first);
  }
  return rootOf;
}

/** Adds an item to the list under its key. */
export function addTo<Key, Item>(lists: Map<Key, Item[]>, key: Key, item: Item): void {
  if (!lists.get(key)?.push(item)) lists.set(key, [item]);
}

/** As `Map.groupBy`, which Node.js 20 lacks. */
export function groupBy<Key, Item>(
  items: Iterable<Item>,
  keyOf: (item: Item) => Key,
): Map<Key, [Item, ...Item[]]> {
  const groups = new Map<Key, [Item, ...Item[]]>();
  for (const item of items) addTo<Key, Item>(groups, keyOf(item), item);
  return groups;
}

export function countBy<Key, Item>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, number> {
  const counts = new Map<Key, number>();
  for (const item of items) {
    const key = keyOf(item);
    counts.set(key, (counts.get(key) ?? 0) + 1);
  }
  return counts;
}
