import { Refusal } from './routes';

/** Node-RED's machine may be small. */
const MOST_AT_ONCE = 2;

const running = new Set<AbortSignal>();

/** For a replay or a trial, which has a process of its own beside the tab's activity, while its request lasts. */
export async function inOwnProcess<Result>(
  signal: AbortSignal,
  task: () => Promise<Result>,
): Promise<Result> {
  if ([...running].filter(({ aborted }) => !aborted).length >= MOST_AT_ONCE)
    throw new Refusal(
      429,
      'busy',
      `${MOST_AT_ONCE} replays or trials are running. Try again when one has ended.`,
    );
  running.add(signal);
  try {
    return await task();
  } finally {
    running.delete(signal);
  }
}
