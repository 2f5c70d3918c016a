import { once } from 'node:events';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import path from 'node:path';
import RED from 'node-red';
import { InputError } from '../lib/base/input/input-error';
import { ROOT } from './flows';

const HOST = '127.0.0.1';
const CATEGORIES = [
  'shakedown',
  'subflows',
  'common',
  'function',
  'network',
  'sequence',
  'parser',
  'storage',
];

type Handler = (request: http.IncomingMessage, response: http.ServerResponse, next?: () => void) => void;

/** Takes the port first, so that nothing else has started if it is not free. */
export async function listen(port: number): Promise<{ server: http.Server; url: string }> {
  const server = http.createServer().listen(port, HOST);
  try {
    await once(server, 'listening');
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    const cause = code === 'EADDRINUSE' ? 'is in use, perhaps by another Node-RED' : `is refused (${code})`;
    const other = port === 1881 ? 1882 : 1881;
    throw new InputError(`Port ${port} ${cause}. Choose another, as in: PORT=${other} npm start`);
  }
  return { server, url: `http://${HOST}:${(server.address() as AddressInfo).port}` };
}

/** Starts Node-RED with the pack, and waits until its flows run or it is clear that they will not. */
export async function startNodeRed(server: http.Server, flowFile: string): Promise<void> {
  const settings = {
    uiHost: HOST,
    uiPort: (server.address() as AddressInfo).port,
    httpAdminRoot: '/',
    httpNodeRoot: '/',
    userDir: path.dirname(flowFile),
    flowFile,
    flowFilePretty: true,
    nodesDir: [ROOT],
    // It is installed only for the build to bundle.
    nodesExcludes: ['node-red-contrib-home-assistant-websocket'],
    telemetry: { enabled: false, updateNotification: false },
    // With no catalogue, the editor asks nothing of the internet.
    editorTheme: { tours: false, palette: { categories: CATEGORIES, catalogues: [] } },
    logging: { console: { level: 'error', metrics: false, audit: false } },
  };
  RED.init(server, settings as unknown as Parameters<typeof RED.init>[1]);
  // Not mounted in our Express 5: the http in node reaches into the Express 4 that it expects around it.
  const [admin, endpoints] = [RED.httpAdmin, RED.httpNode] as [Handler, Handler];
  server.on('request', (request, response) => admin(request, response, () => endpoints(request, response)));
  const settled = new Promise<void>((resolve) => {
    RED.events.once('flows:started', () => resolve());
    RED.events.on('runtime-event', ({ id, payload }: { id: string; payload?: { error?: string } }) => {
      if (id === 'runtime-state' && payload?.error) resolve();
    });
  });
  await RED.start();
  await settled;
}
