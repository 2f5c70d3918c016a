// Where a guard is on the edge of its truth, which is where a wrong limit shows.
import type { Data } from '../../../spec/syntax/tree';
import type { Bindings } from '../../../spec/values/bindings';
import { check, valueOf } from '../expressions/evaluate';

/** For each comparison, the differences of its sides on which its result turns. */
const TURNS: Record<string, number[]> = {
  '<': [-1, 0],
  '>=': [-1, 0],
  '>': [0, 1],
  '<=': [0, 1],
  '==': [-1, 0, 1],
  '!=': [-1, 0, 1],
};

/** Names each part of the condition that decides it now, with the way that it does: true or false, and how narrowly. */
export function boundariesOf(condition: Data, bindings: Bindings, path = ''): string[] {
  if (condition.kind === 'unary' && condition.operator === '!')
    return boundariesOf(condition.operands[0], bindings, path);
  const result = `${path} ${check(condition, bindings) === true}`;
  if (condition.kind !== 'binary') return [result];
  const { operator, operands } = condition;
  if (operator === '&&' || operator === '||') {
    const isNeutral = operands.map((each) => (check(each, bindings) === true) === (operator === '&&'));
    return operands.flatMap((each, side) =>
      isNeutral[1 - side] ? boundariesOf(each, bindings, path + side) : [],
    );
  }
  const [left, right] = operands.map((each) => valueOf(each, bindings));
  const gap = typeof left === 'number' && typeof right === 'number' ? left - right : NaN;
  return TURNS[operator]?.includes(gap) ? [result, `${result} ${gap}`] : [result];
}
