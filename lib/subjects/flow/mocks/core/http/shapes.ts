import querystring, { type ParsedUrlQueryInput } from 'node:querystring';
import hashSum from 'hash-sum';
import mustache from 'mustache';
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { propertyOf } from '../property';

/** Holds a hash of a response's headers, by which the next HTTP node knows not to send them on. */
export const RESPONSE_MARK = 'x-node-red-request-node';

export function markedHeaders(headers: Message): Message {
  return { ...headers, [RESPONSE_MARK]: hashSum(headers) };
}

/** `msg.headers`, unless they are an earlier response's and untouched. */
export function ownHeaders(msg: Message): Message | undefined {
  if (!msg.headers) return undefined;
  const { [RESPONSE_MARK]: mark, ...headers } = msg.headers as Message;
  return mark !== undefined && mark === hashSum(headers) ? undefined : headers;
}

export interface HttpRequest {
  method: string;
  url: string;
  headers?: Message;
  cookies?: string[];
  payload?: unknown;
}

/** Why `http request` sends nothing, as Node-RED's message catalogue calls it. */
export type Refusal = 'no-url' | 'invalid-transport' | 'invalid-url' | 'invalid-payload';

/** What `http request` would send, credentials included. */
export function httpRequest(config: FlowNode, msg: Message): HttpRequest | Refusal {
  const template = String(config.url ?? '');
  let url = template.includes('{{') ? mustache.render(template, msg) : template || String(msg.url || '');
  if (!url) return 'no-url';
  if (url.includes('://') && !url.startsWith('http')) return 'invalid-transport';
  if (!/^https?:\/\//.test(url)) url = `${config.tls ? 'https' : 'http'}://${url}`;
  url = url.replace(/\?.*/s, (query) => query.replace(/%(?![\da-f]{2})/gi, '%25'));
  if (!URL.canParse(url)) return 'invalid-url';

  const method = String((config.method === 'use' && msg.method) || config.method || 'GET').toUpperCase();
  const { payload } = msg;
  if (method === 'GET' && payload !== undefined && (config.paytoqs === true || config.paytoqs === 'query')) {
    if (typeof payload !== 'object') return 'invalid-payload';
    const separator = url.includes('?') ? (url.endsWith('?') ? '' : '&') : '?';
    url += separator + querystring.stringify(payload as ParsedUrlQueryInput);
  }
  const hasBody = method === 'GET' ? config.paytoqs === 'body' : method !== 'HEAD';
  const headers = requestHeaders(config, msg);
  return { method, url, headers, cookies: cookieNames(msg), payload: hasBody ? payload : undefined };
}

type HeaderSetting = Partial<Record<'keyType' | 'keyValue' | 'valueType' | 'valueValue', string>>;

function requestHeaders(config: FlowNode, msg: Message): Message {
  const read = (type?: string, value?: string): unknown =>
    type === 'other' ? value : type === 'msg' ? propertyOf(msg, value) : type;
  const settings = Array.isArray(config.headers) ? (config.headers as HeaderSetting[]) : [];
  const given = [
    ...Object.entries(ownHeaders(msg) ?? {}),
    ...settings.map((row) => [read(row.keyType, row.keyValue), read(row.valueType, row.valueValue)]),
  ];
  // The last of a name wins, and an empty value removes the header.
  const byName = new Map(given.map(([name, value]) => [String(name ?? '').toLowerCase(), value]));
  return Object.fromEntries([...byName].filter(([name, value]) => name && value));
}

/** Their values are credentials, as often as not. */
function cookieNames({ cookies }: Message): string[] | undefined {
  const names = Object.keys(cookies ?? {});
  return names.length > 0 ? names : undefined;
}

/** Under lower-case names. Nothing, if there are none. */
export function tracedHeaders(headers: unknown): Message | undefined {
  const given = Object.entries(headers ?? {}).filter(([, value]) => value !== undefined);
  return given.length === 0
    ? undefined
    : Object.fromEntries(given.map(([name, value]) => [name.toLowerCase(), value]));
}

export function tracedRequest(request: HttpRequest): Message {
  return { ...request, headers: tracedHeaders(request.headers) };
}

export function httpReply({
  statusCode,
  headers,
  payload,
  responseUrl,
  responseCookies,
  redirectList,
}: Message): Message {
  // After a failure the status is an error code, and the payload a text that ends in the URL.
  if (typeof statusCode !== 'number') return { statusCode: statusCode ?? 'ERROR', payload: String(payload) };
  const redirects = Array.isArray(redirectList) ? (redirectList as Message[]) : [];
  return {
    statusCode,
    headers: tracedHeaders({ ...(headers as Message), [RESPONSE_MARK]: undefined }),
    payload,
    ...(responseCookies !== undefined && { responseCookies }),
    ...(redirects.length > 0 && {
      responseUrl: String(responseUrl),
      redirectList: redirects,
    }),
  };
}

/** What `http response` would answer. */
export function httpResponse(config: FlowNode, msg: Message): Message | undefined {
  if (!msg.res) return undefined;
  return {
    statusCode: parseInt(String(config.statusCode)) || parseInt(String(msg.statusCode)) || 200,
    headers: tracedHeaders({ ...ownHeaders(msg), ...(config.headers as Message) }),
    cookies: cookieNames(msg),
    payload: msg.payload,
  };
}

/** The `msg.req` of `http in`, live or mocked, without its socket. */
export function incomingRequest(req: Message): Message {
  return {
    method: req.method,
    url: String(req.url),
    query: { ...(req.query as Message) },
    params: { ...(req.params as Message) },
    headers: tracedHeaders(req.headers) ?? {},
    ip: req.ip,
    body: req.body,
    files: req.files,
  };
}
