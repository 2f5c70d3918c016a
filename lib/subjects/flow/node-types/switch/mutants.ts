import type { JsonObject } from '../../../../base/input/json';
import { concat, phrase, type Excerpt, type Wording } from '../../analysis/mutations/excerpt';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Mutate } from '../../settings/mutator';
import { showValue } from '../../settings/typed-values';
import { areExclusive, operandOf, otherTests, testedBy, testOf } from './rules';

/** Text is ordered by letter, so "9" > "160". The other tests are loose, or convert their operand. */
const ORDERING = ['lt', 'lte', 'gt', 'gte', 'btwn'];

function operands(mutate: Mutate, rule: JsonObject, index: number): Wording[] {
  const test = textIn(rule.t);
  const settings = mutate('SwitchOperand');
  const operand = (key: 'v' | 'v2'): Excerpt => {
    const { value, type } = operandOf(rule, key);
    const typed = {
      value,
      type: test === 'regex' && type === 'str' ? 're' : type,
      valuePath: ['rules', index, key],
      typePath: ['rules', index, `${key}t`],
    };
    return settings.typed(typed, ORDERING.includes(test) ? 'SwitchOperandType' : undefined);
  };
  if (testOf(rule).check || test === 'else') return [];
  if (test === 'btwn' || test === 'index') return [operand('v'), 'and', operand('v2')];
  if (test === 'regex') {
    const [text, other] = rule.case ? ['in any case', 'in this case'] : ['in this case', 'in any case'];
    const hasLetters = /\p{L}/u.test(textIn(rule.v).replace(/\\./g, ''));
    return [
      operand('v'),
      settings.choice(['rules', index, 'case'], text, hasLetters ? [[!rule.case, other]] : []),
    ];
  }
  if (test !== 'istype') return [operand('v')];
  const other = rule.v === 'string' ? 'number' : 'string';
  return [settings.choice(['rules', index], textIn(rule.v), [[{ t: test, v: other, vt: other }, other]])];
}

function ruleLine(mutate: Mutate, rule: JsonObject, index: number): Excerpt {
  const operator = mutate('SwitchOperator').choice(
    ['rules', index, 't'],
    testOf(rule).text,
    otherTests(rule),
  );
  return concat([`rule ${index + 1}: `, phrase(operator, ...operands(mutate, rule, index))]);
}

export function switchLines(node: FlowNode, mutate: Mutate): Excerpt[] {
  const rules = objectsIn(node.rules);
  const { value, type } = testedBy(node);
  const typed = { value, type, valuePath: ['property'], typePath: ['propertyType'] };
  // Reading another message property would only repeat what the rules' mutants show.
  const property = type === 'msg' ? showValue(value, type) : mutate('SwitchProperty').typed(typed);
  // The node compares loosely with "false", after a default for whatever is falsy.
  const checkAll = mutate('SwitchCheckAll').toggle(
    'checkall',
    node.checkall !== 'false',
    ['true', 'check all rules'],
    ['false', 'stop after the first match'],
  );
  return [
    phrase('test', property),
    ...rules.map((rule, index) => ruleLine(mutate, rule, index)),
    areExclusive(rules) ? concat([checkAll.text]) : checkAll,
  ];
}
