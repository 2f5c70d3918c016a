import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { countBy } from '../structures/groups';
import { onFile, readSource } from '../input/files';
import { InputError } from '../input/input-error';
import { suggestion } from '../text/suggestion';
import { plural } from '../text/words';
import type { Scenario, TestScenario } from './event';

export type ScenarioFile = Extract<Scenario, { file: string }>;

const EXTENSION = /\.(jsonl|soil|cmd)$/i;
const TESTS = /\.test\.ya?ml$/i;
const APPROVED = /\.expected\.jsonl$/i;

/** A scenario in the subject's own language, and not in events. */
export const isScriptFile = (name: string): boolean => /\.(soil|cmd)$/i.test(name);

/** Tests in YAML. In a folder, only `*.test.yaml` is taken for them. */
export const isTestFile = (name: string): boolean => /\.ya?ml$/i.test(name);

/** `FILE#NAME` picks tests of a file. */
export function splitTestName(name: string): { file: string; test?: string } {
  const [, file, test] = /^(.+?\.ya?ml)#(.+)$/is.exec(name) ?? [];
  return file === undefined || fs.existsSync(name) ? { file: name } : { file, test };
}

function testsIn(file: string, wanted?: string): TestScenario[] {
  // On first use, as workers need this module and never the YAML parser.
  const { readTests } = createRequire(__filename)('./yaml-tests/read') as typeof import('./yaml-tests/read');
  const all = readTests(readSource(file)).flatMap(({ scenarios }) => scenarios);
  const picked = all.filter(({ name, test }) => [undefined, name, test.name].includes(wanted));
  if (wanted === undefined || picked.length > 0) return picked;
  const names = all.map(({ name }) => name);
  throw new InputError(`there is no test "${wanted}"${suggestion(wanted, names)}`, { file });
}

/** For what plays one scenario: a file of tests stands for its only test. */
export function withTestText(scenario: Scenario): Scenario {
  if ('text' in scenario) return scenario;
  const { file, test } = splitTestName(scenario.file);
  // A queue's worker saves a long test's lines under the extension of its file.
  if (!isTestFile(file) || readSource(file).text.startsWith('{"time":0,"test":')) return scenario;
  const found = testsIn(file, test);
  if (found[0] && found.length === 1) return { ...found[0], approval: scenario.approval };
  const advice = found[0] ? `; name one, as in "${file}#${found[0].name}"` : '';
  throw new InputError(`this file has ${plural(found.length, 'test')}${advice}`, { file });
}

/** The scenarios in the given files and folders, each once, with a name that tells it from the others. */
export function findScenarios(paths: string[]): ScenarioFile[] {
  // A shell's `*.jsonl` brings approved traces along.
  const wanted = paths.length > 1 ? paths.filter((name) => !APPROVED.test(name)) : paths;
  const found = wanted
    .flatMap(scenariosAt)
    .map((each) => [`${path.resolve(each.file)}#${each.name}`, each] as const);
  const scenarios = [...new Map(found).values()];
  const uses = countBy(scenarios, ({ name }) => name);
  return scenarios.map((scenario) => {
    const { file, name, test } = scenario;
    return uses.get(name) === 1 ? scenario : { ...scenario, name: test ? `${file}#${name}` : file };
  });
}

function scenariosAt(name: string): ScenarioFile[] {
  const { file: place, test } = splitTestName(name);
  const found = listFiles(place).flatMap((file): ScenarioFile[] =>
    isTestFile(file) ? testsIn(file, test) : [{ file, name: path.basename(file).replace(EXTENSION, '') }],
  );
  if (found.length > 0) return found;
  const reason = 'this folder holds no scenario (*.test.yaml, *.jsonl, *.soil or *.cmd)';
  throw new InputError(isTestFile(place) ? 'this file holds no test' : reason, { file: place });
}

/** Where a scenario's approved trace belongs. */
export function approvedTracePath({ file }: ScenarioFile): string {
  return `${file.replace(EXTENSION, '')}.expected.jsonl`;
}

/** A scenario's approved trace, if it has one. */
export function approvedTraceOf(scenario: Scenario): string | undefined {
  return 'file' in scenario && !scenario.test && fs.existsSync(approvedTracePath(scenario))
    ? approvedTracePath(scenario)
    : undefined;
}

/** Whether `findScenarios` would take a file or folder. */
export const holdsScenario = (name: string): boolean => listFiles(splitTestName(name).file).length > 0;

function listFiles(name: string): string[] {
  if (!onFile(name, () => fs.statSync(name)).isDirectory()) return [name];
  return onFile(name, () => fs.readdirSync(name, { recursive: true, encoding: 'utf8' }))
    .filter(
      (file) =>
        (EXTENSION.test(file) || TESTS.test(file)) &&
        !APPROVED.test(file) &&
        !path.basename(file).startsWith('.'),
    )
    .sort()
    .map((file) => path.join(name, file))
    .filter((file) => !isBatchFile(file));
}

/** Windows has `.cmd` files too, and a folder of tests may hold one. No line of it starts as a script's commands do. */
function isBatchFile(file: string): boolean {
  if (!/\.cmd$/i.test(file)) return false;
  return !fs.statSync(file).isFile() || !/^[ \t]*([!?]|(open|readq?) )/m.test(readSource(file).text);
}
