// A key that code reads from its node's own context and never writes. No other node can write it.
import { textIn } from '../../../model/flow-map';
import { dottedName } from '../syntax';
import type { CodeReader } from './reader';

const WRITE =
  /\bcontext(?!\s*\.\s*(?:get|keys|flow|global)\b)(?:\s*\.\s*set\s*\(\s*(["'`])(\w+)(?:\1\s*,|[.[]))?/g;

export function readOwnContext(code: CodeReader): void {
  const { func, initialize, finalize } = code.node;
  const writes = [
    ...[func, initialize, finalize]
      .map(textIn)
      .join('\n')
      .replace(/\/\/.*/g, '')
      .matchAll(WRITE),
  ];
  const names = writes.map(([, , name]) => name);
  // A write with no plain name may be of any key.
  if (names.includes(undefined)) return;
  for (const part of code.syntax.nodes) {
    const [key] =
      part.type === 'CallExpression' && dottedName(part.callee) === 'context.get' ? part.arguments : [];
    const name = key?.type === 'Literal' ? /^\w+/.exec(String(key.value))?.[0] : undefined;
    if (name !== undefined && !names.includes(name))
      code.doubt(
        part,
        'never finds a value, because this node does not set it, and no other node shares its `context`',
        'Store the value with `context.set`. To share it between nodes, use `flow`.',
        { key: `context.${name}`, isCertain: false },
      );
  }
}
