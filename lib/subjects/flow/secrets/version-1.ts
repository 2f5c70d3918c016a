// Reads traces of version 1, whose mocks dropped credentials by these names and kept no placeholder.
import { isJsonObject, type Json } from '../../../base/input/json';
import type { FieldDifference } from '../../../kernel/comparison/field-rules';

const HEADER = /authorization|cookie|token|secret|passw|signature|api[-_]?key|(^|-)(auth|key)(-|$)/i;
const PARAMETER = /token$|secret$|passw(or)?d$|api[-_]?key$|^(key|appid|auth|pass|pwd|sig|signature)$/i;
const PROPERTY =
  /^(credentials?|pass(word|wd)?|secret|(access|auth)?[-_]?token|(x-)?api[-_]?key|(proxy-)?authorization|cookies?)$/i;
const REDACTED = 'REDACTED';

/** Whether the field differs only in what version 1 left out. */
export function wasLeftOut({ path, expected, actual }: FieldDifference): boolean {
  const [name = '', parent] = path.toReversed();
  if (expected === REDACTED) return PARAMETER.test(name);
  if (typeof expected === 'string' && typeof actual === 'string')
    return [inUrls(actual), inCommand(actual)].includes(expected);
  if (expected !== undefined) return false;
  if (parent === 'headers') return HEADER.test(name) || PROPERTY.test(name);
  return name === 'headers' ? holdsOnlyCredentials(actual) : parent === undefined && PROPERTY.test(name);
}

const holdsOnlyCredentials = (headers: Json | undefined): boolean =>
  isJsonObject(headers) && Object.keys(headers).every((name) => HEADER.test(name));

function inUrls(text: string): string {
  return text
    .replace(/(:\/\/)[^/?#\s]*@/g, '$1')
    .replace(/([?&])([\w.-]+)=[^&#\s'"]*/g, (whole, separator: string, name: string) =>
      PARAMETER.test(name) ? `${separator}${name}=${REDACTED}` : whole,
    );
}

function inCommand(command: string): string {
  return inUrls(command).replace(/(['"])([\w-]+): [^'"]*/g, (whole, quote: string, name: string) =>
    HEADER.test(name) ? `${quote}${name}: ${REDACTED}` : whole,
  );
}
