import { MAX_DELAY_MS } from '../../../base/time/timers';
import { owners, runAs } from './confined/owner';
import { fakeTimeEverywhere, fakeTimeInGlobals, type FakeTime } from './fake-time';
import type { RealWork } from './real-work';

const realSetImmediate = setImmediate;
const realClearImmediate = clearImmediate;

type Callback = (...args: unknown[]) => void;
type Schedule = (callback: Callback, delay?: number, ...args: unknown[]) => NodeJS.Timeout;

export interface ClockListener {
  /** Asked before each message hop and each timer. False drops it. */
  step(): boolean;
  /** The clock has moved to `time`, and what is due then is about to happen. */
  moved(time: number): void;
  /** A timer's callback threw. */
  threw(error: unknown): void;
}

/** Each delay node would log how many messages it has dropped, every 15 seconds. That was most of the work of a long wait. */
const onlyLogs = (callback: Callback, delay?: number): boolean =>
  delay === 15_000 && String(callback).includes('node.debug("node.droppedMsgs');

/**
 * Time for one run. It replaces the process's timers and dates until `uninstall`.
 * `setImmediate` stays real and is only counted: each hop along a wire is one, and hops take no time.
 */
export class VirtualClock {
  private readonly clock: FakeTime['clock'];
  private readonly fake: FakeTime;
  private readonly hops = new Set<NodeJS.Immediate>();
  private timersFired = 0;
  private announced = 0;
  private halted = false;
  private epoch = 0;

  constructor(
    private readonly start: number,
    private readonly listener: ClockListener,
    /** If given, time stands still while the system works. */
    private readonly realWork?: RealWork,
  ) {
    this.fake = realWork ? fakeTimeEverywhere(start) : fakeTimeInGlobals(start);
    this.clock = this.fake.clock;
    Object.assign(globalThis, {
      setTimeout: this.likeNode(setTimeout),
      setInterval: this.likeNode(setInterval, true),
      setImmediate: (callback: Callback, ...args: unknown[]) => this.hop(callback, args),
      clearImmediate: (handle: NodeJS.Immediate) => this.cancelHop(handle),
    });
  }

  /** Milliseconds since the start. */
  get now(): number {
    return this.clock.now - this.start;
  }

  /** How many messages are on their way. */
  get hopsDue(): number {
    return this.hops.size;
  }

  /** Waits until no message is on its way. Promises settle before each real immediate, so this covers them too. */
  async settle(): Promise<void> {
    do await new Promise((resolve) => realSetImmediate(resolve));
    while (this.hops.size > 0 || (this.realWork && (await this.realWork.finish())));
  }

  /** Fires the timers up to and at `time`, one by one, each with all the messages that it causes. */
  async advanceTo(time: number): Promise<void> {
    // A timer set on the way for this very instant queues behind the marker, so go on until the marker comes alone.
    for (let firedBefore = -1; firedBefore !== this.timersFired && !this.halted;) {
      firedBefore = this.timersFired;
      let arrived = false;
      this.clock.setTimeout(() => (arrived = true), Math.min(time - this.now, MAX_DELAY_MS));
      for (this.fireNext(); !arrived && !this.halted; this.fireNext()) await this.settle();
      if (time - this.now >= 1) firedBefore = -1;
    }
    if (!this.halted) this.announce();
  }

  /** Lets time pass for as long as `task` needs it to. */
  async runThrough(task: Promise<void>): Promise<void> {
    let finished = false;
    const finish = (): boolean => (finished = true);
    task.then(finish, finish);
    for (await this.settle(); !finished; await this.settle()) this.fireNext();
    return task;
  }

  /** A timer of the world outside Node-RED, which `clearTimers` leaves alone. */
  setLastingTimeout(callback: () => void, delay: number): void {
    const fire = (): void => {
      this.timersFired += 1;
      this.announce();
      if (this.listener.step()) callback();
    };
    this.clock.setTimeout(fire, Math.min(Math.ceil(delay), MAX_DELAY_MS));
  }

  /** Forgets every timer, as the end of a process would. */
  clearTimers(): void {
    this.epoch += 1;
  }

  /** Drops the messages on their way, and ends `advanceTo` early. */
  halt(): void {
    this.halted = true;
    for (const handle of this.hops) this.cancelHop(handle);
  }

  uninstall(): void {
    this.halt();
    this.realWork?.close();
    this.fake.remove();
    Object.assign(globalThis, { setImmediate: realSetImmediate, clearImmediate: realClearImmediate });
  }

  private fireNext(): void {
    try {
      this.clock.next();
    } catch (error) {
      this.listener.threw(error);
    }
  }

  private announce(): void {
    if (this.now > this.announced) this.listener.moved((this.announced = this.now));
  }

  /** Node.js waits 1 ms for a delay that is missing, zero or out of range; the fake timers would not wait at all. */
  private likeNode(schedule: Schedule, repeats = false): Schedule {
    const wrapped: Schedule = (callback, delay, ...args) => {
      const { epoch } = this;
      // The fake timers would lose it.
      const owner = owners.getStore();
      const call = (): void => (owner ? runAs(owner, () => callback(...args)) : callback(...args));
      const fire = (): void => {
        if (epoch !== this.epoch || owner?.isDenied) return clearTimeout(handle);
        this.timersFired += 1;
        this.announce();
        if (this.listener.step()) call();
      };
      const handle = schedule(
        fire,
        Number(delay) >= 1 && Number(delay) <= MAX_DELAY_MS ? Math.trunc(Number(delay)) : 1,
      );
      if (repeats && onlyLogs(callback, delay)) clearTimeout(handle);
      if (!repeats) owner?.timerSet?.(() => (clearTimeout(handle), call()));
      return handle;
    };
    // The fake timers look for their own marks when they uninstall, and `promisify` for its own.
    return Object.assign(wrapped, schedule);
  }

  private hop(callback: Callback, args: unknown[]): NodeJS.Immediate {
    const handle = realSetImmediate(() => {
      this.hops.delete(handle);
      if (this.listener.step()) callback(...args);
    });
    this.hops.add(handle);
    return handle;
  }

  private cancelHop(handle: NodeJS.Immediate): void {
    this.hops.delete(handle);
    realClearImmediate(handle);
  }
}
