import type { JsonObject } from '../../../../base/input/json';
import type { FlowNode } from '../../model/flow-node';
import { objectsIn, textIn, type FlowMap } from '../../model/flow-map';
import { concat, phrase, type Part, type Passage } from '../passage';
import { opposites } from '../vocabulary';
import { Settings, type Family, type Option } from './choices';
import { areExclusive, operandOf } from './switch-rules';
import { showValue, typedValue } from './values';

const TESTS = new Map(
  Object.entries({
    eq: '==',
    neq: '!=',
    lt: '<',
    lte: '<=',
    gt: '>',
    gte: '>=',
    btwn: 'is between',
    cont: 'contains',
    regex: 'matches',
    true: 'is true',
    false: 'is false',
    null: 'is null',
    nnull: 'is not null',
    empty: 'is empty',
    nempty: 'is not empty',
    istype: 'is of type',
    hask: 'has key',
    head: 'head',
    tail: 'tail',
    index: 'index between',
    jsonata_exp: 'JSONata',
    else: 'otherwise',
  }),
);
const OTHER_TESTS = new Map([
  ...opposites(['eq', 'neq'], ['true', 'false'], ['null', 'nnull'], ['empty', 'nempty'], ['head', 'tail']),
  ['lt', ['lte', 'gte']],
  ['lte', ['lt', 'gt']],
  ['gt', ['gte', 'lte']],
  ['gte', ['gt', 'lt']],
  ['cont', ['eq']],
]);
const WITHOUT_OPERAND = ['true', 'false', 'null', 'nnull', 'empty', 'nempty', 'else'];
/** Text is ordered by letter, so "9" > "160". The other tests are loose, or convert their operand. */
const ORDERING = ['lt', 'lte', 'gt', 'gte', 'btwn'];

function operands(node: FlowNode, map: FlowMap, rule: JsonObject, index: number): Part[] {
  const test = textIn(rule.t);
  const settings = new Settings(node, 'SwitchOperand');
  const operand = (key: 'v' | 'v2'): Passage => {
    const { value, type } = operandOf(rule, key);
    const typed = {
      value,
      type: test === 'regex' && type === 'str' ? 're' : type,
      valuePath: ['rules', index, key],
      typePath: ['rules', index, `${key}t`],
    };
    const retype = ORDERING.includes(test) ? 'SwitchOperandType' : undefined;
    return typedValue(node, map, typed, { operator: 'SwitchOperand', retype });
  };
  if (WITHOUT_OPERAND.includes(test)) return [];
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

function ruleLine(node: FlowNode, map: FlowMap, rule: JsonObject, index: number): Passage {
  const test = textIn(rule.t);
  const others = (OTHER_TESTS.get(test) ?? []).map((other): Option => [other, TESTS.get(other) ?? other]);
  const operator = new Settings(node, 'SwitchOperator').choice(
    ['rules', index, 't'],
    TESTS.get(test) ?? test,
    others,
  );
  return concat([`rule ${index + 1}: `, phrase(operator, ...operands(node, map, rule, index))]);
}

export const switchLines: Family = (node, map) => {
  const rules = objectsIn(node.rules);
  const value = textIn(node.property);
  const type = textIn(node.propertyType) || 'msg';
  const typed = { value, type, valuePath: ['property'], typePath: ['propertyType'] };
  // Reading another message property would only repeat what the rules' mutants show.
  const property =
    type === 'msg' ? showValue(value, type) : typedValue(node, map, typed, { operator: 'SwitchProperty' });
  // The node compares loosely with "false", after a default for whatever is falsy.
  const checkAll = new Settings(node, 'SwitchCheckAll').toggle(
    'checkall',
    node.checkall !== 'false',
    ['true', 'check all rules'],
    ['false', 'stop after the first match'],
  );
  return [
    phrase('test', property),
    ...rules.map((rule, index) => ruleLine(node, map, rule, index)),
    areExclusive(rules) ? concat([checkAll.text]) : checkAll,
  ];
};
