import { CompileError } from '../errors';
import type { Expression, ExpressionOf } from '../syntax/expression-tree';
import type { EplType } from '../types';
import { commas, js, lines, Local } from '../values/code';
import { codeOf, inline } from './inline';
import { compileArithmetic } from './operators/arithmetic';
import { compileCast, compileInstanceOf } from './operators/casts';
import { compileChain } from './chains';
import { asBoolean, asString, widened } from './coercion';
import { comparison, compileComparison, compileIs } from './operators/comparison';
import { compileMatching } from './operators/matching';
import { compileIn, compileQuantified, compileRange } from './operators/membership';
import { aroundSubquery, wildcardSlot } from './names';
import { compileBlankArray, compileNew, compileTypedArray } from './operators/new';
import { compilePeriod } from './periods';
import { slotValue } from './properties';
import type { Frame, Scope, Typed } from './scope';
import { concatenate } from './text-limit';
import {
  arrayOf,
  BOOLEAN,
  combined,
  commonType,
  constantOf,
  derived,
  INT,
  OBJECT,
  strict,
  STRING,
} from './typing';
import { noteWhole } from '../values/usage';

export function offerToSpecials(expression: Expression, scope: Scope): Typed | undefined {
  for (let asked: Scope | undefined = scope; asked; asked = asked.outer) {
    const compiled = asked.special?.(expression, scope);
    if (compiled) return compiled;
  }
  return undefined;
}

/** Checks the types and makes a function of a frame. Throws a CompileError. */
export function compileExpression(expression: Expression, scope: Scope): Typed {
  const compiled = offerToSpecials(expression, scope) ?? compileByKind(expression, scope);
  noteWhole(compiled.type);
  return scope.environment.instrument?.(expression, compiled, scope) ?? compiled;
}

export function compileBoolean(expression: Expression, scope: Scope): Typed {
  return asBoolean(compileExpression(expression, scope), expression, scope);
}

/** A condition holds only if it is true: null is not enough. */
export function compileCondition(expression: Expression, scope: Scope): (frame: Frame) => boolean {
  const { evaluate } = compileBoolean(expression, scope);
  return inline(js`${codeOf(evaluate)} === true`);
}

function compileByKind(node: Expression, scope: Scope): Typed {
  switch (node.kind) {
    case 'literal':
      return constantOf({ kind: node.type }, node.value);
    case 'chain':
      return compileChain(node, scope);
    case 'wildcard':
      return slotValue(wildcardSlot(node, scope));
    case 'parentheses':
      return compileExpression(node.inner, scope);
    case 'not':
      return strict(BOOLEAN, [compileBoolean(node.operand, scope)], (value) => js`!${value}`);
    case 'negate': {
      const operand = { value: compileExpression(node.operand, scope), at: node.operand };
      return compileArithmetic('*', { value: constantOf(INT, -1), at: node }, operand, node, scope);
    }
    case 'binary':
      return compileBinary(node, scope);
    case 'range':
      return compileRange(node, scope);
    case 'in':
      if (Array.isArray(node.among)) return compileIn(node, node.among, scope);
      throw new CompileError('a subquery cannot be used here', node);
    case 'quantified':
      if (Array.isArray(node.among)) return compileQuantified(node, node.among, scope);
      throw new CompileError('a subquery cannot be used here', node);
    case 'like':
    case 'regexp':
      return compileMatching(node, scope);
    case 'case':
      return compileCase(node, scope);
    case 'cast':
      return compileCast(node, scope);
    case 'instanceof':
      return compileInstanceOf(node, scope);
    case 'outer':
      return compileExpression(node.inner, aroundSubquery(scope));
    case 'array':
      return node.type ? compileTypedArray(node.items, node.type, scope) : compileArray(node, scope);
    case 'blank-array':
      return compileBlankArray(node, scope);
    case 'new':
      return compileNew(node, scope);
    case 'tuple':
      throw new CompileError('a list of values cannot be used here', node);
    case 'period':
      return compilePeriod(node, scope);
    case 'exists':
    case 'subquery':
      throw new CompileError('a subquery cannot be used here', node);
    case 'lambda':
      throw new CompileError('a lambda can only be given to a method of a collection', node);
    case 'named':
      throw new CompileError(`the named argument '${node.name.text}' cannot be used here`, node);
    case 'sorted':
      throw new CompileError('asc and desc cannot be used here', node);
    case 'cron-list':
    case 'cron-range':
    case 'cron-step':
    case 'cron-day':
      throw new CompileError('this can only be used in a schedule', node);
  }
}

