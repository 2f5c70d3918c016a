// Windows that keep the latest event for each key, or only the first events.
import type { Update } from '../../runtime/contracts';
import type { EplEvent } from '../../types';
import type { Period } from '../period';
import { type Events, joined, Window, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';
import { appended, NONE } from '../../values/lists';

export type KeyOf = (event: EplEvent) => unknown;

abstract class KeyedWindow extends Window {
  protected readonly events = new Map<unknown, EplEvent>();

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    protected readonly keyOf: KeyOf,
  ) {
    super(host, output);
  }

  contents(): Iterable<EplEvent> {
    return [...this.events.values()];
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    archive.map(this.events);
  }

  protected kept(): number {
    return this.events.size;
  }

  /** Gives those of `removed` that were here. */
  protected drop(removed: Events): Events {
    if (removed.length === 0) return NONE;
    return removed.filter((event) => {
      const key = this.keyOf(event);
      return this.events.get(key) === event && this.events.delete(key);
    });
  }
}

/** With one key for all events, it is `lastevent`. */
export class UniqueWindow extends KeyedWindow {
  update(inserted: Events, removed: Events): void {
    let replaced: Events = NONE;
    for (const event of inserted) {
      const key = this.keyOf(event);
      const before = this.events.get(key);
      if (before) replaced = appended(replaced, before);
      this.events.set(key, event);
    }
    this.post(inserted, joined(replaced, this.drop(removed)));
  }

  idle(): boolean {
    return this.events.size === 0;
  }
}

/** `firstunique`. With each event as its own key and a limit, it is `firstlength` or `firstevent`. */
export class FirstWindow extends KeyedWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    keyOf: KeyOf,
    protected limit: number,
  ) {
    super(host, output, keyOf);
  }

  update(inserted: Events, removed: Events): void {
    const dropped = this.drop(removed);
    this.postIfAny(this.admit(inserted), dropped);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
  }

  protected admit(inserted: Events): Events {
    return inserted.filter((event) => {
      const key = this.keyOf(event);
      return this.events.size < this.limit && !this.events.has(key) && this.events.set(key, event);
    });
  }
}

export class FirstLengthWindow extends FirstWindow {
  constructor(host: WindowHost, output: Update<EplEvent>, limit: number) {
    super(host, output, (event) => event, limit);
  }

  /** Esper admits before it removes here, so a full window has no room for an updated event. */
  override update(inserted: Events, removed: Events): void {
    this.postIfAny(this.admit(inserted), this.drop(removed));
  }
}

export class FirstTimeWindow extends FirstWindow {
  constructor(host: WindowHost, output: Update<EplEvent>, period: Period) {
    super(host, output, (event) => event, Infinity);
    this.wakeAt(period.after(host.now()));
  }

  protected override wake(): void {
    this.limit = 0;
  }
}
