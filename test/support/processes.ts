import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import net from 'node:net';
import { setTimeout as sleep } from 'node:timers/promises';

/** The limit is there to end a hang, and so is far above what a busy machine needs. */
export async function until(condition, milliseconds = 100_000) {
  const deadline = performance.now() + milliseconds;
  while (!(await condition())) {
    if (performance.now() > deadline) throw new Error(`never came true: ${condition}`);
    await sleep(5);
  }
}

export async function freePort() {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Starts a Node.js script that keeps running, and collects what it prints. */
export function startScript(args, env = {}) {
  const child = spawn(process.execPath, args, { env: { ...process.env, ...env } });
  const script = {
    pid: child.pid,
    output: '',
    exited: once(child, 'close').then(([code]) => code),
    async printed(pattern) {
      await until(() => pattern.test(script.output) || child.exitCode !== null, 150_000);
      const match = pattern.exec(script.output);
      if (!match) throw new Error(`ended without printing ${pattern}:\n${script.output}`);
      return match;
    },
    stop(signal: NodeJS.Signals = 'SIGINT') {
      child.kill(signal);
      return script.exited;
    },
  };
  for (const stream of [child.stdout, child.stderr]) stream.on('data', (text) => (script.output += text));
  return script;
}

export function childrenOf(parent) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid='], { encoding: 'utf8' }).trim().split('\n');
  const pairs = rows.map((row) => row.trim().split(/\s+/).map(Number));
  return pairs.filter(([, ppid]) => ppid === parent).map(([pid]) => pid);
}

export function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}