function compileBinary(node: ExpressionOf<'binary'>, scope: Scope): Typed {
  const { operator, operatorAt: at } = node;
  if (operator === 'and' || operator === 'or') {
    return compileLogic(
      operator === 'or',
      compileBoolean(node.left, scope),
      compileBoolean(node.right, scope),
    );
  }
  const [left, right] = [compileExpression(node.left, scope), compileExpression(node.right, scope)];
  switch (operator) {
    case '||': {
      const [start, end] = [asString(left, node.left, scope), asString(right, node.right, scope)];
      return combined<string>(STRING, start, end, (a, b) => concatenate(a, b, at));
    }
    case 'is':
    case 'is not':
      return compileIs(operator === 'is not', left, right, at);
    case '=':
    case '!=':
    case '<':
    case '<=':
    case '>':
    case '>=':
      return compileComparison(operator, left, right, at, scope);
    default:
      return compileArithmetic(
        operator,
        { value: left, at: node.left },
        { value: right, at: node.right },
        at,
        scope,
      );
  }
}

/** `decisive` is the value of one side that settles the result, whatever the other is. */
function compileLogic(decisive: boolean, left: Typed, right: Typed): Typed {
  const [a, b, settled] = [new Local(), new Local(), decisive ? js`true` : js`false`];
  const code = js`(${a} = ${codeOf(left.evaluate)}) === ${settled} || (${b} = ${codeOf(right.evaluate)}) === ${settled}
    ? ${settled} : ${a} === null ? null : ${b}`;
  return derived(BOOLEAN, [left, right], inline(code));
}

function compileCase(node: ExpressionOf<'case'>, scope: Scope): Typed {
  const subject = node.operand ? compileExpression(node.operand, scope) : constantOf(BOOLEAN, true);
  const tests = node.branches.map(({ when }) =>
    (node.operand ? compileExpression : compileBoolean)(when, scope),
  );
  const compared = commonType(
    [subject, ...tests].map(({ type }) => type),
    node,
  );
  const equal = comparison('=', compared, compared, node, scope);
  const outcomes = [...node.branches.map(({ then }) => then), ...(node.otherwise ? [node.otherwise] : [])];
  const given = outcomes.map((outcome) => compileExpression(outcome, scope));
  const type = commonType(
    given.map((result) => result.type),
    node,
  );
  if (type.kind === 'null') throw new CompileError('this case can give nothing but null', node);
  const results = given.map((result) => widened(result, type));
  const [value, candidate] = [new Local(), new Local()];
  const resultAt = (index: number): Typed => results[index] ?? constantOf(type, null);
  const branches = tests.map(
    ({ evaluate }, index) => js`((${candidate} = ${codeOf(evaluate)}) === null || ${value} === null
      ? ${value} === ${candidate} : ${equal(value, candidate)}) ? ${codeOf(resultAt(index).evaluate)} :`,
  );
  const otherwise = codeOf(resultAt(tests.length).evaluate);
  const code = js`${value} = ${codeOf(subject.evaluate)}, ${lines(branches)} ${otherwise}`;
  return derived(type, [subject, ...tests, ...results], inline(code));
}

function compileArray(node: ExpressionOf<'array'>, scope: Scope): Typed {
  const given = node.items.map((item) => compileExpression(item, scope));
  let element: EplType = OBJECT;
  try {
    if (given.length > 0)
      element = commonType(
        given.map(({ type }) => type),
        node,
      );
  } catch (thrown) {
    // An array may mix what nothing else may.
    if (!(thrown instanceof CompileError)) throw thrown;
  }
  const items = given.map((item) => widened(item, element));
  const code = js`[${commas(items.map(({ evaluate }) => codeOf(evaluate)))}]`;
  return derived(arrayOf(element), items, inline(code));
}
