import { clip } from '../../lib/base/text/clip';
import { isJsonObject, type Json } from '../../lib/base/input/json';
import { longDigits } from '../../lib/base/input/long-integer';
import type { Violation } from '../../lib/spec';
import { headingOf } from '../../lib/base/events/heading';
import { SLOT_LENGTH, SLOTS, type ShownEvent, type Span } from './protocol';

const NAME_LENGTH = 160;
const UNNAMED = '(no channel)';
const SAMPLES = 5;

export function channelOf(event: Json | undefined): string {
  if (!isJsonObject(event)) return UNNAMED;
  const { data } = event;
  return (
    nameIn(event.channel) ??
    nameIn(event.topic) ??
    (isJsonObject(data) ? nameIn(data.topic) : undefined) ??
    nameIn(event.event) ??
    nameIn(event.type) ??
    UNNAMED
  );
}

/** A missed deadline has no event, and goes with its topic, or else with the last event that led to it. */
export function channelOfViolation({ kind, event, history, topic }: Violation): string {
  if (kind === 'event') return channelOf(event);
  const own = history.findLast((seen) => topic === undefined || headingOf(seen.event).topic === topic);
  return channelOf(own?.event ?? { topic: topic ?? null });
}

function nameIn(value: Json | undefined): string | undefined {
  if (typeof value === 'number') return String(value);
  return typeof value === 'string' && value !== '' ? clip(value, NAME_LENGTH) : longDigits(value);
}

/** A number for each of the latest slots of time. */
class Ring {
  private readonly values = new Array<number>(SLOTS).fill(0);
  private newest = 0;

  constructor(private readonly slotLength: number) {}

  count(time: number): void {
    const place = this.placeOf(time);
    if (place >= 0) this.values[place] = (this.values[place] ?? 0) + 1;
  }

  set(time: number, value: number): void {
    const place = this.placeOf(time);
    if (place >= 0) this.values[place] = value;
  }

  /** The slots up to `now`, oldest first. */
  read(now: number): number[] {
    const first = Math.floor(now / this.slotLength) - SLOTS + 1;
    return this.values.map((_, index) => {
      const slot = first + index;
      return slot > this.newest || slot <= this.newest - SLOTS ? 0 : (this.values[slot % SLOTS] ?? 0);
    });
  }

  /** Negative for a time that has left the ring. */
  private placeOf(time: number): number {
    const slot = Math.floor(time / this.slotLength);
    if (slot > this.newest) {
      for (let stale = Math.max(this.newest, slot - SLOTS) + 1; stale <= slot; stale += 1) {
        this.values[stale % SLOTS] = 0;
      }
      this.newest = slot;
    }
    return slot > this.newest - SLOTS ? slot % SLOTS : -1;
  }
}

const rings = (): Record<Span, Ring> => ({
  minute: new Ring(SLOT_LENGTH.minute),
  hour: new Ring(SLOT_LENGTH.hour),
});

/** What the timeline keeps of one channel. Its size does not depend on the events. */
export class Channel {
  lastTime = 0;
  lastViolationTime = 0;
  readonly samples: ShownEvent[] = [];
  private readonly counts = rings();
  private marks?: Record<Span, Ring>;
  private sampledSecond = 0;
  private sampledInSecond = 0;

  count(time: number): void {
    this.lastTime = Math.max(this.lastTime, time);
    this.counts.minute.count(time);
    this.counts.hour.count(time);
  }

  mark(time: number, id: number): void {
    this.lastViolationTime = Math.max(this.lastViolationTime, time);
    this.marks ??= rings();
    this.marks.minute.set(time, id);
    this.marks.hour.set(time, id);
  }

  wantsSample(second: number): boolean {
    return second > this.sampledSecond || this.sampledInSecond < SAMPLES;
  }

  addSample(second: number, sample: ShownEvent): void {
    this.sampledInSecond = second > this.sampledSecond ? 1 : this.sampledInSecond + 1;
    this.sampledSecond = second;
    if (this.samples.push(sample) > SAMPLES) this.samples.shift();
  }

  read(span: Span, now: number): { counts: number[]; marks: number[] } {
    return { counts: this.counts[span].read(now), marks: this.marks?.[span].read(now) ?? [] };
  }
}
