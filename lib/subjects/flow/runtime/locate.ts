import os from 'node:os';
import path from 'node:path';
import { InputError } from '../../../base/input/input-error';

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
