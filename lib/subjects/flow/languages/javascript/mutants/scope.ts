import type { AnyNode } from 'acorn';
import { digest } from '../../../../../base/structures/digests';
import { isFunction, isLoop, type Syntax } from '../syntax';

/** Gives a digest of what decides whether a part runs: the heads of the branches, loops and functions around it. */
export function scopeNamer({ code, parentOf }: Syntax): (part: AnyNode) => string {
  const known = new Map<AnyNode, string>();
  const words = (start: number, end: number): string => code.slice(start, end).replace(/\s+/g, '');

  function headOver(child: AnyNode, parent: AnyNode): string {
    if (parent.type === 'IfStatement' && child !== parent.test)
      return `${child === parent.consequent ? 'if' : 'else'} ${words(parent.test.start, parent.test.end)}`;
    if (parent.type === 'SwitchCase') return words(parent.start, parent.test?.end ?? parent.start + 1);
    if (parent.type === 'SwitchStatement') return words(parent.start, parent.discriminant.end);
    if (parent.type === 'VariableDeclarator') return words(parent.id.start, parent.id.end);
    if (parent.type === 'Property') return words(parent.key.start, parent.key.end);
    const hasHead = isFunction(parent) || isLoop(parent) || parent.type === 'CatchClause';
    return hasHead && 'body' in parent && parent.body === child ? words(parent.start, child.start) : '';
  }

  // Parents come before their children in a syntax's nodes, so this goes up one step.
  return function scopeOf(part): string {
    const parent = parentOf(part);
    if (!parent) return '';
    const outer = known.get(parent) ?? scopeOf(parent);
    const head = headOver(part, parent);
    const scope = head === '' ? outer : digest(`${outer} ${head}`);
    known.set(part, scope);
    return scope;
  };
}
