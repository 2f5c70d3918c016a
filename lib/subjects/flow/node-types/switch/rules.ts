// How the switch node reads its rules.
import type { JsonObject } from '../../../../base/input/json';
import { OPERATORS } from '../../analysis/operators';
import { closed, compareEnds, spanOf, type Span } from '../../analysis/spans';
import { isNullish } from '../../analysis/terms/term';
import { textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Choice } from '../../settings/mutator';
import type { TypedValue } from '../../settings/typed-values';

interface RuleTest {
  text: string;
  /** Its key in `OPERATORS`, if it compares with its operand. */
  symbol?: string;
  /** Its outcome, if it has no operand. */
  check?(value: unknown): boolean;
  /** The test that a mutant has instead, unless its `symbol` says. */
  becomes?: string;
  /** It is about a message's place in a sequence. */
  countsParts?: true;
}

function sizeOf(value: unknown): number | undefined {
  if (typeof value === 'string' || Array.isArray(value) || Buffer.isBuffer(value)) return value.length;
  return typeof value === 'object' && value !== null ? Object.keys(value).length : undefined;
}

const TESTS = new Map<string, RuleTest>([
  ['eq', { text: '==', symbol: '==' }],
  ['neq', { text: '!=', symbol: '!=' }],
  ['lt', { text: '<', symbol: '<' }],
  ['lte', { text: '<=', symbol: '<=' }],
  ['gt', { text: '>', symbol: '>' }],
  ['gte', { text: '>=', symbol: '>=' }],
  ['btwn', { text: 'is between' }],
  ['cont', { text: 'contains', becomes: 'eq' }],
  ['regex', { text: 'matches' }],
  ['true', { text: 'is true', becomes: 'false', check: (value) => value === true }],
  ['false', { text: 'is false', becomes: 'true', check: (value) => value === false }],
  ['null', { text: 'is null', becomes: 'nnull', check: isNullish }],
  ['nnull', { text: 'is not null', becomes: 'null', check: (value) => !isNullish(value) }],
  ['empty', { text: 'is empty', becomes: 'nempty', check: (value) => sizeOf(value) === 0 }],
  ['nempty', { text: 'is not empty', becomes: 'empty', check: (value) => Boolean(sizeOf(value)) }],
  ['istype', { text: 'is of type' }],
  ['hask', { text: 'has key' }],
  ['head', { text: 'head', becomes: 'tail', countsParts: true }],
  ['tail', { text: 'tail', becomes: 'head', countsParts: true }],
  ['index', { text: 'index between', countsParts: true }],
  ['jsonata_exp', { text: 'JSONata' }],
  ['else', { text: 'otherwise' }],
]);

export const testOf = ({ t }: JsonObject): RuleTest => TESTS.get(textIn(t)) ?? { text: textIn(t) };

/** The tests that mutants put in the place of the rule's. */
export function otherTests(rule: JsonObject): Choice[] {
  const { symbol = '', becomes } = testOf(rule);
  const named = (other: string): string[] =>
    [...TESTS].flatMap(([t, test]) => (test.symbol === other ? t : []));
  const others = becomes ? [becomes] : (OPERATORS.get(symbol)?.becomes ?? []).flatMap(named);
  return others.map((t) => [t, testOf({ t }).text]);
}

export const testedBy = (node: FlowNode): TypedValue => ({
  value: textIn(node.property),
  type: textIn(node.propertyType) || 'msg',
});

/** An operand without a type is a number if it can be read as one. An empty number is 0. */
export function operandOf(rule: JsonObject, key: 'v' | 'v2'): TypedValue {
  const value = textIn(rule[key]);
  const type = textIn(rule[`${key}t`]) || (Number.isNaN(Number(value)) ? 'str' : 'num');
  return { value: type === 'num' && value.trim() === '' ? '0' : value, type };
}

const COMPLEMENTS = ['nnull null', 'empty nempty', 'eq neq'];
const isLiteral = ({ type }: TypedValue): boolean => type === 'num' || type === 'str';

/** Everything that can match the rule: a span of numbers, or one text that is no number. Undefined if unknown. */
export function matchesOf(rule: JsonObject): Span | string | undefined {
  if (rule.t === 'true' || rule.t === 'false') return closed(rule.t === 'true' ? 1 : 0);
  const operand = operandOf(rule, 'v');
  const number = Number(operand.value);
  if (rule.t === 'eq' && isLiteral(operand)) return Number.isNaN(number) ? operand.value : closed(number);
  if (operand.type !== 'num' || Number.isNaN(number)) return undefined;
  if (/^[lg]te?$/.test(textIn(rule.t))) return spanOf(testOf(rule).symbol ?? '', number);
  const second = operandOf(rule, 'v2');
  const other = Number(second.value);
  if (rule.t !== 'btwn' || second.type !== 'num' || Number.isNaN(other)) return undefined;
  return closed(Math.min(number, other), Math.max(number, other));
}

function areComplements(rules: JsonObject[]): boolean {
  const [one, other] = rules.map((rule) => operandOf(rule, 'v'));
  const tests = rules
    .map(({ t }) => textIn(t))
    .sort()
    .join(' ');
  if (!one || !other || !COMPLEMENTS.includes(tests)) return false;
  return tests !== 'eq neq' || (one.value === other.value && one.type === other.type);
}

/** Whether no value can match two of the rules, so that stopping at the first match changes nothing. */
export function areExclusive(allRules: JsonObject[]): boolean {
  const rules = allRules.at(-1)?.t === 'else' ? allRules.slice(0, -1) : allRules;
  if (rules.length <= 1 || areComplements(rules)) return true;
  const matches = rules.map(matchesOf);
  const texts = new Set(matches.filter((match) => typeof match === 'string'));
  const spans = matches
    .filter((match) => typeof match === 'object')
    .sort((a, b) => compareEnds(a.from, b.from));
  const apart = spans.every((span, index) => {
    const next = spans[index + 1];
    return !next || compareEnds(span.to, next.from) < 0;
  });
  return apart && texts.size + spans.length === rules.length;
}
