/** How long our work may hold a host's event loop before other work gets a turn. */
export const TURN_MS = 10;

export const nextTurn = (): Promise<void> => new Promise((resolve) => setImmediate(resolve));

/** The same items, with a turn for other work whenever making and using them has taken `TURN_MS`. */
export async function* paced<Item>(items: Iterable<Item>): AsyncGenerator<Item> {
  let end = performance.now() + TURN_MS;
  for (const item of items) {
    yield item;
    if (performance.now() < end) continue;
    await nextTurn();
    end = performance.now() + TURN_MS;
  }
}

/** Takes every step, with such turns. There is a promise only if a turn was needed. */
export function inTurns<Result = void>(steps: Iterator<unknown, Result>): Result | Promise<Result> {
  const end = performance.now() + TURN_MS;
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
    if (performance.now() >= end) return inTurnsLater(steps);
  }
}

async function inTurnsLater<Result>(steps: Iterator<unknown, Result>): Promise<Result> {
  for (let end = 0; ;) {
    if (performance.now() >= end) {
      await nextTurn();
      end = performance.now() + TURN_MS;
    }
    const step = steps.next();
    if (step.done) return step.value;
  }
}

/** Takes every step, with no turn for other work. */
export function atOnce<Result>(steps: Iterator<unknown, Result>): Result {
  for (;;) {
    const step = steps.next();
    if (step.done) return step.value;
  }
}
