import type { Json } from '../input/json';

/** Why a monitor refused an event. */
export interface Refusal {
  reason: string;
  /** The event's place among those that the monitor has seen, from 0, if the monitor says. */
  index?: number;
}

/** A probe's way to a monitor. Events are judged in the order of the calls. */
export interface MonitorLink {
  check(event: Json): Refusal | undefined | Promise<Refusal | undefined>;
}
