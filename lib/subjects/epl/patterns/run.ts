import type { Frame } from '../expressions/scope';
import type { CompiledFilter, Host, Listening } from '../runtime/contracts';
import type { EplEvent } from '../types';
import { type Filed, Place } from './precedence';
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

  constructor(readonly host: Host) {}

  subscribe(filter: PatternFilter, tags: Frame, listener: Listener): Listening {
    return this.host.subscribe(filter.compiled, tags, listener);
  }

  /** Gives the subscription, which on loading is made anew. */
  persist(
    archive: Archive,
    known: Listening | undefined,
    filter: PatternFilter,
    tags: Frame,
    listener: Listener,
  ): Listening {
    const subscription = known ?? this.subscribe(filter, tags, listener);
    subscription.serial = archive.value(subscription.serial);
    return subscription;
  }
}

/** A subscription with its place in the order of precedence. */
class Filing implements Listening {
  live = true;
  subscription!: Listening;

  constructor(
    readonly place: Place,
    readonly listener: Listener,
  ) {}

  get serial(): number {
    return this.subscription.serial;
  }

  set serial(serial: number) {
    this.subscription.serial = serial;
  }

  cancel(): void {
    if (this.live) this.place.leave();
    this.live = false;
    this.subscription.cancel();
  }
}

/** A run that first gathers the filters that an event satisfies, and then serves them by precedence. */
export class OrderedRun extends Run {
  private readonly root = new Place();
  private hits: { filing: Filing; event: EplEvent }[] = [];
  private served = 0;

  override subscribe(filter: PatternFilter, tags: Frame, listener: Listener): Listening {
    return this.file(this.root.enter(filter.type, filter.terms, tags), filter, tags, listener);
  }

  override persist(
    archive: Archive,
    known: Listening | undefined,
    filter: PatternFilter,
    tags: Frame,
    listener: Listener,
  ): Listening {
    const place = this.root.persist(archive, filter.type, (known as Filing | undefined)?.place);
    return super.persist(archive, known ?? this.file(place, filter, tags, listener), filter, tags, listener);
  }

  private file(place: Place, filter: PatternFilter, tags: Frame, listener: Listener): Filing {
    const filing = new Filing(place, listener);
    filing.subscription = super.subscribe(filter, tags, (event) => {
      this.hits.push({ filing, event });
      // One call for each, so that an error in one branch does not cost the others their event.
      this.host.afterBatch(this.serveNext);
    });
    return filing;
  }

  private readonly serveNext = (): void => {
    if (this.served === 0) this.hits.sort((a, b) => a.filing.place.compare(b.filing.place));
    const hit = this.hits[this.served++];
    if (this.served === this.hits.length) {
      this.hits = [];
      this.served = 0;
    }
    if (hit?.filing.live) hit.filing.listener(hit.event);
  };
}
