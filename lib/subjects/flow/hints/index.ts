import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import type { Condition, InputHint, InputHints } from '../../../kernel/subject/hints';
import type { FlowNode } from '../model/flow-node';
import { mapFlow, textIn, type FlowMap, type MutationContext } from '../model/flow-map';
import type { FlowPlan } from '../plan';
import { eventFor, sourcesOf } from '../starter';
import { offeredBy, samplePayload } from '../starter/payload';
import { Findings, type InputFindings } from './findings';
import type { Surroundings } from './surroundings';
import { fillWildcards, topicFor } from './topics';
import { ANY, field, object, type InputTerm, type Value } from './values';
import { Walk } from './walk';

const MAX_TOPICS_OF_A_SOURCE = 16;
const MAX_CONSTANTS = 1000;

/** A source, or one of the topics that it brings. */
interface WayIn {
  source: FlowNode;
  topic?: string;
}

/** What the text of a flow says about its inputs, found by following a message from each source. */
export function hintsFor(
  plan: FlowPlan,
  context: MutationContext,
  jsonata: Surroundings['jsonata'],
): InputHints {
  const map = mapFlow(plan.flow, context);
  const sources = sourcesOf(plan, map.live);
  // Each topic that the flow tells apart is a way in of its own, since its payload may have another shape.
  const first = study(
    sources.map((source) => ({ source })),
    map,
    jsonata,
  );
  const ways = sources.flatMap((source, index) =>
    topicsOf(source, first.inputs[index] as InputFindings).map((topic) => ({ source, topic })),
  );
  const findings = study(ways, map, jsonata);
  const inputs = ways.map((way, index) => inputHint(way, findings.inputs[index] as InputFindings, plan, map));
  const buttons = sources
    .filter(({ type }) => type === 'inject')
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
  };
}

function study(ways: WayIn[], map: FlowMap, jsonata: Surroundings['jsonata']): Findings {
  const findings = new Findings(ways.map(({ topic }) => topic));
  const walk = new Walk(map, findings, jsonata);
  // The second round knows what the first one left in context.
  for (let round = 0; round < 2; round += 1) {
    walk.start();
    ways.forEach(({ source }, input) => walk.send(source, messageOf(source, input)));
    walk.readRest();
  }
  return findings;
}

function messageOf(source: FlowNode, input: number): Value {
  if (source.type === 'mqtt in') return object(['topic', 'payload'].map((key) => [key, field(input, [key])]));
  if (source.type !== 'http in') return field(input, []);
  const [query, body] = [field(input, ['query']), field(input, ['payload'])];
  return object([
    ['payload', source.method === 'get' ? query : body],
    ['req', object(Object.entries({ query, body, headers: field(input, ['headers']) }))],
  ]);
}

function topicsOf(source: FlowNode, { topicTests }: InputFindings): (string | undefined)[] {
  const own = textIn(source.topic);
  const subscribes = source.type === 'mqtt in' && !/^$|\$/.test(own);
  if (subscribes ? !/[+#]/.test(own) : own !== '' && source.type !== 'mqtt in') return [own];
  const named = topicTests.flatMap((test) => topicFor(subscribes ? own : '#', test) ?? []);
  // Two that the flow does not name, for what it keeps apart by topic.
  const others = subscribes
    ? [fillWildcards(own), ...(named.length === 0 ? [fillWildcards(own, 'other')] : [])]
    : [undefined];
  return [...new Set([...named, ...others])].slice(-MAX_TOPICS_OF_A_SOURCE);
}

function inputHint(
  { source, topic }: WayIn,
  { shape }: InputFindings,
  plan: FlowPlan,
  map: FlowMap,
): InputHint {
  // The broker turns an object into JSON, so a search can vary its fields.
  const found = shape.example(source.type !== 'mqtt in');
  const fields: JsonObject = isJsonObject(found) ? found : {};
  const read = shape.at(['payload']).isTelling ? fields.payload : undefined;
  const payload =
    offeredBy(source) ?? read ?? (source.type === 'mqtt in' ? 1 : samplePayload(source, map.live));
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
