// The comparisons of Home Assistant nodes: "if state", constraints, rules and what a node waits for.
import type { JsonObject, JsonPath } from '../../../../base/input/json';
import type { Doubt } from '../../../../kernel/subject/evidence';
import type { Comparison } from '../../../../kernel/subject/hints';
import type { HintContext } from '../../analysis/inputs/context';
import { readEntity, statesInPlaceOf } from '../../analysis/inputs/entity';
import { constant, pathOf, UNDECIDED, type Test, type Value } from '../../analysis/inputs/values';
import { phrase, type Excerpt } from '../../analysis/mutations/excerpt';
import { numberIn, objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Choice, Mutate } from '../../settings/mutator';
import { readValue } from '../../settings/typed-values';
import { keyIn, selectorsOf } from './entities';
import { dataOf, functionsFor } from './reading';

export interface Condition {
  /** What is tested, as it reads. */
  subject: string;
  /** The property of the entity that is tested, and the entity if it is not the node's own. */
  property: string;
  other?: string;
  /** The settings that hold it, and where those are in the node. */
  owner: Partial<JsonObject>;
  path: JsonPath;
  /** With no `operator`, it is always "is". */
  keys: { operator?: string; value: string; type: string };
}

/** How each operator reads, and those that it is mistaken for. */
const OPERATORS = new Map<string, [text: string, others: string[], hint?: Comparison['operator']]>([
  ['is', ['is', ['is_not'], '=']],
  ['is_not', ['is not', ['is'], '!=']],
  ['lt', ['<', ['lte', 'gte'], '<']],
  ['lte', ['<=', ['lt', 'gt'], '<=']],
  ['gt', ['>', ['gte', 'lte'], '>']],
  ['gte', ['>=', ['gt', 'lt'], '>=']],
  ['includes', ['in', ['does_not_include'], '=']],
  ['does_not_include', ['not in', ['includes'], '!=']],
  ['cont', ['contains', ['is'], 'contains']],
  ['starts_with', ['starts with', ['is'], 'starts']],
]);
const SPELLINGS = new Map(
  Object.entries({ '<': 'lt', less_than: 'lt', '<=': 'lte', '>': 'gt', greater_than: 'gt', '>=': 'gte' }),
);

export function operatorOf({ owner, keys }: Condition): string {
  const saved = textIn(keys.operator && owner[keys.operator]) || 'is';
  return SPELLINGS.get(saved) ?? saved;
}

/** The node's "if state", if it has one. */
export function stateConditions(node: FlowNode): Condition[] {
  const value = keyIn(node, 'ifState', 'halt_if', 'haltifstate');
  const type = keyIn(node, 'ifStateType', 'halt_if_type');
  if (textIn(node[value]) === '' && node[type] !== 'habool') return [];
  // The package resets the operator of these two when it upgrades a node from before it had versions.
  const isReset = !node.version && value === 'halt_if';
  const operator = isReset ? undefined : keyIn(node, 'ifStateOperator', 'halt_if_compare');
  return [{ subject: 'state', property: 'state', owner: node, path: [], keys: { operator, value, type } }];
}

export function awaitedConditions(node: FlowNode): Condition[] {
  const subject = textIn(node.property);
  const keys = { operator: 'comparator', value: 'value', type: 'valueType' };
  return [{ subject, property: subject, owner: node, path: [], keys }];
}

/** The constraints of a `trigger-state` node, and the conditions of its own outputs. */
export function triggerConditions(node: FlowNode): Condition[] {
  return ['constraints', keyIn(node, 'customOutputs', 'customoutputs')].flatMap((list) =>
    objectsIn(node[list]).flatMap((owner, index) => {
      if (owner.comparatorPropertyType === 'always') return [];
      const property = textIn(owner.propertyValue ?? owner.comparatorPropertyValue);
      const other = owner.targetType === 'entity_id' ? textIn(owner.targetValue) : '';
      const type = list === 'constraints' ? 'comparatorValueDatatype' : 'comparatorValueDataType';
      return {
        subject: `${other} ${property}`.trim(),
        property,
        other,
        owner,
        path: [list, index],
        keys: { operator: 'comparatorType', value: 'comparatorValue', type },
      };
    }),
  );
}

export function ruleConditions(node: FlowNode): Condition[] {
  const keys = { operator: 'logic', value: 'value', type: 'valueType' };
  return objectsIn(node.rules).map((owner, index) => ({
    subject: textIn(owner.property),
    property: textIn(owner.property),
    owner,
    path: ['rules', index],
    keys,
  }));
}

