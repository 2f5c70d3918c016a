// Runs every mutant on every scenario, with the steps of a campaign, and times each run.
import path from 'node:path';
import { shuffled } from '../../lib/base/random/draws';
import { DEFAULT_SETTINGS as settings, type Scenario } from '../../lib/base/events/event';
import { seededRandom } from '../../lib/base/random/seeded';
import { runBaseline, type Baseline } from '../../lib/mutation/runs/baseline';
import type { Mutant } from '../../lib/kernel/subject/mutant';
import { runMutant, type KillRules } from '../../lib/mutation/runs/mutant-run';
import { withScratchFolder } from '../../lib/base/input/scratch';
import { watchResultOf, watchSparingly } from '../../lib/mutation/runs/watching';
import { candidateOf } from '../../lib/mutation/strategies';
import type { WatchResult, SubjectDescription } from '../../lib/kernel/subject';
import { WorkerPool } from '../../lib/kernel/workers/pool';
import { digest } from '../epl/java';
import { median } from '../support/measure';
import type { Cell, MutantRecord, SubjectRecord, SuiteRecord } from './record';
import type { CaseStudy } from './subjects';

const PROBINGS = 5;
const RULES: KillRules = { settings, oracle: 'trace' };
const LONGEST_NAME = 24;

/** One worker, which keeps the processor time of its runs: real time would count other programs too. */
class TimedPool extends WorkerPool {
  constructor(subject: SubjectDescription) {
    super(path.join(__dirname, '../../app/subjects/worker.js'), { subject, concurrency: 1 });
  }

  async time<Result>(task: () => Promise<Result>): Promise<[Result, number]> {
    const before = await this.processorTime();
    return [await task(), Number(Math.max(0, (await this.processorTime()) - before).toPrecision(3))];
  }
}

/** A new worker that has run the original, as at the start of a campaign. Its compiler has optimised little yet. */
interface ColdStart {
  pool: TimedPool;
  mutants: Mutant[];
  baselines: Baseline[];
}

interface Probing {
  /** By mutant, and then by scenario. */
  watchResults: (WatchResult | null)[][];
  time: number;
}

function fromCold<Result>(
  subject: SubjectDescription,
  scenarios: Scenario[],
  task: (start: ColdStart) => Promise<Result>,
): Promise<Result> {
  return withScratchFolder(async (folder) => {
    const pool = new TimedPool(subject);
    try {
      const { mutants } = await pool.mutants();
      const baselines = await pool.map(scenarios, (scenario, at) =>
        runBaseline(pool, scenario, settings, path.join(folder, `${at}`)),
      );
      return await task({ pool, mutants, baselines });
    } finally {
      await pool.close();
    }
  });
}

async function probe({ pool, mutants, baselines }: ColdStart): Promise<Probing> {
  const [watched, time] = await pool.time(() => watchSparingly(pool, baselines, mutants, settings));
  const watchResults = mutants.map((mutant) =>
    baselines.map((baseline, at) => watchResultOf(mutant, baseline, watched[at])),
  );
  return { watchResults, time };
}

/** How many mutants, drawn at random and each run until it is killed, use up this many milliseconds. */
async function runsIn(time: number, seed: number, { pool, mutants, baselines }: ColdStart): Promise<number> {
  const runnable = mutants.filter((mutant) => !candidateOf(mutant).setAside);
  let left = time;
  for (const [done, mutant] of shuffled(seededRandom(seed, 'cold runs'), runnable).entries()) {
    const [, cost] = await pool.time(async () => {
      for (const baseline of baselines) if (await runMutant(pool, mutant, baseline, RULES)) return;
    });
    if (cost >= left) return Number((done + left / cost).toFixed(1));
    left -= cost;
  }
  return runnable.length;
}

/** Runs even the mutants that probing spares, so that its claims can be checked. */
function fillMatrix({ pool, mutants, baselines }: ColdStart): Promise<MutantRecord[]> {
  return pool.map(mutants, async (mutant) => {
    const { site, replacement = '', ...candidate } = candidateOf(mutant);
    const cells = await pool.map(candidate.setAside ? [] : baselines, async (baseline): Promise<Cell> => {
      const [failure, time] = await pool.time(() => runMutant(pool, mutant, baseline, RULES));
      return { killed: failure !== undefined, time };
    });
    return {
      ...candidate,
      site: shortened(site),
      replacement: shortened(replacement),
      cells,
      watchResults: [],
    };
  });
}

// Strategies only ask whether two such names are the same.
const shortened = (name: string): string => (name.length > LONGEST_NAME ? digest(name).slice(0, 8) : name);

export async function measureStudy({ subject, suites }: CaseStudy): Promise<SubjectRecord> {
  const members = new Map<string, Scenario[]>();
  for (const [name, make] of Object.entries(suites)) members.set(name, await make());
  const all = [...members.values()].flat();
  if (members.size > 1) members.set('both', all);

  const mutants = await fromCold(subject, all, fillMatrix);
  const records: SuiteRecord[] = [];
  for (const [name, own] of members) {
    const probings: Probing[] = [];
    const coldRuns: number[] = [];
    for (let seed = 1; seed <= PROBINGS; seed++) {
      const probing = await fromCold(subject, own, probe);
      probings.push(probing);
      coldRuns.push(await fromCold(subject, own, (start) => runsIn(probing.time, seed, start)));
    }
    const scenarios = own.map((scenario) => all.indexOf(scenario));
    const watchTime = median(probings.map(({ time }) => time));
    records.push({ name, scenarios, watchTime, coldRuns: median(coldRuns) });
    for (const [index, { operator, setAside, cells, watchResults }] of mutants.entries()) {
      const seen = setAside ? [] : (probings[0]?.watchResults[index] ?? []);
      const missed = scenarios.find((scenario, at) => cells[scenario]?.killed && seen[at]?.changed === 0);
      if (missed !== undefined)
        throw new Error(`mutant ${index} (${operator}) is a false survivor of "${all[missed]?.name}"`);
      watchResults.push(seen);
    }
  }
  return { suites: records, mutants };
}
