import type { Json } from '../../lib/base/input/json';
import { isTick, type Monitor, type Violation } from '../../lib/spec';
import { startFor } from '../../lib/spec/event-time';
import { LIMITS } from '../limits';
import type { NumberedViolation, SessionObserver } from '../observer';
import type { Change, Check, Checked, Standing } from './change';
import { Senders, type Sender } from './senders';
import { statusOf, type Session, type Sessions, type Setup, type StoredSession } from './sessions';
import { clipped, KeptViolations, type KeptViolation } from './violations';

/** A snapshot is a list of these, the setup first. */
export type Part =
  | { part: 'setup'; setup: Setup; lastId: number; time: number }
  | ({ part: 'session' } & StoredSession)
  | ({ part: 'sender' } & Sender)
  | ({ part: 'violation' } & KeptViolation);

/** The whole state of the service. It reads no clock and no file: the same changes give the same state. */
export class ServiceState {
  readonly senders = new Senders();
  readonly kept = new KeptViolations(({ sender, number }) => this.senders.forget(sender, number));
  readonly observers: SessionObserver[] = [];
  lastId = 0;
  /** The wall clock at the latest change. */
  time = 0;

  constructor(readonly sessions: Sessions) {}

  apply(change: Change): void {
    if (change.do === 'check') this.check(change);
    else if (change.do === 'reset') this.reset(change);
    else this.advance(change);
  }

  check(change: Check): Checked {
    const { events, times, sequence = 0 } = change;
    this.time = change.now;
    const sender = change.sender === undefined ? undefined : this.senders.hear(change, change.sender);
    const repeated = sender ? Math.min(Math.max(sender.next - sequence, 0), events.length) : 0;
    const incomplete = sender !== undefined && repeated > 0 && sender.forgotten >= sequence;
    const violations: Checked['violations'] = [];
    const missed: NumberedViolation[] = [];
    for (let position = 0; sender && position < repeated; position += 1) {
      const violation = this.kept.of(sender.id, sequence + position);
      if (violation) violations.push({ position, ...violation });
    }

    let session = this.sessions.get(change);
    for (let position = repeated; position < events.length; position += 1) {
      const time = times[position] ?? undefined;
      session ??= this.sessions.begin(change, startFor(time ?? 0));
      session.buffered ||= change.buffered === true;
      if (sender) sender.next = sequence + position + 1;
      if (time !== undefined) this.moveClock(session, time, missed);
      const refusal = this.judge(session, events[position] as Json, change.unfit?.[position]);
      if (!refusal) continue;
      const origin = sender && { sender: sender.id, number: sequence + position };
      violations.push({ position, ...this.keep(session, refusal, origin) });
    }
    const verdict = (session ?? this.sessions.blank(change, change.now)).monitor.verdict();
    return { verdict, violations, missed, repeated, incomplete };
  }

  advance(change: Change): void {
    this.time = change.now;
    const session = this.sessions.get(change);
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
    yield { part: 'setup', setup: this.sessions.setup, lastId: this.lastId, time: this.time };
    for (const { monitor, ...rest } of this.sessions.all()) {
      yield { part: 'session', ...rest, state: monitor.snapshot() };
    }
    for (const sender of this.senders.all()) yield { part: 'sender', ...sender };
    for (const kept of this.kept.after(0)) yield { part: 'violation', ...kept };
  }

  restore(stored: Part): void {
    if (stored.part === 'setup') {
      this.lastId = stored.lastId;
      this.time = stored.time;
    } else if (stored.part === 'session') {
      const { name, events, violations, buffered, state } = stored;
      this.sessions.restore({ name, events, violations, buffered, state });
    } else if (stored.part === 'sender') {
      this.senders.add({ id: stored.id, next: stored.next, forgotten: stored.forgotten });
    } else {
      this.kept.add(stored);
    }
  }

  private moveClock(session: Session, time: number, missed: NumberedViolation[]): void {
    for (const violation of session.monitor.advance(time)) {
      const numbered = this.keep(session, violation);
      if (missed.length < LIMITS.missedInReply) missed.push(numbered);
    }
  }

  private judge(session: Session, event: Json, unfit: string | undefined): Violation | undefined {
    const { timeField } = this.sessions.setup;
    if (timeField !== undefined && isTick(event, timeField)) return undefined;
    const { monitor } = session;
    const witness = { index: monitor.events, time: monitor.time, event };
    const violation = unfit === undefined ? monitor.check(event) : refusedUnseen(monitor, event, unfit);
    session.events += 1;
    for (const observer of this.observers) observer.event?.(session.name, witness, violation !== undefined);
    return violation;
  }

  private keep(session: Session, found: Violation, origin?: KeptViolation['origin']): NumberedViolation {
    const violation = { id: ++this.lastId, ...session.name, ...clipped(found) };
    session.violations += 1;
    this.kept.add({ violation, origin });
    for (const observer of this.observers) observer.violation?.(violation);
    return violation;
  }
}

export function standingOf(session: Session): Standing {
  return { ...statusOf(session), awaited: session.monitor.awaited() };
}

function refusedUnseen({ events: index, time }: Monitor, event: Json, reason: string): Violation {
  return { kind: 'event', index, time, event, reason, expected: [], variables: {}, history: [] };
}
