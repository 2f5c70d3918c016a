// The EPL engine against Esper on five workloads, its compile time against Esper's, and its memory over ten million
// events. Options: --no-esper, --no-rate, --no-compile, --no-memory, --only pattern (may be repeated), --rounds 7.
import { parseArgs } from 'node:util';
import { esperCompileTimes, ourCompileTimes } from './epl/compile-times';
import { esperRunner, ourRunner, type Runner } from './epl/runners';
import { moduleOf, WORKLOADS, type Workload } from './epl/workloads';
import { benchmark, heapAfterCollection, median, megabytes, printTable, whole } from './support/measure';

const CHECKED_EVENTS = 100_000;
const ROUND_SECONDS = 0.7;
/** In CPU seconds. The JVM needs longer to reach its full speed. */
const WARM_UP = { ours: 1.5, esper: 8 };
const COMPILE = { copies: 15, passes: 8 };
const MEMORY_MARKS = [100_000, 1_000_000, 5_000_000, 10_000_000];

const { values: flags } = parseArgs({
  options: {
    'no-esper': { type: 'boolean' },
    'no-rate': { type: 'boolean' },
    'no-compile': { type: 'boolean' },
    'no-memory': { type: 'boolean' },
    only: { type: 'string', multiple: true },
    rounds: { type: 'string', default: '7' },
  },
});

interface Side {
  runner: Runner;
  checkedRows: number;
  eventsPerRound: number;
  rates: number[];
  cpuRates: number[];
}

async function warmedUp(runner: Runner, seconds: number): Promise<Side> {
  const { rows: checkedRows } = await runner.send(CHECKED_EVENTS);
  let eventsPerRound = CHECKED_EVENTS;
  for (let spent = 0; spent < seconds;) {
    const { cpuSeconds } = await runner.send(eventsPerRound);
    spent += cpuSeconds;
    eventsPerRound = Math.ceil(eventsPerRound * Math.min(4, ROUND_SECONDS / cpuSeconds));
  }
  return { runner, checkedRows, eventsPerRound, rates: [], cpuRates: [] };
}

/** The engines take turns, so that a change in the machine's load meets both. */
async function race(workload: Workload): Promise<{ ours: Side; esper?: Side }> {
  const ours = await warmedUp(ourRunner(workload), WARM_UP.ours);
  const esper = flags['no-esper'] ? undefined : await warmedUp(await esperRunner(workload), WARM_UP.esper);
  if (esper && esper.checkedRows !== ours.checkedRows) {
    throw new Error(`${workload.name}: ${ours.checkedRows} rows, where Esper gives ${esper.checkedRows}`);
  }
  for (let round = 0; round < Number(flags.rounds); round++) {
    for (const side of esper ? [ours, esper] : [ours]) {
      const { seconds, cpuSeconds } = await side.runner.send(side.eventsPerRound);
      side.rates.push(side.eventsPerRound / seconds);
      side.cpuRates.push(side.eventsPerRound / cpuSeconds);
    }
  }
  esper?.runner.stop();
  return { ours, esper };
}

const geometricMean = (values: number[]): number =>
  values.reduce((product, value) => product * value, 1) ** (1 / values.length);

async function showRates(workloads: Workload[]): Promise<void> {
  const table = [
    ['Workload', `Rows of ${whole(CHECKED_EVENTS)} events`, 'Events per second', 'Per CPU second'],
  ];
  const [ratios, cpuRatios]: [number[], number[]] = [[], []];
  if (!flags['no-esper']) table[0]?.push('Esper per second', 'Ratio', 'Ratio by CPU time');
  for (const workload of workloads) {
    const { ours, esper } = await race(workload);
    const row = [workload.name, ...[ours.checkedRows, median(ours.rates), median(ours.cpuRates)].map(whole)];
    table.push(row);
    if (!esper) continue;
    const ratio = median(ours.rates) / median(esper.rates);
    const cpuRatio = median(ours.cpuRates) / median(esper.cpuRates);
    row.push(whole(median(esper.rates)), ratio.toFixed(2), cpuRatio.toFixed(2));
    ratios.push(ratio);
    cpuRatios.push(cpuRatio);
  }
  const means = [ratios, cpuRatios].map((values) => geometricMean(values).toFixed(2));
  if (!flags['no-esper']) table.push(['geometric mean', '', '', '', '', ...means]);
  printTable(table);
  console.log('Targets: a geometric mean of 1.0, and no ratio under 0.5.\n');
}

async function showCompileTimes(workloads: Workload[]): Promise<void> {
  // No two copies name a property alike, so that nothing compiled for one can serve another within a pass.
  const modules = workloads.flatMap((workload) =>
    Array.from({ length: COMPILE.copies }, (_, copy) =>
      moduleOf({ ...workload, statements: workload.statements.slice(0, 1) }).replace(/\bv\b/g, `v${copy}`),
    ),
  );
  const ours = ourCompileTimes(modules, COMPILE.passes);
  const esper = flags['no-esper'] ? undefined : await esperCompileTimes(modules, COMPILE.passes);
  const medianOf = (times: (number | null)[], index: number): number =>
    median(times.slice(index * COMPILE.copies, (index + 1) * COMPILE.copies).map((time) => time ?? NaN));
  printTable([
    ['One statement and its schemas', 'Milliseconds to compile', ...(esper ? ['Esper', 'Ratio'] : [])],
    ...workloads.map(({ name }, index) => {
      const [own, peer] = [medianOf(ours, index), esper && medianOf(esper, index)];
      return [name, own.toFixed(3), ...(peer === undefined ? [] : [peer.toFixed(1), whole(peer / own)])];
    }),
  ]);
  console.log('Target: a ratio of 20.\n');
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
  if (!flags['no-rate']) await showRates(chosen);
  if (!flags['no-compile']) await showCompileTimes(chosen);
  if (!flags['no-memory'])
    await showMemory(chosen.filter(({ name }) => ['window', 'pattern'].includes(name)));
});
