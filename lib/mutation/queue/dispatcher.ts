// The campaign's side of a queue. A job may be lost or done twice, and only its first report counts.
import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from 'bullmq';
import type { Redis } from 'ioredis';
import { InputError } from '../../base/input/input-error';
import type { Baseline } from '../runs/baseline';
import type { Mutant } from '../../kernel/subject/mutant';
import { digestOf } from '../identity';
import type { Outcome, RowRequest, Runner } from '../runs/runner';
import type { QueueAddress } from './address';
import { connect, unusable } from './connection';
import { briefKey, PREFIX, QUEUE_NAME, reportsKey, WORKERS_KEY } from './protocol';
import type { Findings, Order, Report } from './protocol';

/** Enough for as many cores, and little to clear away after a campaign that was dropped. */
const MOST_JOBS = 1024;
const BEAT_MS = 1000;
const BRIEF_LASTS_SECONDS = 20;
const LONGEST_OUTAGE_SECONDS = 30;

export interface DispatcherOptions {
  onNotice?: (text: string) => void;
  signal?: AbortSignal;
}

export interface Assignment {
  /** The same for two attempts at one campaign. Absent: it takes up no earlier one. */
  key?: string;
  /** The fields of the brief's hash. */
  fields: [field: string, value: string | Buffer][];
  baselines: Baseline[];
}

interface Waiting {
  order: Order;
  resolve: (findings: Findings) => void;
}

export class Dispatcher {
  private readonly queue: Queue<Order>;
  private readonly waiting = new Map<string, Waiting>();
  /** Reports that came before they were asked for, from an attempt that was interrupted. */
  private readonly early = new Map<string, Findings>();
  private readonly otherPlatforms = new Set<string>();
  private readonly stop = new AbortController();
  private readonly rejections = new Set<(reason: unknown) => void>();
  private readonly pulse: NodeJS.Timeout;
  private campaign = '';
  private lastReport = '0';
  private heardAt = performance.now();
  private hasWorkers = true;
  private outageSeconds = 0;

  private constructor(
    private readonly address: QueueAddress,
    private readonly redis: Redis,
    /** A connection that waits for reports can do nothing else. */
    private readonly listener: Redis,
    private readonly options: DispatcherOptions,
  ) {
    const defaultJobOptions = { removeOnComplete: true, removeOnFail: true };
    this.queue = new Queue(QUEUE_NAME, { connection: redis, prefix: PREFIX, defaultJobOptions });
    // An outage shows in `checkConnection`, and any other fault in the command that meets it.
    this.queue.on('error', () => {});
    this.pulse = setInterval(() => this.checkConnection(), 1000);
    options.signal?.addEventListener('abort', () => this.fail(options.signal?.reason), {
      signal: this.stop.signal,
    });
  }

  static async open(address: QueueAddress, options: DispatcherOptions): Promise<Dispatcher> {
    const redis = await connect(address);
    try {
      return new Dispatcher(address, redis, await connect(address), options);
    } catch (error) {
      redis.disconnect();
      throw error;
    }
  }

  /** Puts a campaign on the queue, and gives the runner for its mutants. */
  async begin(assignment: Assignment): Promise<Runner> {
    this.campaign = assignment.key ?? randomUUID();
    await this.unlessFailed(async () => {
      await this.publish(assignment);
      for (const report of await this.reports(false)) if ('outcomes' in report) this.take(report);
    });
    if (this.early.size > 0)
      this.options.onNotice?.(`Resuming: the queue has the results of ${this.early.size} of the mutants.`);
    void this.unlessFailed(() => this.listen(assignment)).catch(() => {});
    const indexes = new Map(assignment.baselines.map((baseline, index) => [baseline, index]));
    return {
      capacity: MOST_JOBS,
      run: (mutant, baselines, request) =>
        this.dispatch(
          mutant,
          baselines.map((baseline) => indexes.get(baseline) as number),
          request,
        ),
    };
  }

  /** The results of a campaign that is not `complete` stay, for the next attempt. */
  async close(complete: boolean): Promise<void> {
    clearInterval(this.pulse);
    this.fail(new Error('the campaign has ended'));
    const keys = [briefKey(this.campaign), ...(complete ? [reportsKey(this.campaign)] : [])];
    // They expire anyway, so a server that has gone is not waited for.
    const deleted = this.redis.status === 'ready' && this.redis.del(keys).catch(() => {});
    await Promise.race([deleted, sleep(BEAT_MS, undefined, { ref: false })]);
    this.listener.disconnect();
    this.redis.disconnect();
  }

