import { MAX_DELAY_MS } from '../../../lib/base/time/timers';

/** Hands over each line at its time, divided by `speed`. Resolves to false if `signal` stopped it. */
export async function play<Line extends { time: number }>(
  lines: Iterable<Line>,
  speed: number,
  signal: AbortSignal,
  emit: (line: Line) => void,
): Promise<boolean> {
  const start = performance.now();
  let previous = 0;
  for (const line of lines) {
    const due = line.time / speed;
    // After a stall, catch up gently: a burst would overtake the flow's answers to earlier lines.
    await wait(Math.max(start + due - performance.now(), (due - previous) / 2), signal);
    if (signal.aborted) return false;
    previous = due;
    emit(line);
  }
  return true;
}

// The global timers, which a virtual clock replaces. Even no wait lets other work in.
async function wait(milliseconds: number, signal: AbortSignal): Promise<void> {
  if (milliseconds < 0.5) return new Promise((resolve) => setImmediate(resolve));
  for (let left = Math.round(milliseconds); left > 0 && !signal.aborted; left -= MAX_DELAY_MS) {
    await new Promise<void>((resolve) => {
      const end = (): void => {
        clearTimeout(timer);
        signal.removeEventListener('abort', end);
        resolve();
      };
      const timer = setTimeout(end, Math.min(left, MAX_DELAY_MS));
      signal.addEventListener('abort', end);
    });
  }
}
