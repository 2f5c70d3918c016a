import { parseDuration } from '../../../base/time/duration';
import { isJsonObject, type Json } from '../../../base/input/json';
import type { Starter, StarterLine } from '../../../kernel/subject';
import type { FlowNode } from '../model/flow-node';
import { kindOf } from '../mocks/families/table';
import { mapFlow, objectsIn, textIn, type MutationContext } from '../model/flow-map';
import type { FlowPlan } from '../plan';
import { samplePayload } from './payload';

const GAP_MS = 1000;
const MAX_SOURCES = 100;
const MAX_WAIT_MS = 3_600_000;
/** These tell of other nodes, and no device feeds them. */
const INNER_SOURCES = new Set(['catch', 'status', 'complete']);

/** A first scenario: one event for each source, with a payload that the nodes after it seem to look for. */
export function starterFor(plan: FlowPlan, context: MutationContext): Starter {
  const { live } = mapFlow(plan.flow, context);
  const nodes = [...live.values()];
  const sources = sourcesOf(plan, live);
  const lines = sources.map((source, index): StarterLine => ({
    time: (index + 1) * GAP_MS,
    ...eventFor(source, plan, samplePayload(source, live)),
    comment:
      plan.placeOf(source.id) +
      (plan.undecidedTypes.includes(source.type)
        ? '; nothing is wired into it, so it is taken for a source'
        : ''),
  }));
  const wait = Math.min(
    MAX_WAIT_MS,
    nodes.reduce((longest, node) => Math.max(longest, waitOf(node)), 0),
  );
  lines.push({
    time: (sources.length + 1) * GAP_MS + wait,
    comment: 'the end, when the longest timer has run out',
  });
  return { lines, undecidedTypes: plan.undecidedTypes };
}

/** The nodes by which something comes in from outside. */
export function sourcesOf(plan: FlowPlan, live: Map<string, FlowNode>): FlowNode[] {
  // A node that is wired to its subflow's output has no wire of its own.
  const leaving = new Set(
    plan.flow
      .flatMap(({ out }) => objectsIn(out))
      .flatMap(({ wires }) => objectsIn(wires).map(({ id }) => id)),
  );
  return [...live.values()]
    .filter((node) => (plan.isSource(node) || isWidget(node)) && !INNER_SOURCES.has(node.type))
    .filter((node) => node.wires?.flat().length || leaving.has(node.id))
    .slice(0, MAX_SOURCES);
}

function isWidget(node: FlowNode): boolean {
  return kindOf(node.type)?.direction === 'widget';
}

export function eventFor(source: FlowNode, plan: FlowPlan, payload: Json): Omit<StarterLine, 'time'> {
  const channel = plan.channels.of(source.id);
  const topic = textIn(source.topic);
  if (source.type === 'inject') return { channel };
  // A button and a switch know their own payloads.
  if (/^ui.(button|switch)$/.test(source.type)) return { channel, data: {} };
  if (source.type === 'http in') {
    const url = textIn(source.url)
      .replace(/:\w+\??|\*/g, 'example')
      .replace(/^\/?/, '/');
    const fields = isJsonObject(payload) ? payload : {};
    return { channel, data: source.method === 'get' ? { url, query: fields } : { url, payload } };
  }
  if (source.type !== 'mqtt in' || /^$|\$/.test(topic)) return { channel, data: { payload } };
  return { data: { topic: topic.replace(/[+#]/g, 'example'), payload } };
}

function waitOf(node: FlowNode): number {
  if (node.type === 'trigger') return parseDuration(`${textIn(node.duration)}${textIn(node.units)}`) ?? 0;
  if (node.type === 'delay') return parseDuration(`${textIn(node.timeout)}${textIn(node.timeoutUnits)}`) ?? 0;
  return node.type === 'join' ? (parseDuration(`${textIn(node.timeout)}s`) ?? 0) : 0;
}
