// Writes derived cases into a folder, in place of those from an earlier run, and never over a user's work.
import fs from 'node:fs';
import path from 'node:path';
import { onFile, readSource } from '../../../base/input/files';
import { digest } from '../../../base/structures/digests';
import type { DerivedCase } from '.';
import { comment } from './test-case';

export interface WrittenCases {
  files: string[];
  /** Files that were edited or not derived, and stand where a case would go. */
  kept: string[];
}

const stampOf = (origin: string, script: string): string =>
  `${comment(`Derived from ${origin}; "shakedown derive" replaces this file unless you edit it (${digest(script)}).`)}\n`;

function isUntouched(file: string, origin: string): boolean {
  const text = readSource(file).text.replaceAll('\r\n', '\n');
  const script = text.slice(text.indexOf('\n') + 1);
  return text === stampOf(origin, script) + script;
}

export function writeCases(cases: DerivedCase[], requirementsFile: string, folder: string): WrittenCases {
  const origin = path.basename(requirementsFile);
  const present = onFile(folder, () => {
    fs.mkdirSync(folder, { recursive: true });
    return fs.readdirSync(folder, { withFileTypes: true });
  });
  for (const entry of present.filter((each) => each.isFile() && each.name.endsWith('.soil'))) {
    const file = path.join(folder, entry.name);
    if (isUntouched(file, origin)) onFile(file, () => fs.rmSync(file));
  }
  const written: WrittenCases = { files: [], kept: [] };
  for (const { name, script } of cases) {
    const file = path.join(folder, `${name}.soil`);
    const isTaken = fs.existsSync(file);
    if (!isTaken) onFile(file, () => fs.writeFileSync(file, stampOf(origin, script) + script));
    (isTaken ? written.kept : written.files).push(file);
  }
  return written;
}
