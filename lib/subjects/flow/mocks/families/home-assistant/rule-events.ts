// Home Assistant's states and service calls, as rules see them.
import type { TraceEvent } from '../../../../../base/events/event';
import { toTagged } from '../../../../../base/events/tagged';
import { isJsonObject, type Json } from '../../../../../base/input/json';
import type { Form } from '../../../../../spec/session';
import type { FlowNode } from '../../../model/flow-node';
import type { Entity } from './server/home';
import { homeAssistant } from './kinds';
import { STATE_AFTER } from './server/services';
import { listOf, selects } from './settings';

const STATE_SOURCES = new Set(['server-state-changed', 'trigger-state', 'poll-state']);

/** `given` is what the scenario's line says of the entity. */
export function stateEvent({ entity_id, state, attributes }: Entity, given: unknown, time: number): Json {
  return toTagged({
    time,
    channel: entity_id,
    data: { topic: entity_id, payload: state, entity_id, attributes },
    control: { states: { [entity_id]: given } },
  });
}

/** The state that a live node's message tells of, in any of the shapes that the state nodes send. */
export function stateIn(
  node: FlowNode,
  { data }: Record<string, unknown>,
): { now: Entity; isChange: boolean } | undefined {
  if (!STATE_SOURCES.has(node.type)) return undefined;
  type Change = { new_state?: Entity; old_state?: Entity };
  const told = (data ?? {}) as Change & Entity & { event?: Change };
  const { new_state: entity = told, old_state: old } = told.event ?? told;
  if (typeof entity?.entity_id !== 'string') return undefined;
  // A node may have turned the state into a number or a boolean.
  const textOf = (one: Entity & { original_state?: string }): string =>
    String(one.original_state ?? one.state);
  const isChange = entity !== told && (!old || textOf(old) !== textOf(entity));
  return { now: { ...entity, state: textOf(entity) }, isChange };
}

export const listenersTo = (entityId: string, flow: FlowNode[]): FlowNode[] =>
  flow.filter((node) => STATE_SOURCES.has(node.type) && selects(node, entityId));

/** A service call, once with each entity that it aims at: under its node's name, its service's and that entity's. */
export function callForms(event: TraceEvent): Form[] {
  const { data: call } = event;
  if (!isJsonObject(call) || typeof call.domain !== 'string' || typeof call.service !== 'string') return [];
  const entities = [call.target, call.data].flatMap((part) =>
    isJsonObject(part) ? listOf(part.entity_id) : [],
  );
  const [service, payload] = [
    `${call.domain}.${call.service}`,
    STATE_AFTER.get(call.service) ?? call.service,
  ];
  if (entities.length === 0) return [{ event: { ...event, channel: service } }];
  return entities.flatMap((entity_id): Form[] => [
    { event: { ...event, data: { ...call, entity_id } }, isAlias: true },
    { event: { ...event, channel: service, data: { ...call, entity_id } } },
    { event: { ...event, channel: entity_id, data: { ...call, entity_id, payload } }, isCommand: true },
  ]);
}

/** The entities and services in a node's settings. */
export function namesIn(node: FlowNode): string[] {
  if (!Object.hasOwn(homeAssistant.kinds, node.type)) return [];
  const service = `${String(node.domain ?? node.service_domain)}.${String(node.service)}`;
  return `${service} ${JSON.stringify(node)}`.match(/\b[a-z_]+\.[a-z\d_]+\b/g) ?? [];
}
