import { withCommas } from '../../../base/text/words';
import { messageOf } from '../../../base/input/input-error';
import type { EngineOptions } from '../engine';
import { EvaluationError } from '../errors';
import type { Span } from '../../../base/text/splice';
import type { EplEvent } from '../types';
import { Backlog, type Routed } from './backlog';
import { type Channel, collect, FilterIndex, type Subscription } from './filter-index';
import type { Deployed, Instance, Partition } from './instance';
import * as limits from './limits';
import { Outbox } from './outbox';
import { Scheduler } from './scheduler';
import { Capacity } from './capacity';
import { intake } from '../values/intake';

/** A subscription, a timer or a deferred callback. */
interface Task {
  readonly instance: Instance;
  readonly early: boolean;
  readonly live: boolean;
  callback(event: EplEvent): void;
}

export interface Reporter {
  error(message: string, at: Span, statement: Deployed): void;
  warn(message: string, at: Span): void;
}

const NO_EVENT: EplEvent = {};

/** Runs events and timers through the statements, in Esper's order. */
export class Dispatcher {
  readonly index = new FilterIndex();
  readonly scheduler = new Scheduler();
  readonly statements: Deployed[] = [];
  readonly outbox: Outbox;
  readonly capacity: Capacity;
  time: number;
  busy = false;
  /** While state is restored, rows and inserted events go nowhere: they were given before it was saved. */
  restoring = false;
  serial = 0;
  /** Whose code runs. */
  current: Instance | undefined = undefined;
  /** The type of the event that is being processed. */
  channel: Channel | undefined = undefined;

  /** Events for named windows go ahead of the others. */
  private readonly front = new Backlog();
  private readonly back = new Backlog();
  private deferred: Task[] = [];
  private readonly found: Subscription[] = [];
  private depth = 0;

  constructor(
    options: EngineOptions,
    private readonly reporter: Reporter,
  ) {
    this.time = options.state?.time ?? options.start ?? 0;
    this.outbox = new Outbox(options);
    this.capacity = new Capacity(options, this.statements, reporter);
  }

  /** An event that a listener sends waits for the one in hand. */
  send(channel: Channel, event: EplEvent): void {
    if (this.busy) {
      this.route(this.back, channel, event);
      return;
    }
    this.busy = true;
    try {
      if (this.match(channel, event)) this.settle();
      else intake.bytes = 0;
    } finally {
      this.busy = false;
    }
  }

  router(channel: Channel, toWindow: boolean): (event: EplEvent) => void {
    const backlog = toWindow ? this.front : this.back;
    return (event) => this.route(backlog, channel, event);
  }

  defer(instance: Instance, callback: () => void, early = false): void {
    this.deferred.push({ instance, early, live: true, callback });
  }

  /** Shows a new partition the event that began it. */
  replay(channel: Channel, event: EplEvent, partition: Partition): void {
    const { current } = this;
    const found: Subscription[] = [];
    for (const root of channel.roots) collect(root, event, found);
    const own = found.filter(
      ({ instance }) => instance.partition === partition && instance.statement !== current?.statement,
    );
    this.run(own.sort(byReplayOrder), event);
    this.current = current;
  }

  /** As in Esper, a timer that is set for the present waits until the clock next moves. */
  advance(target: number): void {
    let instants = 0;
    let rounds = 0;
    while (this.time < target) {
      const next = Math.max(this.scheduler.next, this.time);
      if (next > target) {
        this.time = target;
        return;
      }
      rounds = next === this.time ? rounds + 1 : 0;
      if (rounds > limits.MAX_ROUNDS_AT_INSTANT) {
        this.blameTimers(
          'its timer keeps firing without time passing, and was stopped',
          this.scheduler.takeDue(next),
        );
      } else if (++instants > limits.MAX_INSTANTS) {
        const due = this.scheduler.takeDue(target);
        const times = withCommas(limits.MAX_INSTANTS);
        this.blameTimers(
          `timers fired ${times} times in one move of the clock, which then jumped the rest`,
          due,
        );
        this.fire(target, due);
      } else this.jump(next);
    }
  }

  jump(time: number): void {
    if (time < this.time) return;
    if (this.scheduler.next > time) this.time = time;
    else this.fire(time);
  }

  /** Runs `action` as a batch of `instance`, from anywhere. */
  within(instance: Instance, action: () => void): void {
    const { current } = this;
    this.run([{ instance, early: false, live: true, callback: action }], NO_EVENT);
    this.current = current;
  }

  report(error: unknown, statement: Deployed): void {
    if (this.restoring) return;
    const at = error instanceof EvaluationError ? error.at : undefined;
    this.reporter.error(messageOf(error), at ?? statement.at, statement);
  }

