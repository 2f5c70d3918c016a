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
}

/** First in, first out. */
export class Backlog {
  size = 0;
  private arriving: Routed[] = [];
  private leaving: Routed[] = [];

  push(routed: Routed): void {
    this.arriving.push(routed);
    this.size += 1;
  }

  /** There has to be one. */
  take(): Routed {
    if (this.leaving.length === 0) [this.leaving, this.arriving] = [this.arriving.reverse(), this.leaving];
    this.size -= 1;
    return this.leaving.pop() as Routed;
  }

  clear(): void {
    this.arriving = [];
    this.leaving = [];
    this.size = 0;
  }
}
