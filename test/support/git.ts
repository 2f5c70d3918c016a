import { execFileSync } from 'node:child_process';
import { folderWith } from './paths';

/** A repository whose one commit, tagged `before`, has these files. */
export function repositoryWith(files) {
  const cwd = folderWith(files);
  const who = ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '.'], ['commit', '-m', 'Start'], ['tag', 'before']])
    execFileSync('git', [...who, ...args], { cwd, stdio: 'ignore' });
  return cwd;
}
