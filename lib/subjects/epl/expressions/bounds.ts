// What an index of ranges needs to know of a comparison or a `between`.
import type { Expression } from '../syntax/expression-tree';
import type { EplType } from '../types';
import { type Code, js } from '../values/code';
import { compileExpression } from './compile';
import { codeOf } from './inline';
import type { Scope } from './scope';

/** A float is rounded before it is compared, and so may be within bounds that its value is not. */
const EXACT = new Set<EplType['kind']>(['int', 'long', 'double', 'untyped']);

export interface Bounds {
  /** In either order. An open end is infinite. */
  ends: [Code, Code];
  /** It is -1 if there is only a lower bound. */
  sign: 1 | -1;
}

/** How `condition` keeps `subject` within `others`. Undefined unless all are numbers that are compared as they are. */
export function boundsOf(
  condition: Expression,
  subject: Expression,
  others: Expression[],
  scope: Scope,
): Bounds | undefined {
  const compiled = [subject, ...others].map((each) => compileExpression(each, scope));
  if (!compiled.every(({ type }) => EXACT.has(type.kind))) return undefined;
  const isLower =
    condition.kind === 'binary' && condition.operator.startsWith('>') === (subject === condition.left);
  const sign = isLower ? -1 : 1;
  const [, one, other = js`${-sign * Infinity}`] = compiled.map(({ evaluate }) => codeOf(evaluate));
  return { ends: [one as Code, other], sign };
}
