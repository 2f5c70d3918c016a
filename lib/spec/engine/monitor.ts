import type { Json } from '../../base/input/json';
import type { Monitor, MonitorOptions, Violation, Witness } from '../contract';
import { Attempt } from '../state/attempt';
import { owedUntil } from './awaited';
import { noValueAhead } from './dead-end';
import { expire } from './expire';
import { limitIn } from '../values/no-value';
import { settle } from './settle';
import { NEVER, type State } from '../state/state';
import { step } from './step';
import { Terms } from '../state/terms';
import { Explainer } from './explain';
import { LIMITS } from '../limits';
import { warningAt } from '../report';
import { fromSnapshot, toSnapshot } from './snapshot';
import type { Specification } from '../specification';
import type { Position } from '../../base/text/position';

const HISTORY_LENGTH = 8;

export function createMonitor(specification: Specification, options: MonitorOptions = {}): Monitor {
  return new RewritingMonitor(specification, options);
}

export class RewritingMonitor implements Monitor {
  time: number;
  events = 0;
  private state: State;
  /** A ring, in which `nextRecent` is the oldest once it is full. */
  private recent: Witness[] = [];
  private nextRecent = 0;
  private warned?: Set<Position>;

  constructor(
    private readonly specification: Specification,
    private readonly options: MonitorOptions,
  ) {
    this.time = options.start ?? 0;
    this.state = specification.initial;
    if (options.snapshot === undefined) {
      this.reset();
      return;
    }
    const memory = fromSnapshot(this.terms(), options.snapshot);
    ({ state: this.state, time: this.time, events: this.events, recent: this.recent } = memory);
    this.nextRecent = this.recent.length % HISTORY_LENGTH;
  }

  get size(): number {
    return this.state.size;
  }

  /** `onlyOwed` passes over the deadlines without which the trace could end. */
  advance(time: number, onlyOwed = false): Violation[] {
    const violations: Violation[] = [];
    for (let rounds = 0; this.state.due <= time && this.state.due !== NEVER; rounds++) {
      const terms = this.terms();
      const { state, misses } = expire(terms, this.state);
      for (const miss of misses)
        if (miss.owed || !onlyOwed) violations.push(this.explainer().miss(miss, this.events));
      this.state = settle(terms, state);
      // Only a recursion that conditions let through can go on timing out with no event.
      if (rounds > LIMITS.unfoldingsPerEvent + 4 * this.state.size) break;
    }
    if (time > this.time) this.time = time;
    return violations;
  }

  nextDeadline(): number | undefined {
    return this.state.due === NEVER ? undefined : this.state.due;
  }

  /** When the last timer runs out that keeps the verdict pending. */
  owedUntil(): number | undefined {
    return owedUntil(this.state);
  }

  check(event: Json): Violation | undefined {
    const witness = { index: this.events++, time: this.time, event };
    const terms = this.terms(witness);
    let next: State | undefined;
    try {
      next = step(terms, this.state, event);
      const violation = this.objection(terms, next, witness);
      if (violation || !next) return violation;
    } catch (thrown) {
      return this.explainer().plain(witness, `cannot judge the event: ${limitIn(thrown)}`);
    }
    this.state = settle(terms, next);
    if (terms.attempt.named) {
      this.recent[this.nextRecent] = witness;
      this.nextRecent = (this.nextRecent + 1) % HISTORY_LENGTH;
    }
    return undefined;
  }

  verdict(): 'accepted' | 'pending' {
    return this.state.halts ? 'accepted' : 'pending';
  }

  awaited(): string[] {
    return this.explainer().awaited(this.state);
  }

  reset(): void {
    this.state = settle(this.terms(), this.specification.initial);
    this.events = 0;
    this.recent = [];
    this.nextRecent = 0;
  }

  snapshot(): Json {
    return toSnapshot({ state: this.state, time: this.time, events: this.events, recent: this.history() });
  }

  private objection(terms: Terms, next: State | undefined, witness: Witness): Violation | undefined {
    const { state } = this;
    const noValue = next && next !== state ? noValueAhead(terms, next) : undefined;
    terms.attempt.noValue ??= noValue;
    this.warnOf(terms.attempt);
    if (!next) return this.explainer().refusal(state, witness);
    if (noValue) return this.explainer().noValue(witness, noValue);
    const { maxSize = LIMITS.stateSize } = this.options;
    if (next.size <= maxSize || next.size <= state.size) return undefined;
    const reason = `the monitor's state would pass its limit of ${maxSize} parts; too many instances are alive`;
    return this.explainer().plain(witness, `cannot judge the event: ${reason}`);
  }

  private terms(witness?: Witness): Terms {
    return new Terms(this.specification.program, new Attempt(this.time, witness));
  }

  private history(): Witness[] {
    return [...this.recent.slice(this.nextRecent), ...this.recent.slice(0, this.nextRecent)];
  }

  private explainer(): Explainer {
    return new Explainer(this.specification, this.history());
  }

  private warnOf({ noValue, conflict, choice }: Attempt): void {
    if (noValue?.at) {
      this.warn(
        noValue.at,
        `${noValue.text}, so this part takes no event; the RML reference stops with an error`,
      );
    }
    if (conflict !== undefined && choice) {
      const text = `only the first alternative of ${choice.name} that matches binds ${conflict}`;
      this.warn(choice.at, `${text}; the RML reference may try the others`);
    }
  }

  private warn(at: Position, text: string): void {
    if (this.warned?.has(at)) return;
    (this.warned ??= new Set()).add(at);
    this.options.onWarning?.(warningAt(this.specification.source.name, at, text));
  }
}
