import type { JsonObject } from '../lib/base/input/json';
import { Alarms } from './time/alarms';
import type { Batch } from './batch';
import type { WallClock } from './time/clock';
import { timesOf, type EventTime } from './time/event-time';
import { HttpError } from './http-error';
import { LIMITS } from './limits';
import type { Log } from './log';
import type { NumberedViolation, ServiceView, SessionName, SessionObserver, SessionStatus } from './observer';
import type { SchemaCheck } from './schemas';
import type { Change, Check, Checked, Standing } from './state/change';
import { standingOf, type ServiceState } from './state/service-state';
import { statusOf, type Session } from './state/sessions';
import type { Store } from './storage/store';

/** A batch whose newest event is older than this is part of a backlog, and more of it is on the way. */
const BACKLOG_AGE_MS = 500;
const BACKLOG_PAUSE_MS = 1000;

export interface ServiceParts {
  state: ServiceState;
  clock: WallClock;
  /** Absent on the wall clock. */
  eventTime?: EventTime;
  store?: Store;
  /** By the name of the specification. */
  schemas: Map<string, SchemaCheck | undefined>;
  maxSessions: number;
  grace: number;
  log: Log;
}

/** Turns requests and the passing of time into changes, and stores each before the state takes it. */
export class Service implements ServiceView {
  readonly names: string[];
  readonly state: ServiceState;
  readonly store?: Store;
  private readonly alarms: Alarms<Session>;
  /** Until when silence is not yet held against a session, as its events may be waiting in a probe. */
  private readonly excused = new WeakMap<Session, number>();

  constructor(private readonly parts: ServiceParts) {
    this.state = parts.state;
    this.store = parts.store;
    this.names = this.state.sessions.setup.specifications.map(({ name }) => name);
    this.alarms = new Alarms(parts.clock, {
      ring: (sessions) => sessions.forEach((session) => this.reportSilence(session)),
      stalled: () => this.resume(),
    });
    this.observe({ violation: (violation) => this.logViolation(violation) });
    this.store?.on('recovered', () => this.resume());
  }

  /** Starts the timers. After an outage, those of sessions that may have events waiting start after a grace. */
  resume(afterOutage = true): void {
    const until = this.parts.clock.now() + this.parts.grace;
    for (const session of this.state.sessions.all()) {
      if (afterOutage && (session.buffered || session.events === 0)) this.excused.set(session, until);
      this.setAlarm(session);
    }
  }

  stop(): void {
    this.alarms.stop();
  }

  /** What a route names. Without a specification it means the first; without a session, the shared one. */
  resolve({ specification = this.names[0] as string, session }: Partial<SessionName>): SessionName {
    if (!this.names.includes(specification)) {
      throw new HttpError(
        404,
        `there is no specification "${specification}"; there are ${this.names.join(', ')}`,
      );
    }
    if (session === undefined) return { specification };
    if (session.length > LIMITS.idLength) {
      throw new HttpError(400, `the session's id is longer than the limit of ${LIMITS.idLength} characters`);
    }
    return { specification, session };
  }

  check(name: SessionName, { events, sender, sequence, ages }: Batch): Checked {
    const { clock, eventTime, schemas, grace } = this.parts;
    this.makeRoomFor(name);
    const now = clock.now();
    const times = eventTime
      ? timesOf(events, eventTime, this.state.sessions.get(name) !== undefined)
      : events.map((_, position) => Math.max(now - (ages?.[position] ?? 0), 0));
    const change: Check = { do: 'check', ...name, now, events, times, sender, sequence };
    if (ages) change.buffered = true;
    const misfit = schemas.get(name.specification);
    if (misfit) {
      events.forEach((event, position) => {
        const reason = misfit(event);
        if (reason !== undefined) (change.unfit ??= {})[position] = reason;
      });
    }
    this.store?.append(change);
    const checked = this.state.check(change);
    const session = this.state.sessions.get(name);
    if (session && (ages?.at(-1) ?? 0) > BACKLOG_AGE_MS) {
      const until = now + Math.min(grace, BACKLOG_PAUSE_MS);
      this.excused.set(session, Math.max(until, this.excused.get(session) ?? 0));
    }
    this.setAlarm(session);
    return checked;
  }

  /** Ends a trace, and tells how it stood. A named session is gone, and a shared one starts again. */
  end(name: SessionName): Standing {
    const { sessions } = this.state;
    const change: Change = { do: 'reset', ...name, now: this.parts.clock.now() };
    this.store?.append(change);
    const ended = sessions.get(name);
    if (ended) this.alarms.set(ended, undefined);
    const standing = this.state.reset(change);
    this.setAlarm(sessions.get(name));
    return standing;
  }

  standing(name: SessionName): Standing {
    const { sessions } = this.state;
    return standingOf(sessions.get(name) ?? sessions.blank(name, this.parts.clock.now()));
  }

  specifications(): { name: string; text: string }[] {
    return this.state.sessions.setup.specifications.map(({ name, source }) => ({ name, text: source.text }));
  }

  sessions(): SessionStatus[] {
    const { sessions } = this.state;
    const shared = this.names.map(
      (specification) => sessions.get({ specification }) ?? sessions.blank({ specification }, 0),
    );
    const named = [...sessions.all()].filter(({ name }) => name.session !== undefined);
    return [...shared, ...named].map(statusOf);
  }

  violations(after: number): NumberedViolation[] {
    return this.state.kept.after(after).map(({ violation }) => violation);
  }

  observe(observer: SessionObserver): void {
    this.state.observers.push(observer);
  }

  private makeRoomFor(name: SessionName): void {
    const { sessions } = this.state;
    const { maxSessions } = this.parts;
    if (name.session === undefined || sessions.count(name.specification) < maxSessions) return;
    if (sessions.get(name)) return;
    throw new HttpError(429, `the limit of ${maxSessions} sessions is reached; end those that are over`);
  }

  private setAlarm(session: Session | undefined): void {
    if (!session || this.parts.eventTime) return;
    const due = session.monitor.nextDeadline();
    this.alarms.set(session, due === undefined ? due : Math.max(due, this.excused.get(session) ?? 0));
  }

  private reportSilence(session: Session): void {
    const change: Change = { do: 'advance', ...session.name, now: this.parts.clock.now() };
    try {
      this.store?.append(change);
    } catch {
      // The store has logged why. Events are being refused too, and its recovery sets the alarms again.
      return;
    }
    this.state.advance(change);
    this.setAlarm(session);
  }

  private logViolation({ id, specification, session, kind, index, reason, rule }: NumberedViolation): void {
    const where = session === undefined ? specification : `${specification}, session ${session}`;
    const details = { id, specification, session, kind, index, line: rule?.line } as JsonObject;
    this.parts.log('warn', 'violation', `violation of ${where}: ${reason}`, details);
  }
}
