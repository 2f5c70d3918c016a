// Guards and actions at work, by the evaluator of specifications.
import type { Json } from '../../../base/input/json';
import { memoizedWeakly } from '../../../base/structures/memo';
import type { MatchContext } from '../../../spec/matching/context';
import { evaluate } from '../../../spec/matching/evaluate';
import { compileGuard } from '../../../spec/matching/guard';
import type { Data } from '../../../spec/syntax/tree';
import { lookUp, type Bindings } from '../../../spec/values/bindings';
import { NoValue, orNoValue } from '../../../spec/values/no-value';
import type { Assignment, Variable } from '../model';

const compiled = memoizedWeakly(compileGuard);

export const bind = (variables: readonly Variable[], values: readonly Json[]): Bindings =>
  variables.reduce<Bindings>((rest, { name }, index) => ({ name, value: values[index] ?? null, rest }), null);

export const valuesIn = (bindings: Bindings, variables: readonly Variable[]): Json[] =>
  variables.map(({ name }) => lookUp(bindings, name) ?? null);

/** A comparison with no value is false. If the condition then fails, the answer is that comparison's fault. */
export function check(condition: Data, bindings: Bindings): boolean | NoValue {
  const context: MatchContext = { time: 0, startMatch() {}, countAlternative() {} };
  return compiled(condition)(bindings, context, () => true) || (context.noValue ?? false);
}

export function valueOf(data: Data, bindings: Bindings): Json | undefined {
  const value = orNoValue(() => evaluate(data, bindings));
  return value instanceof NoValue ? undefined : value;
}

/** The bindings after the assignments, or what is wrong with one. */
export function assign(assignments: readonly Assignment[], before: Bindings): Bindings | string {
  let bindings = before;
  for (const { text, variable: name, value: data } of assignments) {
    const value = orNoValue(() => evaluate(data, bindings));
    if (value instanceof NoValue) return `the action "${text}" fails, as ${value.text}`;
    bindings = { name, value, rest: bindings };
  }
  return bindings;
}

/** The expression and all that is inside it, outermost first. */
export const partsOf = (data: Data): Data[] => [
  data,
  ...('operands' in data ? data.operands.flatMap(partsOf) : []),
];
