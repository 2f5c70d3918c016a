// The scripts that are worth varying: each is the shortest to show something, or the nearest to some variant.
import { pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import { readTrace } from '../../base/events/trace';
import { mayReach } from '../../mutation/runs/watching';
import type { Variant } from '../../kernel/subject';
import { fieldsOf } from '../inputs/fields';
import type { Trial } from './trial-runner';
import type { Script } from '../inputs/script';

export interface NearestScript {
  script: Script;
  /** Zero once the variant gives another value, and Infinity if it is only reached. */
  distance: number;
}

/** A script may drift at the same distance, which is how it crosses a plateau, but not grow for ever. */
const DRIFT_STEPS = 30;
/** A field with more values than this is a measurement, and no value of it is news. */
const MOST_STATES = 12;

/** Counts that differ little are alike: 1, 2, 3, 4 to 7, 8 to 15, and so on. */
const bucket = (count: number): number => (count < 4 ? count : 2 + Math.floor(Math.log2(count)));

export class Corpus {
  private readonly holders = new Map<string, Script>();
  private readonly nearest = new Map<Variant, NearestScript>();
  private readonly states = new Map<string, Set<string>>();

  /** Says whether the run showed something new. */
  learn(play: Trial, live: readonly Variant[]): boolean {
    const { script } = play;
    let isNews = false;
    for (const feature of this.featuresOf(play, live)) {
      const holder = this.holders.get(feature);
      isNews ||= !holder;
      if (!holder || script.steps.length < holder.steps.length) this.holders.set(feature, script);
    }
    for (const variant of live) {
      const watchResult = play.watchResults?.[variant.id];
      if (!mayReach(play.baseline, variant) || watchResult?.reached === 0) continue;
      const distance = watchResult?.changed ? 0 : (watchResult?.distance ?? Infinity);
      const lead = this.nearest.get(variant);
      const drifts =
        lead?.distance === distance &&
        script.steps.length <= Math.max(distance === 0 ? DRIFT_STEPS : 0, lead.script.steps.length);
      if (!lead || distance < lead.distance || drifts) this.nearest.set(variant, { script, distance });
    }
    return isNews;
  }

  nearestTo(variant: Variant): NearestScript | undefined {
    return this.nearest.get(variant);
  }

  any(random: Random): Script | undefined {
    return pick(random, [...new Set(this.holders.values())]);
  }

  private *featuresOf({ baseline, watchResults }: Trial, live: readonly Variant[]): Generator<string> {
    yield* baseline.reached ?? [];
    for (const { id } of live) {
      const { reached = 0, changed = 0 } = watchResults?.[id] ?? {};
      yield `${id} reached ${bucket(reached)}`;
      yield `${id} changed ${bucket(changed)}`;
    }
    const counts = new Map<string, number>();
    const latest = new Map<string, string>();
    for (const { channel, data } of readTrace(baseline.traceFile)) {
      counts.set(channel, (counts.get(channel) ?? 0) + 1);
      for (const { path, value } of fieldsOf(data)) {
        const field = JSON.stringify([channel, path]);
        const state = this.stateOf(field, JSON.stringify(value));
        if (state === undefined) continue;
        yield `${field} from ${latest.get(field)} to ${state}`;
        latest.set(field, state);
      }
    }
    for (const [channel, count] of counts) yield `${channel} gave ${bucket(count)}`;
  }

  private stateOf(field: string, value: string): string | undefined {
    const states = this.states.get(field) ?? new Set();
    if (states.size > MOST_STATES) return undefined;
    this.states.set(field, states.add(value));
    return value;
  }
}
