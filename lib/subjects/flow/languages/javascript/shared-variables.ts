// A variable that function code never declares is one for all its messages.
import type { AnyNode } from 'acorn';
import type { FlowNode } from '../../model/flow-node';
import { calledName, isFunction, isLoop, syntaxOf, type Syntax } from './syntax';

function isDeclaration(name: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(name);
  if (!parent) return false;
  if (parent.type === 'VariableDeclarator') return parent.id === name;
  if (/^(Property|RestElement|\w+Pattern)$/.test(parent.type)) return isDeclaration(parent, syntax);
  return 'params' in parent && parent.body !== name;
}

function isVariable(name: AnyNode, parent?: AnyNode): boolean {
  if (parent?.type === 'MemberExpression') return parent.computed || parent.object === name;
  return parent?.type !== 'Property' || parent.computed || parent.value === name;
}

/** Those that each message sets afresh, and uses again after a timer or an `await`. */
export function sharedAcrossWait(node: FlowNode): string[] {
  const syntax = syntaxOf(node, 'func');
  // Code that cancels its timers means the last message to win.
  if (!syntax || !/setTimeout|await/.test(syntax.code) || /clearTimeout/.test(syntax.code)) return [];
  const around = (part?: AnyNode): AnyNode[] => (part ? [part, ...around(syntax.parentOf(part))] : []);
  const isTimed = (part: AnyNode): boolean => {
    const parent = syntax.parentOf(part);
    return isFunction(part) && parent !== undefined && /^setTimeout$|\.then$/.test(calledName(parent));
  };
  const waits = syntax.nodes.filter(({ type }) => type === 'AwaitExpression');

  return syntax.nodes.flatMap((part) => {
    if (part.type !== 'AssignmentExpression' || part.operator !== '=' || part.left.type !== 'Identifier')
      return [];
    const { name } = part.left;
    // A flag that a later message sets is a signal to the one that waits.
    const isOnlyAtTimes = around(part).some(({ type }) => /^(If|Switch)Statement$/.test(type));
    if (name === 'msg' || (isOnlyAtTimes && part.right.type === 'Literal')) return [];
    const uses = syntax.nodes.filter(
      (each) => each.type === 'Identifier' && each.name === name && isVariable(each, syntax.parentOf(each)),
    );
    // One that is read before it is set keeps something on purpose.
    if (uses.some((use) => isDeclaration(use, syntax) || (use !== part.left && use.start < part.end)))
      return [];
    const isLate = (use: AnyNode): boolean => {
      const outer = around(use).filter((each) => each.end > part.end);
      const loop = outer.findLast(isLoop);
      return (
        outer.some((each) => isTimed(each) && each.start > part.end) ||
        waits.some(({ start, end }) => start > part.end && end <= (loop?.end ?? use.start))
      );
    };
    return uses.some((use) => use !== part.left && isLate(use)) ? name : [];
  });
}
