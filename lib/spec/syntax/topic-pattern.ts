import type { Cursor } from './cursor';
import { stringValue } from './tokens';
import type { Pattern } from './tree';

/** `topic('home/+room/#')`: an MQTT filter, in which a name after `+` binds that level. */
export function parseTopicPattern(cursor: Cursor): Pattern {
  const { at } = cursor.next();
  cursor.expect('(');
  if (cursor.peek().kind !== 'string') throw cursor.unexpected("an MQTT filter, such as 'home/+room/#'");
  const token = cursor.next();
  cursor.expect(')');
  const levels = stringValue(token, cursor.report).split('/');
  const open = levels.at(-1) === '#';
  const parts = (open ? levels.slice(0, -1) : levels).map((level): Pattern => {
    if (level === '+') return { kind: 'wildcard', at };
    if (/^\+[a-z]\w*$/.test(level))
      return { kind: 'variable', name: cursor.countVariable(level.slice(1), at), at };
    if (!/[+#]/.test(level)) return { kind: 'literal', value: level, at };
    const rule = 'a wildcard is a whole level: +, + and a variable, or # at the end';
    throw cursor.report.error(`"${level}" cannot stand in an MQTT filter; ${rule}`, token.at);
  });
  return { kind: 'topic', parts, open, at };
}
