// The rules of a switch node, worked out beside the real ones.
import type { JsonObject } from '../../../../base/input/json';
import { OPERATORS } from '../../analysis/operators';
import { onlyText, primitive, unknown, type MessageScope, type MessageTerm } from '../../analysis/terms/term';
import { textIn } from '../../model/flow-map';
import type { TypedValue } from '../../settings/typed-values';
import { operandOf, testOf } from './rules';

export function isOfType(value: unknown, type: string): boolean {
  if (type === 'json') return unknown();
  if (Array.isArray(value)) return type === 'array';
  if (Buffer.isBuffer(value)) return type === 'buffer';
  return value === null ? type === 'null' : typeof value === type && !Number.isNaN(value);
}

const joined = (operator: string, parts: MessageTerm[], value: MessageTerm['value']): MessageTerm => ({
  text: `${operator}(${parts.map(({ text }) => text).join()})`,
  operator,
  parts,
  value,
});

function comparison(symbol: string, left: MessageTerm, right: MessageTerm): MessageTerm {
  const { apply, compares = symbol } = OPERATORS.get(symbol) ?? unknown();
  return joined(compares, [left, right], (scope) => apply(left.value(scope), right.value(scope)));
}

const both = (one: MessageTerm, other: MessageTerm): MessageTerm =>
  joined('and', [one, other], (scope) => one.value(scope) && other.value(scope));

export type OperandTerms = (operand: TypedValue, place: string) => MessageTerm;

export function ruleTerm(
  rule: JsonObject,
  index: number,
  tested: MessageTerm,
  termOf: OperandTerms,
): MessageTerm {
  const test = textIn(rule.t);
  const operand = (key: 'v' | 'v2'): MessageTerm => termOf(operandOf(rule, key), `${index} ${key}`);
  const asText = (term: MessageTerm, scope: MessageScope): string => String(primitive(term.value(scope)));
  const { symbol, check } = testOf(rule);
  if (symbol) return comparison(symbol, tested, operand('v'));
  if (check) {
    const term = joined(test, [tested], (scope) => check(tested.value(scope)));
    return { ...term, operator: { true: 'last', false: 'not' }[test] };
  }
  if (test === 'istype')
    return joined(`is ${textIn(rule.v)}`, [tested], (scope) => isOfType(tested.value(scope), textIn(rule.v)));
  if (test === 'else') return joined(test, [], unknown);
  const first = operand('v');
  switch (test) {
    case 'btwn': {
      const second = operand('v2');
      const rising = both(comparison('>=', tested, first), comparison('<=', tested, second));
      const falling = both(comparison('<=', tested, first), comparison('>=', tested, second));
      // Nearness goes by the usual order of the bounds.
      return { ...rising, value: (scope) => rising.value(scope) || falling.value(scope) };
    }
    case 'cont':
      return joined('contains', [tested, first], (scope) =>
        asText(tested, scope).includes(asText(first, scope)),
      );
    case 'regex':
      return joined(`matches ${Boolean(rule.case)}`, [tested, first], (scope) =>
        new RegExp(onlyText(first.value(scope)), rule.case ? 'i' : '').test(asText(tested, scope)),
      );
    case 'hask':
      return joined(test, [tested, first], (scope) =>
        Object.hasOwn(tested.value(scope) as object, onlyText(first.value(scope))),
      );
    case 'jsonata_exp':
      return joined('last', [first], (scope) => first.value(scope) === true);
    default:
      return joined(test, [], unknown);
  }
}
