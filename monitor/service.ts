import type { Json, JsonObject } from '../lib/base/input/json';
import { Alarms } from './time/alarms';
import type { Batch } from './batch';
import { inTurns } from '../lib/base/time/pace';
import type { Clock } from '../lib/base/time/steady-clock';
import { timesOf, type EventTime, type Jump } from './time/event-time';
import { HttpError } from './http-error';
import { LIMITS } from './limits';
import type { Log } from './log';
import type { NumberedViolation, ServiceView, SessionName, SessionObserver, SessionStatus } from './observer';
import type { SchemaCheck } from './schemas';
import type { Change, Check, Checked, Moment, Standing } from './state/change';
import { standingOf, type ServiceState } from './state/service-state';
import { statusOf, type Session } from './state/sessions';
import type { Store } from './storage/store';

/** A batch whose newest event is older than this is part of a backlog, and more of it is on the way. */
const BACKLOG_AGE_MS = 500;
const BACKLOG_PAUSE_MS = 1000;
const CLOCK_CHECK_MS = 1000;

const placeOf = ({ specification, session }: SessionName): string =>
  session === undefined ? specification : `${specification}, session ${session}`;

export interface ServiceParts {
  state: ServiceState;
  clock: Clock;
  /** Absent on the wall clock. */
  eventTime?: EventTime;
  store?: Store;
  /** By the name of the specification. */
  schemas: Map<string, SchemaCheck | undefined>;
  maxSessions: number;
  grace: number;
  /** Whether the state is that of an earlier process. */
  isResumed: boolean;
  log: Log;
}

/** Turns requests and the passing of time into changes, and stores each before the state takes it. */
export class Service implements ServiceView {
  readonly names: string[];
  readonly state: ServiceState;
  readonly store?: Store;
  /** While a long batch is being judged. Requests that change the state should wait for it. */
  busy?: Promise<void>;
  /** Why the events of the shared sessions cannot arrive at present. */
  outage?: string;
  private readonly clockCheck: NodeJS.Timeout;
  private readonly alarms: Alarms<Session>;
  /** Until when silence is not yet held against a session, as its events may be waiting in a probe. */
  private readonly excused = new WeakMap<Session, number>();

