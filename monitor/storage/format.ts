// The journal's format, which docs/reference/monitor.md describes: a heading, a snapshot, a mark, and the changes since.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { onFile } from '../../lib/base/input/files';
import { InputError } from '../../lib/base/input/input-error';
import type { Change } from '../state/change';
import type { Part } from '../state/service-state';

export const JOURNAL = 'journal';
/** Version 2 added properties and kinds of change, and stores each rule apart. All of version 1 means what it did. */
const VERSION = 2;
const TITLE = 'shakedown monitor data, version ';
const SUM_LENGTH = 8;
const NEWLINE = 10;
const MARK = { part: 'end' } as const;

export type Entry = Part | Change;

const sumOf = (json: string | Buffer): string =>
  createHash('sha256').update(json).digest('hex').slice(0, SUM_LENGTH);

export function encode(entry: Entry | typeof MARK): string {
  const json = JSON.stringify(entry);
  return `${sumOf(json)} ${json}\n`;
}

export function* encodeSnapshot(parts: Iterable<Part>): Generator<string> {
  yield `${TITLE}${VERSION}\n`;
  for (const part of parts) yield encode(part);
  yield encode(MARK);
}

function decode(line: Buffer): Entry | typeof MARK | undefined {
  const json = line.subarray(SUM_LENGTH + 1);
  if (line.toString('latin1', 0, SUM_LENGTH) !== sumOf(json)) return undefined;
  return JSON.parse(json.toString()) as Entry;
}

/** Gives every entry. A last change that was only partly written is passed over, and `onTorn` hears its line. */
export function* readJournal(file: string, onTorn: (line: number) => void): Generator<Entry> {
  const bytes = onFile(file, () => fs.readFileSync(file));
  let start = bytes.indexOf(NEWLINE) + 1;
  checkHeading(bytes.toString('latin1', 0, Math.min(start, 100)), file);
  let inSnapshot = true;
  let line = 2;
  for (; start < bytes.length; line += 1) {
    const end = bytes.indexOf(NEWLINE, start);
    const isLast = end === -1 || end === bytes.length - 1;
    const entry = decode(bytes.subarray(start, end === -1 ? bytes.length : end));
    if (!entry && isLast && !inSnapshot) return onTorn(line);
    if (!entry) throw damaged(inSnapshot, file, line);
    if ('part' in entry && entry.part === MARK.part) inSnapshot = false;
    else yield entry;
    start = isLast ? bytes.length : end + 1;
  }
  if (inSnapshot) throw damaged(inSnapshot, file, line);
}

function checkHeading(heading: string, file: string): void {
  const version = heading.startsWith(TITLE) ? Number(heading.slice(TITLE.length)) : NaN;
  if (version === 1 || version === VERSION) return;
  const reason =
    version > VERSION
      ? `a newer Shakedown wrote this data (format ${version}; this one reads ${VERSION}); upgrade, or choose another folder`
      : "this is not a monitor's data, or its first line is damaged; choose another folder";
  throw new InputError(reason, { file, line: 1 });
}

function damaged(inSnapshot: boolean, file: string, line: number): InputError {
  const advice = inSnapshot
    ? 'restore the file from a backup, or move it away to start afresh'
    : 'to go on from the state before it, keep a copy, then delete this line and all after it';
  return new InputError(`this record is damaged, and the file was left as it is; ${advice}`, { file, line });
}
