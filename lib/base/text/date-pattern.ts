// Java's SimpleDateFormat patterns, in English and UTC. Luxon's letters mean other things, and it refuses to read
// patterns that real definitions have, such as yy-MM-DD.
import { Info } from 'luxon';

export interface DatePattern {
  size: number;
  format(instant: number): string;
  parse(text: string): number | undefined;
}

type Part = 'year' | 'month' | 'day' | 'dayOfYear' | 'hour' | 'half' | 'minute' | 'second' | 'milli';
type Parts = Partial<Record<Part, number>>;

interface Token {
  format(date: Date): string;
  regex: string;
  /** Returns false for a value out of range. */
  read?(text: string, parts: Parts): boolean;
}

const DAY = 86_400_000;
const LONGEST_TOKEN = 10;
/** Each part of varying width multiplies the ways to read a text. */
const MAX_PARTS = 12;
const ENGLISH = { locale: 'en-US' };

const weekday = (date: Date): number => (date.getUTCDay() + 6) % 7;
const dayOfYear = (date: Date): number =>
  Math.floor((date.getTime() - new Date(0).setUTCFullYear(date.getUTCFullYear())) / DAY) + 1;

function numeric(
  get: (date: Date) => number,
  least: number,
  most: number,
  part?: Part,
  modulus = Infinity,
): (width: number) => Token {
  return (width) => ({
    format: (date) => String(get(date)).padStart(width, '0'),
    regex: `\\d{${width},${Math.max(width, String(most).length)}}`,
    read(text, parts) {
      if (part) parts[part] = Number(text) % modulus;
      return Number(text) >= least && Number(text) <= most;
    },
  });
}

function named(names: string[], get: (date: Date) => number, part?: Part, offset = 0): Token {
  return {
    format: (date) => names[get(date)] ?? '',
    regex: names.join('|'),
    read(text, parts) {
      if (part) parts[part] = names.indexOf(text) + offset;
      return true;
    },
  };
}

const literal = (text: string): Token => ({ format: () => text, regex: text.replace(/[^\w\s]/g, '\\$&') });

function year(width: number): Token {
  if (width !== 2) return numeric((date) => date.getUTCFullYear(), 0, 9999, 'year')(width);
  return {
    format: (date) => String(date.getUTCFullYear() % 100).padStart(2, '0'),
    regex: '\\d\\d',
    read: (text, parts) => Boolean((parts.year = 2000 + Number(text))),
  };
}

const TOKENS: Record<string, (width: number) => Token> = {
  G: () => literal('AD'),
  y: year,
  Y: year,
  M: (width) =>
    width < 3
      ? numeric((date) => date.getUTCMonth() + 1, 1, 12, 'month')(width)
      : named(Info.months(width > 3 ? 'long' : 'short', ENGLISH), (date) => date.getUTCMonth(), 'month', 1),
  d: numeric((date) => date.getUTCDate(), 1, 31, 'day'),
  D: numeric(dayOfYear, 1, 366, 'dayOfYear'),
  E: (width) => named(Info.weekdays(width > 3 ? 'long' : 'short', ENGLISH), weekday),
  u: numeric((date) => weekday(date) + 1, 1, 7),
  a: () => named(['AM', 'PM'], (date) => Math.floor(date.getUTCHours() / 12), 'half'),
  H: numeric((date) => date.getUTCHours(), 0, 23, 'hour'),
  k: numeric((date) => date.getUTCHours() || 24, 1, 24, 'hour', 24),
  K: numeric((date) => date.getUTCHours() % 12, 0, 11, 'hour'),
  h: numeric((date) => date.getUTCHours() % 12 || 12, 1, 12, 'hour', 12),
  m: numeric((date) => date.getUTCMinutes(), 0, 59, 'minute'),
  s: numeric((date) => date.getUTCSeconds(), 0, 59, 'second'),
  S: numeric((date) => date.getUTCMilliseconds(), 0, 999, 'milli'),
  z: () => literal('UTC'),
  Z: () => literal('+0000'),
  X: () => literal('Z'),
};

function tokensOf(pattern: string, fail: (reason: string) => never): Token[] {
  const pieces = pattern.matchAll(/([a-zA-Z])\1*|''|'((?:[^']|'')+)'|[^a-zA-Z']+|'/g);
  return [...pieces].map(([text, letter, quoted]): Token => {
    if (text === "'") fail('a quote mark is not closed');
    if (letter === undefined) return literal((quoted ?? text).replaceAll("''", "'"));
    return (
      TOKENS[letter]?.(text.length) ??
      fail(
        `"${letter}" is none of the letters ${Object.keys(TOKENS).join(' ')}; as text, write it '${letter}'`,
      )
    );
  });
}

function formatterOf(tokens: Token[]): DatePattern['format'] {
  return (instant) => {
    const date = new Date(instant);
    return tokens.reduce((text, token) => text + token.format(date), '');
  };
}

/** For a pattern that is only written, which may have any number of parts. */
export const dateFormatter = (pattern: string, fail: (reason: string) => never): DatePattern['format'] =>
  formatterOf(tokensOf(pattern, fail));

export function datePattern(pattern: string, fail: (reason: string) => never): DatePattern {
  const tokens = tokensOf(pattern, fail);
  if (tokens.filter(({ read }) => read).length > MAX_PARTS) fail(`it has more than ${MAX_PARTS} parts`);
  const regex = new RegExp(`^${tokens.map((token) => `(${token.regex})`).join('')}$`);
  return {
    size: pattern.length + tokens.length * LONGEST_TOKEN,
    format: formatterOf(tokens),
    parse(text) {
      const found = regex.exec(text);
      const parts: Parts = {};
      const valid =
        found && tokens.every((token, index) => token.read?.(found[index + 1] ?? '', parts) ?? true);
      return valid ? instantOf(parts) : undefined;
    },
  };
}

function instantOf(parts: Parts): number | undefined {
  // A leap year, so that a pattern with no year can read 29 February.
  const { year = 2000, month = 1, day = 1, hour = 0, half = 0, minute = 0, second = 0, milli = 0 } = parts;
  const date = new Date(0);
  if (parts.dayOfYear) date.setUTCFullYear(year, 0, parts.dayOfYear);
  else date.setUTCFullYear(year, month - 1, day);
  if (!parts.dayOfYear && date.getUTCDate() !== day) return undefined;
  return date.setUTCHours(half ? (hour % 12) + 12 : hour, minute, second, milli);
}