  private async dispatch(
    mutant: Mutant,
    scenarios: number[],
    { whole, footprint }: RowRequest,
  ): Promise<Outcome[]> {
    const order: Order = { campaign: this.campaign, mutant, scenarios, whole, footprint };
    const job = digestOf(order);
    const { outcomes, otherPlatform } =
      this.early.get(job) ??
      (await this.unlessFailed(async () => {
        const reported = new Promise<Findings>((resolve) => this.waiting.set(job, { order, resolve }));
        await this.queue.add('mutant', order, { jobId: job });
        return reported;
      }));
    // With no footprint, a result is not kept for later campaigns on this machine's runtime.
    return otherPlatform
      ? outcomes.map(({ failure, run: { work } }) => ({ failure, run: { work } }))
      : outcomes;
  }

  private async publish({ fields }: Assignment): Promise<void> {
    const transaction = this.redis.multi();
    for (const [field, value] of fields) transaction.hset(briefKey(this.campaign), field, value);
    await transaction.expire(briefKey(this.campaign), BRIEF_LASTS_SECONDS).exec();
  }

  private async listen(assignment: Assignment): Promise<void> {
    for (let beatAt = 0; !this.stop.signal.aborted;) {
      for (const report of await this.reports(true)) this.take(report);
      if (performance.now() - beatAt < BEAT_MS / 2 || this.stop.signal.aborted) continue;
      beatAt = performance.now();
      await this.beat(assignment);
    }
  }

  private async reports(wait: boolean): Promise<Report[]> {
    const from = [reportsKey(this.campaign), this.lastReport];
    const streams = await (wait
      ? this.listener.xread('BLOCK', BEAT_MS, 'STREAMS', ...from)
      : this.listener.xread('STREAMS', ...from));
    const entries = streams?.[0]?.[1] ?? [];
    this.lastReport = entries.at(-1)?.[0] ?? this.lastReport;
    return entries.map(([, [, text = '']]) => JSON.parse(text) as Report);
  }

  private take(report: Report): void {
    const { job, worker } = report;
    if ('refusal' in report)
      throw new InputError(`the worker ${worker} cannot run this campaign: ${report.refusal}`);
    if (report.otherPlatform && !this.otherPlatforms.has(worker)) {
      this.otherPlatforms.add(worker);
      this.options.onNotice?.(
        `warning: the worker ${worker} has another runtime, such as another version of Node-RED; the original runs alike there, but a mutant may not`,
      );
    }
    this.heardAt = performance.now();
    const waiting = this.waiting.get(job);
    this.waiting.delete(job);
    if (waiting) waiting.resolve(report);
    else this.early.set(job, report);
  }

  /** Keeps the brief alive, and puts back whatever Redis has lost, as in a restart. */
  private async beat(assignment: Assignment): Promise<void> {
    if ((await this.redis.expire(briefKey(this.campaign), BRIEF_LASTS_SECONDS)) === 0)
      await this.publish(assignment);
    if (this.waiting.size === 0) return;
    const hasWorkers = (await this.redis.exists(WORKERS_KEY)) > 0;
    if (hasWorkers !== this.hasWorkers) {
      this.options.onNotice?.(
        hasWorkers
          ? 'A worker has joined.'
          : `Waiting for a worker; start one with: shakedown worker --queue ${String(this.address)}`,
      );
    }
    this.hasWorkers = hasWorkers;
    if (performance.now() - this.heardAt < BEAT_MS || (await this.queue.getWaitingCount()) > 0) return;
    // A job that a worker is busy with keeps its id, and so is not added twice.
    await this.queue.addBulk(
      [...this.waiting].map(([jobId, { order }]) => ({ name: 'mutant', data: order, opts: { jobId } })),
    );
  }

  private checkConnection(): void {
    this.outageSeconds = this.redis.status === 'ready' ? 0 : this.outageSeconds + 1;
    if (this.outageSeconds === 1)
      this.options.onNotice?.(`The queue at ${String(this.address)} does not answer; trying again.`);
    if (this.outageSeconds < LONGEST_OUTAGE_SECONDS) return;
    const cause = `it has not answered for ${LONGEST_OUTAGE_SECONDS} s; run the command again to resume`;
    this.fail(unusable(this.address, cause));
  }

  /** One failure ends all that waits, now and later. */
  private unlessFailed<Result>(task: () => Promise<Result>): Promise<Result> {
    return new Promise<Result>((resolve, reject) => {
      this.stop.signal.throwIfAborted();
      this.rejections.add(reject);
      void task()
        .then(resolve, (error) =>
          this.fail(error instanceof InputError ? error : unusable(this.address, error)),
        )
        .finally(() => this.rejections.delete(reject));
    });
  }

  private fail(reason: unknown): void {
    this.stop.abort(reason);
    for (const reject of this.rejections) reject(this.stop.signal.reason);
  }
}
