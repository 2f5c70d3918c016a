// The names of the properties that function code reads and writes, and the objects that it changes while they are shared.
import type { AnyNode } from 'acorn';
import type { FlowNode } from '../../model/flow-node';
import { Origins } from './clues/origins';
import { calledName, dottedName, isFunction, isLoop, namedMember, syntaxOf, type Syntax } from './syntax';

export interface PropertyUse {
  name: string;
  isWrite: boolean;
  /** It is right below `msg`. */
  isOfMessage?: boolean;
}

export function propertiesIn(node: FlowNode): PropertyUse[] {
  const syntax = syntaxOf(node, 'func');
  return (syntax?.nodes ?? []).flatMap((part): PropertyUse | [] => {
    const [member, parent] = [namedMember(part), syntax?.parentOf(part)];
    if (part.type === 'Property' && !part.computed && part.key.type === 'Identifier') {
      const isOfMessage = parent !== undefined && syntax?.parentOf(parent)?.type === 'ReturnStatement';
      return { name: part.key.name, isWrite: parent?.type === 'ObjectExpression', isOfMessage };
    }
    if (!member || (parent?.type === 'CallExpression' && parent.callee === part)) return [];
    const isWrite =
      parent?.type === 'AssignmentExpression' && parent.left === part && parent.operator === '=';
    return { name: member.property.name, isWrite, isOfMessage: dottedName(member.object) === 'msg' };
  });
}

/** Where the loop or the callback starts that the node is in. */
function repeatedFrom(node: AnyNode, syntax: Syntax): AnyNode | undefined {
  for (let outer = syntax.parentOf(node); outer; outer = syntax.parentOf(outer))
    if (isLoop(outer) || (isFunction(outer) && syntax.parentOf(outer)?.type === 'CallExpression'))
      return outer;
  return undefined;
}

/** The name that a loop or a callback has for each item in turn. */
function itemNameOf(loop: AnyNode): string | undefined {
  const left = loop.type === 'ForOfStatement' ? loop.left : 'params' in loop ? loop.params[0] : undefined;
  const item = left?.type === 'VariableDeclaration' ? left.declarations[0]?.id : left;
  return item?.type === 'Identifier' ? item.name : undefined;
}

/** Whether the code may give one property of one object several values: in a loop, or else under two names. */
export function changesShared(node: FlowNode, isInLoop: boolean): boolean {
  const syntax = syntaxOf(node, 'func');
  if (!syntax) return false;
  const targets = syntax.nodes.flatMap((part) =>
    part.type === 'AssignmentExpression' && part.left.type === 'MemberExpression' ? part.left : [],
  );

  const origins = new Origins(syntax);
  const written = new Map<string, string>();
  for (const target of targets) {
    const [name = '', ...path] = dottedName(target).split('.');
    let root: AnyNode = target;
    while (root.type === 'MemberExpression') root = root.object;
    const source = origins.definitionOf(root);
    const [spread] = source.type === 'ObjectExpression' ? source.properties : [];
    // A shallow copy shares what is below its own properties.
    const shared = spread?.type === 'SpreadElement' && path.length > 1 ? spread.argument : source;
    const loop = repeatedFrom(target, syntax);
    const isInside = ({ start }: AnyNode): boolean =>
      loop !== undefined && start > loop.start && start < loop.end;
    const handsOn = (part: AnyNode): boolean =>
      (/\.(push|send)$/.test(calledName(part)) || part.type === 'ReturnStatement') &&
      isInside(part) &&
      syntax.code
        .slice(part.start, part.end)
        .replace(/^[\w.]+/, '')
        .split(/[^\w.$]+/)
        .some((word) => dottedName(target).startsWith(`${word}.`));
    const isFresh =
      (isInside(shared) && !/^(Identifier|MemberExpression)$/.test(shared.type)) ||
      (loop !== undefined && itemNameOf(loop) === name);
    if (!isFresh && syntax.nodes.some(handsOn)) return true;
    const place = [dottedName(shared).includes('?') ? name : dottedName(shared), ...path].join('.');
    if (!isInLoop && (written.get(place) ?? name) !== written.set(place, name).get(place)) return true;
  }
  return false;
}
