import type { JsonObject } from '../../../../base/input/json';
import { quote } from '../../../../base/text/splice';
import { concat, phrase, replaceable, type Excerpt, type Wording } from '../../analysis/mutations/excerpt';
import { remove, set } from '../../model/edits';
import { objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import type { Mutate } from '../../settings/mutator';
import { showValue } from '../../settings/typed-values';

/** The first change nodes had one rule, in settings of the node itself. */
function oldRule(node: FlowNode): JsonObject {
  return {
    t: node.action === 'replace' ? 'set' : textIn(node.action),
    p: textIn(node.property),
    from: textIn(node.from),
    to: textIn(node.to),
    re: node.reg === null || Boolean(node.reg),
  };
}

function ruleParts(mutate: Mutate, rule: JsonObject, index: number): Wording[] {
  const field = (key: string, type: string, value = textIn(rule[key]), operator = 'ChangeValue'): Excerpt => {
    const typed = { value, type, valuePath: ['rules', index, key], typePath: ['rules', index, `${key}t`] };
    return mutate(operator).typed(typed, 'ChangeValueType');
  };
  // Writing to another message property would do what removing the rule does.
  const property = (key: string): Wording => {
    const type = textIn(rule[`${key}t`]) || 'msg';
    return type === 'msg' ? showValue(textIn(rule[key]), type) : field(key, type, undefined, 'ChangeScope');
  };
  const to = textIn(rule.to);
  const toType = textIn(rule.tot) || 'str';
  switch (rule.t) {
    case 'set': {
      const isOldReference = !rule.tot && to.startsWith('msg.');
      return [
        'set',
        property('p'),
        'to',
        isOldReference ? field('to', 'msg', to.slice(4)) : field('to', toType),
      ];
    }
    case 'change': {
      const from = field('from', rule.re ? 're' : textIn(rule.fromt) || 'str');
      return ['in', property('p'), 'replace', from, 'with', field('to', toType)];
    }
    case 'move': {
      const copy = {
        t: 'set',
        p: to,
        pt: textIn(rule.tot) || 'msg',
        to: textIn(rule.p),
        tot: textIn(rule.pt) || 'msg',
      };
      const verb = mutate('ChangeRule').choice(['rules', index], 'move', [[copy, 'copy']]);
      return [verb, property('p'), 'to', property('to')];
    }
    default:
      return [textIn(rule.t), property('p')];
  }
}

function ruleLine(node: FlowNode, mutate: Mutate, rule: JsonObject, index: number): Excerpt {
  const words = concat(ruleParts(mutate, rule, index), ' ');
  const removal = {
    operator: 'ChangeRule',
    replacement: '(removed)',
    description: `the rule ${quote(words.text)} was removed`,
    edits: [remove(node, ['rules', index])],
  };
  return concat([`rule ${index + 1}: `, phrase(replaceable(words, [removal]))]);
}

export function changeLines(node: FlowNode, mutate: Mutate): Excerpt[] {
  if (node.rules) return objectsIn(node.rules).map((rule, index) => ruleLine(node, mutate, rule, index));
  const rule = oldRule(node);
  const { text, mutations } = ruleLine(node, mutate, rule, 0);
  const upgrade = set(node, ['rules'], [rule]);
  return [
    { text, mutations: mutations.map((mutation) => ({ ...mutation, edits: [upgrade, ...mutation.edits] })) },
  ];
}
