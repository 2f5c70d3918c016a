// A scan's folder: a scenario for each finding, and the list by which later commands know the findings.
import fs from 'node:fs';
import path from 'node:path';
import { onFile, readSource, writeFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';
import { parseJson } from '../../base/input/json';
import type { Finding } from './finding';

const LIST = 'findings.json';

/** `scenario` is its file, or null if it needs none or none was written. */
export type FiledFinding = Finding & { scenario: string | null };

const nameOf = ({ kind, id }: Finding): string => path.basename(`${kind}-${id}.jsonl`);

function readList(folder: string): Finding[] | undefined {
  const file = path.join(folder, LIST);
  const list = fs.existsSync(file) ? parseJson(readSource(file).text, file) : undefined;
  if (list === undefined || Array.isArray(list)) return list as Finding[] | undefined;
  throw new InputError('this is no list of findings; move it, or choose another folder with --out', { file });
}

/** Takes the place of the last scan's files. One that the user has edited stays. */
export function writeFindings(findings: Finding[], folder: string): FiledFinding[] {
  for (const old of readList(folder) ?? []) {
    const file = path.join(folder, nameOf(old));
    if (fs.existsSync(file) && readSource(file).text === old.text) onFile(file, () => fs.rmSync(file));
  }
  writeFile(path.join(folder, LIST), JSON.stringify(findings, null, 1));
  return findings.map((finding) => {
    if (finding.text === null) return { ...finding, scenario: null };
    let scenario = path.join(folder, nameOf(finding));
    for (let count = 2; fs.existsSync(scenario) && readSource(scenario).text !== finding.text; count++)
      scenario = path.join(folder, nameOf(finding).replace('.', `-${count}.`));
    writeFile(scenario, finding.text);
    return { ...finding, scenario };
  });
}

/** Of the last scan that wrote to the folder. */
export function findingIn(folder: string, id: string): Finding {
  const findings = readList(folder);
  const finding = findings?.find((each) => each.id === id);
  if (finding) return finding;
  throw new InputError(
    findings ? `the last scan has no finding "${id}"` : `no scan has written to ${folder}; run one first`,
  );
}
