// The order in which Esper runs what is due together.
import type { EplEvent } from '../types';
import type { Precedence } from './contracts';
import type { Subscription } from './filter-index';
import type { Instance } from './instance';

/** A subscription, a timer or a deferred callback. */
export interface Task {
  readonly instance: Instance;
  readonly early: boolean;
  readonly live: boolean;
  callback(event: EplEvent): void;
}

export function byEventOrder(one: Subscription, other: Subscription): number {
  return (
    one.instance.eventRank - other.instance.eventRank ||
    byInstance(one, other) ||
    byPrecedence(one.precedence, other.precedence) ||
    one.serial - other.serial
  );
}

function byPrecedence(one: Precedence | undefined, other: Precedence | undefined): number {
  return one && other ? one.compare(other) : one ? 1 : other ? -1 : 0;
}

export function byTimerOrder(one: Task, other: Task): number {
  return one.instance.timerRank - other.instance.timerRank || byPlace(one, other);
}

export function byPlace(one: Task, other: Task): number {
  return one.instance.statement.place - other.instance.statement.place || byInstance(one, other);
}

/** As in Esper, a subquery goes first for the event that begins its partition only if its filter is the narrower. */
export function byReplayOrder(one: Subscription, other: Subscription): number {
  if (one.instance !== other.instance || one.early === other.early) return byEventOrder(one, other);
  const conditions = ({ filter }: Subscription): number =>
    filter.keys.length + Number(filter.rest !== undefined);
  return conditions(other) - conditions(one) || -byInstance(one, other);
}

function byInstance(one: Task, other: Task): number {
  if (one.instance !== other.instance)
    return (
      one.instance.serial - other.instance.serial ||
      one.instance.statement.place - other.instance.statement.place
    );
  return Number(other.early) - Number(one.early);
}
