// Where calls of ours can stand in function code without changing what it does, and how they see its variables.
import type { AnyNode } from 'acorn';
import { unknown } from '../../analysis/terms/term';
import { childrenOf, isFunction, type Syntax } from './syntax';

/** Reads a variable where the real expression stands. */
export type Variables = (name: string) => unknown;

/** Whether a call around the expression leaves its meaning alone. It would not for a target, a callee or a key. */
export const canWrap = (node: AnyNode, syntax: Syntax): boolean =>
  isValue(node, syntax) && !isQuoted(node, syntax);

function isValue(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  switch (parent?.type) {
    case 'VariableDeclarator':
      return node === parent.init && parent.id.type === 'Identifier';
    case 'AssignmentExpression':
      return node === parent.right && !parent.left.type.endsWith('Pattern');
    case 'CallExpression':
    case 'NewExpression':
      return node !== parent.callee;
    case 'MemberExpression':
      // A link of an optional chain cannot be taken out of it.
      return node === parent.property
        ? parent.computed
        : /^(Logical|Conditional|Binary)Expression$/.test(node.type);
    case 'TemplateLiteral':
      return node.type !== 'TemplateElement';
    case 'Property':
      return (
        node === parent.value && !parent.shorthand && syntax.parentOf(parent)?.type === 'ObjectExpression'
      );
    case 'ArrowFunctionExpression':
      return node === parent.body;
    case 'ExpressionStatement':
      return parent.directive === undefined;
    case 'UnaryExpression':
      return parent.operator === '!';
    default:
      return /^((If|While|DoWhile|For|Return|Switch)Statement|SwitchCase|(Binary|Logical|Conditional|Array)Expression)$/.test(
        parent?.type ?? '',
      );
  }
}

/** Whether an error may quote the expression's text, as in "a.b is not a function" and "a.b is not iterable". */
export function isQuoted(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  if (!parent || isFunction(parent)) return false;
  switch (parent.type) {
    case 'CallExpression':
    case 'NewExpression':
      return node === parent.callee;
    case 'TaggedTemplateExpression':
      return node === parent.tag;
    case 'SpreadElement':
      return syntax.parentOf(parent)?.type !== 'ObjectExpression' || isQuoted(parent, syntax);
    case 'ForOfStatement':
      return node === parent.right;
    case 'VariableDeclarator':
      return parent.id.type !== 'Identifier';
    case 'AssignmentExpression':
    case 'AssignmentPattern':
      return parent.left.type.endsWith('Pattern') || isQuoted(parent, syntax);
    case 'YieldExpression':
      return parent.delegate;
    default:
      return !/(Statement|Declaration)$/.test(parent.type) && isQuoted(parent, syntax);
  }
}

/** Whether it is read as a variable by a term. Other names, such as keys and labels, may be reserved words. */
function isVariable(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  if (node.type !== 'Identifier' || /^(await|yield|let|arguments|__name)$/.test(node.name)) return false;
  if (parent?.type === 'MemberExpression') return parent.computed || parent.object === node;
  return !(parent && 'key' in parent && parent.key === node) && parent?.type !== 'MetaProperty';
}

/** The source of a function that reads the variables named in `nodes`, and a guard that keeps it from other names. */
export function variableReader(
  nodes: AnyNode[],
  syntax: Syntax,
): { source: string; guarded(read: Variables): Variables } {
  const names = new Set(['undefined']);
  const pending = [...nodes];
  for (const each of pending) {
    pending.push(...childrenOf(each));
    if (each.type === 'Identifier' && isVariable(each, syntax)) names.add(each.name);
  }
  const [last, ...others] = [...names];
  return {
    source: `__name=>${others.map((name) => `__name===${JSON.stringify(name)}?${name}:`).join('')}${last}`,
    guarded: (read) => (name) => (names.has(name) ? read(name) : unknown()),
  };
}
