import type { RE2JS } from 're2js';
import { javaHash } from '../../values/java-hash';
import type { Call } from '../../syntax/expression-tree';
import { compileExpression } from '../compile';
import { regexCompiler } from '../operators/regex';
import type { Scope, Typed } from '../scope';
import { checkTextLength, concatenate } from '../text-limit';
import { arrayOf, BOOLEAN, INT, STRING } from '../typing';
import { compileOverloads, signature, type Signature } from './signatures';

function compareTexts(a: string, b: string): number {
  for (let at = 0; at < a.length && at < b.length; at += 1) {
    if (a[at] !== b[at]) return a.charCodeAt(at) - b.charCodeAt(at);
  }
  return a.length - b.length;
}

/** Java's `trim` takes off control characters and spaces, and no other blank. */
function trim(text: string): string {
  let [start, end] = [0, text.length];
  while (start < end && text.charCodeAt(start) <= 32) start += 1;
  while (start < end && text.charCodeAt(end - 1) <= 32) end -= 1;
  return text.slice(start, end);
}

/** Null where Java would throw, as in Esper. */
function substring(text: string, start: number, end = text.length): string | null {
  return start < 0 || start > end || end > text.length ? null : text.slice(start, end);
}

const test = (holds: (text: string, other: string) => boolean): Signature[] => [
  signature(['string'], BOOLEAN, holds),
];
const change = (apply: (text: string) => string): Signature[] => [signature([], STRING, apply)];

function plainMethod(call: Call): Signature[] | undefined {
  switch (call.name.text) {
    case 'length':
      return [signature([], INT, (text: string) => text.length)];
    case 'isEmpty':
      return [signature([], BOOLEAN, (text: string) => text === '')];
    case 'isBlank':
      return [signature([], BOOLEAN, (text: string) => text.trim() === '')];
    case 'toLowerCase':
      return change((text) => text.toLowerCase());
    case 'toUpperCase':
      return change((text) => text.toUpperCase());
    case 'trim':
      return change(trim);
    case 'strip':
      return change((text) => text.trim());
    case 'stripLeading':
      return change((text) => text.trimStart());
    case 'stripTrailing':
      return change((text) => text.trimEnd());
    case 'contentEquals':
      return test((text, other) => text === other);
    case 'contains':
      return test((text, part) => text.includes(part));
    case 'startsWith':
      return [
        ...test((text, part) => text.startsWith(part)),
        signature(
          ['string', 'int'],
          BOOLEAN,
          (text: string, part: string, at: number) =>
            at >= 0 && at <= text.length && text.startsWith(part, at),
        ),
      ];
    case 'endsWith':
      return test((text, part) => text.endsWith(part));
    case 'compareTo':
      return [signature(['string'], INT, compareTexts)];
    case 'compareToIgnoreCase':
      return [
        signature(['string'], INT, (a: string, b: string) => compareTexts(a.toLowerCase(), b.toLowerCase())),
      ];
    case 'concat':
      return [signature(['string'], STRING, (a: string, b: string) => concatenate(a, b, call))];
    case 'charAt':
      return [signature(['int'], STRING, (text: string, at: number) => text[at] ?? null)];
    case 'substring':
      return [signature(['int'], STRING, substring), signature(['int', 'int'], STRING, substring)];
    case 'indexOf':
    case 'lastIndexOf': {
      const name = call.name.text;
      const find = (text: string, part: string, from?: number): number =>
        name === 'lastIndexOf' && Number(from) < 0 ? -1 : text[name](part, from);
      return [signature(['string'], INT, find), signature(['string', 'int'], INT, find)];
    }
    case 'hashCode':
      return [signature([], INT, (text: string) => javaHash(text, 'string'))];
    case 'repeat':
      return [
        signature(['int'], STRING, (text: string, count: number) => {
          checkTextLength(text.length * count, call);
          return count < 0 ? null : text.repeat(count);
        }),
      ];
    case 'replace':
      return [
        signature(['string', 'string'], STRING, (text: string, old: string, fresh: string) => {
          const parts = old === '' ? ['', ...text.split(''), ''] : text.split(old);
          checkTextLength(text.length + (parts.length - 1) * (fresh.length - old.length), call);
          return old === '' && text === '' ? fresh : parts.join(fresh);
        }),
      ];
    default:
      return undefined;
  }
}

function split(regex: RE2JS, text: string, limit: number): string[] {
  const parts: string[] = [];
  const matcher = regex.matcher(text);
  let from = 0;
  while (parts.length !== limit - 1 && matcher.find()) {
    if (matcher.end() === 0) continue;
    parts.push(text.slice(from, matcher.start()));
    from = matcher.end();
  }
  if (parts.length === 0) return [text];
  parts.push(text.slice(from));
  while (limit === 0 && parts.at(-1) === '') parts.pop();
  return parts;
}

/** Null if the replacement names a group that the pattern lacks. */
function replace(regex: RE2JS, text: string, replacement: string, call: Call): string | null {
  const matcher = regex.matcher(text);
  let [result, from, valid] = ['', 0, true];
  while (matcher.find()) {
    const filled = replacement.replace(/\\(.)|\$(\d)?/gs, (_, escaped?: string, group?: string) => {
      if (escaped !== undefined) return escaped;
      valid &&= Number(group) <= matcher.groupCount();
      return valid ? (matcher.group(Number(group)) ?? '') : '';
    });
    result = concatenate(result, text.slice(from, matcher.start()) + filled, call);
    from = matcher.end();
    if (call.name.text === 'replaceFirst') break;
  }
  return valid ? result + text.slice(from) : null;
}

function regexMethod(call: Call, regexOf: (pattern: string) => RE2JS): Signature[] {
  if (call.name.text === 'matches') return test((text, pattern) => regexOf(pattern).matches(text));
  if (call.name.text === 'split') {
    const apply = (text: string, pattern: string, limit = 0): string[] =>
      split(regexOf(pattern), text, limit);
    return [
      signature(['string'], arrayOf(STRING), apply),
      signature(['string', 'int'], arrayOf(STRING), apply),
    ];
  }
  const apply = (text: string, pattern: string, fresh: string): string | null =>
    replace(regexOf(pattern), text, fresh, call);
  return [signature(['string', 'string'], STRING, apply)];
}

/** `owner` gives the string, and is asked for only if there is such a method. */
export function compileStringMethod(owner: () => Typed, call: Call, scope: Scope): Typed | undefined {
  const overloads = plainMethod(call);
  if (overloads) return compileOverloads(overloads, owner(), call, scope);
  if (!['matches', 'split', 'replaceAll', 'replaceFirst'].includes(call.name.text)) return undefined;
  const args = call.args.map((arg) => compileExpression(arg, scope));
  const regexOf = regexCompiler(args[0] ?? owner(), call.args[0] ?? call);
  return compileOverloads(regexMethod(call, regexOf), owner(), call, scope, args);
}
