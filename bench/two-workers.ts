// The rate of a queued campaign on two workers, against one. It needs redis-server, taskset, and two cores with nothing else to do.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import path from 'node:path';
import { conductAnywhere } from '../app/jobs/scale';
import { QueueAddress } from '../lib/mutation/queue/address';
import { building } from './campaign/building';
import { benchmark, median, printTable, seconds } from './support/measure';
import { startRedis } from './support/redis';
import { withPool } from '../app/subjects';

/** One worker and two take turns, so that a slow spell of the machine falls on both. */
const ROUNDS = Number(process.argv[2] ?? 5);
const CLI = path.join(__dirname, '../cli/main.js');
const CAMPAIGN = building({ nodes: 100, scenarios: 5, events: 3000, shared: true });

interface Measurement {
  statuses: string;
  /** Mutants a second from when the first is queued, and so with each worker's start and its runs of the original. */
  rate: number;
  /** Over the second half of the mutants, by when Node.js has optimised each worker's code. */
  warmRate: number;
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
    const search = { strategy: 'random', budget: 100 } as const;
    const options = { ...CAMPAIGN, ...search, queue: new QueueAddress(address), onProgress };
    const { results } = await withPool(options, (pool) => conductAnywhere(pool, options));
    const rateFrom = (at: number): number =>
      (1000 * (times.length - 1 - at)) / ((times.at(-1) as number) - (times[at] as number));
    const statuses = results.map(({ status }) => status).join();
    return { statuses, rate: rateFrom(0), warmRate: rateFrom(times.length >> 1) };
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

interface Round {
  one: Measurement;
  two: Measurement;
  loops: number;
}

const ROWS: Record<string, (round: Round) => number> = {
  'One worker, mutants a second': ({ one }) => one.rate,
  'Two workers, mutants a second': ({ two }) => two.rate,
  'Two against one': ({ one, two }) => two.rate / one.rate,
  "The same in the campaign's second half": ({ one, two }) => two.warmRate / one.warmRate,
  'Two bare loops against one': ({ loops }) => loops,
};

async function playRound(address: string, pinned: boolean): Promise<Round> {
  const [one, two] = [await measure(address, 1, pinned), await measure(address, 2, pinned)];
  if (one.statuses !== two.statuses) throw new Error('the statuses differ');
  return { one, two, loops: await ceiling() };
}

function spread(values: number[]): string {
  const [middle, least, most] = [median(values), Math.min(...values), Math.max(...values)];
  return `${middle.toFixed(2)} (${least.toFixed(2)} to ${most.toFixed(2)})`;
}

benchmark(async () => {
  const redis = await startRedis();
  try {
    const address = `redis://127.0.0.1:${redis.port}`;
    const pinned: Round[] = [];
    const free: Round[] = [];
    while (free.length < ROUNDS) {
      pinned.push(await playRound(address, true));
      free.push(await playRound(address, false));
    }
    printTable([
      [`Median of ${ROUNDS} rounds, and range`, 'Each worker pinned to a core', 'Not pinned'],
      ...Object.entries(ROWS).map(([name, figure]) => [
        name,
        spread(pinned.map(figure)),
        spread(free.map(figure)),
      ]),
    ]);
  } finally {
    await redis.stop();
  }
});
