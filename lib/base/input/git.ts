import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { MAX_FILE_BYTES, onFile, type Source } from './files';
import { InputError } from './input-error';

/** A file as git has it at a revision, named `REVISION:FILE`. Nothing, if the file was not there then. */
export function readAtRevision(file: string, revision: string): Source | undefined {
  // Git holds a link's target as its content, so it is asked for the file behind it.
  const { dir: cwd, base } = path.parse(onFile(file, () => fs.realpathSync(file)));
  const git = (...args: string[]): string | undefined => {
    const { status, stdout, stderr, error } = spawnSync('git', args, { cwd, maxBuffer: MAX_FILE_BYTES });
    if ((error as NodeJS.ErrnoException | undefined)?.code === 'ENOENT')
      throw new InputError('git is needed to read an earlier version, and it is not installed', { file });
    if (status === 0 && !error) return new TextDecoder().decode(stdout);
    // With `--quiet`, this is how git says that there is no such thing.
    if (status === 1) return undefined;
    const cause =
      error?.message ??
      String(stderr)
        .trim()
        .replace(/^fatal: /, '');
    throw new InputError(`git cannot give this file's version at "${revision}": ${cause}`, { file });
  };
  const resolve = (name: string): string | undefined => git('rev-parse', '--verify', '--quiet', name)?.trim();

  // A leading dash would make it an option, and a leading caret a range.
  const named = /^[^-^]/.test(revision) ? resolve(revision) : undefined;
  const commit = named && resolve(`${named}^{commit}`);
  if (!commit) {
    const advice =
      'give a branch, tag or commit, such as main or HEAD~1; a shallow clone may have to fetch it first';
    throw new InputError(`git knows no revision "${revision}"; ${advice}`, { file });
  }
  const blob = resolve(`${commit}:./${base}`);
  return blob === undefined
    ? undefined
    : { name: `${revision}:${file}`, text: git('cat-file', 'blob', blob) ?? '' };
}
