import fs from 'node:fs';
import path from 'node:path';
import { messageOf } from '../../lib/base/input/input-error';

const CHUNK_CHARACTERS = 256 * 1024;

/** Writes all of `text` at a position, and gives the position after it. */
export function writeAt(descriptor: number, text: string, position: number): number {
  const bytes = Buffer.from(text);
  for (let done = 0; done < bytes.length;) {
    done += fs.writeSync(descriptor, bytes, done, bytes.length - done, position + done);
  }
  return position + bytes.length;
}

/** Writes a whole file through to the disk, or leaves none. Gives its size. */
export function writeDurably(file: string, lines: Iterable<string>): number {
  // Events are the user's data, so other accounts cannot read them.
  const descriptor = fs.openSync(file, 'w', 0o600);
  let size = 0;
  try {
    let chunk = '';
    for (const line of lines) {
      chunk += line;
      if (chunk.length >= CHUNK_CHARACTERS) [size, chunk] = [writeAt(descriptor, chunk, size), ''];
    }
    size = writeAt(descriptor, chunk, size);
    fs.fsyncSync(descriptor);
  } catch (error) {
    fs.rmSync(file, { force: true });
    throw error;
  } finally {
    fs.closeSync(descriptor);
  }
  return size;
}

/** Makes a new name outlast a power cut. Windows cannot open a folder, and needs no such step. */
export function syncFolderOf(file: string): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(path.dirname(file), 'r');
  try {
    fs.fsyncSync(descriptor);
  } finally {
    fs.closeSync(descriptor);
  }
}

export function isDiskFull(error: unknown): boolean {
  const { code } = error as NodeJS.ErrnoException;
  return code === 'ENOSPC' || code === 'EDQUOT';
}

export const causeOf = (error: unknown): string =>
  isDiskFull(error) ? 'the disk is full' : messageOf(error);
