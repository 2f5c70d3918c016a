import type { Json } from '../../lib/base/input/json';
import { isTick, type Monitor, type Specification, type Views, type Violation } from '../../lib/spec';
import { atOnce } from '../../lib/spec/engine/pieces';
import { shifted, startFor } from '../../lib/spec/event-time';
import { keyOfRule } from '../../lib/spec/rules/identity';
import { countsLate, type Lateness } from '../../lib/spec/rules/old-messages';
import { rulesOf } from '../../lib/spec/rules/outline';
import { unpackViews } from '../../lib/probe/packed-views';
import { LIMITS } from '../limits';
import type { NumberedViolation, SessionObserver } from '../observer';
import type { Change, Check, Checked, Standing } from './change';
import { Senders, type Sender } from './senders';
import { statusOf, type Session, type Sessions, type Setup, type StoredSession } from './sessions';
import { clipped, KeptViolations, type KeptViolation } from './violations';

/** A snapshot is a list of these, the setup first. */
export type Part =
  | { part: 'setup'; setup: Setup; lastId: number; time: number; offset?: number }
  | ({ part: 'session' } & StoredSession)
  | ({ part: 'sender' } & Sender)
  | ({ part: 'violation' } & KeptViolation);

/** The whole state of the service. It reads no clock and no file: the same changes give the same state. */
export class ServiceState {
  readonly senders = new Senders();
  readonly kept = new KeptViolations(({ sender, number }) => this.senders.forget(sender, number));
  readonly observers: SessionObserver[] = [];
  lastId = 0;
  /** The service's clock at the latest change, and how far the system's was ahead of it. */
  time = 0;
  offset = 0;
  /** The rest of a batch that is being judged in turns. */
  private unfinished?: Iterable<void>;

  constructor(readonly sessions: Sessions) {}

  apply(change: Change): void {
    if (change.do === 'check') this.check(change);
    else if (change.do === 'reset') this.reset(change);
    else if (change.do === 'clock') this.begin(change);
    else if (change.do === 'postpone') this.begin(change)?.monitor.postpone(change.until);
    else this.advance(change);
  }

  check(change: Check): Checked {
    const { checked } = this.startCheck(change);
    this.finish();
    return checked;
  }

  /** Each step judges one event, and `checked` is whole after the last. Any other change takes those left first. */
  startCheck(change: Check): { checked: Checked; steps: Iterator<void, undefined> } {
    this.begin(change);
    const checked: Checked = {
      verdict: 'accepted',
      violations: [],
      missed: [],
      repeated: 0,
      incomplete: false,
    };
    const steps = (this.unfinished = this.checking(change, checked));
    return { checked, steps };
  }

  finish(): void {
    const { unfinished } = this;
    this.unfinished = undefined;
    if (unfinished) atOnce(unfinished);
  }

  advance(change: Change): void {
    const session = this.begin(change);
    if (session && this.sessions.setup.timeField === undefined) this.moveClock(session, change.now, []);
  }

  /** Ends the trace, and tells how it stood. */
  reset(change: Change): Standing {
    this.advance(change);
    const ended = this.sessions.get(change) ?? this.sessions.blank(change, change.now);
    this.sessions.remove(change);
    this.beginShared(change.now);
    for (const observer of this.observers) observer.reset?.(ended.name);
    return standingOf(ended);
  }

  /** On the wall clock a shared session does not wait for its first event: silence may already be a fault. */
  beginShared(now: number): void {
    const { specifications, timeField } = this.sessions.setup;
    if (timeField !== undefined) return;
    for (const { name: specification } of specifications) {
      if (!this.sessions.get({ specification })) this.sessions.begin({ specification }, now);
    }
  }

  *snapshot(): Generator<Part> {
    this.finish();
    const { lastId, time } = this;
    yield { part: 'setup', setup: this.sessions.setup, lastId, time, offset: this.offset };
    for (const { name, events, violations, buffered, offset, monitor } of this.sessions.all()) {
      yield { part: 'session', name, events, violations, buffered, offset, state: monitor.snapshot() };
    }
    for (const sender of this.senders.all()) yield { part: 'sender', ...sender };
    for (const kept of this.kept.after(0)) yield { part: 'violation', ...kept };
  }

