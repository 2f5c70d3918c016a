import type { Json } from '../../base/input/json';
import type { Monitor, MonitorOptions, Violation, Witness } from '../contract';
import { Attempt } from '../state/attempt';
import { owedUntil } from './awaited';
import { noValueAhead } from './dead-end';
import { expire } from './expire';
import { forget } from './forget';
import { keptWitness, type KeptWitness } from '../state/footprint';
import type { Instance } from '../state/instances';
import { limitIn } from '../values/no-value';
import { settle } from './settle';
import { NEVER, type State } from '../state/state';
import { step } from './step';
import { Terms } from '../state/terms';
import { CANNOT_JUDGE, Explainer } from './explain';
import { LIMITS } from '../limits';
import { warningAt } from '../report';
import { fromSnapshot, postponed, toPieces, type Snapshot } from './snapshot';
import { atOnce, joined, type Piece } from './pieces';
import type { Specification } from '../specification';
import type { Position } from '../../base/text/position';

const HISTORY_LENGTH = 8;
/** What a monitor takes with no state, for its recent events. */
const OWN_PARTS = 3;
/** A state this small may grow into a reserve, so that one rule's many devices do not stop the other rules. */
const SMALL_STATE = 100;
const RESERVE = 10_000;

export class RewritingMonitor implements Monitor {
  time: number;
  events = 0;
  private state: State;
  /** A ring, in which `nextRecent` is the oldest once it is full. */
  private recent: KeptWitness[] = [];
  private nextRecent = 0;
  private recentParts = 0;
  /** What `take` is to settle. */
  private next?: State;
  private nextTerms?: Terms;
  private warned?: Set<Position>;

  constructor(
    private readonly specification: Specification,
    private readonly options: MonitorOptions,
  ) {
    this.time = options.start ?? 0;
    this.state = specification.initial;
    if (options.snapshot === undefined) this.reset();
    else atOnce(this.restore(options.snapshot));
  }

  get size(): number {
    return this.state.size;
  }

  get footprint(): number {
    return this.state.size + this.recentParts + OWN_PARTS;
  }

  /** How many parts the event adds that was last considered. */
  get growth(): number {
    return (this.next ?? this.state).size - this.state.size;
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
    const violation = this.consider(event, (this.options.maxSize ?? LIMITS.stateSize) - this.state.size);
    if (!violation) this.take();
    return violation;
  }

  /** Judges an event, which may add `spare` parts. If it is legal, it counts only once `take` is called. */
  consider(event: Json, spare: number): Violation | undefined {
    const witness = { index: this.events++, time: this.time, event };
    const terms = (this.nextTerms = this.terms(this.kept(witness)));
    try {
      this.next = step(terms, this.state, event);
      return this.objection(terms, this.next, witness, spare);
    } catch (thrown) {
      return this.explainer().plain(witness, CANNOT_JUDGE + limitIn(thrown));
    }
  }

  take(): void {
    const terms = this.nextTerms as Terms;
    this.state = settle(terms, this.next as State);
    const { named, witness } = terms.attempt;
    if (!named || !witness) return;
    this.recentParts += (witness.parts ?? 0) - (this.recent[this.nextRecent]?.parts ?? 0);
    this.recent[this.nextRecent] = witness;
    this.nextRecent = (this.nextRecent + 1) % HISTORY_LENGTH;
  }

  /** Drops some of the instances that `isIdle` picks. */
  forget(isIdle: (instance: Instance) => boolean, most: number): void {
    this.state = settle(this.terms(), forget(this.state, isIdle, most));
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
    this.nextRecent = this.recentParts = 0;
  }

  snapshot(): Json {
    return joined(this.pieces());
  }

  pieces(): Generator<Piece> {
    return toPieces({ state: this.state, time: this.time, events: this.events, recent: this.history() });
  }

  *restore(snapshot: Json): Generator<void> {
    const memory = yield* fromSnapshot(this.terms(), snapshot, (witness) => this.kept(witness));
    ({ state: this.state, time: this.time, events: this.events, recent: this.recent } = memory);
    this.nextRecent = this.recent.length % HISTORY_LENGTH;
    this.recentParts = this.recent.reduce((sum, { parts = 0 }) => sum + parts, 0);
  }

  postpone(time: number): void {
    if (this.state.due < time) atOnce(this.restore(postponed(this.snapshot() as Snapshot, time)));
  }

  private objection(
    terms: Terms,
    next: State | undefined,
    witness: Witness,
    spare: number,
  ): Violation | undefined {
    const { state } = this;
    const noValue = next && next !== state ? noValueAhead(terms, next) : undefined;
    terms.attempt.noValue ??= noValue;
    this.warnOf(terms.attempt);
    if (!next) return this.explainer().refusal(state, witness);
    if (noValue) return this.explainer().noValue(witness, noValue);
    const growth = next.size - state.size;
    if (growth <= 0) return undefined;
    const { maxSize = LIMITS.stateSize, room } = this.options;
    let reason: string;
    if (growth > spare)
      reason = `the monitor's state would pass its limit of ${maxSize} parts; too many instances are alive`;
    else if (room && growth > room() + (next.size < SMALL_STATE ? RESERVE : 0))
      reason = "the monitor's memory is full, as it follows too many devices; give Node.js a larger heap";
    else return undefined;
    return this.explainer().plain(witness, CANNOT_JUDGE + reason);
  }

  private terms(witness?: Witness): Terms {
    return new Terms(
      this.specification.program,
      new Attempt(this.time, witness, this.options.room !== undefined),
    );
  }

  private kept(witness: Witness): KeptWitness {
    const { room } = this.options;
    // Histories must leave room for new devices.
    return room ? keptWitness(witness, () => room() > this.state.size) : witness;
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
