import fs from 'node:fs';
import path from 'node:path';
import { approvedTracePath, type ScenarioFile } from '../../../base/events/scenario-files';
import { onFile } from '../../../base/input/files';
import { InputError } from '../../../base/input/input-error';

/** Whether a path, which need not exist yet, is in a folder. Links are followed, and a broken one is outside. */
export function isWithin(folder: string, wanted: string): boolean {
  let existing = path.resolve(folder, wanted);
  while (!fs.existsSync(existing) && existing !== path.dirname(existing)) {
    const parent = path.dirname(existing);
    if (fs.existsSync(parent) && fs.statSync(parent).isDirectory() && isLink(existing)) return false;
    existing = parent;
  }
  const route = path.relative(fs.realpathSync(folder), fs.realpathSync(existing));
  return route.split(path.sep)[0] !== '..' && !path.isAbsolute(route);
}

const isLink = (file: string): boolean =>
  fs.lstatSync(file, { throwIfNoEntry: false })?.isSymbolicLink() === true;

/** Makes a folder inside the user directory, and gives its full path. */
export function folderWithin(userDir: string, folder: string): string {
  const wanted = path.resolve(userDir, folder);
  if (!isWithin(userDir, wanted))
    throw new InputError(`the folder "${folder}" is outside Node-RED's user directory, ${userDir}`);
  onFile(wanted, () => fs.mkdirSync(wanted, { recursive: true }));
  return wanted;
}

/** Writes a scenario and its approved trace under the first of NAME, NAME-2, NAME-3… that is free for both. */
export function saveNew(folder: string, name: string, scenario: string, trace: string): ScenarioFile {
  const taken = new Set(fs.readdirSync(folder).map((file) => file.toLowerCase()));
  for (let number = 1; ; number++) {
    const numbered = number === 1 ? name : `${name}-${number}`;
    const saved = { name: numbered, file: path.join(folder, `${numbered}.jsonl`) };
    const files = [
      [saved.file, scenario],
      [approvedTracePath(saved), trace],
    ] as const;
    if (files.some(([file]) => taken.has(path.basename(file).toLowerCase()))) continue;
    for (const [file, text] of files) onFile(file, () => fs.writeFileSync(file, text, { flag: 'wx' }));
    return saved;
  }
}

/** Any label as a name for a file or folder. */
export function fileNameFor(label: string): string {
  return (
    label
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu)
      ?.join('-')
      .slice(0, 60) ?? 'tab'
  );
}
