import { STATUS_CODES } from 'node:http';
import type { Reply } from '../../../../../kernel/subject';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';
import { JSON_TYPE, responseBody, setCookie } from './bodies';
import { httpResponse, ownHeaders, tracedHeaders } from './shapes';
import type { Setup } from '../written-nodes';

/** Gets a response's `statusCode`, `headers` and `payload`, as a scripted reply would give them. */
export type Respond = (reply: Message) => void;

export const replyTo = (req: Message | undefined, { statusCode }: Message): Reply => ({
  request: req?.url ? `${String(req.method)} ${String(req.url)}` : 'a request',
  isError: Number(statusCode) >= 400,
});

interface Connection {
  headers: Message;
  cookie(name: string, value: unknown, options?: Message): unknown;
  /** Throws if the request has been answered. */
  finish(response: Message): void;
}

/** As much of an Express response as function nodes use to answer by themselves. */
export function responseFor(trace: (data: Message) => void, respond?: Respond): object {
  let statusCode = 200;
  let type: string | undefined;
  const cookies: string[] = [];
  const send = (payload?: unknown, sent = payload): void => {
    const response = { statusCode, headers: tracedHeaders(res.headers), payload };
    res.finish({
      statusCode,
      headers: { ...(type && { 'content-type': type }), ...response.headers },
      payload: sent,
    });
    trace(response);
  };
  const set = (name: string | Message, value?: unknown): object => {
    Object.assign(res.headers, typeof name === 'string' ? { [name]: value } : name);
    return res;
  };
  const status = (code: number): object => ((statusCode = code), res);
  const cookie = (name: string, value: unknown, options?: Message): object => {
    if (respond) cookies.push(setCookie(name, value, options));
    return res;
  };
  const json = (payload?: unknown): void =>
    send(payload, typeof payload === 'object' ? payload : { toJSON: () => payload });
  const methods = {
    set,
    setHeader: set,
    status,
    send: (payload?: unknown): void => send(payload),
    json,
    jsonp: json,
    end: (payload?: unknown): void => send(payload),
    cookie,
    clearCookie: (name: string, options?: Message): object => cookie(name, null, options),
    sendStatus: (code: number): void => (
      status(code),
      (type = 'text/plain'),
      send(undefined, STATUS_CODES[code])
    ),
    redirect(...args: unknown[]): void {
      set('location', args.at(-1));
      status(args.length > 1 ? Number(args[0]) : 302);
      send();
    },
  };
  const res: Connection & { headersSent: boolean } = {
    ...methods,
    headersSent: false,
    headers: {},
    finish(response) {
      if (res.headersSent) throw new Error('Cannot set headers after they are sent to the client');
      res.headersSent = true;
      respond?.(onWire(response, cookies));
    },
  };
  return { ...methods, _res: res };
}

function onWire({ statusCode, headers: given, payload }: Message, cookies: string[]): Message {
  const headers = Object.fromEntries(
    Object.entries(fieldsOf(given)).map(([name, value]) => [
      name,
      Array.isArray(value) ? value : String(value),
    ]),
  ) as Message;
  if (cookies.length > 0 || headers['set-cookie'])
    headers['set-cookie'] = [headers['set-cookie'] ?? [], cookies].flat(1);
  if (statusCode === 204 || statusCode === 304) {
    delete headers['content-type'];
    return { statusCode, headers };
  }
  const { body, type } = responseBody(payload);
  const chosen = String(headers['content-type'] ?? type ?? '');
  const isText = type === JSON_TYPE || type === 'text/html' || chosen.startsWith('text/');
  if (chosen)
    headers['content-type'] = isText && !chosen.includes('charset') ? `${chosen}; charset=utf-8` : chosen;
  return { statusCode, headers: { ...headers, 'content-length': String(body.length) }, payload: body };
}

export const httpResponseNode: Setup = ({ node, config, api, run }) => {
  node.on('input', (msg: Message, _send, done) => {
    const connection = (msg.res as { _res?: Connection } | undefined)?._res;
    if (!msg.res) node.warn(api._('httpin.errors.no-response'));
    else {
      // The real node measures the payload, and fails on what has no length.
      if (typeof msg.payload === 'boolean') Buffer.byteLength(msg.payload as never);
      const headers = { ...connection?.headers, ...ownHeaders(msg) };
      const data = httpResponse(config, { ...msg, headers }) ?? {};
      for (const [name, given] of Object.entries(fieldsOf(msg.cookies))) {
        const { value = given, ...options } = fieldsOf(given);
        connection?.cookie(name, value, options);
      }
      connection?.finish(data);
      run.output(node, data, replyTo(msg.req as Message | undefined, data));
    }
    done();
  });
};
