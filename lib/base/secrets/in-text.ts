// Finds the secrets inside a text: a URL, a form, JSON, YAML, XML, a command or code.
import {
  isPublicPart,
  isSecretValue,
  isWordy,
  kindOfName,
  mayBeSecret,
  NAME_HINT,
  type NameKind,
} from './names';
import { findByShape, type Found } from './shapes';

const NAME = String.raw`(?<!\w-?)([A-Za-z_][\w-]{0,60})`;
const QUOTED = String.raw`"((?:[^"\\\n]|\\.){1,4000})"|'((?:[^'\\\n]|\\.){1,4000})'|\x60([^\x60\\\n]{1,4000})\x60`;
const NAME_IN_DATA = new RegExp(String.raw`${NAME}(?:\\?["'])?( {0,3}[=:] {0,3}|>|(?<=--[\w-]{1,60}) )`, 'g');
const VALUE_IN_DATA = new RegExp(
  String.raw`${QUOTED}|\\"([^"\\]{1,4000})\\"|([^\s&"'\x60<>;,(){}[\]\\]{1,4000})`,
  'y',
);
/** A shorter value that is no secret may hold further names, as `key=a?token=b` does. */
const LONGEST_READ_TWICE = 100;
/** An assignment, a property, a comparison, a default, or `set("name", …)`. */
const IN_CODE = new RegExp(
  String.raw`${NAME}(?:["']?[\])]?\s{0,9}(?:[!=]==?|:?=|:|\|\||\?\?)|(?<=(?:set|Header|append)\(["'][\w.-]{1,60})["'],)\s{0,9}(?=${QUOTED}|(\d{4,12})(?![\w.]))`,
  'g',
);
const LITERALS = new RegExp(String.raw`${QUOTED}|\/\/(.*)|\/\*([^]{0,4000}?)\*\/`, 'g');
const URL_PASSWORD =
  /:\/\/[^/?#\s:@"']{0,200}:([^/?#\s"']{1,200})@|(?<=\s(?:-u|--user) ["']?[^\s:]{1,200}:)([^\s"']+)/g;
const SCHEME = /\b(?:Bearer|Basic|Token) ([\w.~+/=:-]{4,})/g;
const WHOLE_SCHEME = /^(?:Bearer|Basic|Token|Digest)(?: +|$)/i;
const COOKIE_HEADER = /\bcookie: ([^\r\n"']+)/gi;

const firstOf = (groups: (string | undefined)[]): string => groups.find((group) => group !== undefined) ?? '';

export function findInText(text: string): Found[] {
  const found = findByShape(text);
  if (!/[=:> ]/.test(text)) return found;
  if (text.includes('@') || text.includes(' -'))
    for (const [, ...groups] of text.matchAll(URL_PASSWORD))
      found.push({ name: 'password', value: firstOf(groups) });
  if (NAME_HINT.test(text) || text.includes('Basic ')) {
    for (const [, value = ''] of text.matchAll(SCHEME))
      if (!/^[A-Z]?[a-z]+[.:]?$/.test(value)) found.push({ name: 'authorization', value });
    for (const [, cookies = ''] of text.matchAll(COOKIE_HEADER))
      for (const cookie of findUnder('cookie', cookies)) found.push(cookie);
    for (const named of namedIn(text)) found.push(named);
  }
  return found.filter(({ value }) => mayBeSecret(value));
}

function* namedIn(text: string): Generator<Found> {
  let readUpTo = 0;
  for (const { 0: head, 1: name = '', 2: sign = '', index } of text.matchAll(NAME_IN_DATA)) {
    if (index < readUpTo || !kindOfName(name)) continue;
    VALUE_IN_DATA.lastIndex = index + head.length;
    const [whole = '', ...groups] = VALUE_IN_DATA.exec(text) ?? [];
    const end = index + head.length + whole.length;
    if (whole.length > LONGEST_READ_TWICE) readUpTo = end;
    // "Wrong password: try again" is a sentence.
    const hasWordsAround = text[end] === ' ' || /\w $/.test(text.slice(Math.max(0, index - 2), index));
    const isProse = sign.endsWith(' ') && /^\p{L}+[.!]?$/u.test(whole) && hasWordsAround;
    if (!isProse && (sign !== '>' || text[end] === '<')) yield* findUnder(name, firstOf(groups));
  }
}

export function findInCode(code: string): Found[] {
  const named = [...code.matchAll(IN_CODE)].flatMap(([, name = '', ...groups]) =>
    findUnder(name, groups[3] === undefined ? firstOf(groups) : Number(groups[3])),
  );
  return [...named, ...literalsIn(code).flatMap(findInText), ...findByShape(code)];
}

/** The strings and comments of code, as they are typed. */
export const literalsIn = (code: string): string[] =>
  [...code.matchAll(LITERALS)].map(([, ...groups]) => firstOf(groups));

/** The secrets of a value that goes under a name. That is all of it, unless it has parts that are none. */
export function findUnder(
  name: string,
  given: string | number,
  kind: NameKind | undefined = kindOfName(name),
): Found[] {
  if (kind === undefined) return [];
  if (typeof given === 'number') return isSecretValue(kind, given) ? [{ name, value: String(given) }] : [];
  if (/cookie$/i.test(name) && given.includes('='))
    return [...given.matchAll(/([^\s=;]+)=([^;]+)/g)].flatMap(([, part = '', value = '']) =>
      isPublicPart(part) || !mayBeSecret(value) ? [] : { name: part, value },
    );
  const value = given.replace(WHOLE_SCHEME, '');
  // The address from which a token comes is none.
  const isAddress = /^https?:\/\//.test(value) && isWordy(value);
  return !isAddress && isSecretValue(value === given ? kind : 'secret', value) ? [{ name, value }] : [];
}
