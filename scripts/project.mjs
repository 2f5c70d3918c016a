import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';

export const ROOT = fileURLToPath(new URL('..', import.meta.url));
export const BUILD_STAMP = path.join(ROOT, 'dist', '.built');

const FOLDERS = ['app', 'bench', 'cli', 'demo', 'flows', 'icons', 'lib', 'monitor', 'nodes', 'test'];

/** Every file that the build reads, relative to the root. */
export function sourceFiles() {
  return FOLDERS.filter((folder) => fs.existsSync(path.join(ROOT, folder)))
    .flatMap((folder) =>
      fs.readdirSync(path.join(ROOT, folder), { recursive: true }).map((name) => path.join(folder, name)),
    )
    .filter((file) => fs.statSync(path.join(ROOT, file)).isFile());
}
