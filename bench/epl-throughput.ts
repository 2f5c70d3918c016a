// The EPL engine's rate and compile time against Esper's, and its memory over ten million events.
// Options: --no-esper, --no-apart (our engine in a new process for each workload), --no-rate, --no-compile, --no-memory,
// --only pattern (may be repeated), --rounds 5.
import { parseArgs } from 'node:util';
import { esperCompileTimes, ourCompileTimes } from './epl/compile-times';
import { esperRunner, ourRunner, ourRunnerApart, type Runner } from './epl/runners';
import { moduleOf } from './epl/workload-events';
import { SETS, WORKLOADS, type Workload } from './epl/workloads';
import { benchmark, heapAfterCollection, median, megabytes, printTable, whole } from './support/measure';
import { sum } from './support/statistics';

const CHECKED_EVENTS = 100_000;
const ROUND_SECONDS = 0.2;
/** In CPU seconds. The JVM needs longer to reach its full speed. */
const WARM_UP = { ours: 0.6, esper: 4 };
const COMPILE = { copies: 3, passes: 3 };
const MEMORY_MARKS = [100_000, 1_000_000, 5_000_000, 10_000_000];

const { values: flags } = parseArgs({
  options: {
    'no-esper': { type: 'boolean' },
    'no-apart': { type: 'boolean' },
    'no-rate': { type: 'boolean' },
    'no-compile': { type: 'boolean' },
    'no-memory': { type: 'boolean' },
    only: { type: 'string', multiple: true },
    rounds: { type: 'string', default: '5' },
  },
});

interface Side {
  runner: Runner;
  checkedRows: number;
  eventsPerRound: number;
  /** Events for each second of processor time. */
  rates: number[];
}

async function warmedUp(runner: Runner, seconds: number): Promise<Side> {
  const { rows: checkedRows } = await runner.send(CHECKED_EVENTS);
  let eventsPerRound = CHECKED_EVENTS;
  for (let spent = 0; spent < seconds;) {
    const { cpuSeconds } = await runner.send(eventsPerRound);
    spent += cpuSeconds;
    eventsPerRound = Math.ceil(eventsPerRound * Math.min(4, ROUND_SECONDS / cpuSeconds));
  }
  return { runner, checkedRows, eventsPerRound, rates: [] };
}

/** The sides take turns, so that a change in the machine's load meets all. */
async function race(name: string, sides: Side[]): Promise<void> {
  const counts = new Set(sides.map(({ checkedRows }) => checkedRows));
  if (counts.size > 1) throw new Error(`${name}: the engines give ${[...counts].join(' and ')} rows`);
  for (let round = 0; round < Number(flags.rounds); round++) {
    for (const { runner, eventsPerRound, rates } of sides)
      rates.push(eventsPerRound / (await runner.send(eventsPerRound)).cpuSeconds);
  }
  for (const { runner } of sides) runner.stop();
}

const geometricMean = (values: number[]): number =>
  values.reduce((product, value) => product * value, 1) ** (1 / values.length);

async function showRates(set: string, workloads: Workload[]): Promise<void> {
  const ways = flags['no-apart'] ? ['In one process'] : ['In one process', 'Apart'];
  const ratios = ways.map((): number[] => []);
  const heads = flags['no-esper'] ? [] : ['Esper', ...ways.map((way) => `Ratio, ${way.toLowerCase()}`)];
  const table = [
    [`Events for each CPU second, ${set}`, `Rows of ${whole(CHECKED_EVENTS)}`, ...ways, ...heads],
  ];
  for (const workload of workloads) {
    const ours = [await warmedUp(ourRunner(workload), WARM_UP.ours)];
    if (!flags['no-apart']) ours.push(await warmedUp(ourRunnerApart(workload), WARM_UP.ours));
    const esper = flags['no-esper'] ? [] : [await warmedUp(await esperRunner(workload), WARM_UP.esper)];
    const sides = [...ours, ...esper];
    await race(workload.name, sides);
    const found = esper.flatMap((peer) => ours.map(({ rates }) => median(rates) / median(peer.rates)));
    found.forEach((ratio, way) => ratios[way]?.push(ratio));
    const figures = [ours[0]?.checkedRows ?? 0, ...sides.map(({ rates }) => median(rates))];
    table.push([workload.name, ...figures.map(whole), ...found.map((ratio) => ratio.toFixed(2))]);
    console.error(table.at(-1)?.join('  '));
  }
  const means = ratios.map((values) => geometricMean(values).toFixed(2));
  if (!flags['no-esper']) table.push(['geometric mean', '', '', ...ways.map(() => ''), ...means]);
  printTable(table);
  console.log('Targets: a geometric mean of 2, and no ratio under 1.\n');
}

