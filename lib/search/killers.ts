// Adds to a campaign's result the scenarios that `improve` found, and what each shows of the survivors that it kills.
import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings } from '../base/events/event';
import { readTrace } from '../base/events/trace';
import { baselineOf } from '../mutation/runs/baseline';
import type { Improvement } from './improve/result';
import type { Killer } from '../mutation/results/killers';
import type { Mutant } from '../kernel/subject/mutant';
import { judgeMutant } from '../mutation/runs/mutant-run';
import type { CampaignResult } from '../mutation/results';
import { withScratchFolder } from '../base/input/scratch';
import { sideBySide } from '../kernel/comparison/side-by-side';
import type { WorkerPool } from '../kernel/workers/pool';

export function withKillers(
  pool: WorkerPool,
  { before, tries, scenarios, bugs, holes, left }: Improvement,
  given?: Partial<RunSettings>,
): Promise<CampaignResult> {
  const settings = { ...DEFAULT_SETTINGS, ...given };
  const mutants = new Map(before.results.map(({ mutant }) => [mutant.id, mutant]));
  const holeIds = new Set(holes.map(({ mutant }) => mutant.id));
  return withScratchFolder(async (folder) => {
    const found = await pool.map(scenarios, async ({ name, text, kills }, index) => {
      const [original, mutated] = [path.join(folder, `${index}`), path.join(folder, `${index}-mutant`)];
      const scenario = { name, text };
      const baseline = baselineOf(
        scenario,
        original,
        await pool.run({ scenario, settings, saveTrace: original }),
        undefined,
      );
      const killers: [string, Killer][] = [];
      for (const { mutant: id, ...failure } of kills) {
        const whole = { saveTrace: mutated, stopAtFailure: false };
        const { run } = await judgeMutant(
          pool,
          mutants.get(id) as Mutant,
          baseline,
          { settings, oracle: 'trace' },
          whole,
        );
        const traces = sideBySide(readTrace(original), readTrace(mutated), run.difference);
        killers.push([id, { ...failure, scenario: name, hole: holeIds.has(id), traces }]);
      }
      return killers;
    });
    const byMutant = Object.fromEntries(found.flat());
    return { ...before, killers: { tries, scenarios, bugs, byMutant, left: left.map(({ id }) => id) } };
  });
}
