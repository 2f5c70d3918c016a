import { once } from 'node:events';
import { createServer, IncomingMessage, ServerResponse, type Server } from 'node:http';
import { isIPv6, type AddressInfo } from 'node:net';
import type { Express } from 'express';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import type { Context } from './context';
import { createApp } from './routes';
import { serveWebSockets } from './websocket';

const DRAIN_MS = 2000;
const IDLE_CHECK_MS = 10;

export interface Listening {
  /** Without a slash at the end. */
  url: string;
  /** Lets the requests that are under way finish, for a short while. */
  close(): Promise<void>;
}

export async function listen(context: Context, host: string, port: number): Promise<Listening> {
  const server = serverFor(createApp(context));
  const hangUp = serveWebSockets(server, context);
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    const inUse = (error as NodeJS.ErrnoException).code === 'EADDRINUSE';
    const cause = inUse ? 'the port is in use; choose another' : messageOf(error);
    throw new InputError(`the monitor cannot listen on ${host}:${port}: ${cause}`);
  }
  server.on('error', (error) =>
    context.log('error', 'server-error', `cannot accept a connection: ${error.message}`),
  );
  return {
    url: `http://${isIPv6(host) ? `[${host}]` : host}:${(server.address() as AddressInfo).port}`,
    async close() {
      const closed = once(server.close(), 'close');
      context.feed.close();
      hangUp();
      const idle = setInterval(() => server.closeIdleConnections(), IDLE_CHECK_MS);
      const patience = setTimeout(() => {
        server.closeAllConnections();
        hangUp(true);
      }, DRAIN_MS);
      await closed;
      clearInterval(idle);
      clearTimeout(patience);
    },
  };
}

/**
 * Express gives each request and response another prototype, which slows every later use of them and costs more
 * than judging the event. These are born with it.
 */
function serverFor(app: Express): Server {
  class Request extends IncomingMessage {}
  class Response<Incoming extends IncomingMessage> extends ServerResponse<Incoming> {}
  app.request = Object.setPrototypeOf(Request.prototype, app.request) as Express['request'];
  app.response = Object.setPrototypeOf(Response.prototype, app.response) as Express['response'];
  return createServer({ IncomingMessage: Request, ServerResponse: Response }, app);
}
