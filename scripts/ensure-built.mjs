// Lets `npm start` and `npm test` work straight after a clone or a pull. Uses no package, as none may be there.
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { BUILD_STAMP, ROOT, sourceFiles } from './project.mjs';

const changedAt = (file) => fs.statSync(path.resolve(ROOT, file), { throwIfNoEntry: false })?.mtimeMs ?? 0;

function npm(command) {
  const { status } = spawnSync(`npm ${command}`, { cwd: ROOT, shell: true, stdio: 'inherit' });
  if (status !== 0) process.exit(1);
}

const { dependencies, devDependencies } = JSON.parse(
  fs.readFileSync(path.join(ROOT, 'package.json'), 'utf8'),
);
const installed = Object.keys({ ...dependencies, ...devDependencies }).every((name) =>
  fs.existsSync(path.join(ROOT, 'node_modules', name)),
);

if (!installed) npm('ci --include=dev --no-audit --no-fund');
const builtAt = changedAt(BUILD_STAMP);
if (sourceFiles().some((file) => changedAt(file) > builtAt)) npm('run build');
