import { spawn } from 'node:child_process';
import { once } from 'node:events';
import net, { type AddressInfo } from 'node:net';
import os from 'node:os';

export interface RedisServer {
  port: number;
  stop(): Promise<void>;
}

async function freePort(): Promise<number> {
  const server = net.createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address() as AddressInfo;
  await once(server.close(), 'close');
  return port;
}

/** Starts `redis-server` on loopback, with nothing on disk. */
export async function startRedis(options: { port?: number; password?: string } = {}): Promise<RedisServer> {
  const { port = await freePort(), password = '' } = options;
  const settings = { bind: '127.0.0.1', port, requirepass: password, save: '', dbfilename: `unused-${port}` };
  const args = Object.entries(settings).flatMap(([name, value]) => [`--${name}`, `${value}`]);
  const server = spawn('redis-server', args, { cwd: os.tmpdir(), stdio: ['ignore', 'pipe', 'inherit'] });
  const kill = (): void => void server.kill('SIGKILL');
  process.once('exit', kill);
  const closed = new Promise((resolve) => server.on('close', resolve));
  await new Promise<void>((resolve, reject) => {
    let output = '';
    server.stdout.on('data', (text) => /Ready to accept/.test((output += String(text))) && resolve());
    server.on('error', () => reject(new Error('redis-server is not installed')));
    void closed.then(() => reject(new Error(`redis-server did not start:\n${output}`)));
  });
  return {
    port,
    async stop() {
      process.off('exit', kill);
      kill();
      await closed;
    },
  };
}
