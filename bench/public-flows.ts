// From nothing to a suite on each flow file in a folder, through the command line: init, improve, and test twice.
// Usage: unshare -n node dist/bench/public-flows.js FOLDER
// Options: --time DURATION (60s), --only NAME,…, --keep FOLDER (for the projects and their logs), --cli MAIN_JS
// (another build), --json FILE, --verify (run mutate on the written suite), --limit DURATION (for each command; 5m),
// --random (random input, with the same world and time, in place of this build's guided search).
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { withScratchFolder } from '../lib/base/input/scratch';
import { readDuration } from '../lib/base/time/duration';
import { refuseNetwork } from './public-flows/commands';
import { measure, type Method, type Outcome } from './public-flows/measure';
import { Table } from './public-flows/table';
import { benchmark } from './support/measure';

const LARGE = 150;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    time: { type: 'string', default: '60s' },
    only: { type: 'string' },
    keep: { type: 'string' },
    cli: { type: 'string', default: path.join(__dirname, '../cli/main.js') },
    json: { type: 'string' },
    verify: { type: 'boolean', default: false },
    random: { type: 'boolean', default: false },
    limit: { type: 'string', default: '5m' },
  },
});

function flowFiles(): string[] {
  const [folder] = positionals;
  if (folder === undefined) throw new Error('name a folder of flow files');
  const names = flags.only?.split(',').map((name) => `${name}.json`) ?? fs.readdirSync(folder).sort();
  const files = names.filter((name) => name.endsWith('.json')).map((name) => path.join(folder, name));
  for (const file of files) fs.accessSync(file);
  return files;
}

function methodOf(): Method {
  const cli = path.resolve(flags.cli);
  return {
    cli,
    improve: flags.random
      ? [path.join(__dirname, 'public-flows/random-improve.js'), flags.time]
      : [cli, 'improve', '--time', flags.time, '--json'],
    limit: readDuration(flags.limit, '--limit'),
    verify: flags.verify,
  };
}

/** A project from an earlier run would lend its tests and its cache. */
function emptyFolder(parent: string, flowFile: string): string {
  const folder = path.join(parent, path.parse(flowFile).name);
  if (fs.existsSync(path.join(folder, 'logs/init.stdout'))) fs.rmSync(folder, { recursive: true });
  fs.mkdirSync(parent, { recursive: true });
  fs.mkdirSync(folder);
  return folder;
}

benchmark(async () => {
  refuseNetwork();
  const [files, method] = [flowFiles(), methodOf()];
  const table = new Table(flags.verify);
  const outcomes: Outcome[] = [];
  for (const file of files) {
    const outcome = await withScratchFolder((scratch) =>
      Promise.resolve(measure(file, emptyFolder(flags.keep ?? scratch, file), method)),
    );
    outcomes.push(outcome);
    table.addRow(outcome.name, [outcome]);
    for (const problem of outcome.problems) console.log(`  ${outcome.name}: ${problem}`);
    if (flags.json) fs.writeFileSync(flags.json, JSON.stringify(outcomes, null, 2));
  }
  table.addRow('Median of all', outcomes);
  table.addRow(
    `Median of ${LARGE} nodes or more`,
    outcomes.filter(({ nodes }) => nodes >= LARGE),
  );
  const slowest = Math.max(
    ...outcomes.map(({ initSeconds, improveSeconds }) => initSeconds + improveSeconds),
  );
  console.log(`\nThe slowest init and improve together took ${slowest.toFixed(1)} s.`);
  const troubled = outcomes.filter(({ problems }) => problems.length > 0).map(({ name }) => name);
  console.log(`Flows on which a command failed: ${troubled.join(', ') || 'none'}.`);
});
