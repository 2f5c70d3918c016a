// Never write a fixture again: each stands for what users have stored. A new format gets a folder beside it.
import fs from 'node:fs';
import path from 'node:path';
import { folderWith, fromRoot, ROOT } from '../support/paths';

/** The library, as the package's `main` gives it. */
export const library = require(ROOT);

/** Copies the files of format 1, as tests write beside them. Gives a function that makes paths in the copy. */
export function storedFiles() {
  const folder = folderWith();
  fs.cpSync(fromRoot('test/stored/fixtures/1'), folder, { recursive: true });
  return (...parts) => path.join(folder, ...parts);
}

export const readText = (file) => fs.readFileSync(file, 'utf8');

/** The properties of `actual` that `expected` names, so that a later release may add others. */
export const partOf = (actual, expected) =>
  Object.fromEntries(Object.keys(expected).map((key) => [key, actual?.[key]]));
