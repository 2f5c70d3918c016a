import type { Frame } from '../expressions/scope';
import type { CompiledFilter, Host, Listening } from '../runtime/contracts';
import type { EplEvent } from '../types';
import type { Filed, Place } from './precedence';
import type { Archive } from '../state/archive';
import type { Guard } from './operators/guard';

export interface PatternFilter extends Filed {
  compiled: CompiledFilter;
}

type Listener = (event: EplEvent) => void;

/** One pattern in one context partition. */
export class Run {
  /** Timers that outlive their branches. */
  readonly lingering = new Set<Guard>();

  /** It has a `root` if its filters need an order of precedence. */
  constructor(
    readonly host: Host,
    private readonly root: Place | undefined,
  ) {}

  subscribe(filter: PatternFilter, tags: Frame, listener: Listener): Listening {
    const place = this.root?.enter(filter.type, filter.terms, tags);
    const subscription = this.host.subscribe(filter.compiled, tags, listener);
    subscription.precedence = place;
    return subscription;
  }

  /** Gives the subscription, which on loading is made anew. */
  persist(
    archive: Archive,
    known: Listening | undefined,
    filter: PatternFilter,
    tags: Frame,
    listener: Listener,
  ): Listening {
    const subscription = known ?? this.host.subscribe(filter.compiled, tags, listener);
    subscription.precedence = this.root?.persist(
      archive,
      filter.type,
      known?.precedence as Place | undefined,
    );
    subscription.serial = archive.value(subscription.serial);
    return subscription;
  }
}
