import type { Frame } from '../expressions/scope';
import type { CompiledFilter, Host, Listening } from '../runtime/contracts';
import type { EplEvent } from '../types';
import type { Filed, Place } from './precedence';
import type { Archive } from '../state/archive';
import type { Guard } from './operators/guard';

export interface PatternFilter extends Filed {
  compiled: CompiledFilter;
  /** That of `@consume`. Of the filters that an event satisfies, only the highest get it. */
  level: number;
  /** Set if its tag is the array of an event's contained events. */
  eventsIn: ((event: EplEvent) => EplEvent[] | undefined) | undefined;
}

type Listener = (event: EplEvent) => void;

/** For `@consume`: gathers the filters that an event satisfies, and then serves those of the highest level. */
export class Contest {
  private highest = -Infinity;
  private waiting = 0;

  constructor(private readonly host: Host) {}

  entering(level: number, listener: Listener): Listener {
    return (event) => {
      this.highest = this.waiting++ === 0 ? level : Math.max(this.highest, level);
      this.host.afterBatch(() => {
        this.waiting -= 1;
        if (level === this.highest) listener(event);
      });
    };
  }
}

/** One pattern in one context partition. */
export class Run {
  /** Timers that outlive their branches. */
  readonly lingering = new Set<Guard>();

  /** It has a `root` if its filters need an order of precedence that changes as it runs. */
  constructor(
    readonly host: Host,
    private readonly root: Place | undefined,
    private readonly contest: Contest | undefined,
  ) {}

  subscribe(filter: PatternFilter, tags: Frame, listener: Listener): Listening {
    const place = filter.placeOf?.(tags) ?? this.root?.enter(filter.type, filter.terms, tags);
    const subscription = this.host.subscribe(
      filter.compiled,
      tags,
      this.contest?.entering(filter.level, listener) ?? listener,
    );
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
    const subscription =
      known ??
      this.host.subscribe(filter.compiled, tags, this.contest?.entering(filter.level, listener) ?? listener);
    const place = known?.precedence as Place | undefined;
    subscription.precedence =
      this.root?.persist(archive, filter.type, place) ?? place ?? filter.placeOf?.(tags);
    subscription.serial = archive.value(subscription.serial);
    return subscription;
  }
}
