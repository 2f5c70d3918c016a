import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { onFile } from '../../base/input/files';
import { InputError } from '../../base/input/input-error';

const HEADER_BYTES = 4;
const PAGE_BYTES = 4096;
/** A sorted read takes turns among the stretches of the file that were in order, and needs a page for each. */
const CACHED_PAGES = 2048;
const BUFFER_BYTES = 4 * 1024 * 1024;
const MAX_GIGABYTES = 8;

/** Texts that are written once and read in any order. Past a few megabytes they go to a temporary file. */
export class Spool {
  private buffer = Buffer.allocUnsafe(PAGE_BYTES);
  private buffered = 0;
  private written = 0;
  private descriptor?: number;
  private readonly pages: { start: number; bytes: Buffer; length: number }[] = [];

  /** Gives the text's address, which is below 2^31. */
  write(text: string): number {
    this.makeRoom(2 * HEADER_BYTES + 3 * text.length);
    const start = this.buffered;
    const length = this.buffer.write(text, start + HEADER_BYTES);
    this.buffer.writeUInt32LE(length, start);
    this.buffered += HEADER_BYTES * (1 + Math.ceil(length / HEADER_BYTES));
    if (this.written + this.buffered > MAX_GIGABYTES * 2 ** 30)
      throw new InputError(`the recording's values are over the limit of ${MAX_GIGABYTES} GB; split it`);
    return (this.written + start) / HEADER_BYTES;
  }

  read(address: number): string {
    const offset = address * HEADER_BYTES;
    const isBuffered = offset >= this.written;
    const bytes = isBuffered ? this.buffer : this.pageAt(offset);
    const start = (isBuffered ? offset - this.written : offset % PAGE_BYTES) + HEADER_BYTES;
    const length = bytes.readUInt32LE(start - HEADER_BYTES);
    if (start + length <= bytes.length) return bytes.toString('utf8', start, start + length);
    const whole = Buffer.allocUnsafe(length);
    this.readInto(whole, offset + HEADER_BYTES);
    return whole.toString();
  }

  close(): void {
    if (this.descriptor !== undefined) fs.closeSync(this.descriptor);
    this.descriptor = undefined;
  }

  private makeRoom(bytes: number): void {
    if (this.buffered + bytes <= this.buffer.length) return;
    if (this.buffer.length >= BUFFER_BYTES) this.flush();
    if (this.buffered + bytes <= this.buffer.length) return;
    this.buffer = Buffer.concat([this.buffer], 2 * (this.buffered + bytes));
  }

  private flush(): void {
    onFile(os.tmpdir(), () => {
      if (this.descriptor === undefined) {
        const file = path.join(os.tmpdir(), `shakedown-${randomUUID()}`);
        this.descriptor = fs.openSync(file, 'wx+', 0o600);
        // With no name, it is gone however the process ends.
        fs.unlinkSync(file);
      }
      fs.writeFileSync(this.descriptor, this.buffer.subarray(0, this.buffered));
    });
    this.written += this.buffered;
    this.buffered = 0;
  }

  private pageAt(offset: number): Buffer {
    const start = offset - (offset % PAGE_BYTES);
    const slot = (start / PAGE_BYTES) % CACHED_PAGES;
    const page = (this.pages[slot] ??= { start, bytes: Buffer.allocUnsafeSlow(PAGE_BYTES), length: 0 });
    if (page.start !== start || offset >= start + page.length) {
      page.start = start;
      page.length = this.readInto(page.bytes, start);
    }
    return page.bytes;
  }

  private readInto(bytes: Buffer, offset: number): number {
    return fs.readSync(this.descriptor as number, bytes, 0, bytes.length, offset);
  }
}
