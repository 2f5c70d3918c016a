// The processor time of a campaign for each mutant, and how it grows with nodes, scenarios and events.
// A first argument picks the rows whose names hold it, and --no-narrow after it runs the whole flow each time.
import path from 'node:path';
import { withPool } from '../app/subjects';
import { cacheIn } from '../app/project/cache';
import { DEFAULT_SETTINGS } from '../lib/base/events/event';
import { withCampaign } from '../lib/mutation/campaign';
import { withScratchFolder } from '../lib/base/input/scratch';
import type { WorkerPool } from '../lib/kernel/workers/pool';
import { writeReports } from '../lib/report';
import { building, type Building } from './campaign/building';
import { benchmark, printTable, whole } from './support/measure';

const BASE: Building = { nodes: 500, scenarios: 20, events: 100 };
const SIZES: Record<string, Partial<Building>> = {
  base: {},
  'nodes × 10': { nodes: 5000 },
  'scenarios × 10': { scenarios: 200 },
  'events × 10': { events: 1000 },
};
/** The mutants of this many rooms run. All rooms are alike. */
const SAMPLED_ROOMS = 3;
const PLAIN_RUNS = 20;

/** Milliseconds of this process and of the pool's one worker. */
async function processorTime(pool: WorkerPool): Promise<number> {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000 + (await pool.processorTime());
}

async function measure(size: Building, folder: string): Promise<(string | number)[]> {
  const options = {
    ...building(size),
    concurrency: 1,
    narrow: !process.argv.includes('--no-narrow'),
    cache: cacheIn(path.join(folder, 'cache')),
  };
  const { user, system } = process.cpuUsage();
  let last = (user + system) / 1000;
  return withPool(options, (pool) =>
    withCampaign(pool, options, async (campaign) => {
      const lap = async (): Promise<number> => -last + (last = await processorTime(pool));
      const before = await lap();
      const { candidates } = campaign.space;
      const sample = [...candidates.keys()].filter(
        (at) => Number(candidates[at]?.element.split(' ')[1]) < SAMPLED_ROOMS,
      );
      await campaign.settle(sample);
      const each = (await lap()) / sample.length;
      const result = campaign.result();
      writeReports(result, folder);
      const fixed = before + (await lap());
      for (const scenario of options.scenarios.slice(0, PLAIN_RUNS))
        await pool.run({ scenario, settings: DEFAULT_SETTINGS });
      const plain = (await lap()) / PLAIN_RUNS;
      const runs =
        result.results.reduce((sum, { testsCompleted }) => sum + testsCompleted, 0) / sample.length;
      const perMutant = each + fixed / candidates.length;
      return [
        whole(candidates.length),
        ...[runs, fixed / 1000, plain, perMutant].map((value) => value.toFixed(1)),
        (perMutant / plain).toFixed(2),
      ];
    }),
  );
}

benchmark(async () => {
  const rows: (string | number)[][] = [
    [
      'Campaign',
      'Mutants',
      'Runs of each',
      'Fixed cost, s',
      'Unmutated run, ms',
      'Each mutant, ms',
      'In unmutated runs',
    ],
  ];
  for (const shared of [false, true]) {
    for (const [growth, size] of Object.entries(SIZES)) {
      const name = `${shared ? 'shared' : 'apart'}, ${growth}`;
      if (name.includes(process.argv[2] ?? ''))
        rows.push([
          name,
          ...(await withScratchFolder((folder) => measure({ ...BASE, ...size, shared }, folder))),
        ]);
    }
  }
  printTable(rows);
});
