import { withCommas } from '../../../base/text/words';
import { messageOf } from '../../../base/input/input-error';
import type { EngineOptions } from '../engine';
import { EvaluationError, TooManyRows } from '../errors';
import type { Span } from '../../../base/text/splice';
import type { EplEvent } from '../types';
import { Backlog, type Routed } from './backlog';
import { type Channel, FilterIndex, type Subscription, Takers } from './filter-index';
import type { Deployed, Instance, Partition } from './instance';
import * as limits from './limits';
import { Outbox } from './outbox';
import { Scheduler } from './scheduler';
import { Capacity } from './capacity';
import { intake } from '../values/intake';
import { sortFirst } from '../values/lists';
import { byEventOrder, byPlace, byReplayOrder, byTimerOrder, type Task } from './task-order';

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
  calendarOffset: number;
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
  private readonly takers = new Takers();
  private depth = 0;
  /** The event in hand, if several subscriptions take it. */
  private shared: EplEvent | undefined = undefined;

  constructor(
    options: EngineOptions,
    private readonly reporter: Reporter,
  ) {
    this.time = options.state?.time ?? options.start ?? 0;
    this.calendarOffset = options.calendarOffset ?? 0;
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
      const taken = channel.rewrite ? channel.rewrite(event) : event;
      if ((taken && this.match(channel, taken)) || channel.rewrite) this.settle();
      else intake.bytes = 0;
    } finally {
      this.busy = false;
    }
  }

  /** If only one subscription could take an event, gives it, with its statement current. The caller then runs it. */
  beginSole(channel: Channel): Subscription | undefined {
    const only = channel.root.first;
    if (this.busy || only === undefined || !only.instance.alive || !isSole(channel) || channel.rewrite)
      return undefined;
    this.busy = true;
    this.channel = channel;
    this.current = only.instance;
    return only;
  }

  endSole({ instance }: Subscription, taken: boolean): void {
    try {
      if (instance.closing !== undefined) this.closeBatch(instance);
      if (taken) this.settle();
      else intake.bytes = 0;
    } finally {
      this.busy = false;
    }
  }

  failSole(only: Subscription, taken: boolean, error: unknown): void {
    try {
      this.report(error, only.instance.statement);
    } finally {
      this.endSole(only, taken);
    }
  }

  router(channel: Channel, toWindow: boolean): (event: EplEvent) => void {
    const backlog = toWindow ? this.front : this.back;
    return (event) => this.route(backlog, channel, event);
  }

  defer(instance: Instance, callback: () => void, early = false): void {
    const task = { instance, early, live: true, callback };
    if (this.deferred.length === 0) this.deferred = [task];
    else this.deferred.push(task);
  }

  /** The event in hand, if one of these instances would get it after the current one. */
  stillOwed(instances: Instance[]): EplEvent | undefined {
    if (!this.shared) return undefined;
    const takers = this.takers.found.slice(0, this.takers.count).map(({ instance }) => instance);
    const later = takers.slice(takers.indexOf(this.current as Instance) + 1);
    return later.some((taker) => instances.includes(taker)) ? this.shared : undefined;
  }

  /** Shows a new partition the event that began it. */
  replay(channel: Channel, event: EplEvent, partition: Partition): void {
    const { current } = this;
    const takers = new Takers();
    takers.find(channel, event);
    const own = takers.found.filter(
      ({ instance }) => instance.partition === partition && instance.statement !== current?.statement,
    );
    this.run(own.sort(byReplayOrder), own.length, event);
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
    this.run([{ instance, early: false, live: true, callback: action }], 1, NO_EVENT);
    this.current = current;
  }

  report(error: unknown, statement: Deployed): void {
    if (this.restoring) return;
    if (error instanceof TooManyRows) return this.capacity.stopSoon(statement);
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
      sortFirst(due, due.length, byTimerOrder);
      this.run(due, due.length, NO_EVENT);
      this.settle();
    } finally {
      this.busy = false;
    }
  }

  private route(backlog: Backlog, channel: Channel, given: EplEvent): void {
    if (this.restoring) return;
    const event = channel.rewrite ? channel.rewrite(given) : given;
    if (!event) return;
    backlog.push({ channel, event, depth: this.depth + 1, from: this.current?.statement, next: undefined });
  }

  /** Every filter is tested before any statement runs. Says whether one took the event. */
  private match(channel: Channel, event: EplEvent): boolean {
    if (!isSole(channel)) return this.matchAll(channel, event);
    const only = channel.root.first;
    if (only === undefined || !only.takes(event)) return false;
    this.channel = channel;
    this.runOne(only, event);
    return true;
  }

  private matchAll(channel: Channel, event: EplEvent): boolean {
    const { takers } = this;
    takers.find(channel, event);
    const { found, count } = takers;
    if (count === 0) return false;
    this.channel = channel;
    if (count === 1) this.runOne(found[0] as Subscription, event);
    else {
      sortFirst(found, count, byEventOrder);
      this.shared = event;
      this.run(found, count, event);
      this.shared = undefined;
    }
    return true;
  }

  /** The commonest case of `run`. */
  private runOne({ instance, callback }: Subscription, event: EplEvent): void {
    this.current = instance;
    try {
      if (instance.alive) callback(event);
    } catch (error) {
      this.report(error, instance.statement);
    }
    if (instance.closing !== undefined) this.closeBatch(instance);
  }

  /** Runs the first `count` tasks. Those of one instance are next to each other, and make one batch. */
  private run(tasks: readonly Task[], count: number, event: EplEvent): void {
    for (let next = 0; next < count;) {
      const task = tasks[next++] as Task;
      const { instance } = task;
      this.current = instance;
      try {
        if (task.live && instance.alive) task.callback(event);
      } catch (error) {
        this.report(error, instance.statement);
      }
      if (next < count && (tasks[next] as Task).instance === instance) continue;
      if (instance.closing !== undefined) this.closeBatch(instance);
      if (instance.statement.drops && event !== NO_EVENT) return;
    }
  }

  private closeBatch(instance: Instance): void {
    while (instance.closing !== undefined) {
      const { closing, closingAfter } = instance;
      instance.closing = instance.closingAfter = undefined;
      this.attempt(instance, closing);
      if (closingAfter) for (const callback of closingAfter) this.attempt(instance, callback);
    }
  }

  private attempt(instance: Instance, callback: () => void): void {
    try {
      if (instance.alive) callback();
    } catch (error) {
      this.report(error, instance.statement);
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
    for (let round = 1; this.deferred.length > 0; round++) {
      const tasks = this.deferred;
      this.deferred = [];
      sortFirst(tasks, tasks.length, byPlace);
      if (round > limits.MAX_CYCLING) this.stopCycling(tasks);
      else this.run(tasks, tasks.length, NO_EVENT);
      this.outbox.deliver();
    }
  }

  /** A statement that still changes a named window at each change of it would never end. */
  private stopCycling(tasks: Task[]): void {
    for (const task of tasks) {
      const waiting = this.deferred.length;
      this.run([task], 1, NO_EVENT);
      if (this.deferred.length === waiting) continue;
      const { statement } = task.instance;
      const changes = withCommas(limits.MAX_CYCLING);
      this.reporter.error(
        `it feeds itself through a named window, and was stopped after ${changes} changes`,
        statement.at,
        statement,
      );
      task.instance.close();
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

/** Whether its events can reach no subscription but the first. */
function isSole({ root, inherited }: Channel): boolean {
  return root.first === root.last && root.isLeaf && inherited.length === 0;
}
