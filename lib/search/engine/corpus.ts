// The tries that are worth varying: each is the plainest to reach something, or the nearest to a goal.
import { below, pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Clue } from '../../kernel/subject/clues';
import type { CoverageMap } from './coverage-map';
import type { Trial } from './trial-runner';

/** The run that came nearest to a clue's goal. */
export interface Lead {
  clue: Clue;
  trial: Trial;
  /** How often a nearer one has been found. */
  rounds: number;
}

const MOST_FOR_AN_ELEMENT = 12;

/** About what it takes to review, in lines. An ordinary run with no error is worth a longer one. */
export function costOf({ script, baseline, isRough }: Trial): number {
  const { outputs, work, errors } = baseline;
  const extras = Number(script.settings?.start !== undefined) + (script.entries?.length ?? 0);
  return (
    3 * script.steps.length +
    extras +
    outputs +
    work / 100 +
    (isRough ? 200 : 0) +
    (errors.length > 0 ? 400 : 0)
  );
}

export class Corpus {
  /** By point, of the tries that could be tests. */
  readonly holders = new Map<string, { trial: Trial; cost: number }>();
  /** By goal, for those not met yet. */
  readonly leads = new Map<string, Lead>();
  private readonly all: Trial[] = [];
  private readonly byElement = new Map<string, Trial[]>();
  /** Reached by any try, also one that could be no test. */
  private readonly seen = new Set<string>();

  constructor(
    private readonly map: CoverageMap,
    private readonly random: Random,
  ) {}

  /** Says whether the run reached something new. */
  learn(trial: Trial): boolean {
    const cost = costOf(trial);
    let [isNews, isPlainer] = [false, false];
    for (const point of trial.reached) {
      const holder = this.holders.get(point);
      if (!this.seen.has(point)) {
        isNews = true;
        this.seen.add(point);
        this.leads.delete(point);
      }
      if (!trial.passes || (holder && holder.cost <= cost)) continue;
      this.holders.set(point, { trial, cost });
      if (holder) isPlainer ||= cost < holder.cost / 2;
      else {
        isNews = true;
        this.map.reach(point);
      }
    }
    if (isNews || isPlainer) this.keep(trial);
    return isNews;
  }

  /** Gives the leads that the run brought nearer. */
  follow(trial: Trial): Lead[] {
    return trial.clues.flatMap((clue) => {
      const known = this.leads.get(clue.goal);
      if (this.seen.has(clue.goal) || (known && known.clue.distance <= clue.distance)) return [];
      const lead = { clue, trial, rounds: (known?.rounds ?? -1) + 1 };
      this.leads.set(clue.goal, lead);
      return lead;
    });
  }

  keep(trial: Trial): void {
    this.all.push(trial);
    for (const element of new Set([
      ...this.map.elementsIn(trial.reached),
      ...(trial.script.entries ?? []).map(({ element }) => element),
    ])) {
      const trials = this.byElement.get(element) ?? [];
      this.byElement.set(element, trials);
      trials[
        trials.length < MOST_FOR_AN_ELEMENT ? trials.length : 1 + below(this.random, MOST_FOR_AN_ELEMENT - 1)
      ] = trial;
    }
  }

  any(): Trial | undefined {
    return pick(this.random, this.all);
  }

  /** One that reaches the element, or has it among its sources. */
  anyAt(element: string): Trial | undefined {
    return pick(this.random, this.byElement.get(element) ?? []);
  }

  allAt(element: string): readonly Trial[] {
    return this.byElement.get(element) ?? [];
  }
}
