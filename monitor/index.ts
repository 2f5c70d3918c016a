import type { MonitorSettings } from './settings';
import type { RunningMonitor } from './start';

export type { LogEntry } from './log';
export type { MonitorSettings, RunningMonitor };

export async function startMonitor(settings: MonitorSettings): Promise<RunningMonitor> {
  // Express takes long to load, and most commands never need it.
  const { start } = await import('./start.js');
  return start(settings);
}
