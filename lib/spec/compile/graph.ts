/**
 * Everything that can be reached from `starts`, each after all that it leads to, with no recursion.
 * `onCycle` gets the items of a cycle, in order.
 */
export function depthFirst<T>(
  starts: Iterable<T>,
  nextOf: (item: T) => T[],
  onCycle?: (cycle: T[]) => void,
): T[] {
  const finished = new Set<T>();
  const open = new Set<T>();
  const path: { item: T; remaining: Iterator<T> }[] = [];
  const enter = (item: T): void => {
    if (open.has(item)) {
      onCycle?.([...open].slice([...open].indexOf(item)));
    } else if (!finished.has(item)) {
      open.add(item);
      path.push({ item, remaining: nextOf(item).values() });
    }
  };
  for (const start of starts) {
    enter(start);
    for (let top = path.at(-1); top; top = path.at(-1)) {
      const next = top.remaining.next();
      if (next.done) {
        path.pop();
        open.delete(top.item);
        finished.add(top.item);
      } else {
        enter(next.value);
      }
    }
  }
  return [...finished];
}
