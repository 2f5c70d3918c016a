import type { Source } from '../../lib/base/input/files';
import type { Json } from '../../lib/base/input/json';
import { parseSpecification, type Monitor, type Specification } from '../../lib/spec';
import { loadEngine, type CreateMonitor, type EngineName } from '../../lib/spec/engines';
import type { SessionName, SessionStatus } from '../observer';

/** All that decides verdicts, apart from the changes themselves. */
export interface Setup {
  specifications: { name: string; source: Source }[];
  engine: EngineName;
  /** Absent on the wall clock. */
  timeField?: string;
  maxSize: number;
  /** The parts that all sessions may have together. Format 1 had no such limit. */
  memory?: number;
}

export interface Session {
  readonly name: SessionName;
  readonly monitor: Monitor;
  /** Since the last reset. Unlike the monitor's count, this has the events that a schema refused. */
  events: number;
  violations: number;
  /** Some client of it buffers events while the monitor is away. */
  buffered: boolean;
  /** What to add to its clock, for a time that people see. */
  offset: number;
  /** The footprint that it had when it was last counted. */
  counted: number;
}

export type StoredSession = Omit<Session, 'monitor' | 'counted' | 'offset'> & {
  state: Json;
  offset?: number;
};

interface Served {
  specification: Specification;
  /** The shared session has no id. */
  sessions: Map<string | undefined, Session>;
}

/** The sessions of every specification. */
export class Sessions {
  private readonly served = new Map<string, Served>();
  private footprint = 0;
  private readonly warnedPlaces = new Set<string>();

  static async load(setup: Setup, warn?: (warning: string) => void): Promise<Sessions> {
    return new Sessions(setup, await loadEngine(setup.engine), warn);
  }

  private constructor(
    readonly setup: Setup,
    private readonly createMonitor: CreateMonitor,
    private readonly warn?: (warning: string) => void,
  ) {
    for (const { name, source } of setup.specifications) {
      const specification = parseSpecification(source);
      for (const warning of specification.warnings) warn?.(warning);
      this.served.set(name, { specification, sessions: new Map() });
      // An engine that does not cover the specification must say so now, not at the first event.
      this.create({ specification: name }, { start: 0 });
    }
  }

  get({ specification, session }: SessionName): Session | undefined {
    return this.served.get(specification)?.sessions.get(session);
  }

  specificationOf(name: string): Specification {
    return this.find(name).specification;
  }

  /** How many more parts there is memory for. */
  readonly room = (): number => (this.setup.memory ?? Infinity) - this.footprint;

  /** Call it after each change of a session's monitor. */
  recount(session: Session): void {
    const { footprint } = session.monitor;
    this.footprint += footprint - session.counted;
    session.counted = footprint;
  }

  /** Without the shared one. */
  count(specification: string): number {
    const { sessions } = this.find(specification);
    return sessions.size - Number(sessions.has(undefined));
  }

  *all(): Generator<Session> {
    for (const { sessions } of this.served.values()) yield* sessions.values();
  }

  begin(name: SessionName, start: number): Session {
    return this.add(this.blank(name, start));
  }

  /** A session as it is before its first event. It is not kept. */
  blank({ specification, session }: SessionName, start: number): Session {
    const name = session === undefined ? { specification } : { specification, session };
    const monitor = this.create(name, { start });
    return { name, monitor, events: 0, violations: 0, buffered: false, offset: 0, counted: 0 };
  }

  restore({ name, events, violations, buffered, offset = 0, state }: StoredSession, start?: number): void {
    const monitor = this.create(name, { snapshot: state, start });
    this.add({ name, monitor, events, violations, buffered, offset, counted: 0 });
  }

  /** Whether nothing that follows can be refused. A state of no parts either takes every event, or none. */
  isSatisfied({ name, monitor }: Session): boolean {
    return (
      monitor.size === 0 && this.create(name, { snapshot: monitor.snapshot() }).check(null) === undefined
    );
  }

  remove({ specification, session }: SessionName): void {
    const { sessions } = this.find(specification);
    this.footprint -= sessions.get(session)?.counted ?? 0;
    sessions.delete(session);
  }

  private add(session: Session): Session {
    this.find(session.name.specification).sessions.set(session.name.session, session);
    this.recount(session);
    return session;
  }

  private create(name: SessionName, from: { start?: number; snapshot?: Json }): Monitor {
    const { specification } = this.find(name.specification);
    return this.createMonitor(specification, {
      ...from,
      maxSize: this.setup.maxSize,
      room: this.setup.memory === undefined ? undefined : this.room,
      onWarning: this.warnOnce,
    });
  }

  /** Each place is warned of once, however many sessions meet it. */
  private readonly warnOnce = (warning: string): void => {
    const place = warning.slice(0, warning.indexOf(': warning: '));
    if (!this.warnedPlaces.has(place)) this.warn?.(warning);
    this.warnedPlaces.add(place);
  };

  private find(specification: string): Served {
    return this.served.get(specification) as Served;
  }
}

export function statusOf({ name, monitor, events, violations }: Session): SessionStatus {
  return { ...name, verdict: violations > 0 ? 'violated' : monitor.verdict(), events, violations };
}
