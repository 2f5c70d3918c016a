// The one parse of function code, which mutants, watching and hints all read.
import { parse, type AnyNode, type Identifier, type MemberExpression } from 'acorn';
import { messageOf } from '../../../../base/input/input-error';
import { textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';

/** A function node's code, parsed. Offsets count from the start of the user's text. */
export interface Syntax {
  code: string;
  /** The block that Node-RED wraps around the code. */
  root: AnyNode;
  /** Every node below the root, each before its children. */
  nodes: AnyNode[];
  parentOf(node: AnyNode): AnyNode | undefined;
}

export type CodeField = 'func' | 'initialize' | 'finalize';

// As Node-RED wraps it: `return` and `await` work, `let node` does not, and "use strict" has no effect.
const opening = (field: CodeField): string => `(async function(${field === 'func' ? 'msg' : ''}){var node;\n`;

function parseBody(code: string, field: CodeField): AnyNode {
  const { body } = parse(`${opening(field)}${code}\n})`, { ecmaVersion: 'latest' });
  const [statement] = body;
  if (body.length === 1 && statement?.type === 'ExpressionStatement') {
    const wrapper = statement.expression;
    if (wrapper.type === 'FunctionExpression') return { ...wrapper.body, body: wrapper.body.body.slice(1) };
  }
  throw new SyntaxError('Unexpected }');
}

export function syntaxError(code: string, field: CodeField): string | undefined {
  try {
    parseBody(code, field);
    return undefined;
  } catch (error) {
    return messageOf(error).replace(/ \(\d+:\d+\)$/, '');
  }
}

const isNode = (value: unknown): value is AnyNode => typeof (value as AnyNode | null)?.type === 'string';

export function childrenOf(node: AnyNode): AnyNode[] {
  const children: AnyNode[] = [];
  for (const value of Object.values(node)) {
    if (Array.isArray(value)) for (const item of value.filter(isNode)) children.push(item);
    else if (isNode(value)) children.push(value);
  }
  return children;
}

/** Kept for as long as the node is, so the code of a mutant is soon forgotten. */
const parsed = new WeakMap<FlowNode, Map<CodeField, Syntax | undefined>>();

/** Undefined if the code does not parse. */
export function syntaxOf(node: FlowNode, field: CodeField): Syntax | undefined {
  const known = parsed.get(node) ?? new Map<CodeField, Syntax | undefined>();
  if (!known.has(field)) parsed.set(node, known.set(field, parseCode(textIn(node[field]), field)));
  return known.get(field);
}

function parseCode(code: string, field: CodeField): Syntax | undefined {
  let root: AnyNode;
  try {
    root = parseBody(code, field);
  } catch {
    return undefined;
  }
  const shift = opening(field).length;
  const parents = new Map<AnyNode, AnyNode>();
  const nodes = [root];
  for (const parent of nodes) {
    for (const child of childrenOf(parent)) {
      if (parents.has(child)) continue;
      child.start -= shift;
      child.end -= shift;
      parents.set(child, parent);
      nodes.push(child);
    }
  }
  Object.assign(root, { start: 0, end: code.length });
  return { code, root, nodes: nodes.slice(1), parentOf: (node) => parents.get(node) };
}

const GAP = /(?:[\s)]|\/\/.*|\/\*[^]*?\*\/)*/y;

/** Where the operator or dot after an operand starts, past comments and the operand's closing brackets. */
export function tokenAfter(operand: AnyNode, { code }: Syntax): number {
  GAP.lastIndex = operand.end;
  return operand.end + (GAP.exec(code)?.[0].length ?? 0);
}

export function isFunction({ type }: AnyNode): boolean {
  return ['FunctionDeclaration', 'FunctionExpression', 'ArrowFunctionExpression'].includes(type);
}

export function isLoop({ type }: AnyNode): boolean {
  return /^(For|ForIn|ForOf|While|DoWhile)Statement$/.test(type);
}

/** Whether it is the condition of a branch or a loop. */
export function isCondition(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  return parent !== undefined && parent.type !== 'SwitchCase' && 'test' in parent && parent.test === node;
}

/** Such as `context.flow.get`. */
export function dottedName(node: AnyNode): string {
  if (node.type === 'Identifier') return node.name;
  return node.type === 'MemberExpression' && !node.computed
    ? `${dottedName(node.object)}.${dottedName(node.property)}`
    : '?';
}

/** Such as `node.send`. Empty for what is no call. */
export const calledName = (node: AnyNode): string =>
  node.type === 'CallExpression' ? dottedName(node.callee) : '';

/** The parts of `object.property`, where the property is a plain name. */
export function namedMember(node: AnyNode): (MemberExpression & { property: Identifier }) | undefined {
  const isNamed = node.type === 'MemberExpression' && !node.computed && node.property.type === 'Identifier';
  return isNamed ? (node as MemberExpression & { property: Identifier }) : undefined;
}
