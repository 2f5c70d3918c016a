import fs from 'node:fs';
import path from 'node:path';
import { quoted } from '../lib/base/text/shell';

const MAIN = path.join(__dirname, '..', 'cli', 'main.js');

/** What starts this very Shakedown from a folder. Never `npx`, which would download a stranger's package. */
export function commandName(folder = '.'): string {
  const isOurs = (file: string): boolean => fs.existsSync(file) && fs.realpathSync(file) === MAIN;
  // npm puts a project's own programs on the path only while it runs a script.
  const searched = (process.env.PATH ?? '')
    .split(path.delimiter)
    .filter((each) => !each.includes('node_modules'));
  const first = searched.map((each) => path.join(each, 'shakedown')).find((file) => fs.existsSync(file));
  if (first !== undefined && isOurs(first)) return 'shakedown';
  const installed = path.join('node_modules', '.bin', 'shakedown');
  return isOurs(path.join(folder, installed)) ? installed : `node ${quoted(MAIN)}`;
}