  private readonly jumps = new WeakMap<Session, Jump | undefined>();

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
    this.clockCheck = setInterval(() => this.noteClockStep(), CLOCK_CHECK_MS).unref();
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
    clearInterval(this.clockCheck);
    this.noteClockStep();
  }

  /** Holds the deadlines of the shared sessions until `goOn`. */
  pause(cause: string): void {
    this.outage = cause;
  }

  /** After a gap, devices get the grace to come back before any deadline falls. */
  goOn(hadGap: boolean): void {
    const { eventTime, grace, isResumed } = this.parts;
    for (const specification of this.names) {
      if (!eventTime && (hadGap || isResumed)) {
        const moment = this.moment();
        this.take({ do: 'postpone', specification, ...moment, until: moment.now + grace });
      }
      this.setAlarm(this.state.sessions.get({ specification }));
    }
    this.outage = undefined;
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

  check(name: SessionName, batch: Batch): Checked {
    const checked = this.state.check(this.admit(name, batch));
    this.afterCheck(name, batch);
    return checked;
  }

  /** The same, but a batch that takes long lets the monitor answer others on the way. */
  checkInTurns(name: SessionName, batch: Batch): Checked | Promise<Checked> {
    const { checked, steps } = this.state.startCheck(this.admit(name, batch));
    const conclude = (): Checked => (this.afterCheck(name, batch), checked);
    const rest = inTurns<undefined>(steps)?.finally(() => (this.busy = undefined));
    this.busy = rest?.catch(() => undefined);
    return rest ? rest.then(conclude) : conclude();
  }

  /** Ends a trace, and tells how it stood. A named session is gone, and a shared one starts again. */
  end(name: SessionName): Standing {
    const { sessions } = this.state;
    const change: Change = { do: 'reset', ...name, ...this.moment() };
    this.store?.append(change);
    this.state.finish();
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
    if (name.session === undefined || sessions.get(name)) return;
    if (sessions.count(name.specification) >= maxSessions)
      throw new HttpError(429, `the limit of ${maxSessions} sessions is reached; end those that are over`);
    if (sessions.room() <= 0)
      throw new HttpError(429, "the monitor's memory is full; end the sessions that are over");
  }

  private setAlarm(session: Session | undefined): void {
    if (!session || this.parts.eventTime) return;
    const due = session.monitor.nextDeadline();
    this.alarms.set(session, due === undefined ? due : Math.max(due, this.excused.get(session) ?? 0));
  }

  /** Makes a batch a change, and stores it. */
  private admit(name: SessionName, { events, sender, sequence, ages, old }: Batch): Check {
    this.state.finish();
    this.makeRoomFor(name);
    const change: Check = {
      do: 'check',
      ...name,
      ...this.timed(name, events, ages),
      events,
      sender,
      sequence,
    };
    if (ages) change.buffered = true;
    if (old) change.old = old;
    const misfit = this.parts.schemas.get(name.specification);
    if (misfit) {
      events.forEach((event, position) => {
        const reason = misfit(event);
        if (reason !== undefined) (change.unfit ??= {})[position] = reason;
      });
    }
    this.store?.append(change);
    return change;
  }

  private timed(name: SessionName, events: Json[], ages?: number[]): Moment & Pick<Check, 'times'> {
    const { eventTime, log } = this.parts;
    const moment = this.moment();
    const { now } = moment;
    if (!eventTime) return { ...moment, times: events.map((_, at) => Math.max(now - (ages?.[at] ?? 0), 0)) };
    const session = this.state.sessions.get(name);
    const clock = session && {
      time: session.monitor.time,
      offset: session.offset,
      jump: this.jumps.get(session),
    };
    const { times, offset, jump, doubts } = timesOf(events, eventTime, clock, Date.now());
    if (session) this.jumps.set(session, jump);
    for (const doubt of doubts) log('warn', 'wrong-time', `in ${placeOf(name)}, ${doubt}`);
    return { now, offset: offset || undefined, times };
  }

  private afterCheck(name: SessionName, { ages }: Batch): void {
    const { clock, grace } = this.parts;
    const session = this.state.sessions.get(name);
    if (session && (ages?.at(-1) ?? 0) > BACKLOG_AGE_MS) {
      const until = clock.now() + Math.min(grace, BACKLOG_PAUSE_MS);
      this.excused.set(session, Math.max(until, this.excused.get(session) ?? 0));
    }
    this.setAlarm(session);
  }

  private moment(): Moment {
    const { clock } = this.parts;
    return { now: clock.now(), offset: clock.offset() || undefined };
  }

  private take(change: Change): void {
    this.store?.append(change);
    this.state.apply(change);
  }

  /** False if it cannot be stored. The store has logged why, and its recovery sets the alarms again. */
  private tryToTake(change: Change): boolean {
    try {
      this.store?.append(change);
    } catch {
      return false;
    }
    this.state.apply(change);
    return true;
  }

  /** A later start tells how long the monitor was down by the system's clock, so it must know of each step. */
  private noteClockStep(): void {
    const { clock, eventTime } = this.parts;
    if (eventTime || clock.offset() === this.state.offset) return;
    this.tryToTake({ do: 'clock', specification: this.names[0] as string, ...this.moment() });
  }

  private reportSilence(session: Session): void {
    if (this.outage !== undefined && session.name.session === undefined) return;
    if (this.busy) void this.busy.then(() => this.setAlarm(this.state.sessions.get(session.name)));
    else if (this.tryToTake({ do: 'advance', ...session.name, ...this.moment() })) this.setAlarm(session);
  }

  private logViolation({ id, specification, session, kind, index, reason, rule }: NumberedViolation): void {
    const details = { id, specification, session, kind, index, line: rule?.line } as JsonObject;
    this.parts.log(
      'warn',
      'violation',
      `violation of ${placeOf({ specification, session })}: ${reason}`,
      details,
    );
  }
}
