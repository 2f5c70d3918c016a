import path from 'node:path';
import type { Source } from '../lib/input/files';
import { InputError } from '../lib/input/input-error';
import { createMonitor, parseSpecification, type Monitor, type Specification } from '../lib/spec';
import { HttpError } from './http-error';

export const MAX_SESSIONS = 10_000;

/** What a route names. Without a specification it means the first; without a session, the shared one. */
export interface Address {
  specification?: string;
  session?: string;
}

interface Served {
  specification: Specification;
  shared: Monitor;
  sessions: Map<string, Monitor>;
}

/** The monitors of a service: a shared one for each specification, and one for each of its sessions. */
export class Sessions {
  private readonly served = new Map<string, Served>();
  private readonly warnedPlaces = new Set<string>();

  constructor(
    sources: Source[],
    private readonly onWarning?: (warning: string) => void,
  ) {
    if (sources.length === 0) throw new InputError('the monitor needs at least one specification');
    for (const source of sources) {
      const { name } = path.parse(source.name);
      if (this.served.has(name)) {
        const reason = `another specification is called "${name}" too, and routes go by name; rename one`;
        throw new InputError(reason, { file: source.name });
      }
      const specification = parseSpecification(source);
      for (const warning of specification.warnings) onWarning?.(warning);
      const shared = this.create(specification);
      this.served.set(name, { specification, shared, sessions: new Map() });
    }
  }

  names(): string[] {
    return [...this.served.keys()];
  }

  /** The monitor that takes the next event. A session begins with its first one. */
  open(address: Address): Monitor {
    const { specification, shared, sessions } = this.find(address);
    if (address.session === undefined) return shared;
    let monitor = sessions.get(address.session);
    if (monitor) return monitor;
    if (sessions.size >= MAX_SESSIONS) {
      throw new HttpError(429, `the limit of ${MAX_SESSIONS} sessions is reached; reset those that are over`);
    }
    monitor = this.create(specification);
    sessions.set(address.session, monitor);
    return monitor;
  }

  verdict(address: Address): 'accepted' | 'pending' {
    const { specification, shared, sessions } = this.find(address);
    if (address.session === undefined) return shared.verdict();
    return (sessions.get(address.session) ?? createMonitor(specification)).verdict();
  }

  reset(address: Address): void {
    const { shared, sessions } = this.find(address);
    if (address.session === undefined) shared.reset();
    else sessions.delete(address.session);
  }

  /** Each place is warned of once, however many sessions meet it. */
  private create(specification: Specification): Monitor {
    const onWarning = (warning: string): void => {
      const place = warning.slice(0, warning.indexOf(': warning: '));
      if (!this.warnedPlaces.has(place)) this.onWarning?.(warning);
      this.warnedPlaces.add(place);
    };
    return createMonitor(specification, { onWarning });
  }

  private find({ specification: name }: Address): Served {
    const [first] = this.served.values();
    const served = name === undefined ? first : this.served.get(name);
    if (served) return served;
    throw new HttpError(404, `there is no specification "${name}"; there are ${this.names().join(', ')}`);
  }
}
