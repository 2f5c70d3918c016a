import path from 'node:path';
import { DEFAULT_SETTINGS, type RunSettings, type Scenario } from '../events/event';
import { checkScenario } from '../events/scenario';
import { InputError } from '../input/input-error';
import { runBaseline, type Baseline } from './baseline';
import type { Failure } from './judge';
import type { Mutant } from './mutant';
import type { CampaignResult, Detection, MutantResult, MutantStatus } from './result';
import { withScratchFolder } from './scratch';
import type { PoolOptions, WorkerPool } from './workers/pool';

export interface CampaignOptions extends PoolOptions {
  scenarios: Scenario[];
  settings?: Partial<RunSettings>;
  /** Runs every scenario that reaches a mutant, and not only up to the first that kills it. */
  fullMatrix?: boolean;
  /** Leaves the verdict to the oracle alone: a new uncaught error then kills nothing. */
  ignoreErrors?: boolean;
  onProgress?: (progress: { done: number; total: number }) => void;
}

// A mutant has run away when it works this many times harder than the original, plus an allowance for short runs.
const RUNAWAY_FACTOR = 20;
const WORK_ALLOWANCE = 5000;
const STALL_ALLOWANCE_MS = 1500;

/** Runs the subject's mutants against the scenarios, and fills the kill matrix. */
export function conductCampaign(pool: WorkerPool, options: CampaignOptions): Promise<CampaignResult> {
  const { scenarios, subject, specification, onProgress } = options;
  const settings = { ...DEFAULT_SETTINGS, ...options.settings };
  return withScratchFolder(async (folder) => {
    if (scenarios.length === 0) throw new InputError('a campaign needs at least one scenario');
    for (const scenario of scenarios) checkScenario(scenario, settings);
    const [{ mutants, sources }, baselines] = await Promise.all([
      pool.mutants(),
      pool.map(scenarios, (scenario, index) =>
        runBaseline(pool, scenario, settings, path.join(folder, `${index}`)),
      ),
    ]);

    const campaign = new Campaign(pool, baselines, settings, options);
    let done = 0;
    onProgress?.({ done, total: mutants.length });
    const results = await pool.map(mutants, async (mutant) => {
      const result = await campaign.test(mutant);
      onProgress?.({ done: ++done, total: mutants.length });
      return result;
    });
    return {
      subject: subject.source.name,
      oracle: specification ? 'specification' : 'trace',
      scenarios: scenarios.map(({ name }) => name),
      sources,
      results,
      notes: [...new Set(baselines.flatMap(({ notes }) => notes))],
      warnings: campaign.warnings(),
    };
  });
}

class Campaign {
  private readonly likeliestFirst: Baseline[];

  constructor(
    private readonly pool: WorkerPool,
    private readonly baselines: Baseline[],
    private readonly settings: RunSettings,
    private readonly options: CampaignOptions,
  ) {
    // A fixed order, and not one learnt on the way, so that the report does not depend on which worker was quicker.
    const breadth = (baseline: Baseline): number => baseline.reached?.size ?? 0;
    this.likeliestFirst = baselines.toSorted((a, b) => breadth(b) - breadth(a) || a.work - b.work);
  }

  async test(mutant: Mutant): Promise<MutantResult> {
    const reaches = ({ reached }: Baseline): boolean =>
      !reached || !mutant.reachedBy || mutant.reachedBy.some((point) => reached.has(point));
    const coveredBy = this.baselines.filter(reaches).map(({ scenario }) => scenario.name);
    const detections: Detection[] = [];
    let testsCompleted = 0;
    if (mutant.invalid === undefined && mutant.equivalent === undefined) {
      for (const baseline of this.likeliestFirst.filter(reaches)) {
        const failure = await this.run(mutant, baseline);
        testsCompleted += 1;
        if (failure) detections.push({ scenario: baseline.scenario.name, ...failure });
        if (failure && !this.options.fullMatrix) break;
      }
    }
    return {
      mutant,
      status: statusOf(mutant, detections, testsCompleted),
      coveredBy,
      detections,
      testsCompleted,
    };
  }

  warnings(): string[] {
    const warnings = new Set(this.baselines.flatMap((baseline) => baseline.warnings));
    if (!this.options.specification && this.baselines.every(({ outputs }) => outputs === 0)) {
      warnings.add('no scenario makes the original put anything out, so little can be noticed');
    }
    for (const { scenario } of this.baselines.filter(({ pending }) => pending)) {
      warnings.add(`the original leaves the specification pending on the scenario "${scenario.name}"`);
    }
    return [...warnings];
  }

  private async run(mutant: Mutant, baseline: Baseline): Promise<Failure | undefined> {
    const { specification, ignoreErrors } = this.options;
    const request = {
      mutant,
      scenario: baseline.scenario,
      settings: this.settings,
      useSpecification: true,
      expectedTrace: specification ? undefined : baseline.traceFile,
      knownErrors: ignoreErrors ? undefined : baseline.errorKeys,
      workLimit: baseline.work * RUNAWAY_FACTOR + WORK_ALLOWANCE,
      stopAtFailure: true,
    };
    const stallLimit = Math.min(this.pool.stallLimit * 2, baseline.milliseconds * 5 + STALL_ALLOWANCE_MS);
    const { failures, pending } = await this.pool.run(request, stallLimit);
    if (failures[0] || !pending || baseline.pending) return failures[0];
    return { by: 'specification', reason: 'the specification still waits for an event at the end' };
  }
}

function statusOf(mutant: Mutant, detections: Detection[], testsCompleted: number): MutantStatus {
  if (mutant.invalid !== undefined) return 'CompileError';
  if (mutant.equivalent !== undefined) return 'Ignored';
  if (detections[0]) return detections[0].by === 'runaway' ? 'Timeout' : 'Killed';
  return testsCompleted === 0 ? 'NoCoverage' : 'Survived';
}
