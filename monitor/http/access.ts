import { createHash, timingSafeEqual } from 'node:crypto';
import type { IncomingHttpHeaders } from 'node:http';
import { HttpError } from '../http-error';

/** Only names for which browsers send Sec-Fetch-Site without TLS, and which no one else's DNS can move. */
const LOOPBACK = /^(localhost|127(\.\d{1,3}){3}|\[::1\])(:\d+)?$/i;

export function isLoopback(host: string): boolean {
  return host === '::1' || LOOPBACK.test(host);
}

/** Decides who may use the service. */
export class Access {
  private readonly digest?: Buffer;

  constructor(token?: string) {
    if (token !== undefined) this.digest = digestOf(token);
  }

  /** Why the request is refused, if it is. */
  refusal(headers: IncomingHttpHeaders): HttpError | undefined {
    if (comesFromAnotherSite(headers))
      return new HttpError(403, 'a page of another site may not use the monitor');
    const { host, authorization = '' } = headers;
    if (!this.digest) {
      // A page that has pointed its own name at this machine counts as the same site, but still sends that name.
      if (host === undefined || LOOPBACK.test(host)) return undefined;
      return new HttpError(403, 'without a token the monitor answers only to localhost, 127.0.0.1 and [::1]');
    }
    const given = /^bearer +(\S+)$/i.exec(authorization)?.[1];
    if (given === undefined)
      return new HttpError(401, 'send the token in the header "Authorization: Bearer …"');
    return timingSafeEqual(digestOf(given), this.digest)
      ? undefined
      : new HttpError(401, 'the token is wrong');
  }
}

const digestOf = (token: string): Buffer => createHash('sha256').update(token).digest();

function comesFromAnotherSite(headers: IncomingHttpHeaders): boolean {
  // A page can have the browser fetch an address ahead of time, which then looks as if the user had typed it.
  if (headers['sec-purpose'] !== undefined) return true;
  const site = headers['sec-fetch-site'];
  if (site !== undefined) return site !== 'same-origin' && site !== 'none';
  const from = headers.origin ?? headers.referer;
  if (from === undefined) return false;
  if (!URL.canParse(from)) return true;
  const { protocol, host } = new URL(from);
  const own = `${protocol}//${headers.host ?? ''}`;
  return !URL.canParse(own) || new URL(own).host !== host;
}
