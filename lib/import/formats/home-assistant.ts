// The forms in which Home Assistant writes a state.
import type { JsonObject } from '../../base/input/json';

export const isEntityId = (value: unknown): value is string =>
  typeof value === 'string' && /^[a-z\d_]+\.[a-z\d_]+$/.test(value);

/** An item of a list that is named after its entity. The WebSocket API shortens the names, and counts times in seconds. */
export function stateRecord(entity: string, item: JsonObject): JsonObject | undefined {
  const { s, a, lu, lc } = item;
  if (s === undefined || typeof lu !== 'number')
    return 'state' in item ? { entity_id: entity, ...item } : undefined;
  return {
    entity_id: entity,
    state: s,
    ...(a !== undefined && { attributes: a }),
    last_changed: lc ?? lu,
    last_updated: lu,
  };
}
