import fs from 'node:fs';
import path from 'node:path';
import { approvedTracePath } from '../../base/events/scenario-files';
import { formatTest, readTests, type Test } from '../../base/events/yaml-tests';
import { onFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { recordApprovals } from '../../kernel/approval/file';
import { testOf, testOfBug } from './as-test';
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

/** Nothing for what a test cannot say, such as a script of a class model. */
function yamlOf(convert: () => Test | undefined): string | undefined {
  try {
    const test = convert();
    const text = test && formatTest(test);
    return text && readTests({ name: test.name, text }) && text;
  } catch (error) {
    if (error instanceof InputError) return undefined;
    throw error;
  }
}

/** Never overwrites. A bug's scenario fails, so it gets an extension that a folder of scenarios leaves out. */
export function writeImprovement(
  {
    scenarios,
    bugs,
    names,
    writeAs,
  }: Pick<Improvement, 'scenarios' | 'bugs' | 'names'> & { writeAs?: 'yaml' | 'jsonl' },
  folder: string,
): WrittenFiles {
  const written: WrittenFiles = new Map();
  const approvals: Parameters<typeof recordApprovals>[0] = [];
  for (const scenario of scenarios) {
    const { name, text, trace, work } = scenario;
    const yaml = writeAs === 'yaml' ? yamlOf(() => testOf(scenario)) : undefined;
    const file = writeBeside(path.join(folder, name), (stem) =>
      yaml === undefined
        ? [
            [`${stem}.jsonl`, text],
            [approvedTracePath({ name, file: `${stem}.jsonl` }), trace],
          ]
        : [[`${stem}.test.yaml`, yaml]],
    );
    written.set(name, file);
    if (yaml === undefined) approvals.push([file, { names, work }]);
  }
  recordApprovals(approvals);
  for (const bug of bugs) {
    const yaml = writeAs === 'yaml' ? yamlOf(() => testOfBug(bug)) : undefined;
    const extension = yaml === undefined ? 'ndjson' : 'yaml';
    written.set(
      bug.name,
      writeBeside(path.join(folder, 'bugs', bug.name), (stem) => [
        [`${stem}.${extension}`, yaml ?? bug.text],
      ]),
    );
  }
  return written;
}
