import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../../runtime/internals';

export interface Entity extends Message {
  entity_id: string;
  state: unknown;
  attributes: Message;
  last_changed: string;
  last_updated: string;
}

export interface StateChange extends Message {
  entity_id: string;
  old_state: Entity | null;
  new_state: Entity;
}

export interface HomeEvent extends Message {
  event_type: string;
  entity_id?: string;
  event: Message;
}

export interface EntityUpdate {
  state?: string | number;
  attributes?: Message;
  last_changed?: string;
}

/** One run's Home Assistant. It outlives a restart of Node-RED, as the real one does. */
export class Home {
  readonly states: Record<string, Entity> = {};
  readonly listeners = new Set<(event: HomeEvent) => void>();
  /** Hears of each state that the scenario sets, changed or not. */
  onReport?: (entity: Entity, given: unknown, isChange: boolean) => void;

  /** As in Home Assistant, a state is text, and setting what is so already is no event. */
  update(id: string, update: EntityUpdate): void {
    const old = this.states[id];
    const state = String(update.state ?? old?.state ?? 'unknown');
    const attributes = { ...old?.attributes, ...update.attributes };
    if (old?.state === state && isDeepStrictEqual(old.attributes, attributes)) return;
    const now = new Date().toISOString();
    const last_changed = update.last_changed ?? (old?.state === state ? old.last_changed : now);
    const entity = { entity_id: id, state, attributes, last_changed, last_updated: now };
    this.states[id] = entity;
    this.fire('state_changed', { entity_id: id, old_state: old ?? null, new_state: entity });
  }

  fire(event_type: string, event: Message): void {
    const entity_id = event.entity_id as string | undefined;
    for (const listener of [...this.listeners]) listener({ event_type, entity_id, event });
  }
}
