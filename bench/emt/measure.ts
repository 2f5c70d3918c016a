// Runs every mutant on every scenario, with the steps of a campaign, and times each run.
import path from 'node:path';
import { DEFAULT_SETTINGS as settings, type Scenario } from '../../lib/events/event';
import { runBaseline, type Baseline } from '../../lib/mutation/baseline';
import type { RunRequest, RunResult } from '../../lib/mutation/judge';
import type { Mutant } from '../../lib/mutation/mutant';
import { runMutant } from '../../lib/mutation/mutant-run';
import { withScratchFolder } from '../../lib/mutation/scratch';
import { sightingOf, watchSparingly } from '../../lib/mutation/sightings';
import { candidateOf } from '../../lib/mutation/strategies';
import type { Sighting, SubjectDescription } from '../../lib/mutation/subject';
import { WorkerPool } from '../../lib/mutation/workers/pool';
import { digest } from '../epl/java';
import { median } from '../support/measure';
import type { Cell, MutantRecord, SubjectRecord, SuiteRecord } from './record';
import type { CaseStudy } from './subjects';

const PROBINGS = 3;
const LONGEST_NAME = 24;

/** One worker, which keeps the processor time of its runs: real time would count other programs too. */
class TimedPool extends WorkerPool {
  private spent = 0;

  constructor(subject: SubjectDescription) {
    super(path.join(__dirname, '../../composition/worker.js'), { subject, concurrency: 1 });
  }

  override async run(request: RunRequest, stallLimit?: number): Promise<RunResult> {
    const result = await super.run(request, stallLimit);
    this.spent += result.processorMilliseconds;
    return result;
  }

  async time<Result>(task: () => Promise<Result>): Promise<[Result, number]> {
    this.spent = 0;
    return [await task(), Number(this.spent.toPrecision(3))];
  }
}

interface Probing {
  mutants: Mutant[];
  baselines: Baseline[];
  /** By mutant, and then by scenario. */
  sightings: (Sighting | null)[][];
  time: number;
}

/** Lends a new worker that has done what a campaign does before its first mutant. So its probing is timed cold. */
function afterProbing<Result>(
  subject: SubjectDescription,
  scenarios: Scenario[],
  task: (probing: Probing, pool: TimedPool) => Result | Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (folder) => {
    const pool = new TimedPool(subject);
    try {
      const { mutants } = await pool.mutants();
      const baselines = await pool.map(scenarios, (scenario, at) =>
        runBaseline(pool, scenario, settings, path.join(folder, `${at}`)),
      );
      const [watched, time] = await pool.time(() => watchSparingly(pool, baselines, mutants, settings));
      const sightings = mutants.map((mutant) =>
        baselines.map((baseline, at) => sightingOf(mutant, baseline, watched[at])),
      );
      return await task({ mutants, baselines, sightings, time }, pool);
    } finally {
      await pool.close();
    }
  });
}

/** Runs even the mutants that probing spares, so that its claims can be checked. */
function fillMatrix({ mutants, baselines }: Probing, pool: TimedPool): Promise<MutantRecord[]> {
  return pool.map(mutants, async (mutant) => {
    const { site, replacement = '', ...candidate } = candidateOf(mutant);
    const cells = await pool.map(candidate.setAside ? [] : baselines, async (baseline): Promise<Cell> => {
      const [failure, time] = await pool.time(() =>
        runMutant(pool, mutant, baseline, { settings, oracle: 'trace' }),
      );
      return { killed: failure !== undefined, time };
    });
    return { ...candidate, site: shortened(site), replacement: shortened(replacement), cells, sightings: [] };
  });
}

// Strategies only ask whether two such names are the same.
const shortened = (name: string): string => (name.length > LONGEST_NAME ? digest(name).slice(0, 8) : name);

export async function measureStudy({ subject, suites }: CaseStudy): Promise<SubjectRecord> {
  const members = new Map<string, Scenario[]>();
  for (const [name, make] of Object.entries(suites)) members.set(name, await make());
  const all = [...members.values()].flat();
  if (members.size > 1) members.set('both', all);

  const mutants = await afterProbing(subject, all, fillMatrix);
  const records: SuiteRecord[] = [];
  for (const [name, own] of members) {
    const probings: Probing[] = [];
    while (probings.length < PROBINGS) probings.push(await afterProbing(subject, own, (probing) => probing));
    const scenarios = own.map((scenario) => all.indexOf(scenario));
    records.push({ name, scenarios, watchTime: median(probings.map(({ time }) => time)) });
    for (const [index, { operator, setAside, cells, sightings }] of mutants.entries()) {
      const seen = setAside ? [] : (probings[0]?.sightings[index] ?? []);
      const missed = scenarios.find((scenario, at) => cells[scenario]?.killed && seen[at]?.changed === 0);
      if (missed !== undefined)
        throw new Error(`mutant ${index} (${operator}) is a false survivor of "${all[missed]?.name}"`);
      sightings.push(seen);
    }
  }
  return { suites: records, mutants };
}
