import type { Handle } from './contracts';
import type { Instance } from './instance';

export class Timer implements Handle {
  /** Its place in the heap, or -1 once it has left. */
  position = -1;
  live = true;
  readonly early = false;

  constructor(
    private readonly scheduler: Scheduler,
    readonly time: number,
    readonly turn: number,
    readonly instance: Instance,
    readonly callback: () => void,
  ) {}

  cancel(): void {
    this.live = false;
    if (this.position >= 0) this.scheduler.remove(this);
  }
}

/** A binary heap whose timers know their places, so that a cancelled one leaves at once. */
export class Scheduler {
  private readonly heap: Timer[] = [];

  /** When the first timer is due, or Infinity. */
  get next(): number {
    return this.heap.length === 0 ? Infinity : (this.heap[0] as Timer).time;
  }

  add(time: number, turn: number, instance: Instance, callback: () => void): Timer {
    const timer = new Timer(this, time, turn, instance, callback);
    this.heap.push(timer);
    this.rise(timer, this.heap.length - 1);
    return timer;
  }

  remove(timer: Timer): void {
    const last = this.heap.pop() as Timer;
    const { position } = timer;
    timer.position = -1;
    if (last === timer) return;
    this.sink(last, position);
    if (last.position === position) this.rise(last, position);
  }

  /** Takes out all that are due by `time`, earliest first. */
  takeDue(time: number): Timer[] {
    const due: Timer[] = [];
    while (this.next <= time) {
      const timer = this.heap[0] as Timer;
      this.remove(timer);
      due.push(timer);
    }
    return due;
  }

  private rise(timer: Timer, from: number): void {
    let position = from;
    while (position > 0) {
      const above = (position - 1) >> 1;
      const parent = this.heap[above] as Timer;
      if (!precedes(timer, parent)) break;
      this.place(parent, position);
      position = above;
    }
    this.place(timer, position);
  }

  private sink(timer: Timer, from: number): void {
    const { heap } = this;
    let position = from;
    for (let below = 2 * position + 1; below < heap.length; below = 2 * position + 1) {
      if (below + 1 < heap.length && precedes(heap[below + 1] as Timer, heap[below] as Timer)) below += 1;
      const child = heap[below] as Timer;
      if (!precedes(child, timer)) break;
      this.place(child, position);
      position = below;
    }
    this.place(timer, position);
  }

  private place(timer: Timer, position: number): void {
    this.heap[position] = timer;
    timer.position = position;
  }
}

function precedes(one: Timer, other: Timer): boolean {
  return one.time < other.time || (one.time === other.time && one.turn < other.turn);
}
