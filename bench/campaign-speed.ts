// A whole `shakedown mutate` on the 500-node building, by this build and by another: campaign-speed.js OTHER [ROUNDS] [ROW].
// OTHER is the folder of a built clone. It fails if a mutant that both builds have gets two statuses.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { withScratchFolder } from '../lib/base/input/scratch';
import type { MutationReport } from '../lib/report/mutation-json';
import { building, type Building } from './campaign/building';
import { benchmark, median, printTable, seconds, whole } from './support/measure';

const BASE: Building = { nodes: 500, scenarios: 20, events: 100 };
const ROWS: Record<string, Partial<Building>> = {
  apart: {},
  shared: { shared: true },
  'short scenarios': { scenarios: 200, events: 10 },
};
/** The shell's `times` counts the workers too, which Node.js cannot. */
const TIMED = '"$@" >/dev/null 2>log || { cat log >&2; exit 1; }; times';

interface Measured {
  wall: number;
  processor: number;
  runs: number;
  statuses: Map<string, string>;
}

function writeProject(size: Building, folder: string): void {
  const { subject, scenarios } = building(size);
  fs.writeFileSync(path.join(folder, 'flows.json'), subject.source.text);
  fs.mkdirSync(path.join(folder, 'tests'));
  for (const scenario of scenarios)
    if ('text' in scenario)
      fs.writeFileSync(path.join(folder, 'tests', `${scenario.name}.jsonl`), scenario.text);
}

/** With the default options, and an empty cache. */
async function measure(build: string, cwd: string): Promise<Measured> {
  fs.rmSync(path.join(cwd, '.shakedown-cache'), { recursive: true, force: true });
  const command = [
    process.execPath,
    path.join(build, 'dist/cli/main.js'),
    'mutate',
    'flows.json',
    '--scenario',
    'tests',
  ];
  let times = '';
  const wall = await seconds(
    () => (times = execFileSync('sh', ['-c', TIMED, 'sh', ...command], { cwd, encoding: 'utf8' })),
  );
  const parts = [...times.matchAll(/(\d+)m([\d.]+)s/g)];
  const report = fs.readFileSync(path.join(cwd, 'shakedown-report/mutation.json'), 'utf8');
  const mutants = Object.values((JSON.parse(report) as MutationReport).files).flatMap((file) => file.mutants);
  return {
    wall,
    processor: parts.reduce((sum, [, minutes, rest]) => sum + 60 * Number(minutes) + Number(rest), 0),
    runs: mutants.reduce((sum, { testsCompleted }) => sum + testsCompleted, 0),
    statuses: new Map(mutants.map(({ id, status }) => [id, status])),
  };
}

/** How many mutants the two have in common. */
function compareStatuses(ours: Measured, theirs: Measured): number {
  const common = [...ours.statuses].filter(([id]) => theirs.statuses.has(id));
  const differing = common.filter(([id, status]) => theirs.statuses.get(id) !== status);
  if (common.length === 0) throw new Error('the builds have no mutant in common');
  if (differing.length === 0) return common.length;
  throw new Error(
    differing.map(([id, status]) => `${id}: ${status}, and was ${theirs.statuses.get(id)}`).join('\n'),
  );
}

async function compare(other: string, rounds: number, folder: string): Promise<string[]> {
  const pairs: [theirs: Measured, ours: Measured][] = [];
  while (pairs.length < rounds)
    pairs.push([await measure(other, folder), await measure(path.join(__dirname, '../..'), folder)]);
  const common = Math.min(...pairs.map(([theirs, ours]) => compareStatuses(ours, theirs)));
  const both = (figure: 'wall' | 'processor' | 'runs', format: (value: number) => string): string[] => [
    [0, 1].map((side) => format(median(pairs.map((pair) => pair[side]?.[figure] ?? NaN)))).join(' → '),
    median(pairs.map(([theirs, ours]) => theirs[figure] / ours[figure])).toFixed(2),
  ];
  const tenths = (value: number): string => value.toFixed(1);
  return [
    `${whole(common)} of ${whole(pairs[0]?.[1].statuses.size ?? 0)}`,
    ...both('runs', whole),
    ...both('wall', tenths),
    ...both('processor', tenths),
  ];
}

benchmark(async () => {
  const [other, rounds = '1', only = ''] = process.argv.slice(2);
  if (other === undefined) throw new Error('name the folder of another build');
  const rows = [
    ['Campaign', 'Mutants compared', 'Runs', 'Ratio', 'Wall, s', 'Ratio', 'Processor, s', 'Ratio'],
  ];
  for (const [name, size] of Object.entries(ROWS).filter(([name]) => name.includes(only))) {
    await withScratchFolder(async (folder) => {
      writeProject({ ...BASE, ...size }, folder);
      rows.push([name, ...(await compare(path.resolve(other), Number(rounds), folder))]);
    });
  }
  printTable(rows);
});
