import type { Line } from '../input/files';
import { placed } from '../input/input-error';
import { isTick, parseLog } from './log';
import type { MonitorOptions, Violation } from './contract';
import { createMonitor } from './monitor';
import type { Specification } from './specification';

/** `events` counts those that were read, a violating one included. */
export type LogVerdict =
  | { verdict: 'accepted' | 'pending'; events: number }
  | ({ verdict: 'violated'; events: number; line: number } & Violation);

export interface LogOptions extends MonitorOptions {
  file: string;
  timeField?: string;
}

/** Judges a log as it is read, and stops at the first violation. */
export function checkLog(
  specification: Specification,
  lines: Iterable<Line>,
  options: LogOptions,
): LogVerdict {
  const { file, timeField, onWarning } = options;
  const monitor = createMonitor(specification, { onWarning });
  let events = 0;
  for (const { event, line } of parseLog(lines, file)) {
    if (isTick(event, timeField)) continue;
    if (++events === 1 && Array.isArray(event)) {
      const text = 'warning: this list counts as one event; to check its items, write one to a line';
      onWarning?.(placed(text, { file, line }));
    }
    const violation = monitor.check(event);
    if (violation) return { verdict: 'violated', ...violation, line, events };
  }
  if (events === 0) onWarning?.(placed('warning: the log holds no events', { file }));
  return { verdict: monitor.verdict(), events };
}
