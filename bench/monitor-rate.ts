// The monitor's rate against the Prolog engine's rules under SWI-Prolog, with JSON parsing on both sides,
// and its memory over ten million events. Options: --no-swi, --no-memory, --only B2 (may be repeated).
import { parseArgs } from 'node:util';
import type { Json } from '../lib/base/input/json';
import { withScratchFolder } from '../lib/base/input/scratch';
import { createMonitor, parseSpecification, type Monitor, type Specification } from '../lib/spec';
import { swiRates, swiVersion, type Run } from './monitor/swi';
import {
  ALTERNATION,
  EXCLUSIVE_RESOURCES,
  HEARTBEATS,
  nextLines,
  QUEUE,
  RESOURCES,
  type Workload,
} from './monitor/workloads';
import { benchmark, heapAfterCollection, median, megabytes, printTable, whole } from './support/measure';

const BLOCKS = 5;
const BLOCK_SECONDS = 0.2;
const BATCH = 1000;
const INSTANCES = [10, 1000, 10_000];
/** The rules fill a state in quadratic time, which is minutes for 10,000 instances. */
const MOST_FOR_SWI = 1000;
const MEMORY = {
  instances: 1000,
  marks: [100_000, 1_000_000, 5_000_000, 10_000_000],
  millisecondsPerEvent: 10,
};

type Row = (string | number)[];

const { values: flags } = parseArgs({
  options: {
    'no-swi': { type: 'boolean' },
    'no-memory': { type: 'boolean' },
    only: { type: 'string', multiple: true },
  },
});

const isChosen = ({ name }: Workload): boolean => flags.only?.includes(name) ?? true;
const parse = ({ name, text }: Workload): Specification => parseSpecification({ name, text });

function checkAll(monitor: Monitor, lines: string[]): void {
  for (const line of lines) {
    const violation = monitor.check(JSON.parse(line) as Json);
    if (violation) throw new Error(violation.reason);
  }
}

/** The events per CPU second of each block. The time of the collector's and compiler's threads counts too. */
function ourRates({ workload, specification, instances, blocks }: Run): number[] {
  const monitor = createMonitor(specification);
  const events = workload.events(instances);
  checkAll(monitor, nextLines(events, instances));
  const block = (): number => {
    let [count, seconds] = [0, 0];
    for (; seconds < BLOCK_SECONDS; count += BATCH) {
      const lines = nextLines(events, BATCH);
      const began = process.cpuUsage();
      checkAll(monitor, lines);
      const { user, system } = process.cpuUsage(began);
      seconds += (user + system) / 1e6;
    }
    return count / seconds;
  };
  const warmUp = 1;
  return Array.from({ length: warmUp + blocks }, block).slice(warmUp);
}

function rateRows(workload: Workload, folder: string): Row[] {
  let firstRate: number | undefined;
  return (workload === ALTERNATION ? [0] : INSTANCES).map((instances) => {
    const run = { workload, specification: parse(workload), instances, blocks: BLOCKS };
    const ours = median(ourRates(run));
    const swi = flags['no-swi'] || instances > MOST_FOR_SWI ? undefined : median(swiRates(run, folder));
    firstRate ??= ours;
    return [
      workload.name,
      instances ? whole(instances) : '',
      whole(ours),
      swi ? whole(swi) : '',
      swi ? (ours / swi).toFixed(1) : '',
      instances ? (firstRate / ours).toFixed(2) : '',
    ];
  });
}

function memoryRow(workload: Workload): Row {
  const monitor = createMonitor(parse(workload));
  const events = workload.events(MEMORY.instances);
  const heaps = MEMORY.marks.map((mark) => {
    while (monitor.events < mark) {
      const [missed] = monitor.advance(monitor.time + MEMORY.millisecondsPerEvent);
      const violation = missed ?? monitor.check(events.next().value);
      if (violation) throw new Error(violation.reason);
    }
    return megabytes(heapAfterCollection());
  });
  return [workload.name, ...heaps];
}

benchmark(() =>
  withScratchFolder((folder) => {
    if (!flags['no-swi']) console.log(`${swiVersion()}\n`);
    const rated = [ALTERNATION, RESOURCES, EXCLUSIVE_RESOURCES, QUEUE].filter(isChosen);
    printTable([
      ['Workload', 'Instances', 'Events per CPU second', 'SWI-Prolog', 'Ratio', 'Cost against 10 instances'],
      ...rated.flatMap((workload) => rateRows(workload, folder)),
    ]);
    console.log('Targets: a ratio of 10 on A and 1,000 on B with 1,000 instances; a cost of at most 2.\n');
    if (!flags['no-memory']) {
      printTable([
        [
          `Heap in MB, ${whole(MEMORY.instances)} instances`,
          ...MEMORY.marks.map((mark) => `${whole(mark)} events`),
        ],
        ...[RESOURCES, HEARTBEATS].filter(isChosen).map(memoryRow),
      ]);
    }
    return Promise.resolve();
  }),
);
