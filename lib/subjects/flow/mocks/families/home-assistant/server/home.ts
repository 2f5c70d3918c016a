import { isDeepStrictEqual } from 'node:util';
import type { Message } from '../../../../runtime/internals';
import { Registry } from './registry';
import { Script } from './script';

/** Who or what caused a change. */
export interface Context {
  id: string;
  parent_id: string | null;
  user_id: string | null;
}

export interface Entity extends Message {
  entity_id: string;
  state: string;
  attributes: Message;
  last_changed: string;
  last_reported: string;
  last_updated: string;
  context: Context;
}

export interface HomeEvent {
  event_type: string;
  data: Message;
  origin: 'LOCAL';
  time_fired: string;
  context: Context;
}

export interface EntityUpdate {
  state?: string | number;
  attributes?: Message;
  last_changed?: string;
  context?: Partial<Context>;
}

/** The virtual clock's dates are slow to make. */
const RealDate = Date;

/** One run's Home Assistant. It outlives a restart of Node-RED, as the real one does. */
export class Home {
  readonly states: Record<string, Entity> = {};
  readonly registry = new Registry();
  readonly script = new Script();
  readonly listeners = new Set<(event: HomeEvent) => void>();
  /** Each entity's states so far, kept only if a node can ask for them. */
  history?: Map<string, Entity[]>;
  /** Hears of each state that is set, changed or not. */
  onReport?: (entity: Entity, given: unknown, isChange: boolean) => void;
  private now = { milliseconds: NaN, time: '', contexts: 0 };

  /** As in Home Assistant, a state is text, and setting what is so already is no event. */
  update(id: string, update: EntityUpdate): void {
    const old = this.states[id];
    const entity = this.store(id, update);
    if (entity !== old)
      this.fire(
        'state_changed',
        { entity_id: id, old_state: old ?? null, new_state: entity },
        entity.context,
      );
  }

  /** Updates an entity, and shows that to rules. `isNews` is false where they have seen a call that says the same. */
  report(id: string, given: string | number | EntityUpdate, isNews = true): void {
    const before = this.states[id]?.state;
    this.update(id, typeof given === 'object' ? given : { state: given });
    const entity = this.states[id] as Entity;
    this.onReport?.(entity, given, isNews && entity.state !== before);
  }

  /** Sets a state with no event. */
  store(id: string, update: EntityUpdate): Entity {
    const old = this.states[id];
    const state = String(update.state ?? old?.state ?? 'unknown');
    const attributes = { ...old?.attributes, ...update.attributes };
    if (old?.state === state && isDeepStrictEqual(old.attributes, attributes)) return old;
    const now = this.instant().time;
    const entity: Entity = {
      entity_id: id,
      state,
      attributes,
      last_changed: update.last_changed ?? (old?.state === state ? old.last_changed : now),
      last_reported: now,
      last_updated: now,
      context: this.context(update.context),
    };
    if (this.history && !this.history.get(id)?.push(entity)) this.history.set(id, [entity]);
    return (this.states[id] = entity);
  }

  keepHistory(): void {
    this.history ??= new Map(Object.entries(this.states).map(([id, entity]) => [id, [entity]]));
  }

  context({ id, parent_id = null, user_id = null }: Partial<Context> = {}): Context {
    // Counted anew in each instant, so that one more call does not change the rest of a trace.
    const now = this.instant();
    return { id: id ?? `${now.milliseconds}-${++now.contexts}`, parent_id, user_id };
  }

  private instant(): Home['now'] {
    const milliseconds = Date.now();
    if (this.now.milliseconds !== milliseconds)
      this.now = { milliseconds, time: new RealDate(milliseconds).toISOString(), contexts: 0 };
    return this.now;
  }

  fire(event_type: string, data: Message, context = this.context()): void {
    if (this.listeners.size === 0) return;
    const time_fired = this.instant().time;
    for (const listener of this.listeners)
      listener({ event_type, data, origin: 'LOCAL', time_fired, context });
  }
}
