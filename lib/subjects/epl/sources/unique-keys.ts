import { EvaluationError } from '../errors';
import { keyOf } from '../expressions/values';
import type { EplEvent } from '../types';
import { NONE } from '../values/lists';
import type { Events } from '../windows/window';

interface Constraint {
  name: string;
  keyOf(event: EplEvent): unknown;
  taken: Set<unknown>;
}

/** The `create unique index` statements of one table or named window, in one partition. */
export class UniqueKeys {
  private readonly constraints: Constraint[] = [];

  add(name: string, properties: string[]): void {
    const read = (event: EplEvent): unknown => keyOf(properties.map((property) => event[property] ?? null));
    this.constraints.push({ name, keyOf: read, taken: new Set() });
  }

  /** Throws if the change would leave two rows with one key. */
  check(inserted: Events, removed: Events): void {
    for (const constraint of this.constraints) {
      const [freed, added] = [new Set(removed.map(constraint.keyOf)), new Set<unknown>()];
      for (const key of inserted.map(constraint.keyOf)) {
        if (added.has(key) || (constraint.taken.has(key) && !freed.has(key)))
          throw new EvaluationError(`the unique index ${constraint.name} already has a row with this key`);
        added.add(key);
      }
    }
  }

  update(inserted: Events, removed: Events): void {
    for (const constraint of this.constraints) {
      // A window can let an event in and out in one change.
      for (const event of removed) constraint.taken.delete(constraint.keyOf(event));
      for (const event of inserted)
        if (!removed.includes(event)) constraint.taken.add(constraint.keyOf(event));
    }
  }

  replace(events: Events): void {
    for (const { taken } of this.constraints) taken.clear();
    this.update(events, NONE);
  }
}
