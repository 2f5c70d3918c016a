// How soon `diff` shows a difference, through the command line, and whether `run` bears its scenarios out.
// Usage: unshare -n node dist/bench/diff.js [FOLDER | CASES.jsonl]
// FOLDER has a folder for each pair, with old.json and new.json. CASES has a line for each, with "buggy" and "fixed".
// With neither, one node is edited in a generated flow of 500.
// Options: --time DURATION (30s) or --tries N, --only NAME,…, --first (stop each search at its first difference).
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { isDeepStrictEqual, parseArgs } from 'node:util';
import { open, type Difference } from '../app';
import { messageOf } from '../lib/base/input/input-error';
import { withScratchFolder } from '../lib/base/input/scratch';
import { bothAtOnce, VERSIONS, type Both } from '../lib/kernel/comparison/versions';
import { readFlow } from '../lib/subjects/flow/model/read-flow';
import { building } from './campaign/building';
import { benchmark, median, printTable } from './support/measure';

const CLI = path.join(__dirname, '../cli/main.js');
const MOST_CONFIRMED = 5;

const { values: flags, positionals } = parseArgs({
  allowPositionals: true,
  options: {
    time: { type: 'string', default: '30s' },
    tries: { type: 'string' },
    only: { type: 'string' },
    first: { type: 'boolean', default: false },
  },
});

interface Pair {
  name: string;
  files: Both<string>;
}

interface Result {
  differences: Difference[];
  edited: { reached: boolean }[];
  tries: number;
}

function pairsIn(given: string | undefined, scratch: string): Pair[] {
  const inFolder = (name: string, folder: string): Pair => ({
    name,
    files: { old: path.join(folder, name, 'old.json'), new: path.join(folder, name, 'new.json') },
  });
  const saved = (name: string, flows: Both<unknown>): Pair => {
    const pair = inFolder(name, scratch);
    fs.mkdirSync(path.join(scratch, name));
    for (const version of VERSIONS) fs.writeFileSync(pair.files[version], JSON.stringify(flows[version]));
    return pair;
  };
  if (given === undefined) {
    const flow = readFlow(building({ nodes: 500, scenarios: 0, events: 0 }).subject.source).nodes;
    const switches = flow.filter(({ type }) => type === 'switch');
    const old = switches[switches.length >> 1];
    const now = JSON.parse(
      JSON.stringify(old).replace(/(?<="v":")\d+/, (limit) => `${Number(limit) + 1}`),
    ) as object;
    return [
      saved(`${flow.length} nodes`, { old: flow, new: flow.map((node) => (node === old ? now : node)) }),
    ];
  }
  if (fs.statSync(given).isDirectory()) return fs.readdirSync(given).map((name) => inFolder(name, given));
  const lines = fs.readFileSync(given, 'utf8').trim().split('\n');
  return lines
    .map((line) => JSON.parse(line) as { name: string; buggy: unknown; fixed: unknown })
    .map(({ name, buggy, fixed }) => saved(name, { old: buggy, new: fixed }));
}

/** `first` is in seconds from the start of the process. */
function search({ files }: Pair, out: string): Promise<{ result?: Result; first?: number; errors: string }> {
  const limit = flags.tries === undefined ? ['--time', flags.time] : ['--tries', flags.tries];
  const began = performance.now();
  const child = spawn(process.execPath, [
    CLI,
    'diff',
    files.old,
    files.new,
    '--json',
    '--out',
    out,
    ...limit,
  ]);
  let [printed, errors] = ['', ''];
  let first: number | undefined;
  child.stdout.on('data', (chunk) => (printed += String(chunk)));
  child.stderr.on('data', (chunk) => {
    errors += String(chunk);
    if (first !== undefined || !/^found: /m.test(errors)) return;
    first = (performance.now() - began) / 1000;
    if (flags.first) child.kill('SIGINT');
  });
  return new Promise((resolve) =>
    child.on('close', () =>
      resolve({ result: printed ? (JSON.parse(printed) as Result) : undefined, first, errors }),
    ),
  );
}

/** How many of the scenarios give the user's own two files different outputs or errors, whatever their nodes are called. */
async function confirmed({ files }: Pair, differences: Difference[]): Promise<number> {
  const sessions = { old: open(files.old, { concurrency: 1 }), new: open(files.new, { concurrency: 1 }) };
  let count = 0;
  for (const { scenario, scenarios } of differences) {
    const seen = await bothAtOnce((version) =>
      sessions[version].run(scenarios?.[version] ?? (scenario as string)).then(
        ({ trace, errors }) => [
          trace.map(({ time, data }) => JSON.stringify([time, data])),
          errors.map(({ time, message }) => `${time} ${message}`),
        ],
        (error: unknown) => (/was stopped|does not compile/.test(messageOf(error)) ? 'stopped' : undefined),
      ),
    );
    if (seen.old && seen.new && !isDeepStrictEqual(seen.old, seen.new)) count += 1;
  }
  await bothAtOnce((version) => sessions[version].close());
  return count;
}

benchmark(() =>
  withScratchFolder(async (scratch) => {
    const pairs = pairsIn(positionals[0], scratch).filter(
      ({ name }) => flags.only?.split(',').includes(name) ?? true,
    );
    const rows: (string | number)[][] = [];
    const firsts: number[] = [];
    for (const pair of pairs) {
      const { result, first, errors } = await search(pair, path.join(scratch, 'out'));
      const { differences = [], edited = [], tries = 0 } = result ?? {};
      const played = differences.filter(({ scenario }) => scenario !== null).slice(0, MOST_CONFIRMED);
      const borneOut = played.length > 0 ? await confirmed(pair, played) : 0;
      if (first !== undefined && borneOut > 0) firsts.push(first);
      const reached = `${edited.filter((edit) => edit.reached).length} of ${edited.length}`;
      rows.push([
        pair.name,
        reached,
        tries,
        differences.length,
        `${borneOut} of ${played.length}`,
        first?.toFixed(1) ?? '',
      ]);
      console.error(
        `${rows.at(-1)?.join(' | ')} | ${result ? (differences[0]?.summary ?? '') : errors.trim()}`,
      );
    }
    printTable([['Pair', 'Edits reached', 'Tries', 'Differences', 'Borne out', 'First (s)'], ...rows]);
    console.log(
      `Told apart: ${firsts.length} of ${pairs.length}. Median time to the first: ${median(firsts)?.toFixed(1)} s.`,
    );
  }),
);
