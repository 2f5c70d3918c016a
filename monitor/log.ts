import type { JsonObject } from '../lib/base/input/json';

export interface LogEntry extends JsonObject {
  time: string;
  level: 'info' | 'warn' | 'error';
  /** A stable word for programs to select by. */
  code: string;
  message: string;
}

export type Log = (level: LogEntry['level'], code: string, message: string, details?: JsonObject) => void;

const ENTRIES_PER_SECOND = 20;

/** A flood of one code is cut short, so that it can neither fill a disk nor hide the others. */
export function createLog(write: (entry: LogEntry) => void): Log {
  const windows = new Map<string, { began: number; count: number }>();
  const emit: Log = (level, code, message, details) =>
    write({ time: new Date().toISOString(), level, code, message, ...details });
  return (level, code, message, details) => {
    const now = performance.now();
    let window = windows.get(code);
    if (!window || now - window.began >= 1000) windows.set(code, (window = { began: now, count: 0 }));
    window.count += 1;
    if (window.count <= ENTRIES_PER_SECOND) return emit(level, code, message, details);
    if (window.count > ENTRIES_PER_SECOND + 1) return;
    const flooded = window;
    const summarise = (): void => {
      const count = flooded.count - ENTRIES_PER_SECOND;
      emit(level, 'suppressed', `${count} more of "${code}" were left out of the log`, { of: code, count });
    };
    setTimeout(summarise, 1000).unref();
  };
}
