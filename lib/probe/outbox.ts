import { randomUUID } from 'node:crypto';
import type { Refusal } from './link';

export const MAX_BATCH_EVENTS = 1000;
/** The service's limit on a body, less room for the sender and for each event's comma and age. */
export const MAX_BATCH_BYTES = 980_000;

/** An event that waits for its verdict. */
export interface PendingEvent {
  json: string;
  bytes: number;
  /** By `performance.now()`, which no change of the system's time disturbs. */
  happened: number;
  resolve(refusal: Refusal | undefined): void;
  reject(error: Error): void;
}

/** The events that a service has not yet answered for. Each keeps its number, so that the service knows a repeat. */
export class Outbox {
  private readonly sender = randomUUID();
  private readonly pending: PendingEvent[] = [];
  private firstNumber = 0;
  bytes = 0;

  get length(): number {
    return this.pending.length;
  }

  add(event: PendingEvent): void {
    this.pending.push(event);
    this.bytes += event.bytes;
  }

  /** The oldest events that fit into one request, `most` at most. They stay in the outbox. */
  batch(most: number): { count: number; body: string } {
    let bytes = 0;
    const batch = this.pending.slice(0, most).filter((event) => (bytes += event.bytes) <= MAX_BATCH_BYTES);
    const now = performance.now();
    const ages = batch.map(({ happened }) => Math.round(now - happened));
    const events = batch.map(({ json }) => json);
    return {
      count: batch.length,
      body: `{"sender":"${this.sender}","sequence":${this.firstNumber},"events":[${events.join()}],"ages":[${ages.join()}]}`,
    };
  }

  /** Removes the oldest events. */
  take(count: number): PendingEvent[] {
    const taken = this.pending.splice(0, count);
    this.firstNumber += taken.length;
    for (const { bytes } of taken) this.bytes -= bytes;
    return taken;
  }
}
