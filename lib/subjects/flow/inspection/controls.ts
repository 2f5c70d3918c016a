// Nodes that wait for messages which the nodes before them never send: a reset, a change, a pause, or the parts of a join.
import type { Doubt } from '../../../kernel/subject/evidence';
import { numberIn, objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodePoint } from '../model/points';
import type { FlowPlan } from '../plan';
import { millisecondsIn } from '../settings/typed-values';
import { feedersOf, nodesBefore } from './wiring';

const KEEPS_TOPIC = /^(switch|delay|rbe|json|range|junction|smooth|link out|template|function|change)$/;
const TOPIC_IN_CODE = /\btopic ?[:=] ?(["'])([^"']*)\1(?=\s*[,;}\n]|$)/g;
const RESET_IN_CODE = /\bpayload(?:\.reset ?=[^=]| ?[:=] ?(?:["']reset["']|\{\s*["']?reset\b))/;

/** The topics that a node's messages may have, if its text and that of the nodes before it tell. */
function topicsOf(node: FlowNode, plan: FlowPlan, seen = new Set<FlowNode>()): string[] | undefined {
  if (seen.has(node)) return [];
  seen.add(node);
  const topic = textIn(node.topic);
  if (node.type === 'mqtt in') return /^[^+#$]+$/.test(topic) && !node.inputs ? [topic] : undefined;
  if (node.type === 'inject') {
    const own = objectsIn(node.props).find(({ p }) => p === 'topic');
    return (own?.vt ?? 'str') === 'str' ? [textIn(own?.v) || topic] : undefined;
  }
  if (!KEEPS_TOPIC.test(node.type)) return undefined;
  const rules = node.type === 'change' ? objectsIn(node.rules) : [];
  const rule = rules.findLast(({ p, to }) => p === 'topic' || to === 'topic');
  if (rule) return rule.t === 'set' && rule.tot === 'str' ? [textIn(rule.to)] : undefined;
  const code = textIn(node.func);
  const own = [...code.matchAll(TOPIC_IN_CODE)].map(([, , name = '']) => name);
  const isOpen = /\btopic\b|\bmsg ?=[^=]|\.get\(|assign|\.\.\./.test(code.replace(TOPIC_IN_CODE, ''));
  if (isOpen || node.field === 'topic' || node.property === 'topic') return undefined;
  const passes = node.type !== 'function' || /\bmsg\b(?!\.)/.test(code);
  const given = passes ? topicsInto(node, plan, seen) : [];
  return given && [...own, ...given];
}

function topicsInto(node: FlowNode, plan: FlowPlan, seen?: Set<FlowNode>): string[] | undefined {
  const all = feedersOf(plan, node).map((feeder) => topicsOf(feeder, plan, seen ?? new Set([node])));
  return all.length > 0 && all.every((topics) => topics !== undefined) ? all.flat() : undefined;
}

function unfilledJoin(node: FlowNode, plan: FlowPlan): Doubt[] {
  const count = numberIn(node.count) ?? 0;
  const isByTopic = node.mode === 'custom' && node.build === 'object' && (node.key || 'topic') === 'topic';
  if (!isByTopic || numberIn(node.timeout)) return [];
  const topics = new Set(topicsInto(node, plan));
  const isKnown = topicsInto(node, plan) && !/\bcomplete\b/.test(JSON.stringify(nodesBefore(plan, node)));
  if (!isKnown || topics.size >= count) return [];
  return [
    {
      kind: 'dead',
      element: node.id,
      key: `${node.id} count`,
      text: `waits for ${count} different topics, and never sends, because the nodes before it give ${topics.size || 'none'}`,
      cure: 'Give each input a topic of its own, and set the count to their number.',
      shownBy: [nodePoint(node.id)],
    },
  ];
}

function putsResetInPayload({ type, func, rules, payload }: FlowNode): boolean {
  if (type === 'function') return RESET_IN_CODE.test(textIn(func));
  if (type === 'inject') return payload === 'reset';
  return (
    type === 'change' &&
    objectsIn(rules).some(
      ({ t, p, to }) => t === 'set' && (p === 'payload.reset' || (p === 'payload' && to === 'reset')),
    )
  );
}

function setsReset({ func, rules, props }: FlowNode): boolean {
  const code = textIn(func).replace(new RegExp(RESET_IN_CODE, 'g'), '');
  return /\breset\b/.test(code) || [...objectsIn(rules), ...objectsIn(props)].some(({ p }) => p === 'reset');
}

function misplacedResets(node: FlowNode, plan: FlowPlan): Doubt[] {
  // A delay that gets nothing else is meant to pass the word on.
  const isTimer = node.type === 'trigger' || (node.type === 'delay' && feedersOf(plan, node).length > 1);
  if (!isTimer || node.reset === 'reset') return [];
  return feedersOf(plan, node)
    .filter((feeder) => putsResetInPayload(feeder) && !setsReset(feeder))
    .map((feeder) => ({
      kind: 'dead',
      element: feeder.id,
      key: `${feeder.id} reset`,
      text: `puts its reset into the payload, so ${plan.placeOf(node.id)} takes it for a start`,
      cure: 'Set `msg.reset`.',
      shownBy: [feeder, node].map(({ id }) => nodePoint(id)),
    }));
}

/** It says why a node sends once at most. `before` are all the nodes before it, and there is at least one. */
function whyItStops(
  node: FlowNode,
  before: FlowNode[],
  plan: FlowPlan,
): [text: string, cure: string] | undefined {
  const [feeder, other] = feedersOf(plan, node);
  if (node.type === 'rbe') {
    const rule = objectsIn(feeder?.type === 'change' && !other ? feeder.rules : []).at(-1);
    const isConstant =
      rule?.t === 'set' &&
      rule.p === (node.property || 'payload') &&
      /^(str|num|bool)$/.test(textIn(rule.tot));
    const isOneStream = node.septopics === false || new Set(topicsInto(node, plan)).size === 1;
    return feeder && isConstant && isOneStream && node.func === 'rbe'
      ? [
          `passes only its first message, because ${plan.placeOf(feeder.id)} always sends the same value`,
          'Put the filter before that node, or reset it.',
        ]
      : undefined;
  }
  if (node.reset || node.overrideDelay) return undefined;
  if (numberIn(node.duration) === 0 && (node.bytopic || 'all') === 'all')
    return [
      'waits to be reset, and no node before it sets `msg.reset`, so it sends only once',
      'Send it `msg.reset`, or give it a payload to reset on.',
    ];
  const period = feeder?.type === 'inject' && before.length === 1 ? millisecondsIn(feeder.repeat, 's') : 0;
  const isHeld =
    String(node.extend) === 'true' && period > 0 && period < millisecondsIn(node.duration, node.units);
  return feeder && isHeld && node.op2type !== 'nul'
    ? [
        `never ends its wait, because ${plan.placeOf(feeder.id)} extends it each time`,
        'Do not extend the wait, or make it shorter.',
      ]
    : undefined;
}

function stopped(node: FlowNode, plan: FlowPlan): Doubt[] {
  if (!/^(rbe|trigger)$/.test(node.type) || !node.wires?.flat().length) return [];
  const before = nodesBefore(plan, node);
  // A subflow, a link or a package may bring a reset from anywhere.
  const isKnown = before.every(({ type }) => KEEPS_TOPIC.test(type) || /^(inject|mqtt in)$/.test(type));
  const isOpen = !isKnown || before.length === 0 || plan.ofType('subflow').some(({ id }) => id === node.z);
  const [text, cure] =
    isOpen || /reset/i.test(JSON.stringify(before)) ? [] : (whyItStops(node, before, plan) ?? []);
  return text && cure
    ? [{ kind: 'dead', element: node.id, key: `${node.id} once`, text, cure, shownBy: [nodePoint(node.id)] }]
    : [];
}

export const unmetControls = (nodes: FlowNode[], plan: FlowPlan): Doubt[] =>
  nodes.flatMap((node) => [
    ...(node.type === 'join' ? unfilledJoin(node, plan) : []),
    ...misplacedResets(node, plan),
    ...stopped(node, plan),
  ]);
