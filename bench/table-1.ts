// Table 1 of Leotta et al., "Towards a Runtime Verification Approach for Internet of Things Systems" (2018).
import { runCampaign } from '../app/subjects';
import type { MutantResult } from '../lib/mutation/results';
import { diamh } from './support/diamh';
import { equivalenceOf } from './support/equivalents';
import { benchmark, printTable } from './support/measure';

/** The paper's kills for each scenario, in the order of our scenario files. */
const PAPER_KILLS = [0, 19, 41, 39, 43, 43, 44, 4, 38, 42];
const PAPER = { killed: 44, mutants: 56, equivalent: 8 };

/** Our operators of the kinds that the paper lists for its Stryker, which changed no literals, settings or wires. */
const PAPER_OPERATORS =
  /^(Arithmetic|Equality|Logical|Unary|Update|Switch)Operator$|^(BooleanLiteral|ConditionalExpression|ArrayDeclaration|BlockStatement)$/;

const percent = (part: number, whole: number): string => `${Math.round((100 * part) / whole)}%`;

function killedBy({ detections }: MutantResult, name?: string): boolean {
  return detections.some(({ by, scenario }) => by === 'specification' && (name ?? scenario) === scenario);
}

function column(kills: number[], { killed, mutants, equivalent }: typeof PAPER): (string | number)[] {
  return [...kills, killed, mutants, mutants - equivalent, percent(killed, mutants - equivalent)];
}

function ourColumn(results: MutantResult[], scenarios: string[]): (string | number)[] {
  const killed = (name?: string): number => results.filter((result) => killedBy(result, name)).length;
  const equivalent = results.filter(({ mutant }) => equivalenceOf(mutant) !== undefined).length;
  return column(scenarios.map(killed), { killed: killed(), mutants: results.length, equivalent });
}

benchmark(async () => {
  const { results, scenarios } = await runCampaign({ ...diamh, fullMatrix: true, ignoreErrors: true });
  const valid = results.filter(({ status }) => status !== 'CompileError');
  const refuted = valid.find((result) => killedBy(result) && equivalenceOf(result.mutant) !== undefined);
  if (refuted) throw new Error(`killed, though listed as equivalent: ${refuted.mutant.description}`);

  const labels = [
    ...scenarios,
    'Killed in all (a)',
    'Mutants',
    'Without equivalents (b)',
    'Detection rate (a/b)',
  ];
  const columns = [
    column(PAPER_KILLS, PAPER),
    ourColumn(
      valid.filter(({ mutant }) => PAPER_OPERATORS.test(mutant.operator)),
      scenarios,
    ),
    ourColumn(valid, scenarios),
  ];
  printTable([
    ['Killed by the specification', 'Paper', 'Ours, its operators', 'Ours, all operators'],
    ...labels.map((label, row) => [label, ...columns.map((cells) => cells[row] ?? '')]),
  ]);
  printTable([
    ['Not killed', 'Why it is equivalent, if it is (model-labelled)'],
    ...valid
      .filter((result) => !killedBy(result))
      .map(({ mutant }) => [`${mutant.place}: ${mutant.description}`, equivalenceOf(mutant) ?? '']),
  ]);
});
