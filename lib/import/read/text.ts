import fs from 'node:fs';
import { onFile, splitLines, type Line, type Source } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';

const CHUNK_BYTES = 64 * 1024;
const HEAD_LENGTH = 256 * 1024;
const HEAD_LINES = 200;

/** A text that is read once, piece by piece, and whose start can be looked at first. Its lines end in `\n`. */
export class TextInput {
  private start = '';
  private isAtEnd = false;
  private readonly rest: Iterator<string>;

  constructor(
    readonly file: string,
    pieces: Iterable<string>,
  ) {
    this.rest = withPlainLineEnds(pieces, file);
  }

  static of({ name, text }: Source): TextInput {
    return new TextInput(name, [text]);
  }

  static open(file: string, encoding = 'utf-8'): TextInput {
    return new TextInput(file, decoded(file, encoding));
  }

  /** The start: at least that many characters, if there are. */
  peek(length = HEAD_LENGTH): string {
    while (!this.isAtEnd && this.start.length <= length) {
      const next = this.rest.next();
      if (next.done) this.isAtEnd = true;
      else this.start += next.value;
    }
    return this.start;
  }

  /** All of it, if it is not longer than that. */
  whole(length: number): string | undefined {
    return this.peek(length).length <= length ? this.start : undefined;
  }

  /** The first lines that hold something, trimmed. */
  firstLines(): string[] {
    const lines = this.peek().split('\n', 10 * HEAD_LINES);
    return lines.flatMap((line) => line.trim() || []).slice(0, HEAD_LINES);
  }

  *pieces(): Generator<string> {
    for (let at = 0; at < this.start.length;) {
      // Not between the halves of a surrogate pair.
      const end = at + CHUNK_BYTES + Number((this.start.codePointAt(at + CHUNK_BYTES - 1) ?? 0) > 0xffff);
      yield this.start.slice(at, (at = end));
    }
    for (let next = this.rest.next(); !next.done; next = this.rest.next()) yield next.value;
  }

  lines(): Generator<Line> {
    return splitLines(this.pieces(), this.file);
  }

  close(): void {
    this.rest.return?.();
  }
}

function* withPlainLineEnds(pieces: Iterable<string>, file: string): Generator<string> {
  let afterReturn = false;
  for (const piece of pieces) {
    if (piece.includes('\0')) throw notText(file, 'this file has zero bytes in it, so it is not plain text');
    yield (afterReturn && piece[0] === '\n' ? piece.slice(1) : piece).replace(/\r\n?/g, '\n');
    if (piece !== '') afterReturn = piece.endsWith('\r');
  }
}

function* decoded(file: string, encoding: string): Generator<string> {
  const decoder = new TextDecoder(encoding, { fatal: true });
  const bytes = Buffer.allocUnsafe(CHUNK_BYTES);
  const descriptor = onFile(file, () => fs.openSync(file, 'r'));
  try {
    for (let size = -1; size !== 0;) {
      size = onFile(file, () => fs.readSync(descriptor, bytes));
      let text: string;
      try {
        text = decoder.decode(bytes.subarray(0, size), { stream: size > 0 });
      } catch {
        throw notText(file, `this is not ${decoder.encoding.toUpperCase()} text`);
      }
      yield text;
    }
  } finally {
    fs.closeSync(descriptor);
  }
}

function notText(file: string, cause: string): InputError {
  const advice =
    'name its encoding, such as --encoding windows-1252 for Excel\'s "CSV", or --encoding utf-16le for its "Unicode Text". Unpack a compressed file first';
  return new InputError(`${cause}; ${advice}`, { file });
}
