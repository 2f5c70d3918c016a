import querystring from 'node:querystring';
import { InputError, messageOf } from '../../../../../base/input/input-error';
import { fileId, type Message } from '../../../runtime/internals';
import { toBytes } from '../../bytes';
import type { MockRun } from '../../mock';
import { Outages } from '../../outages';
import { isRaw, JSON_TYPE, parseBody, parseCookies, parseQuery } from './bodies';
import { replyTo, responseFor, type Respond } from './response';
import { fillRoute, matchRoute } from './routes';
import { Servers } from '../links';
import { PEER } from '../peers';
import type { SourceSetup } from '../written-nodes';

const EVENT_KEYS = ['method', 'url', 'query', 'params', 'headers', 'cookies', 'ip', 'files', 'payload'];

export interface Route {
  path: string;
  isDown(): boolean;
  /** `request` is as a scenario's event. */
  serve(request: Message, respond?: Respond): void;
}

/** The `http in` nodes, by method. */
class Routes extends Servers<Route> {}

/** The `http in` node that a request to the flow's own server reaches. */
export function routeFor(run: MockRun, method: string, path: string): Route | undefined {
  const routes = run.shared(Routes).at(method === 'HEAD' ? 'GET' : method);
  return routes.find((route) => matchRoute(route.path, path));
}

export const httpIn: SourceSetup = ({ node, config, run }) => {
  const method = String(config.method ?? 'get').toUpperCase();
  const path = String(config.url ?? '').replace(/^\/?/, '/');
  const isDown = (): boolean => run.shared(Outages).isDown(() => [fileId(node)]);
  const serve: Route['serve'] = (request, respond) => {
    const req = requestFrom(request, method, path);
    const res = responseFor((data) => run.output(node, data, replyTo(req, data)), respond);
    const headers = req.headers as Message;
    try {
      if (config.skipBodyParsing && method !== 'GET') req.body = toBytes(request.payload);
      else if (isRaw(req.body) && headers['content-type']) req.body = parseBody(req.body, headers);
      else if (respond && isRaw(req.body)) req.body = String(req.body);
    } catch (error) {
      node.warn(messageOf(error));
      return (res as { sendStatus(code: number): void }).sendStatus(500);
    }
    node.send({ req, res, payload: method === 'GET' ? req.query : req.body } as Message);
  };
  if (config.url) run.shared(Routes).add(node, method, { path, isDown, serve });
  return (event) => {
    if (!isDown()) serve(event);
  };
};

function requestFrom(event: Message, method: string, route: string): Message {
  const unknown = Object.keys(event).find((key) => !EVENT_KEYS.includes(key));
  if (unknown) throw new InputError(`an HTTP request has no "${unknown}"; it has ${EVENT_KEYS.join(', ')}`);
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
  const query = given ? asText(given) : parseQuery(search);
  const added = search ? '' : querystring.stringify(query as querystring.ParsedUrlQueryInput);
  const headers = Object.fromEntries(
    Object.entries(asText(event.headers as Message)).map(([name, value]) => [name.toLowerCase(), value]),
  );
  const isJson =
    method !== 'GET' && typeof event.payload === 'object' && !isRaw(event.payload) && !event.files;
  if (isJson) headers['content-type'] ??= JSON_TYPE;
  const matched = params ? asText(params) : matchRoute(route, path);
  if (!matched) throw new InputError(`this node answers ${route}, so ${path} would not reach it`);
  const header = (name: string): unknown => headers[name.toLowerCase()];
  const whole = added && event.url === undefined ? `${url}?${added}` : url;
  return {
    method: asked,
    url: whole,
    originalUrl: whole,
    path,
    route: { path: route },
    query,
    params: matched,
    headers,
    cookies: event.cookies ?? parseCookies(headers.cookie),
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
