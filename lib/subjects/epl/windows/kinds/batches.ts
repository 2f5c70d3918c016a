// Windows that gather events and release them together. The batch before leaves as the next one enters.
import type { Update } from '../../runtime/contracts';
import type { EplEvent } from '../../types';
import { EventQueue } from '../../values/event-queue';
import type { Period } from '../period';
import type { Timestamp } from './sliding';
import { type Events, type History, Window, type WindowHost } from '../window';
import type { Archive } from '../../state/archive';
import { NONE } from '../../values/lists';

export interface FlowControl {
  /** Report even when this batch and the one before are empty. */
  forceUpdate: boolean;
  /** Start the clock with the statement, and not with the first event. */
  startEager: boolean;
}

/** In a batch, `prev` counts back from the event itself. */
function historyOf(batch: Events): History {
  const positions = new Map(batch.map((event, index) => [event, batch.length - 1 - index]));
  return {
    size: batch.length,
    at: (index) => batch[batch.length - 1 - index],
    positionOf: (event) => positions.get(event) ?? -1,
  };
}

export abstract class BatchWindow extends Window {
  protected readonly gathering = new EventQueue();
  protected released: Events = NONE;
  private releasedHistory: History | undefined = undefined;
  /** A snapshot that a release sets off still sees that batch. */
  private leavingNow: Events | undefined = undefined;

  contents(): readonly EplEvent[] {
    return this.leavingNow ?? this.gathering.toArray();
  }

  lastBatch(): Events {
    return this.released;
  }

  history(): History {
    return (this.releasedHistory ??= historyOf(this.released));
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.gathering.persist(archive);
    this.released = archive.value(this.released);
  }

  protected kept(): number {
    return this.gathering.size + this.released.length;
  }

  protected gather(inserted: Events, removed: Events): void {
    for (const event of removed) this.gathering.remove(event);
    for (const event of inserted) this.gathering.push(event, 0);
    this.account();
  }

  protected gatherOne(event: EplEvent): void {
    this.gathering.push(event);
    this.countOne();
  }

  /** Releases all that has been gathered, or the `part` that has been taken out of it. */
  protected release(evenIfEmpty = false, part?: Events): void {
    const before = this.released;
    const batch = part ?? this.gathering.takeAll();
    this.released = batch;
    this.releasedHistory = undefined;
    if (this.gathering.size === 0) this.leavingNow = batch;
    try {
      if (evenIfEmpty) this.post(batch, before);
      else this.postIfAny(batch, before);
    } finally {
      this.leavingNow = undefined;
    }
  }
}

export class LengthBatch extends BatchWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private limit: number,
  ) {
    super(host, output);
  }

  update(inserted: Events, removed: Events): void {
    this.gather(inserted, removed);
    if (this.gathering.size >= this.limit) this.release();
  }

  insertOne(event: EplEvent): void {
    this.gatherOne(event);
    if (this.gathering.size >= this.limit) this.release();
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.limit = archive.value(this.limit);
  }
}

export class TimeBatch extends BatchWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly period: Period,
    private readonly flow: FlowControl,
    private reference: number | undefined,
  ) {
    super(host, output);
    if (flow.startEager) {
      // As in Esper, an eager start overrides the reference point.
      this.reference = host.now();
      this.awaitNext();
    }
  }

  update(inserted: Events, removed: Events): void {
    if (inserted.length > 0 && !this.waiting) this.awaitNext();
    this.gather(inserted, removed);
  }

  insertOne(event: EplEvent): void {
    if (!this.waiting) this.awaitNext();
    this.gatherOne(event);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.period.persist(archive);
    this.reference = archive.value(this.reference);
  }

  protected override wake(): void {
    if (this.kept() > 0 || this.flow.forceUpdate) this.awaitNext();
    this.release(this.flow.forceUpdate);
  }

  private awaitNext(): void {
    const now = this.host.now();
    this.wakeAt(this.period.nextEnd(now, (this.reference ??= now)));
  }
}

export class TimeLengthBatch extends BatchWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly period: Period,
    private limit: number,
    private readonly flow: FlowControl,
  ) {
    super(host, output);
    if (flow.startEager) this.awaitNext();
  }

  update(inserted: Events, removed: Events): void {
    this.gather(inserted, removed);
    if (this.gathering.size >= this.limit) this.wake();
    else if (inserted.length > 0 && !this.waiting) this.awaitNext();
  }

  insertOne(event: EplEvent): void {
    this.gatherOne(event);
    if (this.gathering.size >= this.limit) this.wake();
    else if (!this.waiting) this.awaitNext();
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.period.persist(archive);
    this.limit = archive.value(this.limit);
  }

  protected override wake(): void {
    if (this.kept() > 0 || this.flow.forceUpdate) this.awaitNext();
    this.release(this.flow.forceUpdate);
  }

  private awaitNext(): void {
    this.wakeAt(this.period.after(this.host.now()));
  }
}

/** `ext_timed_batch`: a batch is released by the first event that belongs to a later one. */
export class ExternalTimeBatch extends BatchWindow {
  constructor(
    host: WindowHost,
    output: Update<EplEvent>,
    private readonly timestamp: Timestamp,
    private readonly period: Period,
    private reference: number | undefined,
  ) {
    super(host, output);
  }

  update(inserted: Events, removed: Events): void {
    const { gathering } = this;
    this.gather(NONE, removed);
    const batch: EplEvent[] = [];
    for (const event of inserted) {
      const time = this.timestamp(event);
      this.reference ??= time;
      if (gathering.size > 0 && time >= this.period.nextEnd(gathering.oldestTime, this.reference)) {
        while (gathering.size > 0) batch.push(gathering.takeOldest());
      }
      gathering.push(event, time);
    }
    this.account();
    if (batch.length > 0) this.release(false, batch);
    this.postIfAny(NONE, removed);
  }

  override persist(archive: Archive): void {
    super.persist(archive);
    this.period.persist(archive);
    this.reference = archive.value(this.reference);
  }
}
