import { parseDuration } from '../events/duration';
import { isJsonObject, type Json } from '../input/json';
import type { Starter, StarterLine } from '../mutation/subject';
import type { FlowNode } from './flow-node';
import { kindOf } from './mocks/families/table';
import { mapFlow, objectsIn, textIn, type MutationContext } from './mutants/flow-map';
import type { FlowPlan } from './plan';

const GAP_MS = 1000;
const MAX_SOURCES = 100;
const MAX_WAIT_MS = 3_600_000;
const LOOKAHEAD_NODES = 8;
/** These tell of other nodes, and no device feeds them. */
const INNER_SOURCES = new Set(['catch', 'status', 'complete']);

/** A first scenario: one event for each source, with a payload that the nodes after it seem to look for. */
export function starterFor(plan: FlowPlan, context: MutationContext): Starter {
  const { live } = mapFlow(plan.flow, context);
  const nodes = [...live.values()];
  const sources = nodes
    .filter((node) => (plan.isSource(node) || isWidget(node)) && !INNER_SOURCES.has(node.type))
    .filter((node) => node.wires?.flat().length)
    .slice(0, MAX_SOURCES);
  const lines = sources.map((source, index): StarterLine => ({
    time: (index + 1) * GAP_MS,
    ...eventFor(source, plan, samplePayload(source, live)),
    comment: plan.placeOf(source.id),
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

function isWidget(node: FlowNode): boolean {
  return kindOf(node.type)?.direction === 'widget';
}

function eventFor(source: FlowNode, plan: FlowPlan, payload: Json): Omit<StarterLine, 'time'> {
  const channel = plan.channels.of(source.id);
  const topic = textIn(source.topic);
  if (source.type === 'inject') return { channel };
  // A button and a switch know their own payloads.
  if (isWidget(source) && /button|switch/.test(source.type)) return { channel, data: {} };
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

function samplePayload(source: FlowNode, live: Map<string, FlowNode>): Json {
  const ahead = new Set([source]);
  for (const node of ahead) {
    const sample = wantedBy(node);
    if (sample !== undefined) return sample;
    const next = (node.wires ?? []).flat().flatMap((id) => live.get(id) ?? []);
    for (const other of next) if (ahead.size <= LOOKAHEAD_NODES) ahead.add(other);
  }
  return 1;
}

function wantedBy(node: FlowNode): Json | undefined {
  if (node.type === 'switch' && /^payload(\.\w+)*$/.test(textIn(node.property))) {
    const [{ t, v, vt } = {}] = objectsIn(node.rules);
    const operand = vt === 'num' ? Number(v) + (t === 'gt' ? 1 : 0) - (t === 'lt' ? 1 : 0) : (v ?? 1);
    return nested([textIn(node.property)], t === 'true' || t === 'false' ? t === 'true' : operand);
  }
  const paths = [...textIn(node.func).matchAll(/\bmsg\.(payload(?:\.\w+\b(?!\())+)/g)].map(
    ([, path = '']) => path,
  );
  return paths.length > 0 ? nested(paths, 1) : undefined;
}

/** The payload that has `value` at each of these paths. */
function nested(paths: string[], value: Json): Json {
  const place = (into: Json | undefined, [key, ...rest]: string[]): Json => {
    if (key === undefined) return isJsonObject(into) ? into : value;
    const object = isJsonObject(into) ? into : {};
    return { ...object, [key]: place(Object.hasOwn(object, key) ? object[key] : undefined, rest) };
  };
  return paths.reduce<Json>((payload, path) => place(payload, path.split('.').slice(1)), null);
}

function waitOf(node: FlowNode): number {
  if (node.type === 'trigger') return parseDuration(`${textIn(node.duration)}${textIn(node.units)}`) ?? 0;
  if (node.type === 'delay') return parseDuration(`${textIn(node.timeout)}${textIn(node.timeoutUnits)}`) ?? 0;
  return node.type === 'join' ? (parseDuration(`${textIn(node.timeout)}s`) ?? 0) : 0;
}
