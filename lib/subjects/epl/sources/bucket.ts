import type { EplEvent } from '../types';
import { EventQueue } from '../values/event-queue';
import { NONE } from '../values/lists';
import type { Events } from '../windows/window';
import { Ranking } from './ranking';

/** Fewer events are gone through sooner than they are kept in order. */
const LEAST_RANKED = 24;

/** The events with one key, in order of arrival. Mostly there is one, which is then close at hand. */
export class Bucket {
  size = 0;
  /** As in `EventQueue`. */
  span = 0;
  /** When it last ceased to be empty, among the buckets of its index. */
  birth = 0;
  oldest: EplEvent | undefined = undefined;
  private later: EventQueue | undefined = undefined;
  private rankings: Ranking[] | undefined = undefined;
  /** Whether it was filled for one search. */
  private isFleeting = false;

  slot(index: number): EplEvent | undefined {
    return index === 0 ? this.oldest : (this.later as EventQueue).slot(index - 1);
  }

  push(event: EplEvent): void {
    if (this.size++ === 0) {
      this.oldest = event;
      this.span = 1;
      return;
    }
    const later = (this.later ??= new EventQueue());
    later.push(event);
    if (this.rankings !== undefined) for (const ranking of this.rankings) ranking.add(event);
    this.span = 1 + later.span;
  }

  remove(event: EplEvent): void {
    if (this.size <= 1) {
      if (event !== this.oldest) return;
      this.oldest = undefined;
      this.size = this.span = 0;
      return;
    }
    const later = this.later as EventQueue;
    if (event === this.oldest) this.oldest = later.takeOldest();
    else if (!later.remove(event)) return;
    this.size = 1 + later.size;
    this.span = 1 + later.span;
    if (this.rankings === undefined) return;
    if (this.size < LEAST_RANKED / 2) this.rankings = undefined;
    else for (const ranking of this.rankings) ranking.remove(event);
  }

  /** Undefined if its events have to be gone through. */
  rankingBy(property: string): Ranking | undefined {
    if (this.size < LEAST_RANKED || this.isFleeting) return undefined;
    const rankings = (this.rankings ??= []);
    let ranking = rankings.find((each) => each.property === property);
    if (!ranking) {
      rankings.push((ranking = new Ranking(property)));
      for (const event of this.toArray()) ranking.add(event);
    }
    return ranking.strangers === 0 ? ranking : undefined;
  }

  fill(events: Events): this {
    this.isFleeting = true;
    this.size = this.span = 0;
    this.oldest = this.later = undefined;
    for (let index = 0; index < events.length; index++) this.push(events[index] as EplEvent);
    return this;
  }

  toArray(): Events {
    if (this.oldest === undefined) return NONE;
    return this.size === 1 ? [this.oldest] : [this.oldest, ...(this.later as EventQueue).toArray()];
  }
}
