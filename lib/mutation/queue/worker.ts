// A worker's side of a queue: takes the mutants of any campaign, and reports on each.
import { once } from 'node:events';
import os from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { WaitingError, Worker, type Job } from 'bullmq';
import type { Redis } from 'ioredis';
import { messageOf } from '../../base/input/input-error';
import { withScratchFolder } from '../../base/input/scratch';
import type { QueueAddress } from './address';
import { connect, unusable } from './connection';
import {
  briefKey,
  FIELD,
  PREFIX,
  QUEUE_NAME,
  REPORTS_LAST_SECONDS,
  reportsKey,
  WORKERS_KEY,
} from './protocol';
import type { Brief, Findings, Order, Report } from './protocol';
import { CampaignGone, Workplace, type Host } from './workplace';

const BEAT_MS = 1000;
/** After this long without a sign of life, a worker counts as dead, and its mutants go to the others. */
const SILENCE_MS = 5000;
const IDLE_MS = 10_000;
const MOST_CAMPAIGNS = 4;
const PARTING_MS = 3000;

export interface ServiceOptions {
  /** Ends the service. The mutants in hand go back on the queue. */
  signal: AbortSignal;
  onNotice?: (text: string) => void;
}

interface Tenancy {
  workplace: Promise<Workplace>;
  /** How many of its mutants are running. */
  busy: number;
  usedAt: number;
}

export async function serveQueue(address: QueueAddress, host: Host, options: ServiceOptions): Promise<void> {
  const redis = await connect(address);
  try {
    await withScratchFolder((scratch) => new Service(address, redis, host, scratch, options).serve());
  } finally {
    redis.disconnect();
  }
}

class Service {
  private readonly name = `${os.hostname()}:${process.pid}`;
  private readonly tenancies = new Map<string, Tenancy>();
  private lastTrouble?: string;

  constructor(
    private readonly address: QueueAddress,
    private readonly redis: Redis,
    private readonly host: Host,
    private readonly scratch: string,
    private readonly options: ServiceOptions,
  ) {}

  async serve(): Promise<void> {
    const { signal, onNotice } = this.options;
    const { concurrency } = this.host;
    const worker = new Worker<Order>(QUEUE_NAME, (job, token) => this.perform(job, token), {
      connection: this.redis,
      prefix: PREFIX,
      concurrency,
      lockDuration: SILENCE_MS,
      stalledInterval: BEAT_MS,
      // A mutant takes down only a child process, so a worker's death is never the job's fault.
      maxStalledCount: 1000,
      runRetryDelay: BEAT_MS,
    });
    worker.on('error', (error) => this.trouble(error));
    this.redis.on('ready', () => {
      this.lastTrouble = undefined;
      onNotice?.('The queue answers again.');
    });
    const pulse = setInterval(() => this.beat(), BEAT_MS);
    this.beat();
    onNotice?.(
      `The worker ${this.name} takes mutants from ${String(this.address)}, ${concurrency} at a time.`,
    );
    if (!signal.aborted) await once(signal, 'abort');
    clearInterval(pulse);
    const closed = worker.close();
    await Promise.all([...this.tenancies.keys()].map((campaign) => this.leave(campaign)));
    await Promise.race([
      closed,
      sleep(PARTING_MS, undefined, { ref: false }).then(() => worker.disconnect()),
    ]);
  }

  private async perform(job: Job<Order>, token: string | undefined): Promise<void> {
    const { campaign } = job.data;
    let findings: Findings | { refusal: string };
    try {
      findings = await this.run(job.data);
    } catch (error) {
      if (this.options.signal.aborted) {
        await job.moveToWait(token);
        throw new WaitingError();
      }
      if (error instanceof CampaignGone) return;
      findings = { refusal: messageOf(error) };
      this.options.onNotice?.(`A campaign cannot run here: ${findings.refusal}`);
    }
    const report: Report = { job: job.id as string, worker: this.name, ...findings };
    const [, , lives] = await Promise.all([
      this.redis.xadd(reportsKey(campaign), '*', 'report', JSON.stringify(report)),
      this.redis.expire(reportsKey(campaign), REPORTS_LAST_SECONDS),
      this.redis.exists(briefKey(campaign)),
    ]);
    if (!lives) await this.leave(campaign);
  }

  private async run(order: Order): Promise<Findings> {
    this.options.signal.throwIfAborted();
    const { campaign } = order;
    const tenancy = this.tenancies.get(campaign) ?? { workplace: this.enter(campaign), busy: 0, usedAt: 0 };
    this.tenancies.set(campaign, tenancy);
    tenancy.busy += 1;
    try {
      return await (await tenancy.workplace).run(order);
    } catch (error) {
      // Its pool was closed under it, for a cause that another job has dealt with.
      if (this.tenancies.get(campaign) !== tenancy) throw new CampaignGone();
      await this.leave(campaign);
      throw error;
    } finally {
      tenancy.busy -= 1;
      tenancy.usedAt = performance.now();
    }
  }

  private async enter(campaign: string): Promise<Workplace> {
    const fetch = async (field: string): Promise<Buffer> => {
      const value = await this.redis.hgetBuffer(briefKey(campaign), field);
      if (value === null) throw new CampaignGone();
      return value;
    };
    const brief = JSON.parse((await fetch(FIELD.brief)).toString()) as Brief;
    const workplace = new Workplace(brief, fetch, this.host, this.scratch);
    this.options.onNotice?.(`Running mutants of ${JSON.stringify(brief.subject.source.name)}.`);
    return workplace;
  }

  private async leave(campaign: string): Promise<void> {
    const tenancy = this.tenancies.get(campaign);
    this.tenancies.delete(campaign);
    await tenancy?.workplace.then(
      (workplace) => workplace.close(),
      () => {},
    );
  }

  private beat(): void {
    if (this.redis.status === 'ready') {
      this.redis.set(WORKERS_KEY, this.name, 'PX', SILENCE_MS).catch((error: unknown) => this.trouble(error));
    }
    const idle = [...this.tenancies].filter(([, { busy }]) => busy === 0);
    for (const [campaign, { usedAt }] of idle.sort(([, one], [, other]) => one.usedAt - other.usedAt)) {
      if (this.tenancies.size > MOST_CAMPAIGNS || performance.now() - usedAt > IDLE_MS)
        void this.leave(campaign);
    }
  }

  private trouble(error: unknown): void {
    const text = unusable(this.address, error).message;
    if (text !== this.lastTrouble) this.options.onNotice?.(`warning: ${text}. Trying again.`);
    this.lastTrouble = text;
  }
}
