import { Queue } from '../../../lib/base/structures/queue';
import { weightOf } from '../../../lib/base/structures/weight';
import type { Message } from '../shared/define-node';
import { MAX_WAITING_BYTES, WAITING_OVERHEAD } from '../shared/work-queue';

/** How much longer a turn is when the queue is a quarter full, and when it is three quarters full. */
const OVERTIME_MS = { crowded: 30, nearlyFull: 500 };

/** Do the job without its event; start a new engine in its place; or, as that has failed too, only end the old one. */
export type Remedy = 'leave out' | 'start again' | 'skip';

/** Work for the engine: move the clock to `time`, and then take the event, if there is one. */
export interface Job {
  time: number;
  event?: { type: string; data: object; msg: Message };
  /** Forgets everything instead. */
  reset?: boolean;
  /** Set when it is done again, after it broke the engine. */
  failure?: { cause: string; remedy: Remedy };
  /** Called once its rows have gone out. */
  settle(errors: string[]): void;
}

/** The jobs that wait for an engine, with a limit on their bytes. */
export class JobQueue {
  private readonly jobs = new Queue<{ job: Job; weight: number }>();
  private weight = 0;
  /** Whether jobs were left at the end of a turn. A burst is in memory already, so only later ones are weighed. */
  private isBehind = false;

  /** A headless run has no limit, so that its result does not depend on the machine. */
  constructor(private readonly hasLimit: boolean) {}

  get size(): number {
    return this.jobs.size;
  }

  /** How much longer the engine should work at a time. That slows what feeds it, and so spares dropping events. */
  get overtime(): number {
    const fullness = this.weight / MAX_WAITING_BYTES;
    return fullness > 3 / 4 ? OVERTIME_MS.nearlyFull : fullness > 1 / 4 ? OVERTIME_MS.crowded : 0;
  }

  /** Says whether there was room. */
  push(job: Job): boolean {
    if (job.event && this.weight > MAX_WAITING_BYTES) return false;
    const weight = this.isBehind && job.event ? WAITING_OVERHEAD + weightOf(job.event.msg) : 0;
    this.weight += weight;
    this.jobs.push({ job, weight });
    return true;
  }

  /** They stay in the queue. */
  first(count: number): Job[] {
    const jobs: Job[] = [];
    for (const { job } of this.jobs) if (jobs.push(job) === count) break;
    return jobs;
  }

  remove(count: number): void {
    for (let left = count; left > 0; left--) this.weight -= this.jobs.shift()?.weight ?? 0;
  }

  endTurn(): void {
    this.isBehind = this.hasLimit && this.size > 0;
  }
}
