import { createHash } from 'node:crypto';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { InputError, messageOf } from '../../lib/base/input/input-error';

/** The flag of macOS and the BSDs that locks a file as it is opened. */
const O_EXLOCK = 0x20;

/**
 * Claims a folder for this process, and gives the function that frees it. The system holds the claim and drops
 * it when the process dies, so unlike a file with a process id, it is never stale.
 */
export async function lockFolder(folder: string): Promise<() => void> {
  try {
    const byName = ['linux', 'android', 'win32'].includes(process.platform);
    return byName ? await holdName(folder) : holdFile(folder);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const reason =
      code === 'EADDRINUSE' || code === 'EAGAIN'
        ? 'another monitor is using this folder; stop it, or choose another folder'
        : `cannot lock this folder: ${messageOf(error)}`;
    throw new InputError(reason, { file: folder });
  }
}

async function holdName(folder: string): Promise<() => void> {
  const name = `shakedown-${createHash('sha256')
    .update(realPathOf(path.resolve(folder)))
    .digest('hex')}`;
  const server = net.createServer((socket) => socket.destroy()).unref();
  await once(server.listen(process.platform === 'win32' ? `\\\\.\\pipe\\${name}` : `\0${name}`), 'listening');
  return () => void server.close();
}

/** On a full disk the folder may not exist yet. */
function realPathOf(folder: string): string {
  const parent = path.dirname(folder);
  if (fs.existsSync(folder) || parent === folder) return fs.realpathSync.native(folder);
  return path.join(realPathOf(parent), path.basename(folder));
}

function holdFile(folder: string): () => void {
  const { O_CREAT, O_RDWR, O_NONBLOCK } = fs.constants;
  const descriptor = fs.openSync(path.join(folder, 'lock'), O_CREAT | O_RDWR | O_NONBLOCK | O_EXLOCK);
  return () => fs.closeSync(descriptor);
}
