export type InOrder = <T>(step: () => T | Promise<T>) => Promise<T>;

/** A queue that runs each step when the one before it has ended, well or badly. */
export function inOrder(): InOrder {
  let last: Promise<unknown> = Promise.resolve();
  return (step) => {
    const result = last.then(step);
    last = result.catch(() => undefined);
    return result;
  };
}
