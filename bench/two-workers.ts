// The rate of a queued campaign on two workers, against one. It needs redis-server, taskset, and two cores with nothing else to do.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { runCampaignAndSearch } from '../composition/improve';
import { QueueAddress } from '../lib/mutation/queue/address';
import { building } from './campaign/building';
import { benchmark, printTable, seconds } from './support/measure';
import { startRedis } from './support/redis';

/** Per cent of the flow's mutants. */
const BUDGET = Number(process.argv[2] ?? 100);
const CLI = path.join(__dirname, '../cli/main.js');
const CAMPAIGN = building({ nodes: 100, scenarios: 5, events: 3000, shared: true });

interface Measurement {
  statuses: string;
  mutants: number;
  /** From when the first mutant is queued, and so with each worker's start and its runs of the original. */
  time: number;
  /** Of the second half of the mutants, by when Node.js has optimised each worker's code. */
  warmTime: number;
}

/** Unless it is pinned, a lone worker borrows the idle core for V8's compiler and collector. */
async function measure(address: string, count: number, pinned: boolean): Promise<Measurement> {
  const args = [CLI, 'worker', '--queue', address, '--concurrency', '1'];
  const workers = Array.from({ length: count }, (_, core) => {
    const [command = '', ...rest] = [
      ...(pinned ? ['taskset', '--cpu-list', `${core}`] : []),
      process.execPath,
      ...args,
    ];
    return spawn(command, rest, { stdio: ['ignore', 'ignore', 'pipe'] });
  });
  const exits = workers.map((worker) => once(worker, 'exit'));
  try {
    await Promise.all(workers.map(({ stderr }) => once(stderr, 'data')));
    const times: number[] = [];
    const onProgress = (): void => void times.push(performance.now());
    const search = { strategy: 'random', budget: BUDGET } as const;
    const { results } = await runCampaignAndSearch(
      { ...CAMPAIGN, ...search, queue: new QueueAddress(address), onProgress },
      {},
    );
    const since = (at: number): number => ((times.at(-1) as number) - (times[at] as number)) / 1000;
    const statuses = results.map(({ status }) => status).join();
    return { statuses, mutants: times.length - 1, time: since(0), warmTime: since(times.length >> 1) };
  } finally {
    for (const worker of workers) worker.kill();
    await Promise.all(exits);
  }
}

/** What the machine gives two processes that share nothing, which is the most that two workers could get. */
async function ceiling(): Promise<number> {
  const loop = 'let text; for (let n = 0; n < 1e7; n++) text = JSON.stringify({ n, list: [n] })';
  const spin = (): Promise<unknown> => once(spawn(process.execPath, ['-e', loop]), 'exit');
  return (2 * (await seconds(spin))) / (await seconds(() => Promise.all([spin(), spin()])));
}

benchmark(async () => {
  const redis = await startRedis();
  try {
    const address = `redis://127.0.0.1:${redis.port}`;
    const row = (span: string, mutants: number, alone: number, paired: number): (string | number)[] => [
      span,
      mutants,
      ...[mutants / alone, mutants / paired, alone / paired].map((value) => value.toFixed(2)),
    ];
    const rows: (string | number)[][] = [];
    for (const [cores, pinned] of [
      ['A core each', true],
      ['Cores shared', false],
    ] as const) {
      const [one, two] = [await measure(address, 1, pinned), await measure(address, 2, pinned)];
      if (one.statuses !== two.statuses) throw new Error('the statuses differ');
      rows.push(
        row(`${cores}, whole campaign`, one.mutants, one.time, two.time),
        row(`${cores}, second half`, one.mutants >> 1, one.warmTime, two.warmTime),
      );
    }
    printTable([['Span', 'Mutants', 'One worker, a second', 'Two workers', 'Ratio'], ...rows]);
    console.log(`Two bare loops run at ${(await ceiling()).toFixed(2)} times the rate of one.`);
  } finally {
    await redis.stop();
  }
});
