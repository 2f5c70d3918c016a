// A command's limit of time, and its end by Ctrl-C.
import os from 'node:os';

/** npm passes Ctrl-C on, so one press can come twice. */
const ECHO_MS = 500;

/** What is left of a time that counts from the start of the process. */
export const timeLeftOf = (time: number): number => Math.max(0, time - performance.now());

/** Fires at the first Ctrl-C, so that the command can save what it has. A second one exits at once. */
export function interruption(): AbortSignal {
  const controller = new AbortController();
  let first = Infinity;
  for (const signal of ['SIGINT', 'SIGTERM'] as const) {
    const code = 128 + os.constants.signals[signal];
    process.removeAllListeners(signal).on(signal, () => {
      if (performance.now() > first + ECHO_MS) process.exit(code);
      first = Math.min(first, performance.now());
      process.once('beforeExit', () => (process.exitCode = code));
      controller.abort();
    });
  }
  return controller.signal;
}
