import type { Message } from '../../../../runtime/internals';
import { slug } from '../../../../model/entity-ids';
import { listOf } from '../settings';

/** Where an entity belongs, by ids or by names. */
export interface Placement {
  area?: string;
  floor?: string;
  device?: string;
  labels?: string[];
}

/** The areas, floors, devices and labels that the scenario has given its entities. */
export class Registry {
  readonly watchers = new Set<() => void>();
  private readonly places = new Map<string, Placement>();

  place(entityId: string, placement: Placement): void {
    this.places.set(entityId, { ...this.places.get(entityId), ...placement });
    for (const watcher of this.watchers) watcher();
  }

  placeOf(entityId: string): Placement {
    return this.places.get(entityId) ?? {};
  }

  /** The entities that a call's `area_id`, `floor_id`, `device_id` and `label_id` select. */
  select({ area_id, floor_id, device_id, label_id }: Message): string[] {
    if (this.places.size === 0 || !(area_id || floor_id || device_id || label_id)) return [];
    const has = (wanted: unknown, ...names: (string | undefined)[]): boolean =>
      listOf(wanted).some((one) => names.some((name) => name && slug(name) === slug(one)));
    return [...this.places]
      .filter(
        ([, { area, floor, device, labels = [] }]) =>
          has(area_id, area) || has(floor_id, floor) || has(device_id, device) || has(label_id, ...labels),
      )
      .map(([id]) => id);
  }

  /** One registry, as the WebSocket API lists it: `area`, `floor`, `label`, `device` or `entity`. */
  list(registry: string): Message[] {
    const entries = new Map<string, Message>();
    const add = (key: string, id: string | undefined, fields: Message): void => {
      if (id) entries.set(id, { [key]: id, ...fields });
    };
    for (const [id, { area, floor, device, labels = [] }] of this.places) {
      const [area_id, floor_id] = [area && slug(area), floor && slug(floor)];
      if (registry === 'area' && (floor || !entries.has(area_id ?? '')))
        add('area_id', area_id, { name: area, floor_id: floor_id ?? null, labels: [] });
      if (registry === 'floor') add('floor_id', floor_id, { name: floor });
      if (registry === 'label') for (const name of labels) add('label_id', slug(name), { name });
      if (registry === 'device') add('id', device, { name: device, area_id: area_id ?? null, labels: [] });
      if (registry === 'entity')
        add('entity_id', id, {
          area_id: area_id ?? null,
          device_id: device ?? null,
          labels: labels.map(slug),
        });
    }
    return [...entries.values()];
  }
}
