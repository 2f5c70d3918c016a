// Properties that one node writes and another reads under a slightly different name.
import type { Doubt, Reading } from '../../../kernel/subject/evidence';
import { quoted } from '../analysis/conditions/log';
import { pathOf } from '../analysis/inputs/values';
import { propertiesIn, type PropertyUse } from '../languages/javascript/properties';
import { objectsIn, textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodePoint } from '../model/points';

import type { FlowPlan } from '../plan';
import { isMisspelling } from './spelling';
import { leadsTo } from './wiring';

/** Node-RED's own nodes set or read these, with no setting that names them. */
const USUAL = [
  'payload',
  'topic',
  'reset',
  'delay',
  'statusCode',
  'headers',
  'filename',
  'retain',
  'complete',
  'method',
];
const USES_CONTEXT = /\b(flow|global)\.[gs]et\b/;
const WORD = /[A-Za-z_]\w+/g;

type Use = PropertyUse & { node: FlowNode };

function usesIn(node: FlowNode): Use[] {
  if (node.type === 'function') return propertiesIn(node).map((use) => ({ ...use, node }));
  const named = (path: unknown, isWrite: boolean): Use[] =>
    pathOf(String(path)).map((name, at, all) => ({
      name,
      node,
      isWrite: isWrite && at === all.length - 1,
      isOfMessage: at === 0,
    }));
  if (node.type === 'switch' && (node.propertyType ?? 'msg') === 'msg') return named(node.property, false);
  const mentioned = (text: string): Use[] =>
    (text.match(WORD) ?? []).map((name) => ({ name, node, isWrite: false }));
  if (node.type === 'template')
    return mentioned(
      textIn(node.template)
        .match(/\{\{.*?\}\}/g)
        ?.join() ?? '',
    );
  return objectsIn(node.type === 'change' ? node.rules : node.props).flatMap(
    ({ t = 'set', p, pt = 'msg', to, tot }) => [
      ...(pt === 'msg' ? named(p, t === 'set') : []),
      ...(tot === 'msg' ? named(to, t === 'move') : tot === 'jsonata' ? mentioned(textIn(to)) : []),
    ],
  );
}

/** `msg.delay` counts only in a node that is set to obey it. */
function ignoredDelays(writes: Use[], reads: Use[], nodes: FlowNode[], plan: FlowPlan): Doubt[] {
  const timers = nodes.filter(
    ({ type, pauseType }) => type === 'trigger' || (type === 'delay' && /^delay/.test(textIn(pauseType))),
  );
  const readers = reads.flatMap(({ name, node }) => (name === 'delay' ? node : []));
  return writes.flatMap(({ name, isOfMessage, node }): Doubt | [] => {
    const isAfter = (other: FlowNode): boolean => other !== node && leadsTo(plan, node, other);
    const after = name === 'delay' && isOfMessage && !readers.some(isAfter) ? timers.filter(isAfter) : [];
    const [timer] = after;
    if (!timer || after.some(({ pauseType, overrideDelay }) => pauseType === 'delayv' || overrideDelay))
      return [];
    return {
      kind: 'dead',
      element: timer.id,
      key: `${timer.id} delay`,
      text: `keeps to its own time, and ignores the \`msg.delay\` that ${plan.placeOf(node.id)} sets`,
      cure: 'In that node, choose to override the delay with `msg.delay`.',
      shownBy: [node, timer].map(({ id }) => nodePoint(id)),
    };
  });
}

export function readProperties(nodes: FlowNode[], plan: FlowPlan): Pick<Reading, 'doubts' | 'unset'> {
  const uses = nodes.flatMap(usesIn);
  // A name that stands anywhere else in the file may be used there, as in a dashboard's template.
  const counts = new Map<string, number>();
  for (const word of JSON.stringify(plan.file.nodes)
    .replace(/\\[nt]/g, ' ')
    .match(WORD) ?? [])
    counts.set(word, (counts.get(word) ?? 0) + 1);
  const [writes, reads] = [true, false].map((wanted) => uses.filter(({ isWrite }) => isWrite === wanted)) as [
    Use[],
    Use[],
  ];
  const onlyIn = (some: Use[]): Use[] => {
    const own = new Map<string, number>();
    for (const { name } of some) own.set(name, (own.get(name) ?? 0) + 1);
    return some.filter(({ name }) => !USUAL.includes(name) && own.get(name) === counts.get(name));
  };
  const doubt = ({ node, name }: Use, text: string): Doubt => ({
    kind: 'dead',
    element: node.id,
    key: name,
    text,
    cure: 'Use one spelling.',
    shownBy: [nodePoint(node.id)],
  });
  const usualLike = ({ name, isOfMessage }: Use): string | undefined =>
    isOfMessage
      ? USUAL.find((usual) => name[0]?.toLowerCase() === usual[0] && isMisspelling(name, usual, 4))
      : undefined;

  // Code often turns one style of names into another on purpose.
  const isSlip = (write: Use, read: Use): boolean =>
    isMisspelling(write.name, read.name) &&
    ((write.isOfMessage && read.isOfMessage) ||
      (write.node !== read.node && write.name.includes('_') === read.name.includes('_'))) &&
    ([write, read].every(({ node }) => USES_CONTEXT.test(textIn(node.func))) ||
      leadsTo(plan, write.node, read.node));
  const paired = new Set<string>();

  const unread = onlyIn(writes).flatMap((write) => {
    const read = reads.find((each) => isSlip(write, each));
    const [start, usual] = [`sets ${quoted(write.name)}, which nothing reads`, usualLike(write)];
    if (!read) return usual ? doubt(write, `${start}; Node-RED's nodes read ${quoted(usual)}`) : [];
    paired.add(read.name);
    return doubt(write, `${start}; ${plan.placeOf(read.node.id)} reads ${quoted(read.name)}`);
  });
  const unwritten = onlyIn(reads).flatMap((read) => {
    if (paired.has(read.name)) return [];
    const write = writes.find((each) => isSlip(each, read));
    const [start, usual] = [`reads ${quoted(read.name)}, which nothing sets`, usualLike(read)];
    if (!write) return usual ? doubt(read, `${start}; Node-RED's nodes set ${quoted(usual)}`) : [];
    return doubt(read, `${start}; ${plan.placeOf(write.node.id)} sets ${quoted(write.name)}`);
  });
  const explained = new Set([...paired, ...unwritten.map(({ key }) => key)]);
  const unset = onlyIn(reads).flatMap(({ name }) => (explained.has(name) ? [] : name));
  return {
    doubts: [...unread, ...unwritten, ...ignoredDelays(writes, reads, nodes, plan)],
    unset: [...new Set(unset)],
  };
}
