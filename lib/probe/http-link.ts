import { jsonForExactReader } from '../base/input/long-integer';
import v8 from 'node:v8';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { isJsonObject, type Json } from '../base/input/json';
import type { Views } from '../spec/contract';
import { packViews } from './packed-views';
import { DeadlinePoll } from './deadline-poll';
import type { MonitorLink, Refusal } from './link';
import { MAX_BATCH_BYTES, MAX_BATCH_EVENTS, Outbox, type PendingEvent } from './outbox';
import { backOff, refusalIn, ServiceError, type ServiceClient } from './service-client';

export interface LinkLimits {
  /** Events waiting for the monitor, past which new ones are dropped. */
  events: number;
  /** The same, as the size of their JSON. */
  bytes: number;
  /** The same, as the memory that they take. */
  memory: number;
  answerMs: number;
  /** How long pausing waits for the events still queued. Node-RED gives a node 15 s to close. */
  pauseMs: number;
}

const LINK_LIMITS: LinkLimits = {
  events: 100_000,
  bytes: 64_000_000,
  memory: v8.getHeapStatistics().heap_size_limit / 4,
  answerMs: 10_000,
  pauseMs: 10_000,
};

/** Answers that may be about one event of a batch, or about its size. */
const TRY_FEWER = [400, 413, 422];

export interface LinkOptions {
  client: ServiceClient;
  limits?: Partial<LinkLimits>;
  /** Whether the monitor starts afresh after the events now waiting. */
  reset?: boolean;
  /** Hears when the monitor goes away or returns, and when dropping starts. */
  onNews?(news: string): void;
  /** Hears when the waiting events, or the deadlines that have been heard of, change. */
  onChange?(): void;
  /** Nothing is asked of the service before this. */
  ready?: Promise<unknown>;
}

/** From a `resume` to the next `pause`. */
interface Period extends LinkOptions {
  limits: LinkLimits;
  stop: AbortController;
  pausing?: boolean;
  posting?: Promise<void>;
  polling?: boolean;
}

/** Posts events to a service in batches, one batch at a time, and again until it has an answer. */
export class HttpLink implements MonitorLink {
  readonly outbox = new Outbox();
  readonly poll = new DeadlinePoll();
  private period!: Period;
  private batchSize = MAX_BATCH_EVENTS;
  /** How many of the waiting events come before a reset that is due. */
  private resetAfter?: number;
  private away = false;
  private dropped = 0;

  constructor(options: LinkOptions) {
    this.resume(options);
  }

  get backlog(): number | undefined {
    return this.away ? this.outbox.length : undefined;
  }

  check(event: Json, probe?: string, views?: Views): Promise<Refusal | undefined> {
    const json = jsonForExactReader(packViews(event, views));
    const bytes = Buffer.byteLength(json);
    const { client, limits, onNews } = this.period;
    if (bytes > MAX_BATCH_BYTES) {
      return Promise.reject(new Error(`an event of ${bytes} bytes is over the limit of ${MAX_BATCH_BYTES}`));
    }
    const { outbox } = this;
    if (
      outbox.length >= limits.events ||
      outbox.bytes + bytes > limits.bytes ||
      outbox.memory > limits.memory
    ) {
      const full = `the buffer is full, with ${this.outbox.length} events waiting for ${client.base}`;
      if (this.dropped++ === 0) onNews?.(`${full}; new events are dropped`);
      return Promise.reject(new Error(full));
    }
    return new Promise((resolve, reject) => {
      outbox.add({ json, bytes, happened: performance.now(), probe, resolve, reject });
      this.period.onChange?.();
      this.startPosting();
    });
  }

  /** Puts the events that an earlier process left before all others. Call it before `ready`. */
  restore(events: PendingEvent[]): void {
    this.outbox.prepend(events);
    if (this.resetAfter !== undefined) this.resetAfter += events.length;
    this.startPosting();
  }

  listen(missed: (violation: Refusal) => void): void {
    const { period } = this;
    if (period.polling) return;
    period.polling = true;
    let refused = false;
    const polled = (failure?: ServiceError): void => {
      if (failure?.isPassing === false && !refused)
        period.onNews?.(`deadlines go unheard: ${failure.message}`);
      refused = failure?.isPassing === false;
      // While there is something to post, posting tells whether the monitor is there.
      if (!period.posting) this.noteContact(failure);
    };
    const listener = { missed, polled, moved: period.onChange };
    void Promise.resolve(period.ready).then(() => this.poll.run(period.client, listener, period.stop.signal));
  }

