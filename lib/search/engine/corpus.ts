// The tries that are worth varying: each is the plainest to reach something, or the nearest to a goal.
import { below, pick } from '../../base/random/draws';
import type { Random } from '../../base/random/seeded';
import type { Clue } from '../../kernel/subject/clues';
import { keyOfEntries, type Script } from '../inputs/script';
import type { CoverageMap } from './coverage-map';
import type { Trial } from './trial-runner';

/** The run that came nearest to a clue's goal. */
export interface Lead {
  clue: Clue;
  trial: Trial;
  /** How often a nearer one has been found. */
  rounds: number;
  /** The sets of sources that have come to it. Another may bring the value that the clue compares. */
  ways: Set<string>;
}

const MOST_WAYS = 6;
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

/** Stands for one source's giving an output, by itself or when prompted. Without one, little of what it does can show. */
export function outputPoint({ entries = [], steps }: Script): string | undefined {
  const [entry, other] = entries;
  return entry && !other
    ? `output ${steps.length > 0 ? 'prompted' : 'unprompted'} ${entry.element}`
    : undefined;
}

/** What it reached, with its output point. */
export function pointsOf({ reached, script, baseline }: Trial): string[] {
  const point = baseline.outputs > 0 ? outputPoint(script) : undefined;
  return point === undefined ? [...reached] : [...reached, point];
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
    for (const point of pointsOf(trial)) {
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

  /** Gives the leads that the run brought nearer, or came to by another way. */
  follow(trial: Trial): Lead[] {
    const way = keyOfEntries(trial.script.entries);
    return trial.clues.flatMap((clue) => {
      const known = this.leads.get(clue.goal);
      if (this.seen.has(clue.goal)) return [];
      const ways = known?.ways ?? new Set();
      const isNewWay = ways.size < MOST_WAYS && ways.size < ways.add(way).size;
      const isNearer = !known || clue.distance < known.clue.distance;
      const lead = { clue, trial, ways, rounds: isNewWay ? (known?.rounds ?? 0) : (known?.rounds ?? 0) + 1 };
      if (isNearer) this.leads.set(clue.goal, lead);
      return isNearer || isNewWay ? lead : [];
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
