import { quote } from '../../../../base/text/splice';
import { opposites } from '../vocabulary';
import { replace, type Mutator } from './mutator';
import { tokenAfter } from './syntax';

const REMOVED = new Set(['charAt', 'filter', 'reverse', 'slice', 'sort', 'substr', 'substring', 'trim']);
const EXCHANGED = new Map(
  opposites(
    ['startsWith', 'endsWith'],
    ['trimStart', 'trimEnd'],
    ['toUpperCase', 'toLowerCase'],
    ['toLocaleUpperCase', 'toLocaleLowerCase'],
    ['some', 'every'],
    ['min', 'max'],
    ['floor', 'ceil'],
    ['setDate', 'setTime'],
    ['setFullYear', 'setMonth'],
    ['setHours', 'setMinutes'],
    ['setSeconds', 'setMilliseconds'],
    ['setUTCFullYear', 'setUTCMonth'],
    ['setUTCHours', 'setUTCMinutes'],
    ['setUTCSeconds', 'setUTCMilliseconds'],
  ),
).set('setUTCDate', ['setTime']);

const method: Mutator = (node, syntax) => {
  if (node.type !== 'CallExpression' || node.callee.type !== 'MemberExpression') return [];
  const { object, property, computed } = node.callee;
  if (computed || property.type !== 'Identifier') return [];
  if (!REMOVED.has(property.name)) {
    return (EXCHANGED.get(property.name) ?? []).map((other) =>
      replace(property, 'MethodExpression', other, node),
    );
  }
  const call = { start: tokenAfter(object, syntax), end: node.end };
  const mayNotParse = object.type === 'Super' || syntax.code[property.end] !== '(';
  return [{ ...replace(call, 'MethodExpression', '', node), mayNotParse }];
};

const statement: Mutator = (node, syntax) => {
  if (node.type !== 'ExpressionStatement' || node.expression.type !== 'CallExpression') return [];
  // Emptying the block does the same.
  const parent = syntax.parentOf(node);
  if (parent?.type === 'BlockStatement' && parent.body.length === 1) return [];
  const description = `${quote(syntax.code.slice(node.start, node.end))} was removed`;
  return [{ ...replace(node, 'CallExpression', ';'), description }];
};

export const CALL_MUTATORS = [method, statement];
