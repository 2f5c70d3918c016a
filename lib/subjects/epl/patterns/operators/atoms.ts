// The leaves of a pattern: an awaited event, and an awaited time.
import type { Environment, Frame } from '../../expressions/scope';
import type { Alarm, Handle, Host, Listening } from '../../runtime/contracts';
import type { EplEvent } from '../../types';
import { Branch, type Parent } from '../branch';
import { later, nextAfter, type Recurrence } from '../recurrence';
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
    this.hold(this.run.subscribe(this.filter, tags, this.heard.bind(this)));
  }

  persist(archive: Archive): void {
    if (!archive.value(this.handle !== undefined)) return;
    this.tags = archive.value(this.tags);
    this.handle = this.run.persist(archive, this.handle, this.filter, this.tags, (event) =>
      this.heard(event),
    );
  }

  private heard(event: EplEvent): void {
    // An earlier winner of a contest may have stopped it.
    if (!this.handle) return;
    const { eventsIn } = this.filter;
    const tagged = eventsIn ? eventsIn(event) : event;
    if (!tagged) return;
    const tags = this.tags.slice();
    if (this.tagSlot !== undefined) tags[this.tagSlot] = tagged;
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
    else this.hold(host.schedule(due, this.ring.bind(this)));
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

/** `timer:schedule`. Below an `every` it rings again and again by itself, so that it keeps its count and its beat. */
export class AwaitSchedule extends Atom<Alarm> {
  private plan: { recurrence: Recurrence; last: number; count: number } = {
    recurrence: {},
    last: 0,
    count: 0,
  };

  constructor(
    run: Run,
    parent: Parent,
    private readonly read: (tags: Frame) => Recurrence,
    private readonly environment: Environment,
  ) {
    super(run, parent);
  }

  /** A schedule with a date goes by the calendar. */
  private get clock(): Pick<Host, 'schedule'> {
    return this.plan.recurrence.date === undefined ? this.run.host : onCalendar(this.run.host);
  }

  private get now(): number {
    return (
      this.run.host.now() + (this.plan.recurrence.date === undefined ? 0 : this.environment.calendarOffset())
    );
  }

  start(tags: Frame): void {
    const recurrence = this.read(tags);
    const { date, period, repetitions } = recurrence;
    const from = date ?? this.run.host.now();
    this.tags = tags;
    this.plan = { recurrence, last: from, count: Number(date !== undefined) };
    const once = period ? later(from, 1, recurrence) : from;
    if (!this.await(repetitions === undefined ? once : this.nextRepeat())) this.parent.failed(this);
  }

  persist(archive: Archive): void {
    this.tags = archive.value(this.tags);
    this.plan = archive.value(this.plan);
    this.handle = persistTimer(archive, this.clock, this.handle, () => this.ring());
  }

  /** NaN if there is none. */
  private nextRepeat(): number {
    const { plan } = this;
    const { repetitions } = plan.recurrence;
    if (repetitions === undefined) return NaN;
    const [time, periods] = nextAfter(this.now, plan.last, plan.recurrence);
    plan.last = time;
    plan.count += periods;
    return repetitions === -1 || plan.count <= repetitions ? time : NaN;
  }

  private await(time: number): boolean {
    const wait = time - this.now;
    if (wait > 0) this.hold(this.clock.schedule(this.run.host.now() + wait, () => this.ring()));
    return wait > 0;
  }

  private ring(): void {
    this.stop();
    // As in Esper, it also goes on if it is the whole pattern.
    const repeats = this.parent.repeats || !(this.parent instanceof Branch);
    const goesOn = repeats && this.await(this.nextRepeat());
    this.parent.matched(this, this.tags, !goesOn);
  }
}
