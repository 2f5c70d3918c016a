import { spawn, type ChildProcess } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { onFile } from '../lib/base/input/files';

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

  for (const input of inputs) {
    const isFolder = onFile(input, () => fs.statSync(input)).isDirectory();
    // A file is watched through its folder, because Node-RED saves by putting a new file in its place.
    fs.watch(isFolder ? input : path.dirname(input), { recursive: isFolder }, (_event, name) => {
      const scenarioName = name?.replace(/\.expected\.jsonl$/, '.jsonl');
      const isOwnWrite = approves && scenarioName !== name;
      const concerns = isFolder
        ? /\.(jsonl|soil|cmd)$/i.test(name ?? '')
        : scenarioName === path.basename(input);
      if (isOwnWrite || !concerns) return;
      clearTimeout(timer);
      timer = setTimeout(rerun, QUIET_MS);
    });
  }
  process.on('exit', () => running?.kill());
  rerun();
}
