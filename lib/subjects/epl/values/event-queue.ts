import type { EplEvent } from '../types';
import type { Archive } from '../state/archive';

const LEAST_CAPACITY = 4;
/** So few events are searched, and need no Map. */
const MOST_SEARCHED = 16;
const NO_TIMES: number[] = [];

/** Events in order of arrival, in a ring. Every operation takes constant time, amortised. */
export class EventQueue {
  size = 0;
  /** The places from the oldest event to the newest, with the gaps that `remove` has left. */
  span = 0;
  /** Its length is a power of two. */
  private events = new Array<EplEvent | undefined>(LEAST_CAPACITY);
  /** Empty until an event is given a time. */
  private times = NO_TIMES;
  private head = 0;
  /** Made when an event is first taken from the middle, which most windows never need. */
  private places: Map<EplEvent, number> | undefined = undefined;

  push(event: EplEvent, time = 0): void {
    if (this.span === this.events.length) this.resize();
    const place = (this.head + this.span++) & (this.events.length - 1);
    this.events[place] = event;
    this.size++;
    if (this.times !== NO_TIMES) this.times[place] = time;
    else if (time !== 0) (this.times = new Array<number>(this.events.length).fill(0))[place] = time;
    if (this.places !== undefined) this.places.set(event, place);
  }

  /** Counts up from the oldest to `span`. A gap gives undefined. */
  slot(index: number): EplEvent | undefined {
    return this.events[(this.head + index) & (this.events.length - 1)];
  }

  get oldest(): EplEvent | undefined {
    return this.events[this.head];
  }

  get oldestTime(): number {
    return this.size === 0 ? Infinity : this.timeAt(0);
  }

  get newestTime(): number {
    return this.size === 0 ? -Infinity : this.timeAt(this.span - 1);
  }

  takeOldest(): EplEvent {
    const { events, head } = this;
    const event = events[head] as EplEvent;
    events[head] = undefined;
    this.head = (head + 1) & (events.length - 1);
    if (--this.span !== --this.size || this.places !== undefined) this.tidy(event);
    return event;
  }

  dropNewest(): void {
    const place = (this.head + --this.span) & (this.events.length - 1);
    const event = this.events[place] as EplEvent;
    this.events[place] = undefined;
    if (this.span !== --this.size || this.places !== undefined) this.tidy(event);
  }

  /** Takes events from the front while they are at least a period older than `now`. */
  takeExpired(period: { after(time: number): number }, now: number): EplEvent[] {
    const taken: EplEvent[] = [];
    while (this.size > 0 && period.after(this.timeAt(0)) <= now) taken.push(this.takeOldest());
    if (this.events.length > 16 * this.size + 1024) this.resize();
    return taken;
  }

  takeAll(): EplEvent[] {
    const taken = this.toArray();
    this.events = new Array<EplEvent | undefined>(capacityFor(this.size));
    this.head = this.span = this.size = 0;
    this.times = NO_TIMES;
    this.places = undefined;
    return taken;
  }

  remove(event: EplEvent): boolean {
    if (event === this.oldest) return this.takeOldest() === event;
    const place =
      this.places === undefined && this.events.length <= MOST_SEARCHED
        ? this.events.indexOf(event)
        : ((this.places ??= this.findPlaces()).get(event) ?? -1);
    if (place < 0) return false;
    this.events[place] = undefined;
    this.size--;
    this.tidy(event);
    if (this.span > 4 * this.size + MOST_SEARCHED) this.resize();
    return true;
  }

  /** Counts back from the newest. `prev` is refused wherever `remove` may leave gaps. */
  at(index: number): EplEvent | undefined {
    return index >= 0 && index < this.size ? this.slot(this.span - 1 - index) : undefined;
  }

  toArray(): EplEvent[] {
    const events = new Array<EplEvent>(this.size);
    for (let index = 0, count = 0; index < this.span; index++) {
      const event = this.slot(index);
      if (event !== undefined) events[count++] = event;
    }
    return events;
  }

  persist(archive: Archive): void {
    const events = archive.value(this.toArray());
    const times = archive.value(this.timesInOrder());
    if (!archive.loading) return;
    this.takeAll();
    events.forEach((event, index) => this.push(event, times[index]));
  }

  private timeAt(index: number): number {
    return this.times === NO_TIMES
      ? 0
      : (this.times[(this.head + index) & (this.events.length - 1)] as number);
  }

  private timesInOrder(): number[] {
    const times: number[] = [];
    if (this.times === NO_TIMES) return times;
    for (let index = 0; index < this.span; index++) if (this.slot(index)) times.push(this.timeAt(index));
    return times;
  }

  private findPlaces(): Map<EplEvent, number> {
    const places = new Map<EplEvent, number>();
    this.events.forEach((event, place) => event && places.set(event, place));
    return places;
  }

  /** After an event has left, so that neither end is a gap. */
  private tidy(gone: EplEvent): void {
    this.places?.delete(gone);
    for (; this.span > 0 && this.oldest === undefined; this.span--)
      this.head = (this.head + 1) & (this.events.length - 1);
    while (this.span > 0 && this.slot(this.span - 1) === undefined) this.span--;
  }

  /** It closes the gaps too. */
  private resize(): void {
    const times = this.timesInOrder();
    this.takeAll().forEach((event, index) => this.push(event, times[index]));
  }
}

/** With room for half as many again. */
function capacityFor(size: number): number {
  return Math.max(LEAST_CAPACITY, 1 << (32 - Math.clz32(size + (size >> 1))));
}
