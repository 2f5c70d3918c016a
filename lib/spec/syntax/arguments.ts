import { InputError } from '../../base/input/input-error';
import type { Cursor } from './cursor';
import { closeData, parseData } from './data';
import { typeKey, type Argument } from './tree';

/**
 * Parses the arguments after an event type's name. A `(` there may instead open a group, as in `a (b c)`:
 * then the cursor stays before it, and there are no arguments.
 */
export function parseArguments(cursor: Cursor, declared: Set<string>): Argument[] {
  const rewind = cursor.mark();
  if (!cursor.accept('(')) return [];
  if (cursor.sees(')')) throw cursor.report.error('leave out the empty parentheses', cursor.peek(-1).at);
  let surelyArguments = /^[\d'_[-]/.test(cursor.peek().text) || cursor.sees(',', 1) || seesObject(cursor);
  const args: Argument[] = [];
  try {
    do {
      args.push(parseArgument(cursor));
      surelyArguments ||= cursor.sees(',');
    } while (cursor.accept(','));
    closeData(cursor, ')');
  } catch (error) {
    if (surelyArguments || !(error instanceof InputError)) throw error;
    rewind();
    return [];
  }
  const [first] = args;
  if (args.length === 1 && first && 'operands' in first && readsAsGroup(first, declared)) {
    rewind();
    if (first.kind === 'binary') {
      const theirs = 'the RML reference reads an argument; put the name before it in parentheses too';
      cursor.report.warn(`this is read as a group, but ${theirs}`, cursor.peek().at);
    }
    return [];
  }
  for (const { kind, at } of args) {
    if (kind === 'binary' || kind === 'unary' || kind === 'call') {
      cursor.report.warn('this argument is computed; in the RML reference it is not, and never matches', at);
    }
  }
  return args;
}

function parseArgument(cursor: Cursor): Argument {
  const { at } = cursor.peek();
  if (cursor.accept('_')) return { kind: 'wildcard', at };
  if (seesObject(cursor)) {
    throw cursor.report.error('an object cannot be an argument; give it a name in a declaration', at);
  }
  return parseData(cursor);
}

function seesObject(cursor: Cursor): boolean {
  return cursor.sees('{') && cursor.sees(':', 2);
}

/** `b* c` and `b+ c` are arithmetic too. They are events when they name event types only. */
function readsAsGroup(data: Argument, declared: Set<string>): boolean {
  if (data.kind === 'variable') return declared.has(typeKey(data.name, 0));
  if (data.kind === 'call') return declared.has(typeKey(data.name, data.operands.length));
  if (data.kind !== 'binary' || (data.operator !== '*' && data.operator !== '+')) return false;
  return data.operands.every((operand) => readsAsGroup(operand, declared));
}
