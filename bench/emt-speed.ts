// Whole campaigns on the smart bin, against the time that a warm Esper takes only to compile their mutants.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { listEplMutants } from '../lib/subjects/epl/mutants';
import { parseModule } from '../lib/subjects/epl/syntax/parse';
import type { Mutant } from '../lib/kernel/subject/mutant';
import { withScratchFolder } from '../lib/base/input/scratch';
import { spliced } from '../lib/base/text/splice';
import { sum } from './support/statistics';
import { CASE_STUDIES, type CaseStudy } from './emt/subjects';
import { esperCompileTimes } from './epl/compile-times';
import { benchmark, median, printTable, seconds } from './support/measure';

const ROUNDS = 3;
const CLI = path.join(__dirname, '../cli/main.js');
const EXAMPLES = path.join(__dirname, '../../examples');
const FLOW = [
  path.join(EXAMPLES, 'Smart bin.json'),
  '--scenario',
  path.join(EXAMPLES, 'smart-bin/scenarios'),
];
const { subject, suites } = CASE_STUDIES.find(({ id }) => id === 'island') as CaseStudy;
const { name, text } = subject.source;

/** The least that Esper could compile: the schema, and the one statement with the fault. */
function statementAlone(mutant: Mutant): string {
  const kept = parseModule(text).statements.flatMap(({ kind, start, end }) => {
    const statement = text.slice(start, end);
    if (mutant.start < start || mutant.end > end) return kind === 'select' ? [] : statement;
    return spliced(statement, { ...mutant, start: mutant.start - start, end: mutant.end - start });
  });
  return kept.join(';\n');
}

async function commandSeconds(folder: string, inputs: string[]): Promise<number> {
  const words = [CLI, 'mutate', ...inputs, '--out', path.join(folder, 'report'), '--no-cache'];
  const times: number[] = [];
  while (times.length < ROUNDS)
    times.push(await seconds(() => execFileSync(process.execPath, words, { cwd: folder, stdio: 'pipe' })));
  return median(times);
}

benchmark(() =>
  withScratchFolder(async (folder) => {
    const scenarios = (await Promise.all(Object.values(suites).map((make) => make()))).flat();
    for (const scenario of scenarios) {
      if ('text' in scenario) fs.writeFileSync(path.join(folder, `${scenario.name}.jsonl`), scenario.text);
    }
    const mutants = listEplMutants(subject.source).mutants.filter(
      ({ invalid, equivalent }) => (invalid ?? equivalent) === undefined,
    );
    const modules = [...mutants.map((mutant) => spliced(text, mutant)), ...mutants.map(statementAlone)];
    const compiled = (await esperCompileTimes([modules, modules])).map((time) => {
      if (time === null) throw new Error('Esper refuses a mutant that we run');
      return time / 1000;
    });
    const queries = [name, '--scenario', folder];
    const ours = await commandSeconds(folder, queries);
    const rows: [string, number][] = [
      ['Shakedown, the queries', ours],
      ['The same with `--full-matrix`', await commandSeconds(folder, [...queries, '--full-matrix'])],
      ['Shakedown, the whole flow', await commandSeconds(folder, FLOW)],
      ['Esper compiles each mutated module', sum(compiled.slice(0, mutants.length))],
      ['Esper compiles each mutated statement alone', sum(compiled.slice(mutants.length))],
    ];
    console.log(`${mutants.length} mutants, ${scenarios.length} scenarios\n`);
    printTable([
      ['', 'Seconds', 'Times the first'],
      ...rows.map(([label, time]) => [label, time.toFixed(1), (time / ours).toFixed(1)]),
    ]);
  }),
);
