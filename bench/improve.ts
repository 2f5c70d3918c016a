// Mutation scores before and after improve, against random inputs with the same time of search.
// Options: --only GROUP (may be repeated), --seconds N (in place of each group's own).
import path from 'node:path';
import { parseArgs } from 'node:util';
import { withPool } from '../app/subjects';
import { loadProject } from '../app/project';
import { conductImprovement } from '../lib/search/improve';
import type { Mutant } from '../lib/kernel/subject/mutant';
import { tally } from '../lib/mutation/results';
import { randomScript } from './improve/random-search';
import { examples, flows, fromOneEvent, greenhouse, queries, type Trial } from './improve/subjects';
import { equivalenceOf } from './support/equivalents';
import { benchmark, printTable } from './support/measure';

const GROUPS = {
  examples: { trials: examples, seconds: 30 },
  greenhouse: { trials: greenhouse, seconds: 30 },
  flows: { trials: flows, seconds: 5 },
  'flows-one': { trials: () => fromOneEvent(flows()), seconds: 5 },
  queries: { trials: queries, seconds: 2 },
};

const { values: flags } = parseArgs({
  options: { only: { type: 'string', multiple: true }, seconds: { type: 'string' } },
});

interface Outcome {
  name: string;
  mutants: number;
  before: number;
  random: number;
  improved: number;
  scenarios: number;
  /** Of search, up to the last kill. */
  seconds: number;
  left: Mutant[];
}

function measure({ source, scenario }: Trial, time: number): Promise<Outcome> {
  const project = loadProject(source, {});
  return withPool(project, async (pool) => {
    let [began, lastKill, killed] = [0, 0, 0];
    const { before, scenarios, left } = await conductImprovement(pool, {
      ...project,
      scenarios: [scenario],
      time,
      onProgress({ phase, done }) {
        if (phase === 'campaign') began = lastKill = performance.now();
        if (phase === 'search' && done > killed) [lastKill, killed] = [performance.now(), done];
      },
    });
    const { detected, undetected } = tally(before.results);
    const targets = before.results
      .filter(({ status }) => status === 'Survived' || status === 'NoCoverage')
      .map(({ mutant }) => mutant);
    const refuted = targets.find((mutant) => equivalenceOf(mutant) && !left.includes(mutant));
    if (refuted) throw new Error(`killed, though listed as equivalent: ${refuted.description}`);
    const atRandom = await conductImprovement(pool, {
      ...project,
      scenarios: [scenario],
      time,
      propose: randomScript,
    });
    return {
      name: path.parse(source.name).name,
      mutants: detected + undetected,
      before: detected,
      random: detected + undetected - atRandom.left.length,
      improved: detected + undetected - left.length,
      scenarios: scenarios.length,
      seconds: (lastKill - began) / 1000,
      left,
    };
  });
}

function rowOf(name: string, outcomes: Outcome[]): (string | number)[] {
  const sum = (field: 'mutants' | 'before' | 'random' | 'improved' | 'scenarios'): number =>
    outcomes.reduce((total, outcome) => total + outcome[field], 0);
  const score = (killed: number): string => `${killed} (${((100 * killed) / sum('mutants')).toFixed(0)}%)`;
  const slowest = Math.max(...outcomes.map(({ seconds }) => seconds)).toFixed(1);
  return [
    name,
    sum('mutants'),
    score(sum('before')),
    score(sum('random')),
    score(sum('improved')),
    sum('scenarios'),
    slowest,
  ];
}

benchmark(async () => {
  for (const [group, { trials, seconds }] of Object.entries(GROUPS)) {
    if (flags.only && !flags.only.includes(group)) continue;
    const time = Number(flags.seconds ?? seconds);
    const outcomes: Outcome[] = [];
    for (const trial of trials()) outcomes.push(await measure(trial, 1000 * time));
    printTable([
      [
        `${group}, ${time} s each`,
        'Mutants',
        'Killed before',
        'With random inputs',
        'With improve',
        'Scenarios written',
        'Last kill, s',
      ],
      ...outcomes.map((outcome) => rowOf(outcome.name, [outcome])),
      rowOf('all', outcomes),
    ]);
    if (group === 'examples' || group === 'greenhouse')
      printTable([
        ['Not killed', 'Why it is equivalent, if it is (model-labelled)'],
        ...outcomes
          .flatMap(({ left }) => left)
          .map((mutant) => [`${mutant.place}: ${mutant.description}`, equivalenceOf(mutant) ?? '']),
      ]);
  }
});
