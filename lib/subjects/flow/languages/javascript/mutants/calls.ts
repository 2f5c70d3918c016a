import { quote } from '../../../../../base/text/splice';
import { knownCall } from '../calls';
import { namedMember, tokenAfter } from '../syntax';
import { replace, type Mutator } from './mutator';

const method: Mutator = (node, syntax) => {
  const callee = node.type === 'CallExpression' ? namedMember(node.callee) : undefined;
  const other = callee && knownCall(callee.property.name).becomes;
  if (!callee || other === undefined) return [];
  const { object, property } = callee;
  if (other !== '') return [replace(property, 'MethodExpression', other, node)];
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
