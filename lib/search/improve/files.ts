import fs from 'node:fs';
import path from 'node:path';
import { approvedTracePath } from '../../base/events/scenario-files';
import { onFile } from '../../base/input/files';
import { recordApprovals } from '../../kernel/approval/file';
import type { Improvement } from './result';

/** By name. */
export type WrittenFiles = Map<string, string>;

const holds = (file: string, text: string): boolean => fs.readFileSync(file, 'utf8') === text;

/** Writes under the first name at which each file is absent, or has that very content already. */
function writeBeside(stem: string, filesAt: (stem: string) => [file: string, text: string][]): string {
  onFile(path.dirname(stem), () => fs.mkdirSync(path.dirname(stem), { recursive: true }));
  for (let count = 1; ; count++) {
    const files = filesAt(count === 1 ? stem : `${stem}-${count}`);
    if (files.some(([file, text]) => fs.existsSync(file) && !onFile(file, () => holds(file, text)))) continue;
    for (const [file, text] of files.filter(([name]) => !fs.existsSync(name)))
      onFile(file, () => fs.writeFileSync(file, text, { flag: 'wx' }));
    return files[0]?.[0] as string;
  }
}

/** Never overwrites. A bug's scenario fails, so it gets an extension that a folder of scenarios leaves out. */
export function writeImprovement(
  { scenarios, bugs, names }: Pick<Improvement, 'scenarios' | 'bugs' | 'names'>,
  folder: string,
): WrittenFiles {
  const written: WrittenFiles = new Map();
  for (const { name, text, trace } of scenarios) {
    const file = writeBeside(path.join(folder, name), (stem) => [
      [`${stem}.jsonl`, text],
      [approvedTracePath({ name, file: `${stem}.jsonl` }), trace],
    ]);
    written.set(name, file);
  }
  recordApprovals(scenarios.map(({ name, work }) => [written.get(name) as string, { names, work }]));
  for (const { name, text } of bugs)
    written.set(
      name,
      writeBeside(path.join(folder, 'bugs', name), (stem) => [[`${stem}.ndjson`, text]]),
    );
  return written;
}