  /** Delivers what waits, for as long as the monitor answers, then holds no timer or socket. Gives how many are left. */
  async pause(): Promise<number> {
    const { period } = this;
    period.pausing = true;
    const deadline = setTimeout(() => period.stop.abort(), period.limits.pauseMs);
    await period.posting;
    clearTimeout(deadline);
    period.stop.abort();
    return this.outbox.length;
  }

  /** Goes on after `pause`, with the same events and numbers. */
  resume(options: LinkOptions): void {
    this.period = { ...options, limits: { ...LINK_LIMITS, ...options.limits }, stop: new AbortController() };
    if (options.reset) this.resetAfter = this.outbox.length;
    this.startPosting();
  }

  private get hasWork(): boolean {
    return this.outbox.length > 0 || this.resetAfter !== undefined;
  }

  private startPosting(): void {
    if (this.hasWork) this.period.posting ??= this.postAll(this.period);
  }

  private async postAll(period: Period): Promise<void> {
    const { signal } = period.stop;
    await period.ready;
    // Lets the rest of a burst join the first batch.
    await nextTurn();
    for (let failures = 0; this.hasWork && !signal.aborted;) {
      try {
        await (this.resetAfter === 0 ? this.reset(period) : this.postBatch(period));
        failures = 0;
        this.noteContact();
      } catch (error) {
        if (!signal.aborted) this.noteContact(error as ServiceError);
        // One failure may be a connection that the service had just closed.
        if (period.pausing && failures > 0) break;
        await backOff(failures++, signal);
      }
    }
    period.posting = undefined;
    if (this.dropped > 0 && !this.hasWork) {
      period.onNews?.(`the monitor has caught up; ${this.dropped} events were dropped`);
      this.dropped = 0;
    }
  }

  /** Throws if it is worth trying again, as `postBatch` does. */
  private async reset({ client, limits, stop, onNews }: Period): Promise<void> {
    try {
      await client.ask('reset', { answerMs: limits.answerMs, signal: stop.signal });
    } catch (error) {
      if (!(error instanceof ServiceError) || error.isPassing) throw error;
      onNews?.(error.message);
    }
    this.resetAfter = undefined;
  }

  private async postBatch({ client, limits, stop, onChange }: Period): Promise<void> {
    const { count, body } = this.outbox.batch(Math.min(this.batchSize, this.resetAfter ?? Infinity));
    try {
      const request = { body, answerMs: limits.answerMs, signal: stop.signal };
      const { error, violations, incomplete, repeated } = await client.ask('check-events', request);
      if (typeof error !== 'boolean' || !Array.isArray(violations)) {
        throw new ServiceError(
          `${client.base} is not a monitor: its answer has no "error" and "violations"`,
          200,
        );
      }
      const refusals = new Map(
        violations.filter(isJsonObject).map(({ position, ...rest }) => [position, refusalIn(rest)]),
      );
      // The service had judged these before, and may have forgotten that it refused them.
      const doubtful = incomplete === true ? Number(repeated) : 0;
      this.outbox.take(count).forEach(({ resolve, reject }, position) => {
        if (position >= doubtful || refusals.has(position)) resolve(refusals.get(position));
        else reject(new Error(`${client.base} counted it, but no longer has its verdict`));
      });
      this.batchSize = Math.min(this.batchSize * 2, MAX_BATCH_EVENTS);
    } catch (error) {
      if (!(error instanceof ServiceError) || error.isPassing) throw error;
      if (count > 1 && TRY_FEWER.includes(error.status ?? 0)) return void (this.batchSize = count >> 1);
      for (const { reject } of this.outbox.take(count)) reject(error);
    }
    if (this.resetAfter !== undefined) this.resetAfter -= count;
    onChange?.();
  }

  private noteContact(failure?: ServiceError): void {
    const away = failure?.isPassing === true;
    if (away === this.away) return;
    this.away = away;
    const { client, onNews } = this.period;
    onNews?.(
      away ? `${failure.message}; events wait until it is back` : `the monitor at ${client.base} is back`,
    );
  }
}
