import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

export interface Finished<Result> {
  seconds: number;
  /** What it printed with `--json`, if it came so far. */
  result?: Result;
  /** How it ended, unless with exit code 0. */
  problem?: string;
}

/** Notes, warnings and progress come before an error. */
const CHATTER = /^(note|warning):|\d of \d|^\s*$/;

export function refuseNetwork(): void {
  if (Object.values(os.networkInterfaces()).some((addresses) => addresses?.some(({ internal }) => !internal)))
    throw new Error('other people\'s flows name real hosts, so run this with no network, under "unshare -n"');
}

/** Runs Node.js in a project. The output is kept there, in `logs/NAME.stdout` and `logs/NAME.stderr`. */
export function runCommand<Result>(
  name: string,
  args: string[],
  { folder, limit }: { folder: string; limit: number },
): Finished<Result> {
  fs.mkdirSync(path.join(folder, 'logs'), { recursive: true });
  const logs = ['stdout', 'stderr'].map((stream) => path.join(folder, 'logs', `${name}.${stream}`));
  const files = logs.map((log) => fs.openSync(log, 'w'));
  const began = performance.now();
  const { status, signal, error } = spawnSync(process.execPath, args, {
    cwd: folder,
    stdio: ['ignore', ...files],
    timeout: limit,
    killSignal: 'SIGKILL',
  });
  const seconds = (performance.now() - began) / 1000;
  for (const file of files) fs.closeSync(file);

  const [stdout = '', stderr = ''] = logs.map((log) => fs.readFileSync(log, 'utf8'));
  const result = !signal && /^\{.*\}\s*$/s.test(stdout) ? (JSON.parse(stdout) as Result) : undefined;
  if (status === 0) return { seconds, result };
  const ending = error ? `stopped after ${seconds.toFixed(0)} s` : (signal ?? `exit code ${status}`);
  const cause = error || result ? undefined : stderr.split('\n').find((line) => !CHATTER.test(line));
  return { seconds, result, problem: `${name}: ${ending}${cause ? `: ${cause}` : ''}` };
}
