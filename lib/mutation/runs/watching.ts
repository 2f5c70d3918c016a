import type { RunSettings } from '../../base/events/event';
import { groupBy } from '../../base/structures/groups';
import type { Baseline } from './baseline';
import type { Mutant } from '../../kernel/subject/mutant';
import type { Footprint, Variant, WatchResult } from '../../kernel/subject';
import type { WorkerPool } from '../../kernel/workers/pool';

/** By a mutant's id. */
export type Watched = Record<string, WatchResult>;

/** A worker prepares to watch all the subject's mutants. That does not pay for a smaller share of them. */
const LEAST_SHARE = 0.05;
/** Nor for more than these under a time limit, where few of them would run. */
const MOST_IN_LIMITED_TIME = 10_000;

const UNREACHED: WatchResult = { reached: 0, changed: 0 };

const canRun = ({ invalid, equivalent }: Mutant): boolean => (invalid ?? equivalent) === undefined;

/**
 * Picks the mutants to watch in a scenario, by the parts that it woke. Nothing, if watching would cost more than it saves.
 * It goes by counts and not by times, so that the report repeats. A mutant that is not watched simply runs.
 */
export function worthWatching(
  mutants: Mutant[],
  listed: number,
  isTimeLimited: boolean,
): ((footprint: Footprint | undefined) => string[]) | undefined {
  if (mutants.length < LEAST_SHARE * listed || (isTimeLimited && listed > MOST_IN_LIMITED_TIME))
    return undefined;
  const byElement = groupBy(mutants.filter(canRun), ({ element }) => element);
  return (footprint) => {
    // Only some subjects tell their parts apart.
    const elements = footprint?.woken.length ? footprint.woken : [...byElement.keys()];
    return elements.flatMap((element) => byElement.get(element) ?? []).map(({ id }) => id);
  };
}

export function mayReach({ reached }: Baseline, { reachedBy }: Variant): boolean {
  return !reached || !reachedBy || reachedBy.some((point) => reached.has(point));
}

/** Runs the original once with the mutants' values worked out beside its own. Nothing, if that altered the run. */
export async function watchOriginal(
  pool: WorkerPool,
  baseline: Baseline,
  mutants: Mutant[],
  settings: RunSettings,
): Promise<Watched | undefined> {
  const watch = mutants.filter((mutant) => canRun(mutant) && mayReach(baseline, mutant)).map(({ id }) => id);
  if (watch.length === 0) return {};
  const {
    failures,
    pending,
    watchResults = {},
  } = await pool.run({
    scenario: baseline.scenario,
    settings,
    watch,
    useSpecification: true,
    expectedTrace: baseline.traceFile,
    knownErrors: baseline.errorKeys,
    stopAtFailure: true,
  });
  return failures.length === 0 && pending === baseline.pending ? watchResults : undefined;
}

/**
 * Watches each scenario, but for the mutants that an earlier one gave up on: those need a run anyway.
 * The waves double in size, so that workers share them and the result does not depend on how many there are.
 */
export async function watchSparingly(
  pool: WorkerPool,
  baselines: Baseline[],
  mutants: Mutant[],
  settings: RunSettings,
): Promise<(Watched | undefined)[]> {
  const watched: (Watched | undefined)[] = [];
  let open = mutants;
  while (watched.length < baselines.length) {
    const wave = baselines.slice(watched.length, 2 * watched.length || 1);
    const found = await pool.map(wave, (baseline) => watchOriginal(pool, baseline, open, settings));
    open = open.filter(({ id }) => !found.some((watchResults) => watchResults?.[id]?.givenUp));
    watched.push(...found);
  }
  return watched;
}

/** Turns what was watched in each scenario into what is known of each mutant, by its id. */
export function byMutant(watched: (Watched | undefined)[]): Map<string, Record<number, WatchResult>> {
  const known = new Map<string, Record<number, WatchResult>>();
  for (const [scenario, watchResults = {}] of watched.entries()) {
    for (const [id, watchResult] of Object.entries(watchResults)) {
      const row = known.get(id) ?? {};
      row[scenario] = watchResult;
      known.set(id, row);
    }
  }
  return known;
}

/** All that runs of the original show of a variant in one scenario. */
export function watchResultOf(variant: Variant, baseline: Baseline, watched?: Watched): WatchResult | null {
  return mayReach(baseline, variant) ? (watched?.[variant.id] ?? null) : UNREACHED;
}
