// What differs between the outputs of two versions for a reason that says nothing of their behaviour.
import type { Json } from '../../../base/input/json';
import { PLACEHOLDERS } from '../../../base/secrets/placeholder';
import type { FieldDifference } from '../../../kernel/comparison/field-rules';
import { isIncidental } from '../run/incidental';

/** An id of a message, which one counter makes for all nodes, and a position in a function's code. */
const INCIDENTAL_TEXT = /\b0{8}[\da-f]{8}\b| \(line \d+, col \d+\)|(?<=Function node:[^\n]{1,200}):\d+:\d+/g;
const ERROR_SOURCE = /(^|\.)(_?error|status)\.source\./;
/** A placeholder is named by where its secret was found, which an edit elsewhere may change. */
const SECRET = '[secret]';

export function restate(data: Json): Json {
  return JSON.parse(JSON.stringify(data), (_key, value: unknown) =>
    typeof value === 'string' ? value.replace(INCIDENTAL_TEXT, '').replace(PLACEHOLDERS, SECRET) : value,
  ) as Json;
}

/** One version may take a value for a secret, where the other does not. */
function mayHide(masked: Json | undefined, other: Json | undefined): boolean {
  if (typeof masked !== 'string' || !masked.includes(SECRET) || typeof other === 'object') return false;
  const [text, pieces] = [String(other ?? ''), masked.split(SECRET)];
  const isLongEnough = text.length > pieces.join('').length;
  return (
    isLongEnough &&
    text.startsWith(pieces[0] as string) &&
    text.endsWith(pieces.at(-1) as string) &&
    pieces.every((piece) => text.includes(piece))
  );
}

export function incidental(field: FieldDifference): boolean {
  const { path, expected, actual } = field;
  return (
    isIncidental(field) ||
    ERROR_SOURCE.test(path.join('.')) ||
    mayHide(expected, actual) ||
    mayHide(actual, expected)
  );
}
