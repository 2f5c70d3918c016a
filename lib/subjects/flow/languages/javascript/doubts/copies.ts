// An object that code puts aside under a name such as `before`, with no copy, and then changes.
import type { AnyNode } from 'acorn';
import { dottedName } from '../syntax';
import type { CodeReader } from './reader';

const KEPT =
  /(^|[._])(old|prev|before|orig|backup|saved|copy|clone)\w*$|[a-z](Old|Before|Backup|Copy|Clone)$/;

function sidesOf(part: AnyNode): [name: string, source: string] | undefined {
  const [target, source] =
    part.type === 'VariableDeclarator'
      ? [part.id, part.init]
      : part.type === 'AssignmentExpression' && part.operator === '='
        ? [part.left, part.right]
        : [];
  return target && source ? [dottedName(target), dottedName(source)] : undefined;
}

export function readCopies(code: CodeReader): void {
  const assignments = code.syntax.nodes.flatMap((part) => {
    const [name = '', source = ''] = sidesOf(part) ?? [];
    return name ? { part, name, source } : [];
  });
  for (const { part, name, source } of assignments) {
    if (!KEPT.test(name) || !/^[\w$.]+$/.test(source)) continue;
    // The first thing that happens to it is a change within it, and not a new value in its place.
    const [next] = assignments
      .filter((each) => each.part.start > part.end && `${each.name}.`.startsWith(`${source}.`))
      .sort((one, other) => one.part.start - other.part.start);
    const isUsed = next && (name.startsWith('msg.') || code.syntax.code.includes(name, next.part.end));
    if (isUsed && next.name !== source && source !== 'msg')
      code.doubt(
        part,
        `makes no copy, so a change of \`${next.name}\` changes \`${name}\` too`,
        'Make a copy, with `RED.util.cloneMessage` or `{ ...object }`.',
        { kind: 'shared-object', isCertain: false },
      );
  }
}
