// How bodies and cookies travel between an HTTP client and a server.
import querystring, { type ParsedUrlQueryInput } from 'node:querystring';
import { isUtf8 } from 'node:buffer';
import cookie from 'cookie';
import qs from 'qs';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';

export const JSON_TYPE = 'application/json';
const FORM_TYPE = 'application/x-www-form-urlencoded';

const mediaType = (header: unknown): string =>
  String(header ?? '')
    .replace(/;.*/s, '')
    .trim()
    .toLowerCase();

export const isRaw = (payload: unknown): payload is string | Buffer =>
  typeof payload === 'string' || Buffer.isBuffer(payload);

/** With the options that Express gives it. */
export const parseQuery = (text: string): Message =>
  qs.parse(text, { allowPrototypes: true, arrayLimit: 1000 });

/** What `http in` makes of a body. It throws on bad JSON. */
export function parseBody(body: string | Buffer, headers: Message): unknown {
  const type = mediaType(headers['content-type']);
  const isAbsent = body.length === 0 && headers['content-length'] === undefined;
  if (isAbsent && (type === FORM_TYPE || type === JSON_TYPE)) return '';
  if (type === FORM_TYPE) return parseQuery(String(body));
  if (type === JSON_TYPE) {
    if (body.length === 0) return {};
    if (!/^\s*[{[]/.test(String(body))) throw new SyntaxError('a JSON body must be an object or a list');
    return JSON.parse(String(body));
  }
  const bytes = Buffer.from(body);
  const mayBeText = /^application\/(?!(octet-stream|cbor|x-protobuf)$)/.test(type);
  return /^$|^text\/|[/+]xml$/.test(type) || (mayBeText && isUtf8(bytes)) ? bytes.toString() : bytes;
}

/** The body that `http request` sends for a payload, and the header that it adds. */
export function requestBody(payload: unknown, headers: Message): Message {
  const type = headers['content-type'];
  if (payload === undefined || isRaw(payload)) return { payload, headers };
  if (typeof payload === 'number') return { payload: String(payload), headers };
  if (type === FORM_TYPE) return { payload: querystring.stringify(payload as ParsedUrlQueryInput), headers };
  if (type !== 'multipart/form-data')
    return { payload: JSON.stringify(payload), headers: { 'content-type': JSON_TYPE, ...headers } };
  const fields: Message = {};
  const files: Message[] = [];
  for (const [fieldname, part] of Object.entries(fieldsOf(payload))) {
    const { value = part, options } = fieldsOf(part);
    const { filename: originalname, contentType: mimetype = 'application/octet-stream' } = fieldsOf(options);
    if (value === undefined || value === null) continue;
    const buffer = Buffer.from(isRaw(value) ? value : JSON.stringify(value));
    if (originalname)
      files.push({ fieldname, originalname, encoding: '7bit', mimetype, buffer, size: buffer.length });
    else fields[fieldname] = buffer.toString();
  }
  return { payload: fields, files, headers };
}

/** The body that Express sends for a payload, and its type unless the flow sets one. */
export function responseBody(payload: unknown): { body: Buffer; type?: string } {
  if (payload === undefined) return { body: Buffer.alloc(0) };
  if (Buffer.isBuffer(payload)) return { body: Buffer.from(payload), type: 'application/octet-stream' };
  return typeof payload === 'object' || typeof payload === 'boolean'
    ? { body: Buffer.from(JSON.stringify(payload)), type: JSON_TYPE }
    : { body: Buffer.from(String(payload)), type: 'text/html' };
}

/** `req.cookies`. Express marks a value that is JSON with "j:". */
export function parseCookies(header: unknown): Message {
  const revived = (value: string): unknown => {
    try {
      return (value.startsWith('j:') && (JSON.parse(value.slice(2)) as unknown)) || value;
    } catch {
      return value;
    }
  };
  return Object.fromEntries(
    Object.entries(cookie.parse(String(header ?? ''))).map(([name, value]) => [name, revived(value)]),
  );
}

/** The Cookie header for the `msg.cookies` of a request. */
export function cookieHeader(cookies: unknown): string[] {
  return Object.entries(fieldsOf(cookies)).flatMap(([name, given]) => {
    const { value = given, encode } = fieldsOf(given);
    return value === null
      ? []
      : cookie.serialize(name, String(value), encode === false ? { encode: String } : {});
  });
}

/** The Set-Cookie header for a cookie of a response. Null clears it. */
export function setCookie(name: string, value: unknown, options: Message = {}): string {
  if (value === null) return cookie.serialize(name, '', { path: '/', expires: new Date(1), ...options });
  const maxAge = Number(options.maxAge ?? NaN);
  const life = !Number.isNaN(maxAge) && {
    maxAge: Math.floor(maxAge / 1000),
    expires: new Date(Date.now() + maxAge),
  };
  const text = typeof value === 'object' ? `j:${JSON.stringify(value)}` : String(value);
  return cookie.serialize(name, text, { path: '/', ...options, ...life });
}

/** `msg.responseCookies` */
export function responseCookies(header: unknown): Message {
  return Object.fromEntries(
    [header].flat().flatMap((line) => {
      const name = /^([^=]+)=/.exec(String(line))?.[1]?.trim();
      if (!name) return [];
      const { [name]: value, ...attributes } = cookie.parse(String(line));
      return [[name, { ...attributes, value }]];
    }),
  );
}
