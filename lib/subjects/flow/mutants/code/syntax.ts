import { parse, type AnyNode } from 'acorn';
import { messageOf } from '../../../../base/input/input-error';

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

/** Undefined if the code does not parse. */
export function parseCode(code: string, field: CodeField): Syntax | undefined {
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
    for (const child of Object.values(parent).flat().filter(isNode)) {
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

/** Such as `node.send`, for a call of a method of a plain name. */
export function calledName(node: AnyNode | undefined): string | undefined {
  if (node?.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return undefined;
  const { object, property, computed } = node.callee;
  if (computed || object.type !== 'Identifier' || property.type !== 'Identifier') return undefined;
  return `${object.name}.${property.name}`;
}
