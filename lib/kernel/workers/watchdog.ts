import path from 'node:path';
import { Worker } from 'node:worker_threads';

/** The slots of the array that a worker shares with its watchdog thread. */
export const SLOT = { beats: 0, place: 1, stallLimit: 2, stuckAt: 3 } as const;

export interface WatchdogData {
  shared: Int32Array;
  memoryLimitMb: number;
}

export const STUCK = 'it got stuck, as in an endless loop';

/** A process has one watchdog. */
const shared = new Int32Array(new SharedArrayBuffer(4 * Int32Array.BYTES_PER_ELEMENT));
let place: string | undefined;
/** The job in hand. */
let job: { firstBeat: number; stall?: string } = { firstBeat: Infinity };

/** Why the job in hand must end now, if it has stalled. A loop that asks can end it before the process is killed. */
export function stallOfJob(): string | undefined {
  if (Atomics.load(shared, SLOT.stuckAt) >= job.firstBeat) job.stall ??= `${STUCK}, in or after ${place}`;
  return job.stall;
}

/**
 * Kills this process when a run stalls or outgrows its memory, or when the parent has gone.
 * It watches from a thread, because an endless loop never lets the main one notice anything.
 */
export class Watchdog {
  private readonly places = new Map<string, number>();
  private readonly thread: Worker;
  private beats = 0;

  constructor(memoryLimitMb: number) {
    const workerData: WatchdogData = { shared, memoryLimitMb };
    this.thread = new Worker(path.join(__dirname, 'watchdog-thread.js'), { workerData, execArgv: [] });
    this.thread.unref();
  }

  /** Watches `task`, which may spend `stallLimit` milliseconds between two calls of `progress`. */
  async guard<T>(stallLimit: number, task: () => Promise<T>): Promise<T> {
    this.progress('start-up');
    job = { firstBeat: this.beats };
    Atomics.store(shared, SLOT.stallLimit, Math.min(stallLimit, 2 ** 31 - 1));
    try {
      return await task();
    } finally {
      Atomics.store(shared, SLOT.stallLimit, 0);
    }
  }

  readonly progress = (at: string): void => {
    // Only this thread writes, and the other may see it a little late.
    shared[SLOT.beats] = ++this.beats;
    if (at === place) return;
    place = at;
    let index = this.places.get(place);
    if (index === undefined) {
      index = this.places.size;
      this.places.set(place, index);
      this.thread.postMessage(place);
    }
    shared[SLOT.place] = index;
  };
}
