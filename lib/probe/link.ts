import type { Json } from '../base/input/json';
import type { Views, Violation } from '../spec/contract';

/** A monitor's whole explanation. Of a service, only the reason is counted on. */
export type Refusal = Partial<Violation> & { reason: string };

/** A probe's way to a monitor. Events are judged in the order of the calls. */
export interface MonitorLink {
  /** Rejects if the event will never get a verdict. */
  check(event: Json, probe?: string, views?: Views): Refusal | undefined | Promise<Refusal | undefined>;
  /** Starts to look out for missed deadlines. */
  listen(onMissed: (violation: Refusal) => void): void;
  /** While a service does not answer: how many events wait for it. */
  readonly backlog?: number;
}
