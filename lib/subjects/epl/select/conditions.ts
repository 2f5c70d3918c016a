// When an `output` clause lets rows out.
import { CompileError, EvaluationError } from '../errors';
import { compileCondition, compileExpression, compileMilliseconds } from '../expressions';
import type { Frame, Scope } from '../expressions/scope';
import { compileSchedule, onCalendar } from '../patterns/schedule';
import type { Alarm, Compiler, Host, Part } from '../runtime/contracts';
import type { Expression } from '../syntax/expression-tree';
import type { Assignment, Output } from '../syntax/statement-tree';
import type { EplType } from '../types';
import { compileShift, hasMonths } from '../expressions/periods';
import { calendarPeriod, FixedPeriod } from '../windows/period';
import { compileCount } from './order';
import { type Archive, persistNothing, type Stateful } from '../state/archive';
import { persistTimer } from '../runtime/persist-timer';

/** Is told of each update, and calls back when it is time for output. */
export interface Trigger extends Part {
  count(inserted: number, removed: number): void;
  /** Its partition ends. If it has this, it decides on the last output. */
  end?(lastOutput: () => void): void;
}

/** Is asked at each of a group's events, for `output first`. */
export interface Gate extends Stateful {
  opens(inserted: number, removed: number): boolean;
  /** Whether a new gate would do the same from now on. */
  spent?: () => boolean;
}

export type Clock = Pick<Host, 'now' | 'schedule'>;

export interface Condition {
  trigger(host: Clock, output: () => void): Trigger;
  gate(host: Host): Gate;
}

export function compileOutputCondition(output: Output, compiler: Compiler): Condition {
  const { when, whenTerminated } = output;
  if (when?.kind === 'condition') return onExpression(when, whenTerminated, compiler);
  const special = whenTerminated?.condition ?? whenTerminated?.then[0];
  if (special && when)
    throw new CompileError(
      `this cannot be combined with "output ${when.kind === 'at' ? 'at' : 'every'}"`,
      special,
    );
  if (special) {
    const never: Expression = {
      kind: 'literal',
      type: 'boolean',
      value: false,
      start: output.start,
      end: output.end,
    };
    return onExpression({ condition: never, then: [] }, whenTerminated, compiler);
  }
  if (!when)
    return {
      trigger: () => ({ count() {}, cancel() {}, persist: persistNothing }),
      gate: () => ({ opens: () => true, persist: persistNothing }),
    };

  if (when.kind === 'at') {
    const schedule = compileSchedule(when.schedule, compiler.scope);
    const next = (now: number): number => schedule(now);
    const { trigger, gate } = onClock(next, next);
    return { trigger: (host, output) => trigger(onCalendar(host), output), gate };
  }
  if (when.kind === 'events')
    return onCount(compileCount(when.amount, compiler.scope, 'a number of events'), when.amount);
  const period = compilePeriod(when.amount, compiler.scope);
  const shift = hasMonths(when.amount) && compileShift(when.amount, compiler.scope);
  const months = shift && calendarPeriod((time, direction) => shift([], time, direction));
  return onClock(
    (now, first) => (months || new FixedPeriod(period())).nextEnd(now, first),
    (now) => now + period(),
    !isConstant(when.amount, compiler.scope),
  );
}

/** `output after`. */
export interface Delay extends Stateful {
  /** Whether output has begun, given the rows that an update inserts. */
  isOver(inserted: number): boolean;
}

const NO_DELAY: Delay = { isOver: () => true, persist: persistNothing };

export function compileAfter(after: Output['after'], scope: Scope): (host: Host) => Delay {
  if (!after) return () => NO_DELAY;
  if (after.kind === 'time') {
    const period = compileMilliseconds(after.amount, scope);
    return (host) => {
      let begins = host.now() + period([]);
      return {
        isOver: () => host.now() >= begins,
        persist(archive) {
          begins = archive.value(begins);
        },
      };
    };
  }
  const count = compileCount(after.amount, scope, 'a number of events');
  return () => {
    let left = count() ?? 0;
    return {
      isOver: (inserted) => (left -= inserted) < 0,
      persist(archive) {
        left = archive.value(left);
      },
    };
  };
}

function isConstant(period: Expression, scope: Scope): boolean {
  const parts = period.kind === 'period' ? period.parts.map((part) => part.amount) : [period];
  return parts.every((part) => compileExpression(part, scope).constant);
}

function compilePeriod(amount: Expression, scope: Scope): () => number {
  const milliseconds = compileMilliseconds(amount, scope);
  const complaint = 'the time between outputs must be more than 0';
  if (isConstant(amount, scope) && !(milliseconds([]) > 0)) {
    throw new CompileError(complaint, amount);
  }
  return () => {
    const period = milliseconds([]);
    if (!(period > 0)) throw new EvaluationError(complaint, amount);
    return period;
  };
}

