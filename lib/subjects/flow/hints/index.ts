import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import type { Condition, InputHint, InputHints } from '../../../kernel/subject/hints';
import { Findings, type InputFindings } from '../analysis/inputs/findings';
import { fillWildcards, topicFor } from '../analysis/inputs/topics';
import { ANY, field, type InputTerm, type Value } from '../analysis/inputs/values';
import { mapFlow, textIn, type FlowMap, type MutationContext } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import { nodeTypeOf } from '../node-types';
import { FlowPlan } from '../plan';
import { eventFor, sourcesOf } from '../starter';
import { samplePayload } from '../starter/payload';
import { MessageTracer, type JsonataTrees } from './tracer';

const MAX_TOPICS_OF_A_SOURCE = 16;
const MAX_CONSTANTS = 1000;

/** A source, or one of the topics that it brings. */
interface WayIn {
  source: FlowNode;
  topic?: string;
}

/** What the text of a flow says about its inputs, found by following a message from each source. */
export function hintsFor(plan: FlowPlan, context: MutationContext, jsonata: JsonataTrees): InputHints {
  const map = mapFlow(plan.flow, context);
  const sources = sourcesOf(plan, map.live);
  // Each topic that the flow tells apart is a way in of its own, since its payload may have another shape.
  const first = trace(
    sources.map((source) => ({ source })),
    map,
    jsonata,
  );
  const ways = sources.flatMap((source, index) =>
    topicsOf(source, first.inputs[index] as InputFindings).map((topic) => ({ source, topic })),
  );
  const findings = trace(ways, map, jsonata);
  const inputs = ways.map((way, index) => inputHint(way, findings.inputs[index] as InputFindings, plan, map));
  const buttons = sources
    .filter((source) => nodeTypeOf(source).source?.whenPressed)
    .map(({ id }) => ({ channel: plan.channels.of(id), example: {} }));
  const conditions = [...findings.conditions.values()].flatMap((terms) => conditionOf(terms, findings));
  const ascending = (numbers: Set<number>): number[] => [...numbers].sort((one, other) => one - other);
  return {
    inputs: [...inputs, ...buttons],
    conditions: [...new Map(conditions.map((condition) => [JSON.stringify(condition), condition])).values()],
    constants: [...findings.constants]
      .filter((value) => typeof value !== 'number' || Number.isFinite(value))
      .slice(0, MAX_CONSTANTS),
    durations: ascending(findings.durations),
    counts: ascending(findings.counts),
    wholes: [...findings.wholes.values()],
    ...(findings.controls.size > 0 && { controls: [...findings.controls.values()] }),
  };
}

function trace(ways: WayIn[], map: FlowMap, jsonata: JsonataTrees): Findings {
  const findings = new Findings(ways.map(({ topic }) => topic));
  const tracer = new MessageTracer(map, findings, jsonata);
  // The second round knows what the first one left in context.
  for (let round = 0; round < 2; round += 1) {
    tracer.start();
    ways.forEach(({ source }, input) => tracer.send(source, messageOf(source, input)));
    tracer.readRest();
  }
  return findings;
}

function messageOf(source: FlowNode, input: number): Value {
  return nodeTypeOf(source).source?.message?.(source, (key) => field(input, [key])) ?? field(input, []);
}

function topicsOf(source: FlowNode, { topicTests }: InputFindings): (string | undefined)[] {
  const { subscription } = nodeTypeOf(source).source ?? {};
  const filter = subscription?.(source);
  const own = subscription ? filter : textIn(source.topic);
  if (own && !/[+#]/.test(filter ?? '')) return [own];
  const named = topicTests.flatMap((test) => topicFor(filter ?? '#', test) ?? []);
  // Two that the flow does not name, for what it keeps apart by topic.
  const others = filter
    ? [fillWildcards(filter), ...(named.length === 0 ? [fillWildcards(filter, 'other')] : [])]
    : [undefined];
  return [...new Set([...named, ...others])].slice(-MAX_TOPICS_OF_A_SOURCE);
}

function inputHint(
  { source, topic }: WayIn,
  { shape }: InputFindings,
  plan: FlowPlan,
  map: FlowMap,
): InputHint {
  const { subscription, payload: allowed } = nodeTypeOf(source).source ?? {};
  // The broker turns an object into JSON, so a search can vary its fields.
  const found = shape.example(!subscription);
  const fields: JsonObject = isJsonObject(found) ? found : {};
  const read = shape.at(['payload']).isTelling ? fields.payload : undefined;
  const payload = allowed?.(source) ?? read ?? (subscription ? 1 : samplePayload(source, map.live));
  const { channel, data = { payload } } = eventFor(source, plan, payload);
  const own = data as JsonObject;
  const example: Json = {
    ...fields,
    ...own,
    ...(fields.query && { query: fields.query }),
    ...(topic !== undefined && { topic }),
  };
  return { ...(channel !== undefined && { channel }), example };
}

function conditionOf(all: InputTerm[], findings: Findings): Condition[] {
  const terms = all
    .filter(
      ({ input, path, isLoose }) =>
        !isLoose || typeof findings.inputs[input]?.shape.at(path).example() === 'boolean',
    )
    .filter(({ path }) => path.length > 0)
    .map(({ path, operator, value }) => ({
      path: path.map((key) => (key === ANY ? '0' : key)),
      operator,
      value,
    }));
  return terms.length > 0 ? [{ input: all[0]?.input, terms }] : [];
}
