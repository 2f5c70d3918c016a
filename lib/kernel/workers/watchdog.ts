import path from 'node:path';
import { Worker } from 'node:worker_threads';

/** The slots of the array that a worker shares with its watchdog thread. */
export const SLOT = { beats: 0, place: 1, stallLimit: 2 } as const;

export interface WatchdogData {
  shared: Int32Array;
  memoryLimitMb: number;
}

/**
 * Kills this process when a run stalls or outgrows its memory, or when the parent has gone.
 * It watches from a thread, because an endless loop never lets the main one notice anything.
 */
export class Watchdog {
  private readonly shared = new Int32Array(new SharedArrayBuffer(3 * Int32Array.BYTES_PER_ELEMENT));
  private readonly places = new Map<string, number>();
  private readonly thread: Worker;
  private beats = 0;
  private place?: string;

  constructor(memoryLimitMb: number) {
    const workerData: WatchdogData = { shared: this.shared, memoryLimitMb };
    this.thread = new Worker(path.join(__dirname, 'watchdog-thread.js'), { workerData, execArgv: [] });
    this.thread.unref();
  }

  /** Watches `task`, which may spend `stallLimit` milliseconds between two calls of `progress`. */
  async guard<T>(stallLimit: number, task: () => Promise<T>): Promise<T> {
    this.progress('start-up');
    Atomics.store(this.shared, SLOT.stallLimit, Math.min(stallLimit, 2 ** 31 - 1));
    try {
      return await task();
    } finally {
      Atomics.store(this.shared, SLOT.stallLimit, 0);
    }
  }

  readonly progress = (place: string): void => {
    // Only this thread writes, and the other may see it a little late.
    this.shared[SLOT.beats] = ++this.beats;
    if (place === this.place) return;
    this.place = place;
    let index = this.places.get(place);
    if (index === undefined) {
      index = this.places.size;
      this.places.set(place, index);
      this.thread.postMessage(place);
    }
    this.shared[SLOT.place] = index;
  };
}
