import type { JsonObject } from '../../../../base/input/json';
import type { HintContext } from '../../analysis/inputs/context';
import { CERTAINTY, TYPE_SAMPLES } from '../../analysis/inputs/shape';
import * as values from '../../analysis/inputs/values';
import { constant, type Test, type Value } from '../../analysis/inputs/values';
import { wordsOf } from '../../analysis/inputs/patterns';
import { comparisonOf } from '../../analysis/operators';
import { numberIn, objectsIn, textIn } from '../../model/flow-map';
import { readValue } from '../../settings/typed-values';
import { TRANSFORMER, type NodeType } from '../node-type';
import { switchClues } from './clues';
import { switchDoubts } from './doubts';
import { switchLines } from './mutants';
import { operandOf, testOf } from './rules';
import { watchSwitch } from './watch';

function ruleTest(rule: JsonObject, tested: Value, msg: Value, context: HintContext): Test {
  const { findings } = context;
  const test = textIn(rule.t);
  const operand = (key: 'v' | 'v2'): Value => {
    const { value, type } = operandOf(rule, key);
    // The node compares loosely, and the editor's default type is text.
    const isNumber = type === 'str' && test !== 'cont' && numberIn(value) !== undefined;
    return readValue(value, isNumber ? 'num' : type, msg, context);
  };
  const { symbol = '', countsParts } = testOf(rule);
  const comparison = test === 'cont' ? 'contains' : comparisonOf(symbol);
  if (comparison) return findings.compare(comparison, tested, operand('v'));
  if (test === 'true' || test === 'false') return findings.compare('=', tested, constant(test === 'true'));
  if (test === 'btwn')
    return values.bothOf(
      findings.compare('>=', tested, operand('v')),
      findings.compare('<=', tested, operand('v2')),
    );
  if (test === 'regex') return findings.compare('contains', tested, wordsOf(textIn(rule.v)));
  if (test === 'jsonata_exp') return findings.truthOf(operand('v'));
  if (test === 'hask') findings.mayBe(findings.member(tested, textIn(rule.v)), undefined);
  if (/^n?null$/.test(test) || rule.v === 'undefined') findings.mayBe(tested, undefined);
  if (/^n?empty$/.test(test)) {
    findings.expect(tested, 'example', CERTAINTY.guessed);
    for (const empty of ['', []]) findings.mayBe(tested, empty);
  }
  if (test === 'istype')
    for (const other of [TYPE_SAMPLES.get(rule.v) ?? null, 1, 'example']) findings.mayBe(tested, other);
  if (test === 'istype') findings.expect(tested, TYPE_SAMPLES.get(rule.v) ?? 1, CERTAINTY.guessed);
  if (countsParts) findings.count(Number(rule.v));
  return values.UNDECIDED;
}

export default {
  names: ['switch'],
  describe: ({ property }) => (textIn(property) ? `switch on ${textIn(property)}` : 'switch'),
  ...TRANSFORMER,
  mutants: switchLines,
  watch: watchSwitch,
  clues: switchClues,
  doubts: switchDoubts,
  read(node, msg, context) {
    const { findings } = context;
    const { guard } = findings;
    const tested = readValue(node.property, node.propertyType || 'msg', msg, context);
    let noneYet = values.decided(true);
    objectsIn(node.rules).forEach((rule, port) => {
      findings.guard = guard;
      const test = rule.t === 'else' ? noneYet : ruleTest(rule, tested, msg, context);
      if (findings.take(test.yes)) context.send(port, msg);
      noneYet = values.bothOf(noneYet, values.negated(test));
    });
  },
  drawing: { fill: '#e2d96e', icon: 'switch' },
} satisfies NodeType;
