import { BASIC_ARITHMETIC } from '../../base/structures/operators';
import { LIMITS } from '../definition';
import type { Formula, Range } from '../shapes/behaviour';

export type Variables = Map<string, { index: number; range: Range }>;

const MAX_TOKENS = 20 * LIMITS.nesting;

const constant = (value: number): Formula => ({ evaluate: () => value, range: [value, value] });

/** Reads numbers, `$(name)`, `+ - * /` and brackets. `fail` completes a sentence about the text. */
export function readFormula(text: string, variables: Variables, fail: (predicate: string) => never): Formula {
  const tokens: string[] = text.match(/\$\([^()]*\)|(?:\d+\.?\d*|\.\d+)(?:e[-+]?\d+)?|\S/gi) ?? [];
  if (tokens.length > MAX_TOKENS) fail(`has more than ${MAX_TOKENS} parts`);
  const unexpected = (token: string): never =>
    fail(`has an unexpected "${token}"; write numbers such as 1.5, $(name), + - * / and brackets`);

  const combine = (operator: string, left: Formula, right: Formula): Formula => {
    const operation = BASIC_ARITHMETIC[operator as keyof typeof BASIC_ARITHMETIC];
    if (operator === '/' && right.range[0] <= 0 && right.range[1] >= 0) fail('can divide by zero');
    const corners = left.range.flatMap((a) => right.range.map((b) => operation(a, b)));
    return {
      evaluate: (values) => operation(left.evaluate(values), right.evaluate(values)),
      range: [Math.min(...corners), Math.max(...corners)],
    };
  };
  const chain = (operators: string[], operand: () => Formula) => (): Formula => {
    let formula = operand();
    while (operators.includes(tokens[0] ?? '')) formula = combine(tokens.shift() ?? '', formula, operand());
    return formula;
  };
  const factor = (): Formula => {
    const token = tokens.shift() ?? fail('ends too early');
    if (token === '-' || token === '+') return combine(token, constant(0), factor());
    if (/^\.?\d/.test(token)) return constant(Number(token));
    if (token === '(') {
      const inner = sum();
      return tokens.shift() === ')' ? inner : fail('lacks a closing bracket');
    }
    if (!token.startsWith('$(')) return unexpected(token);
    const name = token.slice(2, -1).trim();
    const { index, range } =
      variables.get(name) ?? fail(`uses "${name}", which no earlier <variable> defines`);
    return { evaluate: (values) => values[index] as number, range };
  };
  const sum = chain(['+', '-'], chain(['*', '/'], factor));

  const formula = sum();
  if (tokens[0] !== undefined) unexpected(tokens[0]);
  if (!formula.range.every((end) => Math.abs(end) < 1e300)) fail('is too large');
  return formula;
}
