import type { AnyNode } from 'acorn';
import { quote } from '../../../../../base/text/splice';
import { comparisonOf } from '../../../analysis/operators';
import { isCondition, isLoop, type Syntax } from '../syntax';
import { replace, type Mutator } from './mutator';

function constantsFor(node: AnyNode, syntax: Syntax): string[] {
  const parent = syntax.parentOf(node);
  if (parent && isCondition(node, syntax)) return isLoop(parent) ? ['false'] : ['true', 'false'];
  const isLogical = node.type === 'LogicalExpression' && node.operator !== '??';
  if (!isLogical && !(node.type === 'BinaryExpression' && comparisonOf(node.operator))) return [];
  // The other constant would decide the whole condition, which has mutants of its own.
  if (parent?.type === 'LogicalExpression' && parent.operator !== '??')
    return [String(parent.operator === '&&')];
  return ['true', 'false'];
}

const condition: Mutator = (node, syntax) =>
  constantsFor(node, syntax).map((constant) => replace(node, 'ConditionalExpression', constant));

const switchCase: Mutator = (node, { code }) => {
  if (node.type !== 'SwitchCase' || !node.consequent[0]) return [];
  const { start } = node.consequent[0];
  const description = `the statements of ${quote(code.slice(node.start, start))} were removed`;
  return [{ ...replace({ start, end: node.end }, 'ConditionalExpression', ''), description }];
};

const block: Mutator = (node, syntax) => {
  if (node.type !== 'BlockStatement' || node.body.length === 0) return [];
  if (node !== syntax.root) return [replace(node, 'BlockStatement', '{}')];
  return [{ ...replace(node, 'BlockStatement', ''), description: 'all the code was removed' }];
};

const arrow: Mutator = (node, syntax) => {
  const parent = syntax.parentOf(node);
  if (parent?.type !== 'ArrowFunctionExpression' || !parent.expression || parent.body !== node) return [];
  return [replace(node, 'ArrowFunction', 'undefined', parent)];
};

export const CONTROL_MUTATORS = [condition, switchCase, block, arrow];
