// The package renamed most settings over the years. These read any saved version into one shape.
import type { FlowNode } from '../../../model/flow-node';
import { fieldsOf } from '../kind';

export interface OutputProperty {
  property: string;
  propertyType: string;
  value: string;
  valueType: string;
}

export interface Condition {
  operator: string;
  value: string;
  type: string;
}

/** The first of these settings that the node has, as text. */
export function text(config: FlowNode, ...names: string[]): string {
  return String(
    names.map((name) => config[name]).find((value) => value !== undefined && value !== null) ?? '',
  );
}

export function flag(config: FlowNode, ...names: string[]): boolean {
  return text(config, ...names) === 'true';
}

export function listOf(value: unknown): string[] {
  const items = Array.isArray(value) ? value.map(String) : String(value ?? '').split(',');
  return items.map((item) => item.trim()).filter(Boolean);
}

export interface EntityFilter {
  entity: string[];
  substring: string[];
  regex: string[];
}

export function entityFilter(config: FlowNode): EntityFilter {
  if (config.entities) {
    const { entity, substring, regex } = fieldsOf(config.entities);
    return { entity: listOf(entity), substring: listOf(substring), regex: listOf(regex) };
  }
  const ids = config.entityId ?? config.entityidfilter ?? config.entityid ?? config.entity_id;
  const kind = text(config, 'entityIdType', 'entityIdFilterType', 'entityidfiltertype');
  const none = { entity: [], substring: [], regex: [] };
  if (kind === 'regex') return { ...none, regex: [String(ids)] };
  // A list used to be saved as a substring with commas.
  const isSubstring = kind ? kind === 'substring' && !String(ids).includes(',') : 'entityidfilter' in config;
  if (isSubstring || !ids) return { ...none, substring: [String(ids ?? '')] };
  return { ...none, entity: listOf(ids) };
}

export function selects({ entity, substring, regex }: EntityFilter, id: string): boolean {
  return (
    entity.includes(id) ||
    substring.some((part) => id.includes(part)) ||
    regex.some((pattern) => new RegExp(pattern).test(id))
  );
}

/** The node's "if state", if it has one. */
export function stateCondition(config: FlowNode): Condition | undefined {
  const value = text(config, 'ifState', 'halt_if', 'haltifstate');
  const type = text(config, 'ifStateType', 'halt_if_type') || 'str';
  const operator = text(config, 'ifStateOperator', 'halt_if_compare') || 'is';
  return value || type === 'habool' ? { operator, value, type } : undefined;
}

const UNITS: Record<string, number> = {
  milliseconds: 1,
  minutes: 60_000,
  hours: 3_600_000,
  days: 86_400_000,
};

export function inMilliseconds(amount: unknown, units: unknown): number {
  const duration = Number(amount) * (UNITS[String(units)] ?? 1000);
  if (!(duration >= 0)) throw new Error(`Invalid duration: ${String(amount)}`);
  return duration;
}

export function outputProperties(config: FlowNode): OutputProperty[] {
  if (Array.isArray(config.outputProperties)) return config.outputProperties as unknown as OutputProperty[];
  const put = (valueType: string, property: unknown, where: unknown = 'msg', value = ''): OutputProperty[] =>
    !property || where === 'none' || where === false
      ? []
      : [
          {
            property: String(property),
            propertyType: where === true ? 'msg' : String(where),
            value,
            valueType,
          },
        ];
  switch (config.type) {
    case 'api-call-service':
      return put('data', config.output_location, config.output_location_type);
    case 'ha-wait-until':
      return put('entity', config.entityLocation, config.entityLocationType);
    case 'api-current-state':
      return [
        ...put('entityState', config.state_location ?? 'payload', config.override_payload),
        ...put('entity', config.entity_location ?? 'data', config.override_data),
        ...put('triggerId', config.override_topic === true && 'topic'),
      ];
    case 'server-events':
      return [
        ...put('eventData', 'payload'),
        ...['topic', 'event_type'].flatMap((key) =>
          put('jsonata', key, 'msg', '$outputData("eventData").event_type'),
        ),
      ];
    default:
      return [
        ...put('entityState', 'payload'),
        ...put(config.type === 'poll-state' ? 'entity' : 'eventData', 'data'),
        ...put('triggerId', 'topic'),
      ];
  }
}