const isList = (operator: string): boolean => operator.includes('include');
const itemsIn = (list: string): string[] => list.split(',').map((item) => item.trim());

function operand(condition: Condition, mutate: Mutate): Excerpt | string {
  const { owner, path, keys } = condition;
  const operands = mutate('HomeOperand');
  const [value, type] = [textIn(owner[keys.value]), textIn(owner[keys.type]) || 'str'];
  const valuePath = [...path, keys.value];
  if (type === 'habool') return 'a "true" state';
  if (!isList(operatorOf(condition)) || !['str', 'num', 'list'].includes(type))
    return operands.input(keys.value, keys.type, owner, path);
  const items = itemsIn(value);
  if (items.length === 1) return operands.typed({ value, type: 'str', valuePath });
  return operands.choice(
    valuePath,
    items.join(','),
    items.map((_, index) => items.toSpliced(index, 1).join(',')),
  );
}

export function conditionLine(condition: Condition, mutate: Mutate, words = 'if'): Excerpt {
  const { subject, owner, path, keys } = condition;
  const operators = mutate('HomeOperator');
  const operator = operatorOf(condition);
  if (operator === 'jsonata')
    return phrase(
      words,
      operators.typed({
        value: textIn(owner[keys.value]),
        type: 'jsonata',
        valuePath: [...path, keys.value],
      }),
    );
  const [text, others] = OPERATORS.get(operator) ?? [operator, []];
  const choices = others.map((other): Choice => [other, OPERATORS.get(other)?.[0] ?? other]);
  const shown = keys.operator ? operators.choice([...path, keys.operator], text, choices) : text;
  return phrase(words, subject, shown, operand(condition, mutate));
}

/** A test for a state that none of the node's entities ever has, such as "open" for a door's `binary_sensor`. */
export function stateDoubts(node: FlowNode, condition: Condition): Doubt[] {
  const { property, other, owner, keys } = condition;
  const [text, type] = [textIn(owner[keys.value]), textIn(owner[keys.type]) || 'str'];
  const isText = type === 'str' && (node[keyIn(node, 'stateType', 'state_type')] || 'str') === 'str';
  if (!isText || !/^is(_not)?$/.test(operatorOf(condition)) || !/^((new|old)_state\.)?state$/.test(property))
    return [];
  const ids = other ? [other] : selectorsOf(node).map(({ text, kind }) => (kind === 'entity' ? text : ''));
  const [states, ...others] = ids.map((id) => statesInPlaceOf(id, text));
  if (!states || others.includes(undefined) || /[{$]/.test(text)) return [];
  return [
    {
      kind: 'dead',
      element: node.id,
      key: `${property} ${text}`,
      text: `tests ${ids[0]} for "${text}", a state that it never has`,
      cure: `Use the state itself, and not the word that a dashboard shows: ${states.map((state) => `"${state}"`).join(', ')}.`,
    },
  ];
}

/** Notes the comparison, and gives its outcomes. */
export function testOf(condition: Condition, own: Value, msg: Value, context: HintContext): Test {
  const { findings } = context;
  const { property, other, owner, keys } = condition;
  const entity = other ? readEntity(other, context) : own;
  const functions = functionsFor(dataOf(entity), context);
  const [name, text, type] = [
    operatorOf(condition),
    textIn(owner[keys.value]),
    textIn(owner[keys.type]) || 'str',
  ];
  if (name === 'jsonata') return findings.truthOf(context.jsonata(text, msg, functions));
  const [, , operator] = OPERATORS.get(name) ?? [];
  if (!operator) return UNDECIDED;
  const tested = findings.member(entity, ...pathOf(property.replace(/^(new|old)_state\./, '')));
  let operands: Value;
  if (type === 'habool') operands = constant(true);
  else if (/^(entity|prevEntity)$/.test(type)) operands = findings.member(own, ...pathOf(text));
  else if (!/^(str|num|list)$/.test(type)) operands = readValue(text, type, msg, context, functions);
  else operands = (isList(name) ? itemsIn(text) : [text]).flatMap((item) => constant(numberIn(item) ?? item));
  const test = findings.compare(type === 're' && operator === '=' ? 'contains' : operator, tested, operands);
  // The earlier state is that of an earlier line.
  return property.startsWith('old_state') ? UNDECIDED : test;
}
