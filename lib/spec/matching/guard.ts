import type { Json } from '../../base/input/json';
import { variablesIn, type Data } from '../syntax/tree';
import type { MatchContext } from './context';
import { evaluate, holds } from './evaluate';
import { NoValue, orNoValue } from '../values/no-value';
import { asNumber } from '../values/functions';
import { lookUp, type Bindings } from '../values/bindings';

/** RML hands guards to a constraint solver, for which numbers this close are equal. */
const TOLERANCE = 1e-10;

/** Offers `accept` each way in which the guard holds, with the variables that it defines, until one is taken. */
export type Guard = (
  bindings: Bindings,
  context: MatchContext,
  accept: (bindings: Bindings) => boolean,
) => boolean;

interface Condition {
  data: Data;
  variables: string[];
}

/** `waiting` are the conditions that still have an unbound variable. At the end they count as true. */
type Solver = (
  bindings: Bindings,
  waiting: Condition[],
  context: MatchContext,
  next: (bindings: Bindings, waiting: Condition[]) => boolean,
) => boolean;

export function compileGuard(data: Data): Guard {
  const solver = compileSolver(data);
  return (bindings, context, accept) => solver(bindings, [], context, accept);
}

function compileSolver(data: Data): Solver {
  if (data.kind === 'binary' && (data.operator === '&&' || data.operator === '||')) {
    const left = compileSolver(data.operands[0]);
    const right = compileSolver(data.operands[1]);
    if (data.operator === '||') return (...given) => left(...given) || right(...given);
    return (bindings, waiting, context, next) =>
      left(bindings, waiting, context, (known, open) => right(known, open, context, next));
  }
  const condition = { data, variables: [...new Set(variablesIn(data))] };
  return (bindings, waiting, context, next) => {
    context.countAlternative();
    const settled = orNoValue(() => settle([...waiting, condition], bindings));
    if (!(settled instanceof NoValue)) return settled !== undefined && next(...settled);
    // A division by zero fails a guard in the reference too, so only a wrong type is worth a warning.
    if (settled.cause === 'type') context.noValue ??= settled;
    return false;
  };
}

/** Decides every condition that can be decided. Undefined if one is false. */
function settle(conditions: Condition[], bindings: Bindings): [Bindings, Condition[]] | undefined {
  const waiting: Condition[] = [];
  for (const [index, condition] of conditions.entries()) {
    const [name, other] = condition.variables.filter((variable) => lookUp(bindings, variable) === undefined);
    if (name === undefined) {
      if (holds(condition.data, bindings, TOLERANCE)) continue;
      return undefined;
    }
    const value = other === undefined ? solve(condition.data, name, bindings) : undefined;
    if (value === undefined) waiting.push(condition);
    else return settle([...waiting, ...conditions.slice(index + 1)], { name, value, rest: bindings });
  }
  return [bindings, waiting];
}

/** The value that an equation gives to its one unknown, if it is linear in it. */
function solve(data: Data, name: string, bindings: Bindings): Json | undefined {
  if (data.kind !== 'binary' || data.operator !== '==') return undefined;
  const [left, right] = data.operands;
  if (left.kind === 'variable' && !variablesIn(right).includes(name)) return evaluate(right, bindings);
  if (right.kind === 'variable' && !variablesIn(left).includes(name)) return evaluate(left, bindings);
  const line = linear({ ...data, operator: '-' }, name, bindings);
  if (!line) return undefined;
  if (line.slope !== 0) return -line.offset / line.slope;
  if (Math.abs(line.offset) > TOLERANCE) throw new NoValue('range', 'the equation has no solution', data.at);
  return undefined;
}

function linear(data: Data, name: string, bindings: Bindings): { slope: number; offset: number } | undefined {
  if (!variablesIn(data).includes(name)) {
    return { slope: 0, offset: asNumber(evaluate(data, bindings), data.at) };
  }
  if (data.kind === 'variable') return { slope: 1, offset: 0 };
  if (data.kind !== 'unary' && data.kind !== 'binary') return undefined;
  const a = data.kind === 'unary' ? { slope: 0, offset: 0 } : linear(data.operands[0], name, bindings);
  const b = linear(data.operands[1] ?? data.operands[0], name, bindings);
  if (!a || !b) return undefined;
  if (data.operator === '+') return { slope: a.slope + b.slope, offset: a.offset + b.offset };
  if (data.operator === '-') return { slope: a.slope - b.slope, offset: a.offset - b.offset };
  if (data.operator === '*' && a.slope * b.slope === 0) {
    return { slope: a.slope * b.offset + b.slope * a.offset, offset: a.offset * b.offset };
  }
  if (data.operator !== '/' || b.slope !== 0) return undefined;
  if (b.offset === 0) throw new NoValue('range', 'division by zero', data.at);
  return { slope: a.slope / b.offset, offset: a.offset / b.offset };
}
