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
const HELPER_WARM_UP = 10;
const MEMORY_RUNS = 2000;
const MEMORY_STEP = 400;

const random = seededRandom(1);
const original = readFlow(diamh.subject.source).nodes;
const scenarioAt = (index: number): Scenario => diamh.scenarios[index % diamh.scenarios.length] as Scenario;

/** The runs of a plain loop: each mutant takes the scenarios in order, and stops at the first that kills it. */
function runsToFirstKill(fullMatrix: MutantResult[]): Cell[] {
  return fullMatrix.flatMap(({ mutant, detections }) => {
    const flow = applyMutant(original, mutant);
    const killer = diamh.scenarios.findIndex(({ name }) =>
      detections.some(({ scenario }) => scenario === name),
    );
    const scenarios = killer < 0 ? diamh.scenarios : diamh.scenarios.slice(0, killer + 1);
    return scenarios.map((scenario) => ({ flow, scenario }));
  });
}

function sample(cells: Cell[], size: number): Cell[] {
  return Array.from({ length: size }, () => cells[Math.floor(random() * cells.length)] as Cell);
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
  // The baselines judge nothing, so an untimed campaign tells them where to stop. Nor can they stop a runaway.
  const matrix = (await runCampaign({ ...diamh, fullMatrix: true })).results.filter(({ status }) =>
    ['Killed', 'Survived', 'NoCoverage'].includes(status),
  );
  const cells = runsToFirstKill(matrix);
  const cold = await meanSeconds(sample(cells, COLD_SAMPLE), runCold);
  await meanSeconds(sample(cells, HELPER_WARM_UP), runWithHelper);
  const helper = await meanSeconds(cells, runWithHelper);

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
    row('Test helper', cells.length, helper * cells.length),
    row(`Starting Node-RED (from ${COLD_SAMPLE} runs)`, cells.length, cold * cells.length),
  ]);
  return matrix.map(({ mutant }) => mutant);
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
