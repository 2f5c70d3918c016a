import { once } from 'node:events';
import path from 'node:path';
import { Worker } from 'node:worker_threads';
import { isScenarioLine } from '../../lib/import/scenario-line';
import { readChunks } from '../../lib/base/input/files';
import type { Json } from '../../lib/base/input/json';

export type ImportSettings = Record<'timeField' | 'fields' | 'timezone' | 'importFlags', string>;

export interface ImportTask {
  file: string;
  /** Where the scenario goes. */
  target: string;
  settings: ImportSettings;
}

/** Whether a file can be played as it is read. Its first line tells. */
export function playsAsItIs(file: string, settings: ImportSettings): boolean {
  if (Object.values(settings).some((value) => value.trim() !== '')) return false;
  const [start = ''] = readChunks(file);
  if (start.trim() === '') return true;
  try {
    return isScenarioLine(JSON.parse(start.trimStart().split('\n', 1)[0] ?? '') as Json);
  } catch {
    return false;
  }
}

/** Imports on another thread, which `signal` ends. Resolves to the warnings. */
export async function importInBackground(task: ImportTask, signal: AbortSignal): Promise<string[]> {
  const worker = new Worker(path.join(__dirname, 'import-worker.js'), { workerData: task });
  try {
    const [warnings] = (await once(worker, 'message', { signal })) as [string[]];
    return warnings;
  } finally {
    // A fault in work that was cancelled must not reach the host.
    worker.on('error', () => undefined);
    await worker.terminate();
  }
}
