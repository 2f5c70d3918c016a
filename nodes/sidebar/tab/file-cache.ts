// Tests in YAML are read again only when their files change, as live flows wait while this process parses them.
import fs from 'node:fs';
import path from 'node:path';
import { findScenarios, splitTestName, type ScenarioFile } from '../../../lib/base/events/scenario-files';
import { readTests, type ReadTest } from '../../../lib/base/events/yaml-tests';
import { onFile, readSource } from '../../../lib/base/input/files';
import { InputError } from '../../../lib/base/input/input-error';

const MOST_KEPT = 50;

function stampOf(name: string): string {
  const stats = fs.statSync(name, { throwIfNoEntry: false });
  return `${name} ${stats?.ino} ${stats?.size} ${stats?.ctimeMs}`;
}

function filesAt(name: string): string[] {
  const { file } = splitTestName(name);
  if (!fs.statSync(file, { throwIfNoEntry: false })?.isDirectory()) return [file];
  return onFile(file, () => fs.readdirSync(file, { recursive: true, encoding: 'utf8' })).map((each) =>
    path.join(file, each),
  );
}

function cached<Value>(read: (paths: string[]) => Value): (paths: string[]) => Value {
  const known = new Map<string, { stamp: string; value: Value }>();
  return (paths) => {
    const [key, stamp] = [paths.join('\n'), paths.flatMap(filesAt).map(stampOf).join('\n')];
    const kept = known.get(key);
    if (kept?.stamp === stamp) return kept.value;
    const value = read(paths);
    if (known.size >= MOST_KEPT) known.clear();
    known.set(key, { stamp, value });
    return value;
  };
}

/** A file of tests may be left with only its comments. A command refuses a path that has no more, and the sidebar shows none. */
function findAny(paths: string[]): ScenarioFile[] {
  try {
    return findScenarios(paths);
  } catch (error) {
    const empty =
      error instanceof InputError && / holds no /.test(error.reason) ? error.place?.file : undefined;
    if (empty === undefined || !paths.includes(empty)) throw error;
    return findAny(paths.filter((name) => name !== empty));
  }
}

export const scenariosIn = cached(findAny);

const testsAt = cached(([file = '']) => readTests(readSource(file)));

export const testsIn = (file: string): ReadTest[] => testsAt([file]);
