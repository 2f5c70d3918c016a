import { messageOf } from '../base/input/input-error';
import type { Refusal } from './link';
import { backOff, refusalIn, ServiceError, type ServiceClient } from './service-client';

const WAIT_SECONDS = 25;
const ANSWER_MS = (WAIT_SECONDS + 10) * 1000;

export interface PollListener {
  missed(violation: Refusal): void;
  /** With the cause when a poll failed, and with none when one was answered. */
  polled(failure?: ServiceError): void;
  /** The poll has found its place, or has passed deadlines. */
  moved?(): void;
}

/** Long-polls a service for missed deadlines. It keeps its place from one `run` to the next. */
export class DeadlinePoll {
  private readonly since = Date.now();
  /** The number of the service's last violation that has been heard of. */
  after?: number;

  async run(client: ServiceClient, listener: PollListener, signal: AbortSignal): Promise<void> {
    for (let failures = 0; !signal.aborted; await backOff(failures, signal)) {
      try {
        const isFirst = this.after === undefined;
        // After a failure it does not wait, so that the service's return is known at once.
        const missed = await this.ask(client, failures > 0 ? 0 : WAIT_SECONDS, signal);
        failures = 0;
        listener.polled();
        missed.forEach(listener.missed);
        if (isFirst || missed.length > 0) listener.moved?.();
      } catch (error) {
        failures += 1;
        if (!signal.aborted)
          listener.polled(error instanceof ServiceError ? error : new ServiceError(messageOf(error)));
      }
    }
  }

  private async ask(client: ServiceClient, seconds: number, signal: AbortSignal): Promise<Refusal[]> {
    const { after } = this;
    const query = after === undefined ? '' : `&after=${after}${seconds > 0 ? `&wait=${seconds}s` : ''}`;
    const route = `violations?kind=deadline${query}`;
    const { violations, last } = await client.ask(route, { answerMs: ANSWER_MS, signal });
    if (!Array.isArray(violations) || typeof last !== 'number') {
      throw new ServiceError(
        `${client.base} is not a monitor: its answer has no "violations" and "last"`,
        200,
      );
    }
    this.after = last;
    // The first answer holds all that the service has kept, some of it from before this flow started.
    return violations.map(refusalIn).filter(({ time = 0 }) => after !== undefined || time >= this.since);
  }
}
