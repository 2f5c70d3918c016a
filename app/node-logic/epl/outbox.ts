import { messageOf } from '../../../lib/base/input/input-error';
import { Queue } from '../../../lib/base/structures/queue';
import { TURN_MS } from '../../../lib/base/time/pace';

export const STEPS_PER_TURN = 1000;

/** What a query has to tell Node-RED, in order. It is told from here, where the time limit cannot cut it off midway. */
export class Outbox {
  private waiting = new Queue<Iterator<void> | (() => void)>();

  constructor(private readonly onError: (text: string) => void) {}

  get isEmpty(): boolean {
    return this.waiting.size === 0;
  }

  addSteps(steps: Iterator<void>): void {
    this.waiting.push(steps);
  }

  add(action: () => void): void {
    this.waiting.push(action);
  }

  clear(): void {
    this.waiting = new Queue();
  }

  /** For one turn. */
  deliver(): void {
    const end = performance.now() + TURN_MS;
    for (let steps = 0; steps < STEPS_PER_TURN && this.waiting.first && performance.now() < end; steps++) {
      try {
        const { first } = this.waiting;
        if (typeof first === 'function') first();
        if (typeof first === 'function' || first.next().done) this.waiting.shift();
      } catch (error) {
        this.waiting.shift();
        this.onError(messageOf(error));
      }
    }
  }
}
