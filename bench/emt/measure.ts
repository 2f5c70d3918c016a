// Runs every mutant on every scenario, with the steps of a campaign, and times each run.
import path from 'node:path';
import { DEFAULT_SETTINGS as settings, type Scenario } from '../../lib/events/event';
import { runBaseline, type Baseline } from '../../lib/mutation/baseline';
import type { RunRequest, RunResult } from '../../lib/mutation/judge';
import type { Mutant } from '../../lib/mutation/mutant';
import { runMutant } from '../../lib/mutation/mutant-run';
import { withScratchFolder } from '../../lib/mutation/scratch';
import { sightingOf, watchOriginal } from '../../lib/mutation/sightings';
import { candidateOf } from '../../lib/mutation/strategies';
import type { Sighting, SubjectDescription } from '../../lib/mutation/subject';
import { WorkerPool } from '../../lib/mutation/workers/pool';
import { digest } from '../epl/java';
import { median } from '../support/measure';
import type { Cell, ScenarioRecord, SubjectRecord } from './record';
import type { CaseStudy } from './subjects';

const PROBINGS = 3;
const LONGEST_NAME = 24;

/** One worker, which keeps the time of its runs. */
class TimedPool extends WorkerPool {
  private spent = 0;

  constructor(subject: SubjectDescription) {
    super(path.join(__dirname, '../../composition/worker.js'), { subject, concurrency: 1 });
  }

  override async run(request: RunRequest, stallLimit?: number): Promise<RunResult> {
    const result = await super.run(request, stallLimit);
    // Real time counts other programs, and processor time counts other threads. The less is nearer an idle machine's.
    this.spent += Math.min(result.milliseconds, result.processorMilliseconds);
    return result;
  }

  async time<Result>(task: () => Promise<Result>): Promise<[Result, number]> {
    this.spent = 0;
    return [await task(), Number(this.spent.toPrecision(3))];
  }
}

interface Probe {
  baseline: Baseline;
  sightings?: Record<string, Sighting>;
  time: number;
}

/** Lends a new worker that has done what a campaign does before its first mutant. So its probing is timed cold. */
function afterProbing<Result>(
  subject: SubjectDescription,
  scenarios: Scenario[],
  task: (pool: TimedPool, mutants: Mutant[], probes: Probe[]) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (folder) => {
    const pool = new TimedPool(subject);
    try {
      const { mutants } = await pool.mutants();
      const baselines = await pool.map(scenarios, (scenario, at) =>
        runBaseline(pool, scenario, settings, path.join(folder, `${at}`)),
      );
      const probes = await pool.map(baselines, async (baseline) => {
        const [sightings, time] = await pool.time(() => watchOriginal(pool, baseline, mutants, settings));
        return { baseline, sightings, time };
      });
      return await task(pool, mutants, probes);
    } finally {
      await pool.close();
    }
  });
}

async function measureCell(pool: TimedPool, mutant: Mutant, { baseline, sightings }: Probe): Promise<Cell> {
  const [failure, time] = await pool.time(() =>
    runMutant(pool, mutant, baseline, { settings, oracle: 'trace' }),
  );
  const sighting = sightingOf(mutant, baseline, sightings);
  if (failure && sighting?.changed === 0) {
    throw new Error(
      `a false survivor in "${baseline.scenario.name}": ${mutant.place}, ${mutant.description}: ${failure.reason}`,
    );
  }
  return { killed: failure !== undefined, time, sighting };
}

async function measureSuite(
  subject: SubjectDescription,
  suite: string,
  scenarios: Scenario[],
): Promise<SubjectRecord> {
  const earlier: Probe[][] = [];
  while (earlier.length < PROBINGS - 1)
    earlier.push(await afterProbing(subject, scenarios, async (_pool, _mutants, probes) => probes));
  return afterProbing(subject, scenarios, async (pool, mutants, probes) => ({
    scenarios: scenarios.map(({ name }, at): ScenarioRecord => ({
      name,
      suite,
      watchTime: median([...earlier, probes].map((probing) => (probing[at] as Probe).time)),
    })),
    mutants: await pool.map(mutants, async (mutant) => {
      const { site, replacement = '', ...candidate } = candidateOf(mutant);
      const cells = candidate.setAside
        ? []
        : await pool.map(probes, (probe) => measureCell(pool, mutant, probe));
      return { ...candidate, site: shortened(site), replacement: shortened(replacement), cells };
    }),
  }));
}

// Strategies only ask whether two such names are the same.
const shortened = (name: string): string => (name.length > LONGEST_NAME ? digest(name).slice(0, 8) : name);

export async function measureStudy({ subject, suites }: CaseStudy): Promise<SubjectRecord> {
  const parts: SubjectRecord[] = [];
  for (const [suite, scenarios] of Object.entries(suites))
    parts.push(await measureSuite(subject, suite, await scenarios()));
  return {
    scenarios: parts.flatMap(({ scenarios }) => scenarios),
    mutants: (parts[0]?.mutants ?? []).map((mutant, at) => ({
      ...mutant,
      cells: parts.flatMap(({ mutants }) => mutants[at]?.cells ?? []),
    })),
  };
}
