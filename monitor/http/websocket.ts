import { jsonAsWritten } from '../../lib/base/input/long-integer';
import { STATUS_CODES, type IncomingMessage, type Server } from 'node:http';
import type { Duplex } from 'node:stream';
import { WebSocketServer, type WebSocket } from 'ws';
import { parseEvent } from '../batch';
import { HttpError } from '../http-error';
import { LIMITS } from '../limits';
import type { SessionName } from '../observer';
import type { Context } from './context';
import { REPLY_STYLES, type ReplyStyle } from '../settings';
import { eventReply, failureOf, rosMonitoringReply } from './replies';

const ADDRESS = /^(?:\/specifications\/([^/]+))?(?:\/sessions\/([^/]+))?\/?$/;
const MAX_UNSENT_BYTES = 256 * 1024;
const MAX_CLOSE_REASON_BYTES = 120;
const CLOSE = { goingAway: 1001, failed: 1011, tryLater: 1013 };

/** Serves RML's protocol: an event to a frame, each answered in order. Gives the function that hangs up. */
export function serveWebSockets(server: Server, context: Context): (force?: boolean) => void {
  const sockets = new WebSocketServer({ noServer: true, maxPayload: LIMITS.bodyBytes });
  server.on('upgrade', (request: IncomingMessage, socket: Duplex, head: Buffer) => {
    if (request.headers.upgrade?.toLowerCase() !== 'websocket') return decline(server, request, socket, head);
    try {
      const { name, style } = admit(request, context);
      if (sockets.clients.size >= LIMITS.webSockets) {
        throw new HttpError(429, `the limit of ${LIMITS.webSockets} WebSockets is reached`);
      }
      sockets.handleUpgrade(request, socket, head, (client) => converse(client, name, style, context));
    } catch (error) {
      const { status, message } = failureOf(
        error instanceof URIError ? new HttpError(400, error.message) : error,
        context.log,
      );
      context.metrics.countFailure(status);
      const heading = `HTTP/1.1 ${status} ${STATUS_CODES[status]}\r\nConnection: close\r\nContent-Type: application/json`;
      socket.on('error', () => socket.destroy());
      socket.end(`${heading}\r\n\r\n${JSON.stringify({ error: true, message })}`, () => socket.destroy());
    }
  });
  return (force) => {
    sockets.close();
    for (const client of sockets.clients) {
      if (force) client.terminate();
      else client.close(CLOSE.goingAway, 'the monitor is stopping');
    }
  };
}

/** Java's HTTP client offers an upgrade to HTTP/2 with each request, which must then be served as it is. */
function decline(server: Server, request: IncomingMessage, socket: Duplex, head: Buffer): void {
  const headers = Object.entries(request.headersDistinct)
    .filter(([name]) => name !== 'upgrade')
    .flatMap(([name, values = []]) => values.map((value) => `${name}: ${value}\r\n`));
  const again = `${request.method} ${request.url} HTTP/${request.httpVersion}\r\n${headers.join('')}\r\n`;
  socket.unshift(Buffer.concat([Buffer.from(again, 'latin1'), head]));
  server.emit('connection', socket);
}

function admit(request: IncomingMessage, context: Context): { name: SessionName; style: ReplyStyle } {
  const refusal = context.access.refusal(request.headers);
  if (refusal) throw refusal;
  const [path = '', query] = (request.url ?? '').split('?');
  const address = ADDRESS.exec(path);
  if (!address) throw new HttpError(404, `there is no WebSocket at ${path}; connect to /`);
  const asked = new URLSearchParams(query).get('replies') ?? context.replies;
  const style = REPLY_STYLES.find((known) => known === asked);
  if (!style) throw new HttpError(400, `"replies" must be ${REPLY_STYLES.join(' or ')}`);
  const [specification, session] = [address[1], address[2]].map((part) => part && decodeURIComponent(part));
  return { name: context.service.resolve({ specification, session }), style };
}

function converse(client: WebSocket, name: SessionName, style: ReplyStyle, { service, log }: Context): void {
  let replied = Promise.resolve();
  let unsent = 0;
  let hasFailed = false;

  const hangUp = (error: unknown): void => {
    hasFailed = true;
    const { status, message } = failureOf(error, log);
    const reason = Buffer.alloc(MAX_CLOSE_REASON_BYTES);
    const code = status === 429 || status === 503 ? CLOSE.tryLater : CLOSE.failed;
    client.resume();
    client.close(code, reason.subarray(0, reason.write(message)));
  };
  const judge = (text: string): string => {
    const event = parseEvent(text);
    const checked = service.check(name, { events: [event] });
    if (style === 'rml') return jsonAsWritten(eventReply(event, checked));
    return jsonAsWritten(rosMonitoringReply(event, checked, service.state.sessions, name));
  };
  const send = (reply: Buffer): void =>
    client.send(reply, { binary: false }, () => {
      unsent -= reply.length;
      if (client.isPaused && unsent <= MAX_UNSENT_BYTES) client.resume();
    });

  // ws closes the connection itself after a broken or oversized frame.
  client.on('error', (error) => log('warn', 'websocket-failed', `closed a WebSocket: ${error.message}`));
  client.on('message', (data: Buffer) => {
    if (hasFailed || client.readyState !== client.OPEN) return;
    try {
      const reply = Buffer.from(judge(data.toString()));
      // A client that does not read its replies is made to wait, so that they do not pile up here.
      unsent += reply.length;
      if (unsent > MAX_UNSENT_BYTES) client.pause();
      replied = Promise.all([replied, service.store?.settled()]).then(() => send(reply), hangUp);
    } catch (error) {
      hasFailed = true;
      replied = replied.then(() => hangUp(error));
    }
  });
}
