// The DiaMH campaign against the two ways of doing it without Shakedown, and a worker's memory over many runs.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { runCampaign, withPool } from '../app/subjects';
import { DEFAULT_SETTINGS, type Scenario } from '../lib/base/events/event';
import { seededRandom } from '../lib/base/random/seeded';
import { applyMutant } from '../lib/subjects/flow/mutants';
import { readFlow } from '../lib/subjects/flow/model/read-flow';
import type { Mutant } from '../lib/kernel/subject/mutant';
import type { MutantResult } from '../lib/mutation/results';
import { withScratchFolder } from '../lib/base/input/scratch';
import { runWithHelper } from './campaign/helper-loop';
import type { Cell } from './campaign/live-run';
import { diamh } from './support/diamh';
import { benchmark, megabytes, printTable, seconds } from './support/measure';

const COLD_SAMPLE = 10;
const HELPER_SAMPLE = 100;
const MEMORY_RUNS = 2000;
const MEMORY_STEP = 400;

const random = seededRandom(1);
const original = readFlow(diamh.subject.source).nodes;
const scenarioAt = (index: number): Scenario => diamh.scenarios[index % diamh.scenarios.length] as Scenario;

/** Each scenario equally often, each time with a random mutant. */
function sample(mutants: Mutant[], size: number): Cell[] {
  return Array.from({ length: size }, (_, index) => ({
    flow: applyMutant(original, mutants[Math.floor(random() * mutants.length)] as Mutant),
    scenario: scenarioAt(index),
  }));
}

async function meanSeconds(cells: Cell[], run: (cell: Cell) => Promise<void>): Promise<number> {
  const total = await seconds(async () => {
    for (const cell of cells) await run(cell);
  });
  return total / cells.length;
}

function runCold(cell: Cell): Promise<void> {
  return withScratchFolder(async (folder) => {
    fs.writeFileSync(path.join(folder, 'cell.json'), JSON.stringify(cell));
    execFileSync(process.execPath, [path.join(__dirname, 'campaign/cold-start.js'), folder], {
      timeout: 60_000,
    });
  });
}

async function compareSpeed(): Promise<Mutant[]> {
  let results: MutantResult[] = [];
  const oneWorker = await seconds(
    async () => ({ results } = await runCampaign({ ...diamh, concurrency: 1 })),
  );
  const allWorkers = await seconds(() => runCampaign(diamh));
  // The baselines have nothing to stop a runaway with.
  const mutants = results
    .filter(({ status }) => status === 'Killed' || status === 'Survived')
    .map(({ mutant }) => mutant);
  const cells = mutants.length * diamh.scenarios.length;
  const cold = await meanSeconds(sample(mutants, COLD_SAMPLE), runCold);
  await meanSeconds(sample(mutants, 10), runWithHelper);
  const helper = await meanSeconds(sample(mutants, HELPER_SAMPLE), runWithHelper);

  const runs = results.reduce((sum, { testsCompleted }) => sum + testsCompleted, 0);
  const row = (label: string, count: number, time: number): (string | number)[] => [
    label,
    count,
    time.toFixed(1),
    (time / oneWorker).toFixed(1),
    (time / allWorkers).toFixed(1),
  ];
  printTable([
    [
      `${results.length} mutants, ${diamh.scenarios.length} scenarios`,
      'Runs',
      'Seconds',
      'Times one worker',
      'Times every core',
    ],
    row('Shakedown, one worker', runs, oneWorker),
    row('Shakedown, every core', runs, allWorkers),
    row(`Test helper (from ${HELPER_SAMPLE} runs)`, cells, helper * cells),
    row(`Starting Node-RED (from ${COLD_SAMPLE} runs)`, cells, cold * cells),
  ]);
  return mutants;
}

function watchMemory(mutants: Mutant[]): Promise<void> {
  return withPool({ ...diamh, concurrency: 1 }, async (pool) => {
    const rows: (string | number)[][] = [['Runs in one worker', 'Heap after collection, MB', 'Resident, MB']];
    for (let run = 1; run <= MEMORY_RUNS; run += 1) {
      const mutant = mutants[run % mutants.length];
      await pool.run({
        variant: mutant,
        scenario: scenarioAt(run),
        settings: DEFAULT_SETTINGS,
        useSpecification: true,
      });
      if (run % MEMORY_STEP !== 0) continue;
      const { heapUsed, rss } = await pool.memory();
      rows.push([run, megabytes(heapUsed), megabytes(rss)]);
    }
    printTable(rows);
  });
}

benchmark(async () => watchMemory(await compareSpeed()));
