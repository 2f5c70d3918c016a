import { BASIC_ARITHMETIC } from '../../../base/structures/operators';
import { RunError, Refusal, TextError } from '../faults';
import type { Site } from '../model/elements';
import {
  BOOLEAN,
  commonType,
  conforms,
  INTEGER,
  REAL,
  STRING,
  typeName,
  VOID,
  type Type,
} from '../model/types';
import type { Binary, ExpressionOf } from '../syntax/tree';
import { reserve } from './budget';
import { compile, siteAt } from './compile';
import type { Evaluate, Frame } from './frame';
import { demand, type Code, type Scope } from './scope';
import { Collection, compare, equal, type Value } from './values';

type Apply = (left: Value, right: Value) => Value;

export const RELATIONS = ['<', '<=', '>', '>=', '=', '<>'];
export const ARITHMETIC = ['+', '-', '*', '/'];

/** `settledBy` is the left value that makes the right one needless. */
const CONNECTIVES: Record<string, { settledBy?: boolean; apply: Apply }> = {
  and: { settledBy: false, apply: (a, b) => (a === false || b === false ? false : a && b) },
  or: { settledBy: true, apply: (a, b) => (a === true || b === true ? true : a === null ? null : b) },
  implies: { settledBy: false, apply: (a, b) => (a === false || b === true ? true : a === null ? null : b) },
  xor: { apply: (a, b) => (a === null || b === null ? null : a !== b) },
};

export const ORDERS: Record<string, (order: number) => boolean> = {
  '<': (order) => order < 0,
  '<=': (order) => order <= 0,
  '>': (order) => order > 0,
  '>=': (order) => order >= 0,
};

const SUMS: Record<string, (a: number, b: number) => number> = {
  ...BASIC_ARITHMETIC,
  div: (a, b) => Math.trunc(a / b),
};

/** A division by zero is undefined. Adding zero turns -0 into 0. */
export const finite = (number: number): number | null => (Number.isFinite(number) ? number + 0 : null);

export function joined(one: string, other: string): string {
  reserve(one.length + other.length, 1 + ((one.length + other.length) >> 6));
  return one + other;
}

const strict =
  <Operand extends Value>(apply: (left: Operand, right: Operand) => Value): Apply =>
  (left, right) =>
    left === null || right === null ? null : apply(left as Operand, right as Operand);

export function compileUnary(node: ExpressionOf<'unary'>, scope: Scope): Code {
  const { operator } = node;
  const operand = compile(node.operand, scope);
  const evaluate = demand(
    operand,
    operator === 'not' ? BOOLEAN : REAL,
    `the operand of "${operator}"`,
    node.operand,
  );
  if (operator === '+') return operand;
  const site = operator === '-' ? siteAt('arithmetic', node, scope) : undefined;
  return {
    type: operator === 'not' ? BOOLEAN : operand.type,
    evaluate(frame) {
      const value = evaluate(frame);
      if (value === null) return null;
      const result = operator === 'not' ? !value : 0 - (value as number);
      return site && frame.system.probe ? frame.system.probe.see(site, result, value, value) : result;
    },
  };
}

export function compileBinary(node: Binary, scope: Scope): Code {
  const [left, right] = [compile(node.left, scope), compile(node.right, scope)];
  const operator = node.operator.text;
  const meaning = meaningOf(operator, left.type, right.type);
  if (!meaning) {
    const reason = `"${operator}" cannot join ${typeName(left.type)} and ${typeName(right.type)}`;
    throw new TextError(reason, node.operator, 'Incorrect Attribute');
  }
  const { type, apply, kind } = meaning;
  const site = kind && siteAt(kind, node, scope);
  const settledBy = CONNECTIVES[operator]?.settledBy;
  const [first, second] = [left.evaluate, right.evaluate];
  return {
    type,
    evaluate(frame) {
      const probe = site && frame.system.probe;
      const a = first(frame);
      const b = a !== settledBy ? second(frame) : probe?.isThorough ? needless(second, frame) : null;
      return site && probe ? probe.see(site, apply(a, b), a, b) : apply(a, b);
    },
  };
}

function needless(evaluate: Evaluate, frame: Frame): Value {
  try {
    return evaluate(frame);
  } catch (error) {
    if (error instanceof RunError || error instanceof Refusal) return null;
    throw error;
  }
}

function meaningOf(
  operator: string,
  left: Type,
  right: Type,
): { type: Type; apply: Apply; kind?: Site['kind'] } | undefined {
  const both = (type: Type): boolean => conforms(left, type) && conforms(right, type);
  const [connective, order, sum] = [CONNECTIVES[operator], ORDERS[operator], SUMS[operator]];
  if (connective)
    return both(BOOLEAN) ? { type: BOOLEAN, apply: connective.apply, kind: 'connective' } : undefined;
  if (!order && !sum)
    return { type: BOOLEAN, kind: 'comparison', apply: (a, b) => equal(a, b) === (operator === '=') };
  if (order && (both(REAL) || both(STRING)))
    return { type: BOOLEAN, kind: 'comparison', apply: strict((a, b) => order(compare(a, b))) };
  if (sum && both(operator === 'div' ? INTEGER : REAL)) {
    const type = operator !== '/' && both(INTEGER) ? INTEGER : REAL;
    return { type, kind: 'arithmetic', apply: strict<number>((a, b) => finite(sum(a, b))) };
  }
  if (operator === '+' && both(STRING)) return { type: STRING, apply: strict(joined) };
  const isSet = (type: Type): boolean =>
    type === VOID || (type.kind === 'collection' && (type.of === 'Set' || type.of === 'OrderedSet'));
  if (operator !== '-' || !isSet(left) || !isSet(right)) return undefined;
  const without = (a: Collection, b: Collection): Value =>
    new Collection(
      a.kind,
      a.items.filter((item) => b.count(item) === 0),
    );
  const isAlike = left.kind === 'collection' && right.kind === 'collection' && left.of === right.of;
  return { type: isAlike ? commonType(left, right) : left, apply: strict(without) };
}
