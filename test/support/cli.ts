import { exec, execFile } from 'node:child_process';
import { fromRoot, ROOT } from './paths';

export const CLI = fromRoot('dist/cli/main.js');

/** Runs the real command, and resolves to its exit code and output. */
export function shakedown(args, cwd = ROOT) {
  return new Promise((resolve) => {
    execFile(process.execPath, [CLI, ...args], { cwd, maxBuffer: 1 << 28 }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}

/** The same for a line that the product tells its user to type. A blocking call would leave open connections to go stale. */
export function typed(command, cwd) {
  return new Promise((resolve) => {
    exec(command, { cwd }, (error, stdout, stderr) =>
      resolve({ code: error ? error.code : 0, stdout, stderr }),
    );
  });
}
