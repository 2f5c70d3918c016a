/** Does some runs, and gives what is then to be noted of them. */
export type Task = () => Promise<() => void>;

/** Fixed, so that the result does not depend on the number of workers. */
const TASKS_IN_FLIGHT = 12;

/** Keeps the workers busy, and yet notes results in the order of their tasks. Ends when none is left and `next` has none. */
export async function runInOrder(next: () => Task | undefined): Promise<void> {
  const inFlight: Promise<() => void>[] = [];
  for (;;) {
    for (let task; inFlight.length < TASKS_IN_FLIGHT && (task = next());) {
      const result = task();
      // Its error is thrown when its turn comes, unless an earlier one has been.
      result.catch(() => undefined);
      inFlight.push(result);
    }
    const oldest = inFlight.shift();
    if (!oldest) return;
    (await oldest)();
  }
}

/** Does `work` for each item while there is time, and has the results noted in the items' order. */
export function eachInOrder<Item, Result>(
  items: readonly Item[],
  hasTime: () => boolean,
  work: (item: Item) => Promise<Result>,
  note: (result: Result, item: Item) => void,
): Promise<void> {
  let next = 0;
  return runInOrder(() => {
    if (next === items.length || !hasTime()) return undefined;
    const item = items[next++] as Item;
    return async () => {
      const result = await work(item);
      return () => note(result, item);
    };
  });
}
