// Adds to a campaign's result the scenarios that `improve` found, and what each shows of the survivors that it kills.
import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings } from '../base/events/event';
import { readTrace } from '../base/events/trace';
import { withScratchFolder } from '../base/input/scratch';
import { unlessAborted } from '../base/time/abort';
import { sideBySide } from '../kernel/comparison/side-by-side';
import type { Mutant } from '../kernel/subject/mutant';
import type { WorkerPool } from '../kernel/workers/pool';
import type { CampaignResult } from '../mutation/results';
import type { Killer, NewScenario } from '../mutation/results/killers';
import { baselineOf } from '../mutation/runs/baseline';
import { judgeMutant } from '../mutation/runs/mutant-run';
import { Budget } from './engine/budget';
import type { Improvement } from './improve/result';

/** Each takes a run, and nobody reads more. */
const MOST_WITH_TRACES = 500;

/** `time` limits the runs for the traces, which the other kills then go without. */
export async function withKillers(
  pool: WorkerPool,
  { before, tries, scenarios, bugs, holes, left }: Improvement,
  given?: Partial<RunSettings>,
  time?: number,
): Promise<CampaignResult> {
  const settings = { ...DEFAULT_SETTINGS, ...given };
  const mutants = new Map(before.results.map(({ mutant }) => [mutant.id, mutant]));
  const holeIds = new Set(holes.map(({ mutant }) => mutant.id));
  const killers = new Map(
    scenarios.flatMap(({ name, kills }) =>
      kills.map(({ mutant: id, ...failure }): [string, Killer] => [
        id,
        { ...failure, scenario: name, hole: holeIds.has(id) },
      ]),
    ),
  );
  const budget = new Budget(time);
  const share = Math.ceil(MOST_WITH_TRACES / scenarios.length);
  const addTraces = async ({ name, text, kills }: NewScenario, original: string): Promise<void> => {
    if (budget.left === 0) return;
    const [scenario, mutated] = [{ name, text }, `${original}-mutant`];
    const baseline = baselineOf(
      scenario,
      original,
      await pool.run({ scenario, settings, saveTrace: original }),
      undefined,
    );
    for (const { mutant: id } of killers.size > MOST_WITH_TRACES ? kills.slice(0, share) : kills) {
      if (budget.left === 0) return;
      const whole = { saveTrace: mutated, savesAtOnce: true, stopAtFailure: false };
      const { run } = await judgeMutant(
        pool,
        mutants.get(id) as Mutant,
        baseline,
        { settings, oracle: 'trace' },
        whole,
      );
      (killers.get(id) as Killer).traces = sideBySide(
        readTrace(original),
        readTrace(mutated),
        run.difference,
      );
    }
  };
  await withScratchFolder((folder) =>
    unlessAborted(
      pool.map(scenarios, (scenario, index) => addTraces(scenario, path.join(folder, `${index}`))),
      budget.over,
    ),
  ).finally(() => budget.release());
  const byMutant = Object.fromEntries(killers);
  return { ...before, killers: { tries, scenarios, bugs, byMutant, left: left.map(({ id }) => id) } };
}
