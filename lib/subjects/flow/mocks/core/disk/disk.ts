import path from 'node:path';
import { getSystemErrorMap } from 'node:util';

interface File {
  ino: number;
  size: number;
  chunks: Buffer[];
}

/** The files of one run. Every folder is taken to exist, as nothing says which of the user's do. */
export class Disk {
  /** Told the name of each file that changes. */
  readonly watchers = new Set<(name: string) => void>();
  /** Without a reader only sizes are kept of what is appended, so a flow that logs runs in flat memory. */
  hasReader = false;
  private readonly files = new Map<string, File>();
  private readonly errors = new Map<string, string>();
  private inodes = 0;

  find(name: string): File | undefined {
    return this.files.get(normal(name));
  }

  read(name: string): Buffer {
    return Buffer.concat(this.existing(name, 'open').chunks);
  }

  /** Sets a file from outside the flow, or with null removes it. */
  put(name: string, content: Buffer | null): void {
    if (content)
      this.files.set(normal(name), { ino: ++this.inodes, size: content.length, chunks: [content] });
    else if (!this.files.delete(normal(name))) return;
    this.changed(name);
  }

  open(name: string, { truncate }: { truncate: boolean }): void {
    this.check(name, 'open');
    if (truncate || !this.find(name)) this.put(name, Buffer.alloc(0));
  }

  append(name: string, bytes: Buffer): void {
    this.check(name, 'write');
    const file = this.find(name);
    if (!file) return;
    file.size += bytes.length;
    if (this.hasReader) file.chunks.push(Buffer.from(bytes));
    this.changed(name);
  }

  unlink(name: string): void {
    this.existing(name, 'unlink');
    this.put(name, null);
  }

  /** Makes a file, or all in a folder, fail with a code such as ENOSPC; null mends it. */
  setError(name: string, code: string | null): void {
    if (code) this.errors.set(normal(name), code);
    else this.errors.delete(normal(name));
  }

  private existing(name: string, syscall: string): File {
    this.check(name, syscall);
    const file = this.find(name);
    if (!file) throw systemError('ENOENT', syscall, name);
    return file;
  }

  private check(name: string, syscall: string): void {
    for (const [place, code] of this.errors)
      if (depthIn(place, name) !== undefined) throw systemError(code, syscall, name);
  }

  private changed(name: string): void {
    for (const watcher of this.watchers) watcher(normal(name));
  }
}

function normal(name: string): string {
  return path.posix.normalize(name.replaceAll('\\', '/')).replace(/(.)\/$/, '$1');
}

/** 0 for the place itself, 1 for a file directly in it, and so on. Nothing, for a file elsewhere. */
export function depthIn(place: string, name: string): number | undefined {
  const [outer, inner] = [normal(place), normal(name)];
  if (outer === inner) return 0;
  if (outer === '.') return /^(\/|\.\.\/|\w:)/.test(inner) ? undefined : inner.split('/').length;
  const prefix = outer.replace(/\/?$/, '/');
  return inner.startsWith(prefix) ? inner.slice(prefix.length).split('/').length : undefined;
}

export function systemErrorOf(code: string): { errno: number; text: string } | undefined {
  const found = [...getSystemErrorMap()].find(([, [name]]) => name === code);
  return found && { errno: found[0], text: found[1][1] };
}

function systemError(code: string, syscall: string, name: string): Error {
  const { errno, text } = systemErrorOf(code) ?? {};
  return Object.assign(new Error(`${code}: ${text}, ${syscall} '${name}'`), {
    errno,
    code,
    syscall,
    path: name,
  });
}
