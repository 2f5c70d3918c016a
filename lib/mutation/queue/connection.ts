import { Redis } from 'ioredis';
import { InputError, messageOf } from '../../base/input/input-error';
import type { QueueAddress } from './address';

const CONNECT_MS = 10_000;
const RETRY_MS = 500;

/** Fails at once if the server cannot be used. From then on it reconnects, and commands wait for that. */
export async function connect(address: QueueAddress): Promise<Redis> {
  const { tls, ...endpoint } = address.endpoint();
  let wasReady = false;
  const redis = new Redis({
    ...endpoint,
    ...(tls && { tls: {} }),
    lazyConnect: true,
    maxRetriesPerRequest: null,
    retryStrategy: () => (wasReady ? RETRY_MS : null),
  });
  let timer: NodeJS.Timeout | undefined;
  try {
    await new Promise((resolve, reject) => {
      timer = setTimeout(() => reject(new Error(`no answer in ${CONNECT_MS / 1000} s`)), CONNECT_MS);
      // The event has the cause, where the promise says only that the connection closed.
      redis.on('error', reject).connect().then(resolve, reject);
    });
  } catch (error) {
    redis.disconnect();
    throw unusable(address, error);
  } finally {
    clearTimeout(timer);
  }
  wasReady = true;
  return redis;
}

const CAUSES: [RegExp, string][] = [
  [/ECONNREFUSED/, 'nothing listens there; start redis-server, or check the address'],
  [/ENOTFOUND|EAI_AGAIN/, 'its host name is not known'],
  [/NOAUTH/, 'it asks for a password; put one in the address, or in SHAKEDOWN_QUEUE_PASSWORD'],
  [/WRONGPASS/, 'it refuses the user name or the password'],
  [/Protocol error/, 'what answers there is not Redis'],
];

/** The library's error is left out, as it may hold the command that logs in. */
export function unusable(address: QueueAddress, error: unknown): InputError {
  const said = `${(error as NodeJS.ErrnoException).code ?? ''} ${messageOf(error)}`.trim();
  const cause = CAUSES.find(([sign]) => sign.test(said))?.[1] ?? address.withoutPassword(said);
  return new InputError(`the queue at ${String(address)} cannot be used: ${cause}`);
}
