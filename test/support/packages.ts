import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

const CACHE = path.join(
  process.env.XDG_CACHE_HOME ?? path.join(os.homedir(), '.cache'),
  'shakedown-packages',
);

/**
 * A user directory with these real packages, by name and exact version. For test/system only, as it needs the registry.
 * It is kept outside the checkout, for the next run.
 */
export function userDirWith(dependencies, overrides = {}) {
  const manifest = JSON.stringify({ private: true, dependencies, overrides });
  const folder = path.join(CACHE, createHash('sha256').update(manifest).digest('hex').slice(0, 16));
  if (fs.existsSync(folder)) return folder;
  fs.mkdirSync(CACHE, { recursive: true });
  const draft = fs.mkdtempSync(`${folder}-`);
  fs.writeFileSync(path.join(draft, 'package.json'), manifest);
  const flags = ['--ignore-scripts', '--no-audit', '--no-fund', '--legacy-peer-deps', '--loglevel=error'];
  execFileSync('npm', ['install', ...flags], { cwd: draft, stdio: 'pipe' });
  fs.renameSync(draft, folder);
  return folder;
}
