// Soaks each live node under a heap of 256 MB, as fast as it goes, and measures what saving its state costs.
import fs from 'node:fs';
import path from 'node:path';
import { withScratchFolder } from '../lib/base/input/scratch';
import { startMonitor } from '../monitor';
import type { Measurements } from './live-nodes/host';
import { HostedRed, onTab } from './live-nodes/hosted-red';
import { loadOf, workloads, type Workload } from './live-nodes/workloads';
import { benchmark, printTable, whole } from './support/measure';

const ROUNDS = Number(process.env.ROUNDS ?? 8);
const WARM_UP = 2;

async function soak(folder: string, workload: Workload, saves: boolean): Promise<Measurements[]> {
  const flows = onTab(...workload.nodes);
  fs.writeFileSync(path.join(folder, 'flows.json'), JSON.stringify(flows));
  const red = new HostedRed(folder, flows);
  await red.start();
  try {
    await red.setSaving(saves);
    const rounds: Measurements[] = [];
    for (let round = 0; round < ROUNDS; round++)
      rounds.push(await red.load('it', loadOf(workload, round), workload.make));
    if (red.got.errors.length > 0) throw new Error(`${workload.name}: ${red.got.errors.join()}`);
    return rounds;
  } finally {
    await red.kill();
  }
}

async function measure(workload: Workload): Promise<string[]> {
  // Side by side, so that both meet the same machine.
  const [saving = [], unsaved = []] = await Promise.all(
    [true, false].map((saves) => withScratchFolder((folder) => soak(folder, workload, saves))),
  );
  const processor = (rounds: Measurements[]): number =>
    rounds.slice(WARM_UP).reduce((sum, round) => sum + round.processor, 0);
  return [
    workload.name,
    whole((1000 * workload.round * (ROUNDS - WARM_UP)) / processor(saving)),
    [saving[WARM_UP], saving.at(-1)].map((round) => whole(round?.heap ?? NaN)).join(', '),
    whole(Math.max(...saving.map(({ longestPause }) => longestPause))),
    `${whole(100 * (1 - processor(unsaved) / processor(saving)))}%`,
  ];
}

benchmark(async () => {
  const service = await startMonitor({ specifications: [{ name: 'main', text: 'Main = any*;' }], port: 0 });
  const chosen = workloads(service.url).filter(({ name }) => name.includes(process.argv[2] ?? ''));
  const rows = [
    ['Node', 'Messages a processor second', 'Heap early and late, MB', 'Longest pause, ms', 'Cost of saving'],
  ];
  for (const workload of chosen) rows.push(await measure(workload));
  printTable(rows);
  await service.close();
});
