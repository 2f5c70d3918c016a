// Table 1 of Leotta et al., "Towards a Runtime Verification Approach for Internet of Things Systems" (2018).
import { runCampaign } from '../composition';
import type { MutantResult } from '../lib/mutation/result';
import { diamh } from './support/diamh';
import { equivalenceOf } from './support/diamh-equivalents';
import { benchmark, printTable } from './support/measure';

/** The paper's kills for each scenario, in the order of our scenario files. */
const PAPER_KILLS = [0, 19, 41, 39, 43, 43, 44, 4, 38, 42];
const PAPER = { killed: 44, mutants: 56, equivalent: 8 };

const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

benchmark(async () => {
  const { results, scenarios } = await runCampaign({ ...diamh, fullMatrix: true, ignoreErrors: true });
  const valid = results.filter(({ status }) => status !== 'CompileError');
  const killedBy = ({ detections }: MutantResult, name?: string): boolean =>
    detections.some(
      ({ by, scenario }) => by === 'specification' && (name === undefined || name === scenario),
    );
  const left = valid.filter((result) => !killedBy(result));
  const killed = valid.length - left.length;
  const equivalent = valid.filter(({ mutant }) => equivalenceOf(mutant) !== undefined);
  const refuted = equivalent.find((result) => killedBy(result));
  if (refuted) throw new Error(`killed, though listed as equivalent: ${refuted.mutant.description}`);

  printTable([
    ['Mutants killed by the specification', 'Paper', 'Ours'],
    ...scenarios.map((name, index) => [
      name,
      PAPER_KILLS[index] ?? '',
      valid.filter((result) => killedBy(result, name)).length,
    ]),
    ['Killed in all (a)', PAPER.killed, killed],
    ['Mutants', PAPER.mutants, valid.length],
    [
      'Mutants that are not equivalent (b)',
      PAPER.mutants - PAPER.equivalent,
      valid.length - equivalent.length,
    ],
    [
      'Detection rate (a/b)',
      percent(PAPER.killed, PAPER.mutants - PAPER.equivalent),
      percent(killed, valid.length - equivalent.length),
    ],
  ]);
  printTable([
    ['Not killed', 'Why it is equivalent, if it is (model-labelled)'],
    ...left.map(({ mutant }) => [`${mutant.place}: ${mutant.description}`, equivalenceOf(mutant) ?? '']),
  ]);
});
