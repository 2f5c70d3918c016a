// Windows that let events go in the order in which they came.
import type { Update } from '../../runtime/contracts';
import type { EplEvent } from '../../types';
import { EventQueue } from '../../values/event-queue';
import type { Period } from '../period';
import { type Events, type History, joined, Window, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';
import { NONE } from '../../values/lists';

export type Timestamp = (event: EplEvent) => number;

export abstract class SlidingWindow extends Window {
  protected readonly queue = new EventQueue();

  contents(): readonly EplEvent[] {
    return this.queue.toArray();
  }

  history(): History {
    return this.queue;
  }

  idle(): boolean {
    return this.queue.size === 0;
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.queue.persist(archive);
  }

  protected kept(): number {
    return this.queue.size;
  }

  protected exchange(inserted: Events, removed: Events, time: number): void {
    const { queue } = this;
    for (let index = 0; index < removed.length; index++) queue.remove(removed[index] as EplEvent);
    for (let index = 0; index < inserted.length; index++) queue.push(inserted[index] as EplEvent, time);
  }
}

/** With no limit, it is `keepall`. */
export class LengthWindow extends SlidingWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private limit: number,
  ) {
    super(host, output);
  }

  update(inserted: Events, removed: Events): void {
    const { queue, limit } = this;
    this.exchange(inserted, removed, 0);
    if (queue.size <= limit) return this.post(inserted, removed);
    const expired = [queue.takeOldest()];
    while (queue.size > limit) expired.push(queue.takeOldest());
    this.post(inserted, joined(removed, expired));
  }

  swap(event: EplEvent): EplEvent | undefined {
    const { queue } = this;
    queue.push(event);
    if (queue.size > this.limit) return queue.takeOldest();
    this.countOne();
    return undefined;
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
  }
}

export class TimeWindow extends SlidingWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly period: Period,
  ) {
    super(host, output);
  }

  update(inserted: Events, removed: Events): void {
    const now = this.host.now();
    this.exchange(inserted, removed, now);
    if (!this.waiting && this.queue.size > 0) this.wakeAt(this.period.after(now));
    this.post(inserted, removed);
  }

  swap(event: EplEvent): undefined {
    const now = this.host.now();
    this.queue.push(event, now);
    if (!this.waiting) this.wakeAt(this.period.after(now));
    this.countOne();
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.period.persist(archive);
  }

  protected override wake(): void {
    const expired = this.queue.takeExpired(this.period, this.host.now());
    if (this.queue.size > 0) this.wakeAt(this.period.after(this.queue.oldestTime));
    this.postIfAny(NONE, expired);
  }
}

/** `ext_timed`: time moves only with the events' own timestamps. */
export class ExternalTimeWindow extends SlidingWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly timestamp: Timestamp,
    private readonly period: Period,
  ) {
    super(host, output);
  }

  update(inserted: Events, removed: Events): void {
    const times = inserted.map(this.timestamp);
    this.exchange(NONE, removed, 0);
    inserted.forEach((event, index) => this.queue.push(event, times[index] as number));
    const latest = times.at(-1);
    const expired = latest === undefined ? NONE : this.queue.takeExpired(this.period, latest);
    this.post(inserted, joined(removed, expired));
  }

  insertOne(event: EplEvent): void {
    const time = this.timestamp(event);
    this.queue.push(event, time);
    this.post([event], this.queue.takeExpired(this.period, time));
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.period.persist(archive);
  }
}

/** `time_accum`: everything leaves once nothing has come for a period. */
export class AccumulatingWindow extends SlidingWindow {
  private newestTime = 0;
  /** A snapshot that their leaving sets off still sees these events. */
  private leavingNow: Events | undefined = undefined;

  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly period: Period,
  ) {
    super(host, output);
  }

  update(inserted: Events, removed: Events): void {
    this.exchange(inserted, removed, this.host.now());
    if (this.queue.size === 0) {
      this.clearTimer();
    } else if (!this.waiting || this.queue.newestTime !== this.newestTime) {
      this.newestTime = this.queue.newestTime;
      this.wakeAt(this.period.after(this.newestTime));
    }
    this.postIfAny(inserted, removed);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.period.persist(archive);
    this.newestTime = archive.value(this.newestTime);
  }

  override contents(): readonly EplEvent[] {
    return this.leavingNow ?? super.contents();
  }

  protected override wake(): void {
    try {
      this.postIfAny(NONE, (this.leavingNow = this.queue.takeAll()));
    } finally {
      this.leavingNow = undefined;
    }
  }
}
