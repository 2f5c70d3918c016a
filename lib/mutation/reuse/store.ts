// The files of the cache. Losing one costs only time, so one that is torn, foreign or unreadable counts as absent.
import fs from 'node:fs';
import path from 'node:path';
import { replaceFile } from '../../base/input/files';
import { longDigest } from '../../base/structures/digests';

const MOST_BYTES = 64 * 1024 * 1024;
const MOST_FILES = 2000;
/** Drafts that a killed process left behind are ours too. */
const OUR_FILE = /^[\da-f]{64}\.results(\.[\w-]+\.draft)?$/;

export class Store {
  constructor(
    private readonly folder: string,
    private readonly limits = { bytes: MOST_BYTES, files: MOST_FILES },
  ) {}

  /** What `write` was given under this key, which the checksum vouches for. */
  read(key: string): string | undefined {
    try {
      const file = this.fileOf(key);
      if (fs.statSync(file).size > this.limits.bytes) return undefined;
      const [checksum, text = ''] = fs.readFileSync(file, 'utf8').split('\n');
      return checksum === longDigest([key, text]) ? text : undefined;
    } catch {
      return undefined;
    }
  }

  /** Takes one line for each key, and then drops the files written longest ago until the rest fit. */
  write(entries: [key: string, text: string][]): void {
    if (fs.mkdirSync(this.folder, { recursive: true }) !== undefined)
      fs.writeFileSync(path.join(this.folder, '.gitignore'), '*\n');
    for (const [key, text] of entries) replaceFile(this.fileOf(key), `${longDigest([key, text])}\n${text}`);

    const files = fs.readdirSync(this.folder).flatMap((name) => {
      const file = path.join(this.folder, name);
      // Another run may be dropping files too.
      const stats = OUR_FILE.test(name) ? fs.statSync(file, { throwIfNoEntry: false }) : undefined;
      return stats?.isFile() ? { file, size: stats.size, time: stats.mtimeMs } : [];
    });
    let bytes = 0;
    for (const [rank, { file, size }] of files.sort((one, other) => other.time - one.time).entries()) {
      bytes += size;
      if (bytes > this.limits.bytes || rank >= this.limits.files) fs.rmSync(file, { force: true });
    }
  }

  private fileOf(key: string): string {
    return path.join(this.folder, `${key}.results`);
  }
}