  /** Delivers rows, and then works off named windows' changes and inserted events. */
  settle(): void {
    this.outbox.deliver();
    if (this.front.size + this.back.size + this.deferred.length > 0) this.workOff();
    this.capacity.check();
  }

  private fire(time: number, taken?: Task[]): void {
    if (this.busy) throw new Error('The clock cannot be moved from inside a listener');
    this.busy = true;
    try {
      this.time = time;
      const due = taken ?? this.scheduler.takeDue(time);
      this.run(due.length > 1 ? due.sort(byTimerOrder) : due, NO_EVENT);
      this.settle();
    } finally {
      this.busy = false;
    }
  }

  private route(backlog: Backlog, channel: Channel, event: EplEvent): void {
    if (this.restoring) return;
    backlog.push({ channel, event, depth: this.depth + 1, from: this.current?.statement });
  }

  /** Every filter is tested before any statement runs. Says whether one took the event. */
  private match(channel: Channel, event: EplEvent): boolean {
    const { found } = this;
    while (found.length > 0) found.pop();
    for (const root of channel.roots) collect(root, event, found);
    if (found.length === 0) return false;
    if (found.length > 1) found.sort(byEventOrder);
    this.channel = channel;
    this.run(found, event);
    return true;
  }

  /** The tasks of one instance are next to each other, and make one batch. */
  private run(tasks: readonly Task[], event: EplEvent): void {
    let next = 0;
    while (next < tasks.length) {
      const { instance } = tasks[next] as Task;
      let end = next + 1;
      while (end < tasks.length && (tasks[end] as Task).instance === instance) end += 1;
      this.current = instance;
      for (; next < end; next++) {
        const task = tasks[next] as Task;
        try {
          if (task.live && instance.alive) task.callback(event);
        } catch (error) {
          this.report(error, instance.statement);
        }
      }
      if (instance.closing) this.closeBatch(instance);
      if (instance.statement.drops && event !== NO_EVENT) return;
    }
  }

  private closeBatch(instance: Instance): void {
    for (let callbacks = instance.closing; callbacks; callbacks = instance.closing) {
      instance.closing = undefined;
      for (const callback of callbacks) {
        try {
          if (instance.alive) callback();
        } catch (error) {
          this.report(error, instance.statement);
        }
      }
    }
  }

  private workOff(): void {
    const { front, back } = this;
    const plainDepth = Math.min(this.statements.length, limits.LONGEST_PLAIN_CHAIN);
    let cycling = 0;
    try {
      if (front.size === 0) this.runDeferred();
      while (front.size + back.size > 0) {
        const routed = (front.size > 0 ? front : back).take();
        if (routed.depth > plainDepth) cycling += 1;
        if (cycling > limits.MAX_CYCLING || front.size + back.size > limits.MAX_BACKLOG) {
          this.abandon(routed, cycling > limits.MAX_CYCLING);
          return;
        }
        this.depth = routed.depth;
        this.match(routed.channel, routed.event);
        this.outbox.deliver();
        this.runDeferred();
      }
    } finally {
      this.depth = 0;
    }
  }

  private runDeferred(): void {
    while (this.deferred.length > 0) {
      const tasks = this.deferred;
      this.deferred = [];
      this.run(tasks.length > 1 ? tasks.sort(byPlace) : tasks, NO_EVENT);
      this.outbox.deliver();
    }
  }

  private abandon({ from, channel }: Routed, cycles: boolean): void {
    this.front.clear();
    this.back.clear();
    const what = cycles
      ? `feeds itself: it was stopped after ${withCommas(limits.MAX_CYCLING)} events from one cause`
      : `has over ${withCommas(limits.MAX_BACKLOG)} events waiting, which were dropped`;
    if (from) this.reporter.error(`insert into ${channel.type.name} ${what}`, from.at, from);
  }

  private blameTimers(message: string, [first]: Task[]): void {
    if (first) this.reporter.error(message, first.instance.statement.at, first.instance.statement);
  }
}

function byEventOrder(one: Subscription, other: Subscription): number {
  return (
    one.instance.eventRank - other.instance.eventRank || byInstance(one, other) || one.serial - other.serial
  );
}

function byTimerOrder(one: Task, other: Task): number {
  return one.instance.timerRank - other.instance.timerRank || byPlace(one, other);
}

function byPlace(one: Task, other: Task): number {
  return one.instance.statement.place - other.instance.statement.place || byInstance(one, other);
}

/** As in Esper, a subquery goes first for the event that begins its partition only if its filter is the narrower. */
function byReplayOrder(one: Subscription, other: Subscription): number {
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
