import { Heap, type HeapItem } from '../../../base/structures/heap';
import type { Alarm } from './contracts';
import type { Instance } from './instance';

export class Timer implements Alarm, HeapItem {
  heapIndex = -1;
  live = true;
  onCalendar = false;
  readonly early = false;

  constructor(
    private readonly heap: Heap<Timer>,
    public time: number,
    readonly turn: number,
    readonly instance: Instance,
    readonly callback: () => void,
  ) {}

  get pending(): boolean {
    return this.heapIndex >= 0;
  }

  cancel(): void {
    this.live = false;
    this.heap.remove(this);
  }
}

/** The timers that are set. A cancelled one leaves at once. */
export class Scheduler {
  private readonly heap = new Heap(precedes);

  /** When the first timer is due, or Infinity. */
  get next(): number {
    return this.heap.first?.time ?? Infinity;
  }

  add(time: number, turn: number, instance: Instance, callback: () => void): Timer {
    const timer = new Timer(this.heap, time, turn, instance, callback);
    this.heap.update(timer);
    return timer;
  }

  /** Keeps the timers of schedules at their dates. Those whose dates were skipped are due `now`. */
  moveCalendar(step: number, now: number): void {
    for (const timer of this.heap.leading(() => true)) {
      if (!timer.onCalendar) continue;
      timer.time = Math.max(timer.time - step, now);
      this.heap.update(timer);
    }
  }

  /** Takes out all that are due by `time`, earliest first. */
  takeDue(time: number): Timer[] {
    if (this.next > time) return [];
    const due = [this.takeFirst()];
    while (this.next <= time) due.push(this.takeFirst());
    return due;
  }

  private takeFirst(): Timer {
    const timer = this.heap.first as Timer;
    this.heap.remove(timer);
    return timer;
  }
}

function precedes(one: Timer, other: Timer): boolean {
  return one.time < other.time || (one.time === other.time && one.turn < other.turn);
}
