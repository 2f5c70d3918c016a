import querystring from 'node:querystring';
import { InputError } from '../../../../base/input/input-error';
import type { Reply } from '../../../../kernel/subject';
import type { Message } from '../../runtime/internals';
import { httpResponse, ownHeaders, tracedHeaders } from './http-shapes';
import { PEER, type Setup, type SourceSetup } from './written-nodes';

const EVENT_KEYS = ['method', 'url', 'query', 'params', 'headers', 'cookies', 'ip', 'files', 'payload'];

export const httpIn: SourceSetup =
  ({ node, config, run }) =>
  (event) => {
    const req = requestFrom(event, String(config.method ?? 'get').toUpperCase(), String(config.url ?? ''));
    const res = responseFor((data) => run.output(node, data, replyTo(req, data)));
    node.send({ req, res, payload: req.method === 'GET' ? req.query : req.body } as Message);
  };

const replyTo = (req: Message | undefined, { statusCode }: Message): Reply => ({
  request: req?.url ? `${String(req.method)} ${String(req.url)}` : 'a request',
  isError: Number(statusCode) >= 400,
});

function requestFrom(event: Message, method: string, written: string): Message {
  const unknown = Object.keys(event).find((key) => !EVENT_KEYS.includes(key));
  if (unknown) throw new InputError(`an HTTP request has no "${unknown}"; it has ${EVENT_KEYS.join(', ')}`);
  const route = written.replace(/^\/?/, '/');
  const asked = String(event.method ?? method).toUpperCase();
  if (asked !== method && !(asked === 'HEAD' && method === 'GET'))
    throw new InputError(`this node answers ${method} ${route}, so a ${asked} would not reach it`);

  const params = event.params as Message | undefined;
  const url = event.url === undefined ? fillRoute(route, params) : String(event.url).replace(/^\/?/, '/');
  const [, path = '', search = ''] = /^([^?]*)\??(.*)$/s.exec(url) ?? [];
  // The payload of a GET is its query, so a scenario may give it under either name.
  const given = (event.query ?? (method === 'GET' ? event.payload : undefined)) as Message | undefined;
  if (typeof (given ?? {}) !== 'object')
    throw new InputError('the query of a request is an object, such as {"id": "7"}');
  const query = given ? asText(given) : { ...querystring.parse(search) };
  const added = search ? '' : querystring.stringify(query as querystring.ParsedUrlQueryInput);
  const headers = Object.fromEntries(
    Object.entries(asText(event.headers as Message)).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const header = (name: string): unknown => headers[name.toLowerCase()];
  const whole = added && event.url === undefined ? `${url}?${added}` : url;
  return {
    method: asked,
    url: whole,
    originalUrl: whole,
    path,
    route: { path: route },
    query,
    params: params ? asText(params) : matchRoute(route, path),
    headers,
    cookies: event.cookies ?? { ...querystring.parse(String(headers.cookie ?? '').replace(/; */g, '&')) },
    ip: event.ip ?? PEER.ip,
    hostname: String(headers.host ?? 'localhost').replace(/:\d+$/, ''),
    protocol: 'http',
    body: method === 'GET' ? undefined : (event.payload ?? {}),
    files: event.files,
    get: header,
    header,
  };
}

/** A URL or a header carries no numbers, whatever the scenario wrote. */
function asText(fields?: Message): Message {
  return Object.fromEntries(
    Object.entries(fields ?? {}).map(([name, value]) => [
      name,
      typeof value === 'object' ? value : String(value),
    ]),
  );
}

/** In an Express 4 route: `:name` with its separator, pattern and question mark; a star; or a dot. */
const ROUTE_PART = /([/.]?):(\w+)(?:\(([^)]*)\))?(\?)?|\*|\./g;

function fillRoute(route: string, params: Message = {}): string {
  return route.replace(
    ROUTE_PART,
    (part, before: string, name?: string, _pattern?: string, optional?: string) => {
      if (name === undefined) return part === '*' ? String(params[0] ?? '') : part;
      if (params[name] !== undefined) return before + encodeURIComponent(String(params[name]));
      if (optional) return '';
      throw new InputError(`the route ${route} needs a "url", or "params" with "${name}"`);
    },
  );
}

function matchRoute(route: string, path: string): Message {
  const names: string[] = [];
  let stars = 0;
  const source = route
    .replace(/\/$/, '')
    .replace(ROUTE_PART, (part, before: string, name?: string, pattern = '[^/]+?', optional = '') => {
      if (part === '.') return '\\.';
      const group = `(?<p${names.push(name ?? String(stars++)) - 1}>`;
      return name ? `(?:${before.replace('.', '\\.')}${group}${pattern}))${optional}` : `${group}.*)`;
    });
  const match = new RegExp(`^${source}/?$`, 'i').exec(path);
  if (!match) throw new InputError(`this node answers ${route}, so ${path} would not reach it`);
  return Object.fromEntries(
    names.flatMap((name, index) => {
      const value = match.groups?.[`p${index}`];
      return value === undefined ? [] : [[name, querystring.unescape(value)]];
    }),
  );
}

interface Connection {
  headersSent: boolean;
  headers: Message;
}

function claim(connection: Connection): void {
  if (connection.headersSent) throw new Error('Cannot set headers after they are sent to the client');
  connection.headersSent = true;
}

/** As much of an Express response as function nodes use to answer by themselves. */
function responseFor(trace: (data: Message) => void): object {
  let statusCode = 200;
  const send = (payload?: unknown): void => {
    claim(res);
    trace({ statusCode, headers: tracedHeaders(res.headers), payload });
  };
  const set = (name: string | Message, value?: unknown): object => {
    Object.assign(res.headers, typeof name === 'string' ? { [name]: value } : name);
    return res;
  };
  const status = (code: number): object => ((statusCode = code), res);
  const methods = {
    set,
    setHeader: set,
    status,
    send,
    json: send,
    jsonp: send,
    end: send,
    cookie: (): object => res,
    clearCookie: (): object => res,
    sendStatus: (code: number): void => (status(code), send()),
    redirect(...args: unknown[]): void {
      set('location', args.at(-1));
      status(args.length > 1 ? Number(args[0]) : 302);
      send();
    },
  };
  const res: Connection = { ...methods, headersSent: false, headers: {} };
  return { ...methods, _res: res };
}

export const httpResponseNode: Setup = ({ node, config, api, run }) => {
  node.on('input', (msg: Message, _send, done) => {
    const connection = (msg.res as { _res?: Connection } | undefined)?._res;
    if (!msg.res) node.warn(api._('httpin.errors.no-response'));
    else {
      // The real node measures the payload, and fails on what has no length.
      if (typeof msg.payload === 'boolean') Buffer.byteLength(msg.payload as never);
      if (connection) claim(connection);
      const headers = { ...connection?.headers, ...ownHeaders(msg) };
      const data = httpResponse(config, { ...msg, headers }) ?? {};
      run.output(node, data, replyTo(msg.req as Message | undefined, data));
    }
    done();
  });
};
