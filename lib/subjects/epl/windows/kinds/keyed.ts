// Windows that keep the latest event for each key, or only the first events.
import type { Update } from '../../runtime/contracts';
import type { EplEvent } from '../../types';
import type { Period } from '../period';
import { type Events, joined, Window, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';
import { appended, NONE } from '../../values/lists';
import { KeyMap } from '../../values/key-map';

export type KeyOf = (event: EplEvent) => unknown;

abstract class KeyedWindow extends Window {
  /** Each is in a cell, so that replacing it takes one look-up. */
  protected readonly events = new KeyMap<unknown, { event: EplEvent }>();

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    protected readonly keyOf: KeyOf,
  ) {
    super(host, output);
  }

  contents(): readonly EplEvent[] {
    return Array.from(this.events.values(), ({ event }) => event);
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
    let dropped: Events = NONE;
    for (let index = 0; index < removed.length; index++) {
      const event = removed[index] as EplEvent;
      const key = this.keyOf(event);
      if (this.events.get(key)?.event === event && this.events.delete(key))
        dropped = appended(dropped, event);
    }
    return dropped;
  }
}

/** With one key for all events, it is `lastevent`. */
export class UniqueWindow extends KeyedWindow {
  update(inserted: Events, removed: Events): void {
    let replaced: Events = NONE;
    for (let index = 0; index < inserted.length; index++) {
      const before = this.put(inserted[index] as EplEvent);
      if (before) replaced = appended(replaced, before);
    }
    this.post(inserted, joined(replaced, this.drop(removed)));
  }

  swap(event: EplEvent): EplEvent | undefined {
    const before = this.put(event);
    if (before === undefined) this.countOne();
    return before;
  }

  idle(): boolean {
    return this.events.size === 0;
  }

  /** Gives the event that it replaces. */
  private put(event: EplEvent): EplEvent | undefined {
    const key = this.keyOf(event);
    const cell = this.events.get(key);
    if (cell === undefined) return void this.events.set(key, { event });
    const before = cell.event;
    cell.event = event;
    return before;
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

  insertOne(event: EplEvent): void {
    if (this.admits(event)) this.post([event], NONE);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
  }

  protected admit(inserted: Events): Events {
    return inserted.filter((event) => this.admits(event));
  }

  private admits(event: EplEvent): boolean {
    const key = this.keyOf(event);
    if (this.events.size >= this.limit || this.events.has(key)) return false;
    this.events.set(key, { event });
    return true;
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
