import type { Frame } from '../expressions/scope';
import type { CompiledFilter, Handle, Host } from '../runtime/contracts';
import type { EplEvent } from '../types';
import { type Filed, Place } from './precedence';

export interface PatternFilter extends Filed {
  compiled: CompiledFilter;
}

type Listener = (event: EplEvent) => void;

/** One pattern in one context partition. */
export class Run {
  /** Timers that outlive their branches. */
  readonly lingering = new Set<Handle>();

  constructor(readonly host: Host) {}

  subscribe(filter: PatternFilter, tags: Frame, listener: Listener): Handle {
    return this.host.subscribe(filter.compiled, tags, listener);
  }
}

interface Hit {
  place: Place;
  deliver(): void;
}

/** A run that first gathers the filters that an event satisfies, and then serves them by precedence. */
export class OrderedRun extends Run {
  private readonly root = new Place();
  private hits: Hit[] = [];
  private served = 0;

  override subscribe(filter: PatternFilter, tags: Frame, listener: Listener): Handle {
    const place = this.root.enter(filter.type, filter.terms, tags);
    let live = true;
    const subscription = super.subscribe(filter, tags, (event) => {
      const deliver = (): void => {
        if (live) listener(event);
      };
      this.hits.push({ place, deliver });
      // One call for each, so that an error in one branch does not cost the others their event.
      this.host.afterBatch(this.serveNext);
    });
    return {
      cancel() {
        if (live) place.leave();
        live = false;
        subscription.cancel();
      },
    };
  }

  private readonly serveNext = (): void => {
    if (this.served === 0) this.hits.sort((a, b) => a.place.compare(b.place));
    const hit = this.hits[this.served++];
    if (this.served === this.hits.length) {
      this.hits = [];
      this.served = 0;
    }
    hit?.deliver();
  };
}
