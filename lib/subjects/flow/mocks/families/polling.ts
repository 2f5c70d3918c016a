import { EventEmitter } from 'node:events';
import type { Node } from 'node-red';

/** The memory of a run's controllers, which says when it changes. */
export class WatchedMemory {
  readonly events = new EventEmitter<{ change: [] }>().setMaxListeners(0);
}

/**
 * Polls at a node's rate, from when the flow has written something that the node reads. Until then the scenario
 * alone speaks for the controller, and no timer runs.
 */
export class Poller {
  private period = 0;
  private start = 0;
  private timer?: NodeJS.Timeout;

  constructor(
    node: Node,
    { events }: WatchedMemory,
    private readonly isWritten: () => boolean,
    readonly poll: () => void,
  ) {
    const onChange = (): void => (this.timer ? undefined : this.begin());
    events.on('change', onChange);
    node.on('close', () => {
      events.off('change', onChange);
      clearTimeout(this.timer);
    });
  }

  /** The first poll is due `delay + period` from now. A period of 0 ends the polling. */
  setPeriod(period: number, delay = 0): void {
    clearTimeout(this.timer);
    [this.period, this.start, this.timer] = [period, Date.now() + delay, undefined];
    this.begin();
  }

  /** Skips the polls until the memory changes, for a node that would send nothing in them. */
  rest(): void {
    clearTimeout(this.timer);
    this.timer = undefined;
  }

  private begin(): void {
    if (this.period > 0 && this.isWritten()) this.schedule();
  }

  private schedule(): void {
    const elapsed = Date.now() - this.start;
    const due = (): void => {
      this.schedule();
      this.poll();
    };
    this.timer = setTimeout(due, this.period - (elapsed < 0 ? elapsed : elapsed % this.period));
  }
}
