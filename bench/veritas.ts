// Repeats Fredericks, "An Empirical Analysis of the Mutation Operator for Run-Time Adaptive Testing in Self-Adaptive
// Systems" (2018), and measures false alarms and caught faults. docs/figures.md has the method and the figures.
import fs from 'node:fs';
import path from 'node:path';
import { parseArgs } from 'node:util';
import { MODES } from '../lib/adaptive/adaptive-test';
import { readTests } from '../lib/adaptive/read';
import { benchmark, median } from './support/measure';
import { printCatches, printFalseAlarms } from './veritas/alarms';
import { boxPlots } from './veritas/box-plots';
import { CASE_STUDIES } from './veritas/case-studies';
import { printSigmaStudy, runSigmaStudy } from './veritas/sigma-study';
import { testFileOf } from './veritas/test-files';

benchmark(async () => {
  const { values } = parseArgs({
    options: {
      replicates: { type: 'string', default: '50' },
      out: { type: 'string', default: 'shakedown-report' },
    },
  });
  const replicates = Number(values.replicates);
  if (!Number.isInteger(replicates) || replicates < 2) throw new Error('--replicates must be 2 or more');

  const results = CASE_STUDIES.map((study) => {
    const set = readTests({ name: study.name, text: testFileOf(study) });
    const invariants = set.tests.filter(({ invariant }) => invariant).length;
    console.log(
      `## ${study.name}: ${study.steps} steps; ${set.tests.length} tests, ${invariants} invariant\n`,
    );
    const result = runSigmaStudy(study, set, replicates);
    console.log(`At the end of the median run, ${median(result.goal).toFixed(0)}% ${study.goal.label}.\n`);
    for (const mode of MODES) printSigmaStudy(result, mode);
    printFalseAlarms(study, set, replicates);
    printCatches(study, set, replicates);
    return { name: study.name, ...result };
  });

  fs.mkdirSync(values.out, { recursive: true });
  for (const mode of MODES) {
    const panels = results.map(({ name, control, treated }) => ({
      name,
      samples: [control, ...treated[mode]],
    }));
    const file = path.join(values.out, `veritas-${mode}.svg`);
    fs.writeFileSync(
      file,
      `${boxPlots(`Mean test fitness in ${replicates} runs, with mode: ${mode}`, panels)}\n`,
    );
    console.log(`Wrote ${file}`);
  }
});
