import type { Message } from '../../runtime/internals';

const SECRET_HEADER = /authorization|cookie|token|secret|passw|signature|api[-_]?key|(^|-)(auth|key)(-|$)/i;
const SECRET_PARAMETER =
  /token$|secret$|passw(or)?d$|api[-_]?key$|^(key|appid|auth|pass|pwd|sig|signature)$/i;
export const REDACTED = 'REDACTED';

/** Headers under lower-case names, without those that carry credentials. Nothing, if none are left. */
export function publicHeaders(headers: unknown): Message | undefined {
  const kept = Object.entries(headers ?? {}).filter(
    ([name, value]) => value !== undefined && !SECRET_HEADER.test(name),
  );
  if (kept.length === 0) return undefined;
  return Object.fromEntries(kept.map(([name, value]) => [name.toLowerCase(), value]));
}

/** Text with the user, the password and the keys taken out of the URLs in it. */
export function publicUrls(text: string): string {
  return text
    .replace(/(:\/\/)[^/?#\s]*@/g, '$1')
    .replace(/([?&])([\w.-]+)=[^&#\s'"]*/g, (whole, separator: string, name: string) =>
      SECRET_PARAMETER.test(name) ? `${separator}${name}=${REDACTED}` : whole,
    );
}

/** A parsed query, with the values hidden that `publicUrls` hides. */
export function publicQuery(query: unknown): Message {
  return Object.fromEntries(
    Object.entries(query ?? {}).map(([name, value]) => [
      name,
      SECRET_PARAMETER.test(name) ? REDACTED : value,
    ]),
  );
}

/** A command line without the credentials of its URLs and of the headers that it quotes. */
export function publicCommand(command: string): string {
  return publicUrls(command).replace(/(['"])([\w-]+): [^'"]*/g, (whole, quote: string, name: string) =>
    SECRET_HEADER.test(name) ? `${quote}${name}: ${REDACTED}` : whole,
  );
}
