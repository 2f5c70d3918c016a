// The binary operators, as JavaScript spells them. JSONata and the rules of nodes use the same rows.
import type { Comparison } from '../../../kernel/subject/hints';
import { isNullish, primitive } from './terms/term';

type Operation = (left: unknown, right: unknown) => unknown;

interface Operator {
  /** Works on live values, and refuses those whose conversion could run the flow's own code. */
  apply: Operation;
  /** What mutants put in its place. An ordering moves its boundary, and is negated. */
  becomes?: string[];
  /** Its name among the comparisons of terms and hints. */
  compares?: Comparison['operator'];
  /** With a constant on its right, it only shifts or scales its left side. */
  isLinear?: true;
}

/** The operands are typed as numbers only for the checker; the operators convert them as they always do. */
const converting =
  (operate: (left: number, right: number) => unknown): Operation =>
  (left, right) =>
    operate(primitive(left) as number, primitive(right) as number);

export function looselyEqual(left: unknown, right: unknown): boolean {
  if (isNullish(left) || isNullish(right)) return isNullish(left) && isNullish(right);
  // eslint-disable-next-line eqeqeq -- this is the flow's own operator
  return primitive(left) == primitive(right);
}

export const OPERATORS = new Map<string, Operator>([
  ['===', { apply: (a, b) => a === b, becomes: ['!=='], compares: '=' }],
  ['!==', { apply: (a, b) => a !== b, becomes: ['==='], compares: '!=' }],
  ['==', { apply: looselyEqual, becomes: ['!='], compares: '=' }],
  ['!=', { apply: (a, b) => !looselyEqual(a, b), becomes: ['=='], compares: '!=' }],
  ['<', { apply: converting((a, b) => a < b), becomes: ['<=', '>='], compares: '<' }],
  ['<=', { apply: converting((a, b) => a <= b), becomes: ['<', '>'], compares: '<=' }],
  ['>', { apply: converting((a, b) => a > b), becomes: ['>=', '<='], compares: '>' }],
  ['>=', { apply: converting((a, b) => a >= b), becomes: ['>', '<'], compares: '>=' }],
  ['+', { apply: converting((a, b) => a + b), becomes: ['-'], isLinear: true }],
  ['-', { apply: converting((a, b) => a - b), becomes: ['+'], isLinear: true }],
  ['*', { apply: converting((a, b) => a * b), becomes: ['/'], isLinear: true }],
  ['/', { apply: converting((a, b) => a / b), becomes: ['*'], isLinear: true }],
  ['%', { apply: converting((a, b) => a % b), becomes: ['*'] }],
  ['&', { apply: converting((a, b) => a & b) }],
  ['|', { apply: converting((a, b) => a | b) }],
  ['^', { apply: converting((a, b) => a ^ b) }],
  ['<<', { apply: converting((a, b) => a << b) }],
  ['>>', { apply: converting((a, b) => a >> b) }],
  ['>>>', { apply: converting((a, b) => a >>> b) }],
]);

export const comparisonOf = (symbol: string): Operator['compares'] => OPERATORS.get(symbol)?.compares;
