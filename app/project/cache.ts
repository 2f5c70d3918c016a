import fs from 'node:fs';
import path from 'node:path';
import { longDigest } from '../../lib/base/structures/digests';
import type { CacheOptions } from '../../lib/mutation/reuse';

let build: string | undefined;

/** Has a campaign keep its results in the folder, and reuse those that it finds there. */
export const cacheIn = (folder: string): CacheOptions => ({ folder, build: buildDigest() });

/** Of the code itself, as a version number does not tell a checkout from the release before it. */
export function buildDigest(): string {
  return (build ??= longDigest(['app', 'lib'].flatMap(codeIn)));
}

function codeIn(name: string): string[] {
  const folder = path.join(__dirname, '..', '..', name);
  return fs
    .readdirSync(folder, { recursive: true, encoding: 'utf8' })
    .filter((file) => file.endsWith('.js'))
    .sort()
    .map((file) => fs.readFileSync(path.join(folder, file), 'utf8'));
}
