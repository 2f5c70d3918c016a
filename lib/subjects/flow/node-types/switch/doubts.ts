// Rules of a switch node that cannot do what they say.
import type { JsonObject } from '../../../../base/input/json';
import type { Doubt } from '../../../../kernel/subject/evidence';
import { quoted } from '../../analysis/conditions/log';
import { covers, holeIn } from '../../analysis/spans';
import { numberIn, objectsIn, textIn } from '../../model/flow-map';
import type { FlowNode } from '../../model/flow-node';
import { nodePoint } from '../../model/points';
import { isWired } from '../node-type';
import { matchesOf, operandOf, testOf } from './rules';

const wordsOf = (rule: JsonObject): string =>
  quoted(
    [testOf(rule).text, textIn(rule.v), rule.t === 'btwn' ? `and ${textIn(rule.v2)}` : ''].join(' ').trim(),
  );

/** The editor's default type is text, and the node compares a number with it as a number. */
const asNumeric = (rule: JsonObject): JsonObject =>
  rule.vt === 'str' && numberIn(rule.v) !== undefined ? { ...rule, vt: 'num' } : rule;

function takesAllOf(earlier: JsonObject, later: JsonObject): boolean {
  const [one, other] = [earlier, later].map((rule) => matchesOf(asNumeric(rule)));
  const isTruth = [earlier, later].some(({ t }) => t === 'true' || t === 'false');
  if (
    earlier.t === 'cont' &&
    /^(eq|cont)$/.test(textIn(later.t)) &&
    earlier.vt === 'str' &&
    later.vt === 'str'
  )
    return textIn(later.v).includes(textIn(earlier.v));
  if (isTruth || one === undefined || other === undefined)
    return JSON.stringify(earlier) === JSON.stringify(later);
  return typeof one === 'string' || typeof other === 'string' ? one === other : covers(one, other);
}

function holeDoubts(node: FlowNode): Doubt[] {
  const matches = objectsIn(node.rules).map((rule) => matchesOf(asNumeric(rule)));
  const spans = matches.filter((match) => typeof match === 'object');
  const hole =
    spans.length === matches.length && holeIn(spans, `${textIn(node.property)} ${textIn(node.name)}`);
  if (!hole) return [];
  const text = `has a set of rules that ${hole.text}`;
  return [{ ...hole, kind: 'gap', element: node.id, key: 'hole', text, shownBy: [nodePoint(node.id)] }];
}

export const switchDoubts = (node: FlowNode): Doubt[] => [...ruleDoubts(node), ...holeDoubts(node)];

function ruleDoubts(node: FlowNode): Doubt[] {
  const [rules, element] = [objectsIn(node.rules), node.id];
  const stopsAtFirst = String(node.checkall) === 'false';
  const truth = (index: number): string => `true:${element}:${index}`;
  return rules.flatMap((rule, index): Doubt | [] => {
    const about = { kind: 'dead' as const, element, key: wordsOf(rule), shownBy: [nodePoint(element)] };
    const later = rules.findIndex((other, at) => at > index && other.t !== 'else' && isWired(node, at));
    if (rule.t === 'else' && later !== -1 && (stopsAtFirst || isWired(node, index))) {
      const result = stopsAtFirst
        ? 'that rule is never tested'
        : 'a message that matches that rule leaves by both outputs';
      return {
        ...about,
        text: `has "otherwise" before ${wordsOf(rules[later] ?? {})}, so ${result}`,
        cure: 'Move "otherwise" to the end of the rules.',
        isCertain: stopsAtFirst,
        shownBy: stopsAtFirst ? about.shownBy : [truth(index), truth(later)],
      };
    }
    const taker =
      stopsAtFirst && rules.slice(0, index).find((other) => other.t !== 'else' && takesAllOf(other, rule));
    if (taker) {
      const text = `never comes to its rule ${wordsOf(rule)}, because ${wordsOf(taker)} comes first and takes all its values`;
      return {
        ...about,
        text,
        cure: 'Put the narrower rule first.',
        isCertain: isWired(node, index),
        refutedBy: truth(index),
      };
    }
    const [from = 0, to = 0] = (['v', 'v2'] as const).map((key) => numberIn(operandOf(rule, key).value));
    const isHour =
      /hour|time/i.test(`${textIn(node.property)} ${textIn(node.name)}`) || /night/i.test(textIn(node.name));
    if (rule.t !== 'btwn' || !isHour || from <= to || from > 24 || rule.v2t !== 'num') return [];
    const text = `has ${wordsOf(rule)}, which matches the hours from ${to} to ${from} and does not run past midnight`;
    return { ...about, kind: 'clock', text, cure: `Use two rules, \`>= ${from}\` and \`< ${to}\`.` };
  });
}
