import type { Instance } from './instances';
import { NEVER } from './state';

/** The instances that have a timer running, as a binary heap in which each knows its place. */
export class DueQueue {
  private readonly heap: Instance[] = [];

  get due(): number {
    return this.dueAt(0);
  }

  dueBy(time: number): Instance[] {
    const places = this.due <= time ? [0] : [];
    for (const place of places) {
      for (const child of [2 * place + 1, 2 * place + 2]) if (this.dueAt(child) <= time) places.push(child);
    }
    return places.map((place) => this.heap[place] as Instance);
  }

  /** To be called whenever the state of an instance has changed. */
  update(instance: Instance): void {
    const { queued } = instance;
    if (instance.state.due !== NEVER) return this.sift(instance, queued < 0 ? this.heap.length : queued);
    if (queued < 0) return;
    instance.queued = -1;
    const last = this.heap.pop() as Instance;
    if (last !== instance) this.sift(last, queued);
  }

  private dueAt(place: number): number {
    return place < this.heap.length ? (this.heap[place] as Instance).state.due : NEVER;
  }

  private sift(instance: Instance, from: number): void {
    const { due } = instance.state;
    let place = from;
    for (;;) {
      const parent = (place - 1) >> 1;
      const child = 2 * place + (this.dueAt(2 * place + 2) < this.dueAt(2 * place + 1) ? 2 : 1);
      const rises = place > 0 && this.dueAt(parent) > due;
      if (!rises && this.dueAt(child) >= due) return this.put(instance, place);
      const next = rises ? parent : child;
      this.put(this.heap[next] as Instance, place);
      place = next;
    }
  }

  private put(instance: Instance, place: number): void {
    this.heap[place] = instance;
    instance.queued = place;
  }
}
