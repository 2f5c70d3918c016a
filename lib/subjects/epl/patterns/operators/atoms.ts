// The leaves of a pattern: an awaited event, and an awaited time.
import type { Frame } from '../../expressions/scope';
import type { Alarm, Handle, Host, Listening } from '../../runtime/contracts';
import type { EplEvent } from '../../types';
import { Branch, type Parent } from '../branch';
import type { PatternFilter, Run } from '../run';
import { onCalendar } from '../schedule';
import type { Archive } from '../../state/archive';
import { persistTimer } from '../../runtime/persist-timer';

const NO_TAGS: Frame = [];

abstract class Atom<Held extends Handle> extends Branch {
  protected handle: Held | undefined = undefined;
  /** What has been matched before it. */
  protected tags: Frame = NO_TAGS;

  protected hold(handle: Held): void {
    this.handle = handle;
    this.run.host.retain(1);
  }

  stop(): void {
    if (!this.handle) return;
    this.handle.cancel();
    this.handle = undefined;
    this.run.host.retain(-1);
  }
}

export class AwaitEvent extends Atom<Listening> {
  constructor(
    run: Run,
    parent: Parent,
    private readonly filter: PatternFilter,
    private readonly tagSlot: number | undefined,
  ) {
    super(run, parent);
  }

  start(tags: Frame): void {
    this.tags = tags;
    this.hold(this.run.subscribe(this.filter, tags, (event) => this.heard(event)));
  }

  persist(archive: Archive): void {
    if (!archive.value(this.handle !== undefined)) return;
    this.tags = archive.value(this.tags);
    this.handle = this.run.persist(archive, this.handle, this.filter, this.tags, (event) =>
      this.heard(event),
    );
  }

  private heard(event: EplEvent): void {
    const tags = this.tags.slice();
    if (this.tagSlot !== undefined) tags[this.tagSlot] = event;
    const finished = !this.parent.repeats;
    if (finished) this.stop();
    this.parent.matched(this, tags, finished);
  }
}

export class AwaitTime extends Atom<Alarm> {
  constructor(
    run: Run,
    parent: Parent,
    private readonly dueAt: (now: number, tags: Frame) => number,
    private readonly isSchedule: boolean,
  ) {
    super(run, parent);
  }

  private get clock(): Pick<Host, 'now' | 'schedule'> {
    return this.isSchedule ? onCalendar(this.run.host) : this.run.host;
  }

  start(tags: Frame): void {
    const host = this.clock;
    this.tags = tags;
    const now = host.now();
    const due = this.dueAt(now, tags);
    if (due <= now) this.ring();
    else this.hold(host.schedule(due, () => this.ring()));
  }

  persist(archive: Archive): void {
    this.tags = archive.value(this.tags);
    this.handle = persistTimer(archive, this.clock, this.handle, () => this.ring());
  }

  private ring(): void {
    this.stop();
    this.parent.matched(this, this.tags, true);
  }
}
