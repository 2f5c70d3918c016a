import type { EplEvent } from '../types';
import type { Channel } from './filter-index';
import type { Deployed } from './instance';

/** An event that waits its turn. */
export interface Routed {
  channel: Channel;
  event: EplEvent;
  /** How many inserted events lie between it and the event or timer that began it all. */
  depth: number;
  from: Deployed | undefined;
  next: Routed | undefined;
}

/** First in, first out. */
export class Backlog {
  size = 0;
  private first: Routed | undefined = undefined;
  private last: Routed | undefined = undefined;

  push(routed: Routed): void {
    if (this.size++ === 0) this.first = routed;
    else (this.last as Routed).next = routed;
    this.last = routed;
  }

  /** There has to be one. */
  take(): Routed {
    const routed = this.first as Routed;
    this.first = routed.next;
    this.size -= 1;
    return routed;
  }

  clear(): void {
    this.first = this.last = undefined;
    this.size = 0;
  }
}
