import { randomUUID } from 'node:crypto';
import type { Refusal } from './link';

export const MAX_BATCH_EVENTS = 1000;
/** The service's limit on a body, less room for the sender and for each event's comma and age. */
export const MAX_BATCH_BYTES = 980_000;

/** What a waiting event holds besides its JSON: promises and callbacks. */
const EVENT_OVERHEAD = 700;

/** An event that waits for its verdict. */
export interface PendingEvent {
  /** Each process is a new sender: after a crash, it cannot know which numbers the last one had used. */
  sender: string;
  number: number;
  /** The node that posted it. */
  probe?: string;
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
  private pending: PendingEvent[] = [];
  private nextNumber = 0;
  bytes = 0;

  get length(): number {
    return this.pending.length;
  }

  /** In bytes, at most: a text may take two for each character. */
  get memory(): number {
    return 2 * this.bytes + EVENT_OVERHEAD * this.length;
  }

  /** Oldest first. */
  get events(): readonly PendingEvent[] {
    return this.pending;
  }

  add(event: Omit<PendingEvent, 'sender' | 'number'>): void {
    this.pending.push({ sender: this.sender, number: this.nextNumber++, ...event });
    this.bytes += event.bytes;
  }

  prepend(events: PendingEvent[]): void {
    this.pending = events.concat(this.pending);
    for (const { bytes } of events) this.bytes += bytes;
  }

  /** The oldest events that fit into one request, `most` at most. They stay in the outbox. */
  batch(most: number): { count: number; body: string } {
    let bytes = 0;
    const { sender, number } = this.pending[0] as PendingEvent;
    const batch = this.pending
      .slice(0, most)
      .filter((event) => event.sender === sender && (bytes += event.bytes) <= MAX_BATCH_BYTES);
    const now = performance.now();
    const ages = batch.map(({ happened }) => Math.round(now - happened));
    const events = batch.map(({ json }) => json);
    return {
      count: batch.length,
      body: `{"sender":"${sender}","sequence":${number},"events":[${events.join()}],"ages":[${ages.join()}]}`,
    };
  }

  /** Removes the oldest events. */
  take(count: number): PendingEvent[] {
    const taken = this.pending.splice(0, count);

    for (const { bytes } of taken) this.bytes -= bytes;
    return taken;
  }
}
