// Everything that a user wrote enters a specification through these functions, and so stays text.
import { formatDuration } from '../../base/time/duration';
import { clip } from '../../base/text/clip';
import type { Scalar } from './rule';

const RESERVED = new Set(
  'matches not with let var if else empty all true false null any none within quiet topic now Main'.split(
    ' ',
  ),
);
const ESCAPES: Record<string, string> = { '\t': '\\t', '\r': '\\r', '\n': '\\n', "'": "\\'", '\\': '\\\\' };
const MAX_NAME_WORDS = 4;
const MAX_COMMENT_LENGTH = 120;

export function literal(value: Scalar): string {
  if (typeof value === 'string') return `'${value.replace(/[\t\r\n'\\]/g, (char) => ESCAPES[char] ?? '')}'`;
  // The language has no exponents.
  if (typeof value === 'number')
    return (value || 0).toLocaleString('en-US', { useGrouping: false, maximumSignificantDigits: 21 });
  return String(value);
}

export function key(name: string): string {
  return /^[a-z]\w*$/.test(name) && (name === 'topic' || !RESERVED.has(name)) ? name : literal(name);
}

export function durationLiteral(milliseconds: number): string {
  return formatDuration(milliseconds).replaceAll(' ', '');
}

export function comment(text: string): string {
  const line = text.replace(/[\s\p{Cc}]+/gu, ' ').trim();
  return `// ${clip(line, MAX_COMMENT_LENGTH)}`;
}

/** Makes identifiers from users' words, each unlike the others of one specification. */
export class Names {
  private readonly taken = new Set(RESERVED);

  type(words: string, suffix = ''): string {
    return this.unique(pascalCase(words, 'Event').replace(/^./, (first) => first.toLowerCase()) + suffix);
  }

  equation(words: string, suffix = ''): string {
    return this.unique(pascalCase(words, 'Rule') + suffix);
  }

  private unique(stem: string): string {
    let name = stem;
    for (let count = 2; this.taken.has(name); count++) name = `${stem}${count}`;
    this.taken.add(name);
    return name;
  }
}

function pascalCase(words: string, prefixIfNeeded: string): string {
  const plain = words.normalize('NFD').replace(/\p{M}/gu, '');
  const name = (plain.match(/[A-Za-z0-9]{1,40}/g) ?? [])
    .slice(0, MAX_NAME_WORDS)
    .map((word) => word.charAt(0).toUpperCase() + (/[a-z]/.test(word) ? word : word.toLowerCase()).slice(1))
    .join('');
  return /^[A-Z]/.test(name) ? name : prefixIfNeeded + name;
}
