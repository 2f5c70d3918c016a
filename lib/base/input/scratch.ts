import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** Lends a temporary folder. Traces pass between processes as files, which keeps memory flat however long they are. */
export async function withScratchFolder<Result>(task: (folder: string) => Promise<Result>): Promise<Result> {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'shakedown-'));
  // A run that was left behind at a limit of time may still be writing.
  const remove = (): void => fs.rmSync(folder, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', remove);
  try {
    return await task(folder);
  } finally {
    process.off('exit', remove);
    remove();
  }
}
