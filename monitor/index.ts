import { once } from 'node:events';
import { createServer } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Source } from '../lib/input/files';
import { InputError, messageOf } from '../lib/input/input-error';
import { Sessions } from './sessions';

export interface MonitorSettings {
  /** The first one answers on the short routes. */
  specifications: Source[];
  /** 0 picks a free port. */
  port: number;
  host?: string;
  onWarning?: (warning: string) => void;
}

export interface RunningMonitor {
  /** Without a slash at the end. */
  url: string;
  close(): Promise<void>;
}

export async function startMonitor(settings: MonitorSettings): Promise<RunningMonitor> {
  const { specifications, port, host = '127.0.0.1', onWarning } = settings;
  const sessions = new Sessions(specifications, onWarning);
  // Express takes long to load, and most commands never need it.
  const { createApp } = await import('./routes.js');
  const server = createServer(createApp(sessions));
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = inUse ? 'the port is in use; choose another' : messageOf(error);
    throw new InputError(`the monitor cannot listen on ${host}:${port}: ${cause}`);
  }
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    close: () =>
      new Promise((resolve) => {
        server.close(() => resolve());
        server.closeAllConnections();
      }),
  };
}
