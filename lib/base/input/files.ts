import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { StringDecoder } from 'node:string_decoder';
import { InputError, messageOf } from './input-error';

/** Text with the name that messages call it by: a path, or a label for text typed into a node. */
export interface Source {
  name: string;
  text: string;
}

export interface Line {
  text: string;
  number: number;
}

const MEGABYTE = 1024 * 1024;
export const MAX_FILE_BYTES = 256 * MEGABYTE;
export const MAX_LINE_LENGTH = 16 * MEGABYTE;
/** One serves all readers, as each decodes it at once. */
const chunk = Buffer.allocUnsafe(64 * 1024);

const CAUSES: Record<string, string> = {
  ENOENT: 'no such file or folder; check the path',
  EISDIR: 'this is a folder, and a file is needed',
  ENOTDIR: 'part of this path is a file, and a folder is needed',
  EEXIST: 'this is a file, and a folder is needed',
  EACCES: 'permission denied',
};

/** Runs a file operation, and turns the system's refusal into a message about that file. */
export function onFile<T>(file: string, operation: () => T): T {
  try {
    return operation();
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === undefined) throw error;
    throw new InputError(CAUSES[code] ?? messageOf(error), { file });
  }
}

export function readSource(file: string): Source {
  return onFile(file, () => {
    if (fs.statSync(file).size > MAX_FILE_BYTES) {
      throw new InputError(`the file is larger than the limit of ${MAX_FILE_BYTES / MEGABYTE} MB`, { file });
    }
    return { name: file, text: new TextDecoder().decode(fs.readFileSync(file)) };
  });
}

/** Streams a file's lines in constant memory. Synchronous, so that it can be read under a virtual clock. */
export function readLines(file: string): Generator<Line> {
  return splitLines(readChunks(file), file);
}

export function* splitLines(chunks: Iterable<string>, file: string): Generator<Line> {
  let number = 0;
  let rest = '';
  for (const piece of chunks) {
    const parts = piece.split('\n');
    parts[0] = rest + parts[0];
    rest = parts.pop() ?? '';
    for (const text of parts) yield { text, number: ++number };
    if (rest.length > MAX_LINE_LENGTH) {
      const reason = `the line is longer than the limit of ${MAX_LINE_LENGTH / MEGABYTE} MB`;
      throw new InputError(reason, { file, line: number + 1 });
    }
  }
  if (rest !== '') yield { text: rest, number: number + 1 };
}

let onLongRead: (() => void) | undefined;

/** Tells of each piece of a long file, so that reading it is not taken for a stall. The last listener counts. */
export function whileReading(listener: () => void): void {
  onLongRead = listener;
}

export function* readChunks(file: string): Generator<string> {
  const descriptor = onFile(file, () => fs.openSync(file, 'r'));
  try {
    const decoder = new StringDecoder();
    for (let isFirst = true; ;) {
      const size = onFile(file, () => fs.readSync(descriptor, chunk));
      if (size === 0) break;
      if (size === chunk.length) onLongRead?.();
      const text = decoder.write(chunk.subarray(0, size));
      yield isFirst ? text.replace(/^\uFEFF/, '') : text;
      isFirst &&= text === '';
    }
    yield decoder.end();
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Makes the folder too. */
export function writeFile(file: string, content: string): void {
  onFile(file, () => {
    fs.mkdirSync(path.dirname(file), { recursive: true });
    fs.writeFileSync(file, content);
  });
}

/** A reader, or a crash, meets the old file or the new one, and never half of one. */
export function replaceFile(file: string, content: string | Uint8Array): void {
  const draft = `${file}.${randomUUID()}.draft`;
  try {
    fs.writeFileSync(draft, content);
    fs.renameSync(draft, file);
  } finally {
    fs.rmSync(draft, { force: true });
  }
}
