import fs from 'node:fs';
import { onFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';

const WINDOW_BYTES = 64 * 1024;
/** Sixty-four times what tcpdump keeps of a packet. A longer record is a corrupt length. */
export const MAX_RECORD_BYTES = 16 * 1024 * 1024;
export const NANOSECONDS = 1_000_000_000n;

/** Where a packet's bytes are, and what the file says about them. */
export interface PacketRecord {
  /** Nanoseconds since 1970. A simple packet block has none. */
  timestamp?: bigint;
  linkType: number;
  offset: number;
  capturedLength: number;
  wireLength: number;
}

/** The file cannot be read from here on. */
export class Damage extends InputError {
  constructor(file: string, offset: number, cause: string) {
    super(`at byte ${offset}, ${cause}`, { file });
  }
}

/** Reads any part of a file through a small window, so that memory does not grow with the file. */
export class CaptureFile {
  readonly size: number;
  private readonly descriptor: number;
  private window = Buffer.alloc(0);
  private windowStart = 0;

  constructor(readonly name: string) {
    this.descriptor = onFile(name, () => fs.openSync(name, 'r'));
    this.size = fs.fstatSync(this.descriptor).size;
  }

  /** Refuses a part, called `what`, that the file does not hold in full. */
  expect(offset: number, length: number, what: string): void {
    if (offset + length <= this.size) return;
    throw this.damage(
      offset,
      `the file is cut short: ${what} needs ${length} bytes, and has ${this.size - offset}`,
    );
  }

  read(offset: number, length: number, what: string): DataView {
    if (offset < this.windowStart || offset + length > this.windowStart + this.window.length) {
      const buffer = Buffer.allocUnsafe(Math.max(length, WINDOW_BYTES));
      const size = onFile(this.name, () => fs.readSync(this.descriptor, buffer, 0, buffer.length, offset));
      this.expect(offset, length, what);
      if (size < length) throw this.damage(offset, 'the file shrank while it was read');
      [this.window, this.windowStart] = [buffer.subarray(0, size), offset];
    }
    return new DataView(this.window.buffer, this.window.byteOffset + offset - this.windowStart, length);
  }

  damage(offset: number, cause: string): Damage {
    return new Damage(this.name, offset, cause);
  }

  close(): void {
    fs.closeSync(this.descriptor);
  }
}
