import fs from 'node:fs';
import { parentPort, workerData } from 'node:worker_threads';
import { WATCHDOG_MARK } from './protocol';
import { SLOT, STUCK, type WatchdogData } from './watchdog';

const POLL_MS = 50;
/** A stall is measured in processor time, so that a busy machine causes none. One that only waits gets this much longer. */
const WAITING_FACTOR = 10;
/** For a stalled run to end by itself. A new worker costs seconds, and starts with no code optimised. */
const GRACE_MS = 200;

const { shared, memoryLimitMb } = workerData as WatchdogData;
const parent = process.ppid;
const places: string[] = [];
let last = { beats: -1, processorMs: 0, polls: 0 };

parentPort?.on('message', (place: string) => places.push(place));

function killFor(reason: string): void {
  try {
    fs.writeSync(2, `\n${WATCHDOG_MARK}${reason}, in or after ${places[Atomics.load(shared, SLOT.place)]}\n`);
  } finally {
    process.kill(process.pid, 'SIGKILL');
  }
}

function parentIsGone(): boolean {
  try {
    // POSIX gives an orphan a new parent; Windows keeps the old id.
    return process.ppid !== parent || !process.kill(parent, 0);
  } catch (error) {
    return (error as NodeJS.ErrnoException).code === 'ESRCH';
  }
}

setInterval(() => {
  if (parentIsGone()) return killFor('the parent process has gone');
  const stallLimit = Atomics.load(shared, SLOT.stallLimit);
  const beats = Atomics.load(shared, SLOT.beats);
  if (stallLimit === 0) return;
  if (process.memoryUsage.rss() > memoryLimitMb * 2 ** 20) {
    return killFor(`it used more than ${memoryLimitMb} MB of memory`);
  }
  const { user, system } = process.cpuUsage();
  const processorMs = (user + system) / 1000;
  if (beats !== last.beats) last = { beats, processorMs, polls: 0 };
  const waited = ++last.polls * POLL_MS;
  const spun = Math.min(processorMs - last.processorMs, waited);
  if (spun > stallLimit) Atomics.store(shared, SLOT.stuckAt, beats);
  if (spun > stallLimit + GRACE_MS || waited > stallLimit * WAITING_FACTOR) killFor(STUCK);
}, POLL_MS);
