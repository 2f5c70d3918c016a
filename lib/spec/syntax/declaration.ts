import { exactNumber } from '../../base/input/long-integer';
import type { Cursor } from './cursor';
import { parseData, refuseForeignOperator } from './data';
import { stringValue } from './tokens';
import { parseTopicPattern } from './topic-pattern';
import type { Declaration, Parent, Pattern } from './tree';

export function parseDeclaration(cursor: Cursor): Declaration {
  const { text: name, at } = cursor.next();
  let parameters: string[] = [];
  if (cursor.accept('(')) {
    parameters = cursor.parameters();
    cursor.expect(')', '"," or ")"');
  }
  if (cursor.sees('=')) {
    const advice = `declare an event type with "matches"; an equation's name starts with a capital letter`;
    throw cursor.report.error(`"${name} =" is neither: ${advice}`, at);
  }
  const negated = cursor.accept('not');
  cursor.expect('matches');
  const start = cursor.peek();
  const alternatives = parseAlternatives(cursor);
  const bare = alternatives.find((part) => part.kind === 'parent' && part.parts.length === 0);
  if (bare && (start.text === '(' || alternatives.some(({ kind }) => kind !== 'parent'))) {
    const theirs =
      'beside a pattern or in parentheses, the RML reference reads a variable that matches anything';
    cursor.report.warn(`this is read as an event type; ${theirs}`, bare.at);
  }
  cursor.inGuard = true;
  const guard = cursor.accept('with') ? parseData(cursor) : undefined;
  cursor.inGuard = false;
  if (guard && !cursor.seesDeclaration()) refuseForeignOperator(cursor);
  cursor.endStatement(`the declaration of ${name}`);
  return { name, parameters, negated, alternatives, guard, at };
}

function parseAlternatives(cursor: Cursor): (Pattern | Parent)[] {
  const parseOne = (): (Pattern | Parent)[] => {
    if (cursor.peek().kind === 'lower') return [parseParent(cursor)];
    if (!cursor.accept('(')) return [parseSinglePattern(cursor)];
    const group = cursor.nested(() => parseAlternatives(cursor));
    cursor.expect(')', '"|" or ")"');
    return group;
  };
  return cursor.separated('|', parseOne).flat();
}

function parseParent(cursor: Cursor): Parent {
  const { text: name, at } = cursor.next();
  if (!cursor.accept('(')) return { kind: 'parent', name, parts: [], at };
  const parts = cursor.separated(',', () =>
    cursor.sees('-') ? parseNegative(cursor) : parsePattern(cursor),
  );
  cursor.expect(')', '"," or ")"');
  return { kind: 'parent', name, parts, at };
}

function parsePattern(cursor: Cursor): Pattern {
  const { at } = cursor.peek();
  const parts = cursor.nested(() => cursor.separated('|', () => parseSinglePattern(cursor)));
  return parts.length === 1 && parts[0] ? parts[0] : { kind: 'choice', parts, at };
}

function parseSinglePattern(cursor: Cursor): Pattern {
  const { kind, at } = cursor.peek();
  const value = cursor.literal();
  if (value !== undefined) return { kind: 'literal', value, at };
  if (cursor.sees('topic') && cursor.sees('(', 1)) return parseTopicPattern(cursor);
  if (kind === 'lower') return { kind: 'variable', name: cursor.variable(), at };
  if (cursor.accept('_')) return { kind: 'wildcard', at };
  if (cursor.sees('{')) return parseObject(cursor);
  if (cursor.sees('[')) return parseList(cursor);
  if (cursor.sees('-')) {
    cursor.report.warn('the RML reference drops the minus sign of a number in a pattern', at);
    return parseNegative(cursor);
  }
  cursor.expect('(', "a pattern, such as 'text', 1, a variable or {key:value}");
  const inner = parsePattern(cursor);
  cursor.expect(')', '"|" or ")"');
  return inner;
}

function parseNegative(cursor: Cursor): Pattern {
  const { at } = cursor.next();
  if (cursor.peek().kind !== 'number') throw cursor.unexpected('a number');
  return { kind: 'literal', value: exactNumber(`-${String(cursor.literal())}`), at };
}

function parseObject(cursor: Cursor): Pattern {
  const { at } = cursor.next();
  const fields = new Map<string, Pattern>();
  const parseField = (): void => {
    const start = cursor.peek();
    const key = parseKey(cursor);
    if (fields.has(key)) throw cursor.report.error(`the key ${start.text} is given twice`, start.at);
    cursor.expect(':', `":" (quote a key that is not a plain name, as in 'device-id')`);
    fields.set(key, parsePattern(cursor));
  };
  if (!cursor.sees('}')) cursor.separated(',', parseField);
  cursor.expect('}', '"," or "}"');
  // The order decides which occurrence of a repeated variable binds it.
  const keys = [...fields.keys()].sort();
  return { kind: 'object', keys, parts: keys.map((key) => fields.get(key) as Pattern), at };
}

function parseKey(cursor: Cursor): string {
  const token = cursor.peek();
  if (token.kind === 'lower') return cursor.next().text;
  if (token.kind === 'string') return stringValue(cursor.next(), cursor.report);
  if (/^\w/.test(token.text))
    throw cursor.report.error(`this key needs quotes: write '${token.text}'`, token.at);
  throw cursor.unexpected(token.text === '}' ? 'a key after the comma' : 'a key');
}

function parseList(cursor: Cursor): Pattern {
  const { at } = cursor.next();
  const parts: Pattern[] = [];
  let open = false;
  if (!cursor.sees(']')) {
    do {
      open = cursor.accept('...');
      if (!open) parts.push(parsePattern(cursor));
    } while (!open && cursor.accept(','));
  }
  cursor.expect(']', open ? '"]"' : '"," or "]"');
  if (open && parts.length === 0) {
    const advice = 'write [_, ...] to demand an element';
    cursor.report.warn(
      `[...] matches an empty list too, which it does not in the RML reference; ${advice}`,
      at,
    );
  }
  return { kind: 'list', parts, open, at };
}