/** The clock starts with the first update, at `first`. If the period `varies`, each update sets it anew. */
function onClock(
  next: (now: number, first: number) => number,
  reopens: (now: number) => number,
  varies = false,
): Condition {
  return {
    trigger(host, output) {
      let first: number | undefined;
      let timer: Alarm | undefined;
      let due = 0;
      const ring = (): void => {
        timer = undefined;
        try {
          output();
        } finally {
          set();
        }
      };
      const set = (): void => {
        first ??= host.now();
        due = next(host.now(), first);
        timer = host.schedule(due, ring);
      };
      return {
        count() {
          if (timer && !(varies && host.now() < due)) return;
          timer?.cancel();
          set();
        },
        cancel: () => timer?.cancel(),
        persist(archive) {
          first = archive.value(first);
          due = archive.value(due);
          timer = persistTimer(archive, host, timer, ring);
        },
      };
    },
    gate: (host) => new TimeGate(host, reopens),
  };
}

class TimeGate implements Gate {
  private closedUntil = -Infinity;

  constructor(
    private readonly clock: Pick<Clock, 'now'>,
    private readonly reopens: (now: number) => number,
  ) {}

  spent(): boolean {
    return this.clock.now() >= this.closedUntil;
  }

  opens(): boolean {
    if (!this.spent()) return false;
    this.closedUntil = this.reopens(this.clock.now());
    return true;
  }

  persist(archive: Archive): void {
    this.closedUntil = archive.value(this.closedUntil);
  }
}

function onCount(count: () => number | undefined, amount: Expression): Condition {
  if (amount.kind === 'literal' && (count() ?? 0) < 1) {
    throw new CompileError('the number of events between outputs must be at least 1', amount);
  }
  const counter = (opensAtOnce: boolean): Gate => {
    let rate = -1;
    let insertedSince = opensAtOnce ? Infinity : 0;
    let removedSince = 0;
    return {
      opens(inserted, removed) {
        rate = count() ?? rate;
        insertedSince += inserted;
        removedSince += removed;
        if (insertedSince < rate && removedSince < rate) return false;
        insertedSince = removedSince = 0;
        return true;
      },
      persist(archive) {
        rate = archive.value(rate);
        insertedSince = archive.value(insertedSince);
        removedSince = archive.value(removedSince);
      },
    };
  };
  return {
    trigger(_, output) {
      const { opens, persist } = counter(false);
      return {
        count(inserted, removed) {
          if (opens(inserted, removed)) output();
        },
        cancel() {},
        persist,
      };
    },
    gate: () => counter(true),
  };
}

const COUNTERS = ['count_insert', 'count_remove', 'count_insert_total', 'count_remove_total'];

function onExpression(
  when: { condition: Expression; then: Assignment[] },
  atEnd: Output['whenTerminated'],
  compiler: Compiler,
): Condition {
  const properties = new Map<string, EplType>(COUNTERS.map((name) => [name, { kind: 'int' }]));
  properties.set('last_output_timestamp', { kind: 'long' });
  const type: EplType = { kind: 'event', event: { name: 'output', properties, supertypes: [], open: false } };
  const read = new Set<string>();
  const { environment } = compiler.scope;
  const scope: Scope = {
    slots: [{ slot: 0, names: [], type, implicit: true }],
    outer: compiler.scope,
    environment,
  };
  const variable = (name: string): ReturnType<typeof environment.variable> => {
    read.add(name);
    return environment.variable(name);
  };
  const holds = compileCondition(when.condition, { ...scope, environment: { ...environment, variable } });
  const assign = compiler.variables.assignments(when.then, scope);
  const holdsAtEnd = atEnd?.condition && compileCondition(atEnd.condition, scope);
  const assignAtEnd = compiler.variables.assignments(atEnd?.then ?? [], scope);
  const watcher = (
    host: Clock,
  ): Gate & { holds(): boolean; pass(): void; end(lastOutput: () => void): void } => {
    let counts = { count_insert: 0, count_remove: 0, count_insert_total: 0, count_remove_total: 0 };
    let last = host.now();
    const frame = (): Frame => [{ ...counts, last_output_timestamp: last }];
    return {
      holds: () => holds(frame()),
      end(lastOutput) {
        if (holdsAtEnd?.(frame()) ?? true) lastOutput();
        assignAtEnd(frame());
      },
      persist(archive) {
        counts = archive.value(counts);
        last = archive.value(last);
      },
      pass() {
        assign(frame());
        counts.count_insert = counts.count_remove = 0;
        last = host.now();
      },
      opens(inserted, removed) {
        counts.count_insert += inserted;
        counts.count_insert_total += inserted;
        counts.count_remove += removed;
        counts.count_remove_total += removed;
        if (!this.holds()) return false;
        this.pass();
        return true;
      },
    };
  };
  return {
    gate: watcher,
    trigger(host, output) {
      const state = watcher(host);
      let timer: Alarm | undefined;
      let assigning = false;
      const own = <Result>(action: () => Result): Result => {
        assigning = true;
        try {
          return action();
        } finally {
          assigning = false;
        }
      };
      const ring = (): void => {
        timer = undefined;
        own(() => state.pass());
        output();
      };
      // A change of a variable can make it true too. The output then comes when the clock next moves.
      const watch = compiler.variables.watch(read, () => {
        if (assigning || timer || !state.holds()) return;
        timer = host.schedule(host.now(), ring);
      });
      return {
        count(inserted, removed) {
          if (own(() => state.opens(inserted, removed))) output();
        },
        end: (lastOutput) => own(() => state.end(lastOutput)),
        cancel() {
          watch.cancel();
          timer?.cancel();
        },
        persist(archive) {
          state.persist(archive);
          timer = persistTimer(archive, host, timer, ring);
        },
      };
    },
  };
}
