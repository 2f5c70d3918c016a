// Aggregates that go by arrivals and departures, and not by values.
import { subtractLongs, type Numeric } from '../values/numbers';
import type { Frame } from '../expressions/scope';
import type { Value } from '../types';
import type { Accumulator } from './contracts';
import type { Read } from './statistics';
import type { Archive } from '../state/archive';

/** Events a second, over the interval up to the latest event. Null until a whole interval has passed. */
export class ClockRate implements Accumulator {
  private times: number[] = [];
  private head = 0;
  private ready = false;

  constructor(
    private readonly interval: number,
    private readonly now: () => number,
  ) {}

  get size(): number {
    return this.times.length - this.head;
  }

  enter(): void {
    const now = this.now();
    this.times.push(now);
    while (now - (this.times[this.head] ?? Infinity) >= this.interval) {
      this.head += 1;
      this.ready = true;
    }
    if (this.head * 2 > this.times.length) {
      this.times = this.times.slice(this.head);
      this.head = 0;
    }
  }

  leave(): void {
    // It keeps an interval of its own, whatever the window does.
  }

  value(): Value {
    return this.ready ? (this.size * 1000) / this.interval : null;
  }

  persist(archive: Archive): void {
    this.times = archive.value(this.times);
    this.head = archive.value(this.head);
    this.ready = archive.value(this.ready);
  }
}

/** An amount a second, between the timestamps of the latest events to leave and to enter. */
export class TimestampRate implements Accumulator {
  private total = 0;
  private latest: Numeric = 0;
  private oldest: Numeric | undefined = undefined;

  constructor(
    private readonly timestamp: Read,
    private readonly amount: Read,
  ) {}

  enter(frame: Frame): void {
    this.latest = (this.timestamp(frame) as Numeric | null) ?? this.latest;
    this.total += Number(this.amount(frame));
  }

  leave(frame: Frame): void {
    this.oldest = (this.timestamp(frame) as Numeric | null) ?? this.oldest;
    this.total -= Number(this.amount(frame));
  }

  value(): Value {
    return this.oldest === undefined
      ? null
      : (this.total * 1000) / Number(subtractLongs(this.latest, this.oldest));
  }

  persist(archive: Archive): void {
    this.total = archive.value(this.total);
    this.latest = archive.value(this.latest);
    this.oldest = archive.value(this.oldest);
  }
}

export class Leaving implements Accumulator {
  private left = false;

  enter(): void {
    // Only departures matter.
  }

  leave(): void {
    this.left = true;
  }

  value(): Value {
    return this.left;
  }

  persist(archive: Archive): void {
    this.left = archive.value(this.left);
  }
}
