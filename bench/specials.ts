// Tables 1 and 2 of Beyazıt, Deistler and Gökçe, "Event-Based Mutation Testing vs. State-Based Mutation Testing".
import path from 'node:path';
import { conform, type Conformance, type ConformOptions } from '../app';
import { countVerdicts } from '../lib/subjects/graph/binding/report';
import type { BoundModel } from './specials/events';
import { specialsGraph } from './specials/graph';
import { specialsMachine } from './specials/machine';
import { benchmark, printTable } from './support/measure';

const FLOW = path.resolve(__dirname, '../../bench/specials/flow.json');
const FAULTS = [
  'A special is saved with no start date',
  'A special is saved with a past date',
  'The departure is not corrected',
  'The departure is corrected wrongly',
  'The "today" button does nothing',
];

/** `paper` is its row of Table 1, and `finds` the faults of Table 2 that it reports. */
const APPROACHES = [
  { name: 'ESG', ...specialsGraph(), paper: [1507, 120, 44, 76, 0], finds: [1, 2, 3, 4, 5] },
  { name: 'Moore', ...specialsMachine(true), paper: [30040, 126, 24, 102, 8], finds: [1, 2, 3, 4] },
];

function run({ model, binding }: BoundModel, fault: number, options: ConformOptions): Promise<Conformance> {
  return conform(model, binding, { flow: FLOW, env: { FAULT: fault }, ...options });
}

benchmark(async () => {
  const counts: (string | number)[][] = [];
  const operators: (string | number)[][] = [];
  for (const { name, paper, ...bound } of APPROACHES) {
    const { mutants, tests, failures } = await run(bound, 0, { mutants: paper[1], negative: true });
    if (!mutants || failures[0])
      throw new Error(`the flow with no fault fails ${name} at ${failures[0]?.place}`);
    const { live, killed, equivalent } = countVerdicts(mutants.verdicts);
    counts.push([`${name}, paper`, ...paper, '', '']);
    counts.push([
      `${name}, ours`,
      mutants.upperBound,
      mutants.verdicts.length,
      live,
      killed,
      equivalent,
      tests.generated,
      tests.runs,
    ]);
    for (const operator of new Set(mutants.verdicts.map((each) => each.operator))) {
      const own = countVerdicts(mutants.verdicts.filter((each) => each.operator === operator));
      operators.push([operator, own.live, own.killed, own.equivalent]);
    }
  }
  console.log('Table 1, on the flow with no fault\n');
  printTable([
    ['Model', 'Upper bound', 'Selected', 'Live', 'Killed', 'Equivalent', 'Tests', 'Without repeats'],
    ...counts,
  ]);
  printTable([['Operator', 'Live', 'Killed', 'Equivalent'], ...operators]);

  const rows: (string | number)[][] = [];
  async function addRow(label: string, bound: BoundModel, options: ConformOptions): Promise<void> {
    const cells: string[] = [];
    for (let fault = 1; fault <= FAULTS.length; fault++)
      cells.push((await run(bound, fault, options)).passed ? '' : 'found');
    rows.push([label, ...cells, (await run(bound, 0, options)).tests.events]);
  }
  for (const { name, paper, finds, ...bound } of APPROACHES) {
    rows.push([
      `${name}, paper`,
      ...FAULTS.map((_, index) => (finds.includes(index + 1) ? 'found' : '')),
      '',
    ]);
    await addRow(`${name}, covering tests`, bound, {});
    await addRow(`${name}, and those of ${paper[1]} mutants`, bound, { mutants: paper[1] });
    await addRow(`${name}, and negative tests instead`, bound, { negative: true });
  }
  await addRow('Moore with no "today", and negative tests', specialsMachine(false), { negative: true });
  console.log(
    `Table 2, with one fault at a time\n\n${FAULTS.map((fault, index) => `${index + 1}. ${fault}\n`).join('')}`,
  );
  printTable([['Tests', ...FAULTS.map((_, index) => index + 1), 'Events'], ...rows]);
});
