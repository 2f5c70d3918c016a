// What the subject's parts were called when traces were approved. One file serves a folder of scenarios.
import fs from 'node:fs';
import path from 'node:path';
import { onFile, readSource, replaceFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { parseJson, placeInJson } from '../../base/input/json';
import { record, shapeCheck } from '../../base/input/schema';
import type { NamedPart } from '../subject';

export const APPROVALS_FILE = '.approvals.json';
const VERSION = 1;

/** Ids by name, except for `debug`, which lists ids. */
export interface RecordedNames {
  parts: Record<string, string>;
  tabs: Record<string, string>;
  /** Earlier names, which the scenario or the rules may still use. */
  former: Record<string, string>;
  debug: string[];
}

export interface Recorded {
  names: RecordedNames;
  work: number;
}

/** Scenarios that were approved on the same names share them. */
interface Group extends RecordedNames {
  /** The work of each, by its file's name. */
  scenarios: Record<string, number>;
}

const mapOf = (type: string): object => ({ type: 'object', additionalProperties: { type } });
const IDS = mapOf('string');
const GROUP = record({
  scenarios: mapOf('number'),
  parts: IDS,
  tabs: IDS,
  former: IDS,
  debug: { type: 'array', items: { type: 'string' } },
});
const checkFile = shapeCheck<{ version: number; approvals: Group[] }>(
  record({ version: { type: 'integer' }, approvals: { type: 'array', items: GROUP } }),
);

/** By the name of a scenario's file. */
export function readApprovals(folder: string): Map<string, Recorded> {
  const file = path.join(folder, APPROVALS_FILE);
  if (!fs.existsSync(file)) return new Map();
  const source = readSource(file);
  const content = parseJson(source.text, file);
  if (Number((content as { version?: unknown } | null)?.version) > VERSION)
    throw new InputError('a later version of Shakedown wrote this file; upgrade to read it', { file });
  return new Map(
    checkFile(content, (at) => placeInJson(source, at)).approvals.flatMap(({ scenarios, ...names }) =>
      Object.entries(scenarios).map(([name, work]): [string, Recorded] => [name, { names, work }]),
    ),
  );
}

export const recordedFor = (scenarioFile: string): Recorded | undefined =>
  readApprovals(path.dirname(scenarioFile)).get(path.basename(scenarioFile));

/** Takes records by the path of their scenario, and drops those whose scenario is gone. */
export function recordApprovals(records: [scenarioFile: string, Recorded | undefined][]): void {
  for (const folder of new Set(records.map(([file]) => path.dirname(file)))) {
    const all = readApprovals(folder);
    for (const [file, recorded] of records)
      if (recorded && path.dirname(file) === folder) all.set(path.basename(file), recorded);
    write(
      folder,
      [...all].filter(([name]) => fs.existsSync(path.join(folder, name))),
    );
  }
}

function write(folder: string, records: [string, Recorded][]): void {
  const groups = new Map<string, Group>();
  for (const [name, { names, work }] of records.sort(byKey)) {
    const key = JSON.stringify(names);
    const group = groups.get(key) ?? { scenarios: {}, ...names };
    groups.set(key, group);
    // Rounded, so that the file changes only when the work changes much.
    group.scenarios[name] = 2 ** Math.ceil(Math.log2(Math.max(work, 64)));
  }
  const file = path.join(folder, APPROVALS_FILE);
  const text = `${JSON.stringify({ version: VERSION, approvals: [...groups.values()] }, undefined, 2)}\n`;
  onFile(file, () => (groups.size > 0 ? replaceFile(file, text) : fs.rmSync(file, { force: true })));
}

const byKey = ([one]: [string, unknown], [other]: [string, unknown]): number => (one < other ? -1 : 1);

/** `formerInputs` are today's channels by earlier names, as an `Approval` has them. */
export function namesToRecord(
  parts: NamedPart[],
  formerInputs: Record<string, string> = {},
  formerTabs: Record<string, string> = {},
): RecordedNames {
  const sorted = (entries: [string, string][]): Record<string, string> =>
    Object.fromEntries(entries.sort(byKey));
  const named = (isTab: boolean): [string, string][] =>
    parts.flatMap(({ id, channel, role }) =>
      channel !== id && isTab === (role === 'tab') ? [[channel, id]] : [],
    );
  const ids = new Map(parts.filter(({ role }) => role !== 'tab').map(({ channel, id }) => [channel, id]));
  return {
    parts: sorted(named(false)),
    tabs: sorted([...named(true), ...Object.entries(formerTabs)]),
    former: sorted(
      Object.entries(formerInputs).map(([name, channel]) => [name, ids.get(channel) ?? channel]),
    ),
    debug: parts.flatMap(({ id, role }) => (role === 'debug' ? id : [])).sort(),
  };
}
