import type { AnyNode } from 'acorn';
import { patternEdits } from '../../../analysis/mutations/regex';
import { neighbours, OTHER_TEXT } from '../../../analysis/mutations/replacements';
import { comparisonOf } from '../../../analysis/operators';
import type { Syntax } from '../syntax';
import { isText, replace, type Mutator, type Range } from './mutator';
import { operatorRange } from './operators';

const LONGEST_CONTEXT = 70;

/** A bare `0` says little, so its description quotes the expression around it. */
function contextOf(node: AnyNode, syntax: Syntax): Range {
  const parent = syntax.parentOf(node) ?? node;
  if (parent.type === 'UnaryExpression') return contextOf(parent, syntax);
  if (parent.type === 'BinaryExpression' && parent.right === node && comparisonOf(parent.operator)) {
    return { start: operatorRange(parent, syntax).start, end: parent.end };
  }
  if (parent.type === 'SwitchCase') return { start: parent.start, end: node.end };
  return parent.end - parent.start <= LONGEST_CONTEXT ? parent : node;
}

/** Property names, directives and tagged templates are not values. */
function isValue(node: AnyNode, syntax: Syntax): boolean {
  const parent = syntax.parentOf(node);
  if (!parent || 'directive' in parent || parent.type === 'TaggedTemplateExpression') return false;
  return !('key' in parent && 'computed' in parent && parent.key === node && !parent.computed);
}

const number: Mutator = (node, syntax) => {
  if (node.type !== 'Literal' || typeof node.value !== 'number' || !isValue(node, syntax)) return [];
  const parent = syntax.parentOf(node);
  if (parent?.type === 'MemberExpression' && parent.object === node) return [];
  const isPower = parent?.type === 'BinaryExpression' && parent.operator === '**';
  const mayBeNegative = parent?.type !== 'MemberExpression' && !isPower;
  return neighbours(node.value)
    .filter((other) => other >= 0 || mayBeNegative)
    .map((other) => replace(node, 'NumberLiteral', String(other), contextOf(node, syntax)));
};

const text: Mutator = (node, syntax) => {
  if (!isText(node) || !isValue(node, syntax)) return [];
  const replacement = node.end - node.start === 2 ? `"${OTHER_TEXT}"` : '""';
  return [replace(node, 'StringLiteral', replacement, contextOf(node, syntax))];
};

const boolean: Mutator = (node, syntax) => {
  if (node.type !== 'Literal' || typeof node.value !== 'boolean') return [];
  return [replace(node, 'BooleanLiteral', String(!node.value), contextOf(node, syntax))];
};

const pattern: Mutator = (node) => {
  if (node.type !== 'Literal' || !node.regex) return [];
  const edits = patternEdits(node.regex.pattern, node.regex.flags, node.start + 1);
  return edits.map((edit) => ({ ...edit, operator: 'Regex', shown: node }));
};

const array: Mutator = (node, syntax) => {
  if (node.type === 'ArrayExpression') {
    const { elements } = node;
    if (elements.length === 0) {
      return [replace(node, 'ArrayDeclaration', `["${OTHER_TEXT}"]`, contextOf(node, syntax))];
    }
    const onlyNulls = elements.every((element) => element?.type === 'Literal' && element.raw === 'null');
    const sendsNothing = onlyNulls && syntax.parentOf(node)?.type === 'ReturnStatement';
    return sendsNothing ? [] : [replace(node, 'ArrayDeclaration', '[]', contextOf(node, syntax))];
  }
  if (node.type !== 'NewExpression' && node.type !== 'CallExpression') return [];
  if (node.callee.type !== 'Identifier' || node.callee.name !== 'Array') return [];
  return [replace(node, 'ArrayDeclaration', node.arguments.length > 0 ? 'new Array()' : 'new Array([])')];
};

const object: Mutator = (node, syntax) => {
  if (node.type !== 'ObjectExpression' || node.properties.length === 0) return [];
  return [replace(node, 'ObjectLiteral', '{}', contextOf(node, syntax))];
};

export const LITERAL_MUTATORS = [number, text, boolean, pattern, array, object];
