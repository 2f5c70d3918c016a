import type { EplEvent } from '../types';
import type { Period } from './period';
import type { History } from './window';
import type { Archive } from '../state/archive';

const SLACK = 32;

/** Events in order of arrival, each with a time. Every operation takes constant time, amortised. */
export class EventQueue implements History {
  size = 0;
  private readonly events: (EplEvent | undefined)[] = [];
  private readonly times: number[] = [];
  private head = 0;
  /** Made when an event is first taken from the middle, which most windows never need. */
  private places: Map<EplEvent, number> | undefined;

  push(event: EplEvent, time: number): void {
    this.places?.set(event, this.events.length);
    this.events.push(event);
    this.times.push(time);
    this.size++;
  }

  get oldest(): EplEvent | undefined {
    return this.events[this.head];
  }

  get oldestTime(): number {
    return this.size === 0 ? Infinity : (this.times[this.head] as number);
  }

  get newestTime(): number {
    return this.times.at(-1) ?? -Infinity;
  }

  takeOldest(): EplEvent {
    const event = this.events[this.head] as EplEvent;
    this.vacate(this.head, event);
    return event;
  }

  /** Takes events from the front while they are at least a period older than `now`. */
  takeExpired(period: Period, now: number): EplEvent[] {
    const taken: EplEvent[] = [];
    while (this.size > 0 && period.after(this.oldestTime) <= now) taken.push(this.takeOldest());
    return taken;
  }

  takeAll(): EplEvent[] {
    const taken = this.toArray();
    this.events.length = this.times.length = this.head = this.size = 0;
    this.places = undefined;
    return taken;
  }

  remove(event: EplEvent): boolean {
    const place = (this.places ??= this.findPlaces()).get(event);
    if (place !== undefined) this.vacate(place, event);
    return place !== undefined;
  }

  /** Counts back from the newest. `prev` is refused wherever `remove` may leave gaps. */
  at(index: number): EplEvent | undefined {
    return index >= 0 && index < this.size ? this.events[this.events.length - 1 - index] : undefined;
  }

  toArray(): EplEvent[] {
    return this.events.filter((event) => event !== undefined);
  }

  persist(archive: Archive): void {
    const events = archive.value(this.toArray());
    const times = archive.value(this.times.filter((_, place) => this.events[place]));
    if (!archive.loading) return;
    this.takeAll();
    events.forEach((event, index) => this.push(event, times[index] as number));
  }

  private findPlaces(): Map<EplEvent, number> {
    const places = new Map<EplEvent, number>();
    this.events.forEach((event, place) => event && places.set(event, place));
    return places;
  }

  private vacate(place: number, event: EplEvent): void {
    const { events } = this;
    events[place] = undefined;
    this.places?.delete(event);
    this.size--;
    while (this.head < events.length && events[this.head] === undefined) this.head++;
    while (this.size > 0 && events[events.length - 1] === undefined) {
      events.pop();
      this.times.pop();
    }
    if (events.length > 2 * this.size + SLACK) this.closeGaps();
  }

  private closeGaps(): void {
    const { events, times, places } = this;
    let to = 0;
    for (let from = this.head; from < events.length; from++) {
      const event = events[from];
      if (event === undefined) continue;
      places?.set(event, to);
      events[to] = event;
      times[to++] = times[from] as number;
    }
    events.length = times.length = to;
    this.head = 0;
  }
}
