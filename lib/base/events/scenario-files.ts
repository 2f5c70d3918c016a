import fs from 'node:fs';
import path from 'node:path';
import { countBy } from '../structures/groups';
import { onFile, readSource } from '../input/files';
import { InputError } from '../input/input-error';
import type { Scenario } from './event';

export type ScenarioFile = Extract<Scenario, { file: string }>;

const EXTENSION = /\.(jsonl|soil|cmd)$/i;
const APPROVED = /\.expected\.jsonl$/i;

/** A scenario in the subject's own language, and not in events. */
export const isScriptFile = (name: string): boolean => /\.(soil|cmd)$/i.test(name);

/** The scenarios in the given files and folders, each once, with a name that tells it from the others. */
export function findScenarios(paths: string[]): ScenarioFile[] {
  // A shell's `*.jsonl` brings approved traces along.
  const wanted = paths.length > 1 ? paths.filter((name) => !APPROVED.test(name)) : paths;
  const files = [...new Map(wanted.flatMap(filesAt).map((file) => [path.resolve(file), file])).values()];
  const shortName = (file: string): string => path.basename(file).replace(EXTENSION, '');
  const uses = countBy(files, shortName);
  return files.map((file) => ({ file, name: uses.get(shortName(file)) === 1 ? shortName(file) : file }));
}

/** Where a scenario's approved trace belongs. */
export function approvedTracePath({ file }: ScenarioFile): string {
  return `${file.replace(EXTENSION, '')}.expected.jsonl`;
}

/** A scenario's approved trace, if it has one. */
export function approvedTraceOf(scenario: Scenario): string | undefined {
  return 'file' in scenario && fs.existsSync(approvedTracePath(scenario))
    ? approvedTracePath(scenario)
    : undefined;
}

/** Whether `findScenarios` would take a file or folder. */
export const holdsScenario = (name: string): boolean => listFiles(name).length > 0;

function filesAt(name: string): string[] {
  const files = listFiles(name);
  if (files.length === 0)
    throw new InputError('this folder holds no scenario (*.jsonl, *.soil or *.cmd)', { file: name });
  return files;
}

function listFiles(name: string): string[] {
  if (!onFile(name, () => fs.statSync(name)).isDirectory()) return [name];
  return onFile(name, () => fs.readdirSync(name, { recursive: true, encoding: 'utf8' }))
    .filter((file) => EXTENSION.test(file) && !APPROVED.test(file) && !path.basename(file).startsWith('.'))
    .sort()
    .map((file) => path.join(name, file))
    .filter((file) => !isBatchFile(file));
}

/** Windows has `.cmd` files too, and a folder of tests may hold one. No line of it starts as a script's commands do. */
function isBatchFile(file: string): boolean {
  if (!/\.cmd$/i.test(file)) return false;
  return !fs.statSync(file).isFile() || !/^[ \t]*([!?]|(open|readq?) )/m.test(readSource(file).text);
}
