// What scan finds in each flow file of a folder, and how long it takes, through the command line.
// Usage: unshare -n node dist/bench/scan.js FOLDER
// Options: --time DURATION (60s), --keep FOLDER (for the findings and logs of each flow).
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { withScratchFolder } from '../lib/base/input/scratch';
import { readDuration } from '../lib/base/time/duration';
import type { ScanResult } from '../lib/search/scan/finding';
import { refuseNetwork, runCommand } from './public-flows/commands';
import { benchmark, median, printTable } from './support/measure';

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: { time: { type: 'string', default: '60s' }, keep: { type: 'string' } },
});

/** Nodes, the share of them reached, runs, seconds, errors and warnings. */
function measure(file: string, folder: string): number[] {
  const args = [
    path.join(__dirname, '../cli/main.js'),
    'scan',
    file,
    '--time',
    flags.time,
    '--json',
    '--fail-on',
    'never',
  ];
  const limit = 3 * readDuration(flags.time, '--time');
  const { seconds, result, problem } = runCommand<ScanResult>('scan', args, { folder, limit });
  const [nodes] = result?.coverage ?? [];
  if (!result || !nodes) throw new Error(`${file}: ${problem}`);
  const errors = result.findings.filter(({ severity }) => severity === 'error').length;
  const reached = Math.round(100 - (100 * nodes.missed.length) / nodes.total);
  return [
    nodes.total,
    reached,
    result.tries,
    Number(seconds.toFixed(1)),
    errors,
    result.findings.length - errors,
  ];
}

benchmark(async () => {
  refuseNetwork();
  const [folder] = positionals;
  if (folder === undefined) throw new Error('name a folder of flow files');
  const names = fs
    .readdirSync(folder)
    .filter((name) => name.endsWith('.json'))
    .sort();
  const rows = await withScratchFolder((scratch) =>
    Promise.resolve(
      names.map((name) => measure(path.resolve(folder, name), path.resolve(flags.keep ?? scratch, name))),
    ),
  );
  const medians = rows[0]?.map((_, column) => median(rows.map((row) => row[column] ?? 0))) ?? [];
  printTable([
    ['Flow', 'Nodes', '% reached', 'Runs', 'Seconds', 'Errors', 'Warnings'],
    ...rows.map((row, at) => [names[at] ?? '', ...row]),
    ['Median', ...medians],
  ]);
});
