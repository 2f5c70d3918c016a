import v8 from 'node:v8';
import { Queue } from '../../../lib/base/structures/queue';
import { weightOf } from '../../../lib/base/structures/weight';
import { TURN_MS } from '../../../lib/base/time/pace';

/** For the messages that wait for one node. */
export const MAX_WAITING_BYTES = v8.getHeapStatistics().heap_size_limit / 16;
/** What a waiting message holds besides its data: promises and callbacks. */
export const WAITING_OVERHEAD = 1000;
/** Node-RED gives a node 15 s to close. */
export const CLOSE_MS = 3000;

export type Work<Result> = () => Result | Promise<Result>;

const LONG_TURN_MS = 40;

interface Waiting {
  start(): void;
  weight: number;
}

/** Does a node's work in order, one piece at a time, and lets the rest of Node-RED run every 10 ms. */
export class WorkQueue {
  private readonly waiting = new Queue<Waiting>();
  private weight = 0;
  private isFull = false;
  private isWorking = false;
  private isDraining = false;
  /** Until the event loop has gone round. */
  private turnEnd?: number;
  private deadline?: number;

  /** A headless run takes no turns, so that it repeats. */
  constructor(private readonly takesTurns: boolean) {}

  /** At once, if nothing waits. Work for a `message` is refused while too many wait. */
  run<Result>(work: () => Promise<Result>, message?: unknown): Promise<Result>;
  run<Result>(work: Work<Result>, message?: unknown): Result | Promise<Result>;
  run<Result>(work: Work<Result>, message?: unknown): Result | Promise<Result> {
    if (this.waiting.size === 0 && this.mayStart()) return this.start(work);
    if (message !== undefined && this.isFull)
      throw new Error(`${this.waiting.size} messages wait for this node already, so this one is dropped`);
    const weight = message === undefined || !this.takesTurns ? 0 : WAITING_OVERHEAD + weightOf(message);
    this.weight += weight;
    return this.enqueue(work, (start) => this.waiting.push({ start, weight }), message !== undefined);
  }

  /** As soon as the work in progress has ended, so that a backlog does not put off saving. */
  runFirst<Result>(work: () => Promise<Result>): Promise<Result> {
    if (!this.isWorking) return this.start(work) as Promise<Result>;
    return this.enqueue(work, (start) => this.waiting.unshift({ start, weight: 0 }), false);
  }

  /** For a node that stops: messages that still wait in a few seconds are refused. */
  hurry(): void {
    this.deadline = performance.now() + CLOSE_MS;
  }

  private enqueue<Result>(
    work: Work<Result>,
    add: (start: () => void) => void,
    mayRefuse: boolean,
  ): Promise<Result> {
    return new Promise((resolve, reject) => {
      const start = (): void => {
        try {
          if (mayRefuse && this.deadline !== undefined && performance.now() > this.deadline)
            throw new Error('the node stopped before it came to this message');
          resolve(this.start(work));
        } catch (error) {
          reject(error as Error);
        }
      };
      add(start);
      this.beginTurn();
    });
  }

  private mayStart(): boolean {
    if (this.isWorking) return false;
    if (!this.takesTurns) return true;
    this.beginTurn();
    return performance.now() < (this.turnEnd as number);
  }

  private beginTurn(): void {
    if (this.turnEnd !== undefined || !this.takesTurns) return;
    // Longer turns slow down whatever sends the messages, which is better than dropping them.
    const isBehind = this.weight > MAX_WAITING_BYTES / 8;
    this.turnEnd = performance.now() + (isBehind ? LONG_TURN_MS : TURN_MS);
    setImmediate(() => {
      this.turnEnd = undefined;
      // Only between turns: a burst is in memory already, and refusing a part of it would free nothing.
      this.isFull = this.weight > MAX_WAITING_BYTES;
      this.drain();
    });
  }

  private start<Result>(work: Work<Result>): Result | Promise<Result> {
    this.isWorking = true;
    let result: Result | Promise<Result> | undefined;
    try {
      return (result = work());
    } finally {
      if (result instanceof Promise) result.then(this.ended, this.ended);
      else this.ended();
    }
  }

  private readonly ended = (): void => {
    this.isWorking = false;
    this.drain();
  };

  private drain(): void {
    if (this.isDraining) return;
    this.isDraining = true;
    while (this.waiting.size > 0 && this.mayStart()) {
      const { start, weight } = this.waiting.shift() as Waiting;
      this.weight -= weight;
      start();
    }
    this.isFull &&= this.weight > MAX_WAITING_BYTES;
    this.isDraining = false;
  }
}
