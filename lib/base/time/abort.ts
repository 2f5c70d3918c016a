/** The task's result, or nothing as soon as the signal fires. The task is then left behind, and so is its error. */
export function unlessAborted<Result>(
  task: Promise<Result>,
  signal?: AbortSignal,
): Promise<Result | undefined> {
  return new Promise((resolve, reject) => {
    const leave = (): void => resolve(undefined);
    if (signal?.aborted) leave();
    signal?.addEventListener('abort', leave);
    void task.then(resolve, reject).finally(() => signal?.removeEventListener('abort', leave));
  });
}