  /** `start` is the time from which a rule counts that the stored session lacks. */
  restore(stored: Part, start?: number): void {
    if (stored.part === 'setup') {
      this.lastId = stored.lastId;
      this.time = stored.time;
      this.offset = stored.offset ?? 0;
    } else if (stored.part === 'session') {
      this.sessions.restore(stored, start);
    } else if (stored.part === 'sender') {
      this.senders.add({ id: stored.id, next: stored.next, forgotten: stored.forgotten });
    } else {
      this.kept.add(stored);
    }
  }

  /** Notes the moment of a change, and gives its session. */
  private begin(change: Change): Session | undefined {
    this.finish();
    this.time = change.now;
    const session = this.sessions.get(change);
    if (this.sessions.setup.timeField !== undefined) return session;
    this.offset = change.offset ?? 0;
    if (session) session.offset = this.offset;
    return session;
  }

  private *checking(change: Check, checked: Checked): Generator<void> {
    const { events, times, sequence = 0 } = change;
    const sender = change.sender === undefined ? undefined : this.senders.hear(change, change.sender);
    const repeated = sender ? Math.min(Math.max(sender.next - sequence, 0), events.length) : 0;
    checked.repeated = repeated;
    checked.incomplete = sender !== undefined && repeated > 0 && sender.forgotten >= sequence;
    const { violations, missed } = checked;
    for (let position = 0; sender && position < repeated; position += 1) {
      const violation = this.kept.of(sender.id, sequence + position);
      if (violation) violations.push({ position, ...violation });
    }

    let session = this.sessions.get(change);
    for (let position = repeated; position < events.length; position += 1) {
      if (position > repeated) yield;
      const time = times[position] ?? undefined;
      session ??= this.sessions.begin(change, startFor(time ?? 0));
      session.offset = change.offset ?? 0;
      session.buffered ||= change.buffered === true;
      if (sender) sender.next = sequence + position + 1;
      if (time !== undefined) this.moveClock(session, time, missed);
      const refusal = this.judge(session, events[position] as Json, change, position);
      if (!refusal) continue;
      const origin = sender && { sender: sender.id, number: sequence + position };
      violations.push({ position, ...this.keep(session, refusal, origin) });
    }
    checked.verdict = (session ?? this.sessions.blank(change, change.now)).monitor.verdict();
  }

  private moveClock(session: Session, time: number, missed: NumberedViolation[]): void {
    for (const violation of session.monitor.advance(time)) {
      const numbered = this.keep(session, violation);
      if (missed.length < LIMITS.missedInReply) missed.push(numbered);
    }
    this.sessions.recount(session);
  }

  private judge(session: Session, sent: Json, change: Check, position: number): Violation | undefined {
    const { event, views: given } = unpackViews(sent);
    const { timeField } = this.sessions.setup;
    if (timeField !== undefined && isTick(event, timeField)) return undefined;
    const { monitor } = session;
    const witness = { index: monitor.events, time: monitor.time + session.offset, event };
    const unfit = change.unfit?.[position];
    const views = change.old
      ? viewsOfLate(this.sessions.specificationOf(change.specification), event, change.old)
      : given;
    const violation =
      unfit === undefined ? monitor.check(event, views) : refusedUnseen(monitor, event, unfit);
    this.sessions.recount(session);
    session.events += 1;
    for (const observer of this.observers) observer.event?.(session.name, witness, violation !== undefined);
    return violation;
  }

  private keep(session: Session, found: Violation, origin?: KeptViolation['origin']): NumberedViolation {
    const violation = { id: ++this.lastId, ...session.name, ...clipped(shifted(found, session.offset)) };
    session.violations += 1;
    this.kept.add({ violation, origin });
    for (const observer of this.observers) observer.violation?.(violation);
    return violation;
  }
}

function viewsOfLate(specification: Specification, event: Json, lateness: Lateness): Views {
  const rules = (rulesOf(specification) ?? []).filter((rule) => !countsLate(rule, event, lateness));
  return Object.fromEntries(rules.map((rule) => [keyOfRule(rule), null]));
}

export function standingOf(session: Session): Standing {
  return { ...statusOf(session), awaited: session.monitor.awaited() };
}

function refusedUnseen({ events: index, time }: Monitor, event: Json, reason: string): Violation {
  return { kind: 'event', index, time, event, reason, expected: [], variables: {}, history: [] };
}