async function showCompileTimes(workloads: Workload[]): Promise<void> {
  const modulesFor = (engine: 'ours' | 'esper', pass: number): string[] =>
    workloads.flatMap((workload) =>
      Array.from({ length: COMPILE.copies }, (_, copy) =>
        // No two copies name a property alike, so that nothing compiled for one can serve another.
        moduleOf({ ...workload, statements: workload.statements.slice(0, 3) }, engine).replace(
          /\bv\b/g,
          `v${pass}_${copy}`,
        ),
      ),
    );
  const passes = (engine: 'ours' | 'esper'): string[][] =>
    Array.from({ length: COMPILE.passes }, (_, pass) => modulesFor(engine, pass));
  const ours = ourCompileTimes(passes('ours'));
  const esper = flags['no-esper'] ? undefined : await esperCompileTimes(passes('esper'));
  const medianOf = (times: (number | null)[], index: number): number =>
    median(times.slice(index * COMPILE.copies, (index + 1) * COMPILE.copies).map((time) => time ?? NaN));
  printTable([
    [
      'Up to three statements, with their schemas',
      'Milliseconds to compile',
      ...(esper ? ['Esper', 'Ratio'] : []),
    ],
    ...workloads.map(({ name }, index) => {
      const [own, peer] = [medianOf(ours, index), esper && medianOf(esper, index)];
      return [name, own.toFixed(3), ...(peer === undefined ? [] : [peer.toFixed(1), whole(peer / own)])];
    }),
  ]);
  const total = (times: (number | null)[]): number =>
    sum(workloads.map((_, index) => medianOf(times, index)));
  if (esper) console.log(`Ratio of the sums: ${whole(total(esper) / total(ours))}.`);
  console.log('Target: a ratio of 10.\n');
}

async function showMemory(workloads: Workload[]): Promise<void> {
  const table = [['Heap in MB', ...MEMORY_MARKS.map((mark) => `${whole(mark)} events`)]];
  for (const workload of workloads) {
    const runner = ourRunner(workload);
    const row = [workload.name];
    for (const [index, mark] of MEMORY_MARKS.entries()) {
      await runner.send(mark - (MEMORY_MARKS[index - 1] ?? 0));
      row.push(megabytes(heapAfterCollection()));
    }
    // Used once more, so that the engine is still alive at the last mark.
    await runner.send(1);
    table.push(row);
  }
  printTable(table);
}

benchmark(async () => {
  const names = WORKLOADS.map(({ name }) => name);
  const unknown = flags.only?.find((name) => !names.includes(name));
  if (unknown) throw new Error(`there is no workload ${unknown}; choose among ${names.join(', ')}`);
  const chosen = WORKLOADS.filter(({ name }) => flags.only?.includes(name) ?? true);
  if (!flags['no-rate']) {
    // All run here before any is timed, as in a Node-RED with many queries.
    for (const workload of WORKLOADS) await ourRunner(workload).send(CHECKED_EVENTS);
    for (const [set, workloads] of Object.entries(SETS)) {
      const own = workloads.filter((workload) => chosen.includes(workload));
      if (own.length > 0) await showRates(set, own);
    }
  }
  if (!flags['no-compile']) await showCompileTimes(chosen);
  if (!flags['no-memory'])
    await showMemory(chosen.filter(({ name }) => ['window', 'pattern'].includes(name)));
});
