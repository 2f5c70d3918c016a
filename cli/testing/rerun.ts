import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { watch } from 'chokidar';
import { approvedTracePath } from '../../lib/base/events/scenario-files';
import { onFile } from '../../lib/base/input/files';

/** An editor's save is several changes in quick succession. */
const QUIET_MS = 150;

/** Runs this very command now and after each change. In a new process, so that the config file is read afresh too. */
export function rerunOnChange(inputs: string[], { approves }: { approves: boolean }): void {
  let running: ChildProcess | undefined;
  let stale = false;
  let timer: NodeJS.Timeout | undefined;

  function rerun(): void {
    stale = running !== undefined;
    if (stale) return;
    running = spawn(process.execPath, [...process.argv.slice(1), '--no-watch'], { stdio: 'inherit' });
    running.on('exit', () => {
      running = undefined;
      if (stale) rerun();
      else console.error('\nWatching for changes. Ctrl-C ends it.\n');
    });
  }

  const files = new Set<string>();
  for (const input of inputs) {
    if (onFile(input, () => fs.statSync(input)).isDirectory()) continue;
    files.add(input);
    if (/\.jsonl$/i.test(input)) files.add(approvedTracePath({ name: input, file: input }));
  }
  watch([...new Set([...inputs, ...files])], { ignoreInitial: true })
    .on('all', (_event, file) => {
      const isOwnWrite = approves && file.endsWith('.expected.jsonl');
      const isNamed = [...files].some((input) => path.resolve(input) === path.resolve(file));
      if (isOwnWrite || !(isNamed || /\.(jsonl|soil|cmd|test\.ya?ml)$/i.test(file))) return;
      clearTimeout(timer);
      timer = setTimeout(rerun, QUIET_MS);
    })
    .once('ready', rerun);
  process.on('exit', () => running?.kill());
}
