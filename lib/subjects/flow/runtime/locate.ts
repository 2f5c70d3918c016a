import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { InputError } from '../../../base/input/input-error';

/** The Node-RED in a folder that the user named. One found elsewhere would pass tests that were meant for another. */
export function nodeRedIn(folder: string): string {
  const start = path.resolve(folder);
  // From inside another package, such as Node-RED's core nodes, it lies beside that one.
  const around = [...start.matchAll(/[\\/]node_modules(?=[\\/]|$)/g)]
    .map(({ index }) => start.slice(0, index))
    .reverse();
  const installs = [start, path.join(start, 'lib'), ...around].map((each) =>
    path.join(each, 'node_modules', 'node-red'),
  );
  const found =
    fs.existsSync(start) && [start, ...installs].find((each) => fs.existsSync(path.join(each, 'red.js')));
  if (found) return fs.realpathSync(found);
  const advice = `install one there with "npm install --prefix ${folder} node-red"`;
  throw new InputError(`there is no Node-RED in this folder; ${advice}`, { file: folder });
}

/** The folder of the `node-red` package that is visible from the first of `near`, or else installed globally. */
export function locateNodeRed(near: string[]): string {
  const executableFolder = path.dirname(process.execPath);
  const paths = [
    ...near.map((folder) => path.resolve(folder)),
    __dirname,
    path.join(os.homedir(), '.node-red'),
    // Where `npm install -g` puts packages.
    path.join(executableFolder, '..', 'lib'),
    path.join(process.env.APPDATA ?? executableFolder, 'npm'),
    path.join(process.env.npm_config_prefix ?? '/usr/local', 'lib'),
    '/usr/lib',
  ];
  try {
    return path.dirname(require.resolve('node-red/package.json', { paths }));
  } catch {
    throw new InputError('Node-RED was not found; install it with "npm install --save-dev node-red"');
  }
}
