import { findNodeAtLocation, parseTree, printParseErrorCode, visit } from 'jsonc-parser';
import type { Line, Source } from './files';
import { positionAt } from '../text/position';
import { InputError, type Place } from './input-error';
import { exactNumber, holdsLargeNumber, isSameScalar, jsonAsWritten, longDigits } from './long-integer';

export type Json = null | boolean | number | string | Json[] | JsonObject;
export interface JsonObject {
  [key: string]: Json;
}
export type JsonPath = (string | number)[];

/** Deeper values are refused, so that code may recurse over any parsed value. */
export const MAX_NESTING = 200;

const SYNTAX_ERRORS: Record<string, string> = {
  InvalidSymbol: 'unexpected text; names and strings need double quotes',
  PropertyNameExpected: 'a property name in double quotes is expected; look for a comma too many',
  ValueExpected: 'a value is expected',
  ColonExpected: 'a colon is expected',
  CommaExpected: 'a comma is expected',
  CloseBraceExpected: 'a closing } is expected',
  CloseBracketExpected: 'a closing ] is expected',
  EndOfFileExpected: 'there is more text after the value',
  InvalidCommentToken: 'JSON has no comments',
  UnexpectedEndOfString: 'the string has no closing quote',
};

export function isJsonObject(value: unknown): value is JsonObject {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** A deep copy. A long integer never changes, so it is shared. */
export function copyJson(value: Json): Json {
  if (Array.isArray(value)) return value.map(copyJson);
  if (!isJsonObject(value) || Object.getPrototypeOf(value) !== Object.prototype) return value;
  const copy = { ...value };
  for (const key of Object.keys(copy)) copy[key] = copyJson(copy[key] as Json);
  return copy;
}

/** Whether `value` has all that `part` has, at every level of objects. */
export function contains(value: Json | undefined, part: Json): boolean {
  if (longDigits(part) ?? longDigits(value)) return isSameScalar(value, part);
  if (!isJsonObject(part)) return JSON.stringify(value) === JSON.stringify(part);
  return isJsonObject(value) && Object.entries(part).every(([key, child]) => contains(value[key], child));
}

/** Parses JSON that starts on `firstLine` of `file`, and names the place and cause of a fault. */
export function parseJson(text: string, file: string, firstLine = 1): Json {
  let value: Json;
  try {
    value = JSON.parse(text) as Json;
  } catch {
    throw firstError(text, file, firstLine);
  }
  if (text.length > 2 * MAX_NESTING && nestsDeeperThan(value, MAX_NESTING)) {
    throw firstError(text, file, firstLine);
  }
  return value;
}

/** As `parseJson`, but an integer past 2^53 keeps its digits, as a `LongInteger`. */
export function parseExactJson(
  text: string,
  file: string,
  firstLine = 1,
  keeps: (digits: string) => boolean = () => true,
): Json {
  const value = parseJson(text, file, firstLine);
  return holdsLargeNumber(value) ? withLongIntegers(value, text, keeps) : value;
}

/** `JSON.parse` does not show a number's text before Node.js 21, so a second parser finds it. */
function withLongIntegers(value: Json, text: string, keeps: (digits: string) => boolean): Json {
  const root: JsonObject = { value };
  visit(text, {
    onLiteralValue(literal: Json, offset, length, _line, _column, pathOf) {
      if (!holdsLargeNumber(literal)) return;
      const path = ['value', ...pathOf()];
      const key = path.pop() as string;
      const owner = path.reduce(
        (part, step) => part?.[step] as JsonObject | undefined,
        root as JsonObject | undefined,
      );
      const digits = text.slice(offset, offset + length);
      // Of two properties with one name, the value has only the last.
      if (owner && isSameScalar(owner[key], literal))
        owner[key] = keeps(digits) ? exactNumber(digits) : literal;
    },
  });
  return root.value as Json;
}

/** Parses JSON Lines, passing over blank lines. */
export function* parseJsonLines(
  lines: Iterable<Line>,
  file: string,
  parse = parseJson,
): Generator<{ value: Json; line: number }> {
  for (const { text, number } of lines) {
    if (/^\s*[[{]\s*$/.test(text)) {
      const reason = 'a value must stand whole on one line; "shakedown import" turns JSON into JSON Lines';
      throw new InputError(reason, { file, line: number, column: 1 });
    }
    if (text.trim() !== '') yield { value: parse(text, file, number), line: number };
  }
}

export const toJsonLines = (values: readonly unknown[]): string =>
  values.map((value) => `${jsonAsWritten(value)}\n`).join('');

/** Where the value at `path`, or else its nearest ancestor, stands in a JSON file. */
export function placeInJson(source: Source, path: JsonPath): Place {
  const root = parseTree(source.text);
  for (let length = path.length; root && length >= 0; length -= 1) {
    const node = findNodeAtLocation(root, path.slice(0, length));
    if (node) return { file: source.name, ...positionAt(source.text, node.offset) };
  }
  return { file: source.name };
}

function nestsDeeperThan(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return levels === 0 || Object.values(value).some((child) => nestsDeeperThan(child, levels - 1));
}

function firstError(text: string, file: string, firstLine: number): InputError {
  const failAt = (offset: number, reason: string): never => {
    const { line, column } = positionAt(text, offset);
    throw new InputError(reason, { file, line: firstLine + line - 1, column });
  };
  let depth = 0;
  const enter = (offset: number): void => {
    if (++depth > MAX_NESTING) failAt(offset, `the value is nested deeper than ${MAX_NESTING} levels`);
  };
  const leave = (): void => void (depth -= 1);
  try {
    visit(
      text,
      {
        onObjectBegin: enter,
        onArrayBegin: enter,
        onObjectEnd: leave,
        onArrayEnd: leave,
        onError: (code, offset) => {
          const name = printParseErrorCode(code);
          const cause = SYNTAX_ERRORS[name] ?? name.replace(/\B[A-Z]/g, ' $&').toLowerCase();
          failAt(offset, `not valid JSON: ${cause}`);
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof InputError) return error;
    throw error;
  }
  return new InputError('not valid JSON', { file, line: firstLine });
}

export const fieldOf = (json: Json | undefined, name: string): Json | undefined =>
  isJsonObject(json) && Object.hasOwn(json, name) ? json[name] : undefined;

export const valueAt = (json: Json | undefined, path: string[]): Json | undefined =>
  path.reduce(fieldOf, json);

export const listIn = (value: Json | undefined): Json[] => (Array.isArray(value) ? value : []);

export const objectIn = (value: Json | undefined): JsonObject => (isJsonObject(value) ? value : {});
