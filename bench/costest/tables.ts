// Our figures, with the paper's in brackets.
import { FAULT_TYPES } from '../../lib/subjects/classes/faults';
import { isHigherOrder, OPERATORS, type OperatorCode } from '../../lib/subjects/classes/mutants/catalogue';
import { formatShare as share } from '../../lib/subjects/classes/rates';
import type { MutantResult } from '../../lib/mutation/results';
import { mannWhitney } from '../support/statistics';
import { printTable } from '../support/measure';
import { FAULTS, MEASURES, SCHEMAS, SIZES, type ByOrder, type Order } from './paper';
import type { Study } from './study';

/** With its column in the paper's tables. */
export type Column = Study & { index: number };

const ORDERS: [Order, string][] = [
  ['firstOrder', 'FOM'],
  ['higherOrder', 'HOM'],
];

export function printTables(columns: Column[]): void {
  const table = (
    title: string,
    corner: string,
    rows: [string, (column: Column) => string | number][],
  ): void => {
    console.log(`${title}\n`);
    printTable([
      [corner, ...columns.map(({ index }) => SCHEMAS[index]?.code ?? '')],
      ...rows.map(([name, cell]) => [name, ...columns.map(cell)]),
    ]);
  };
  type Row = Parameters<typeof table>[2][number];
  const measure = (name: keyof typeof MEASURES, order: Order, label: string): Row => [
    label,
    ({ rates, index }) => `${share(rates[order][name])} (${share(MEASURES[name][order][index])})`,
  ];
  const count =
    (status: MutantResult['status']): Row[1] =>
    ({ results }) =>
      results.filter((result) => result.status === status).length;

  table(
    'Table 2: the schemas',
    'Element',
    Object.entries(SIZES).map(([name, sizes]): Row => [
      name,
      (column) => `${column.sizes[name as keyof typeof SIZES]} (${sizes[column.index]})`,
    ]),
  );
  table('Test cases and mutants', '', [
    [
      'Cases from the requirements',
      ({ cases }) => cases.filter(({ source }) => source === 'requirements').length,
    ],
    ['Cases from the model', ({ cases }) => cases.filter(({ source }) => source === 'model').length],
    ...ORDERS.map(([order, label]): Row => [`${label} in the score`, ({ rates }) => rates[order].mutants]),
    ['Invalid', count('CompileError')],
    ['Proved equivalent', count('Ignored')],
  ]);
  for (const [order, label] of ORDERS) {
    const types = FAULT_TYPES.filter((type) =>
      columns.some(({ rates, index }) => rates[order].detected[type] ?? FAULTS[type]?.[order][index]),
    );
    table(`Table 5, ${label}: faults and fault types detected`, 'Fault type', [
      ...types.map((type): Row => [
        type,
        ({ rates, index }) => `${rates[order].detected[type] ?? 0} (${FAULTS[type]?.[order][index] ?? '-'})`,
      ]),
      measure('faultDetectionRate', order, 'FDR'),
      measure('faultTypeDetectionRate', order, 'FTDR'),
    ]);
  }
  table('Table 7: mutation score', 'Mutant type', [
    ...ORDERS.map(([order, label]) => measure('score', order, label)),
    ['FOM, by the cases from the requirements alone', ({ requiredScore }) => share(requiredScore)],
  ]);
  table(
    'Tables 8 and 9, ours alone: killed of all, FDR and FTDR, by operator',
    'Operator',
    (Object.keys(OPERATORS) as OperatorCode[]).map((code): Row => [
      `${code}${isHigherOrder(code) ? ' (HOM)' : ''}`,
      ({
        rates: {
          byOperator: { [code]: own },
        },
      }) =>
        own
          ? `${own.killed}/${own.mutants} ${share(own.faultDetectionRate)} ${share(own.faultTypeDetectionRate)}`
          : '-',
    ]),
  );
}

export function printRankTests(columns: Column[]): void {
  const tested = ({ firstOrder, higherOrder }: ByOrder): string[] => {
    const { u, z, p } = mannWhitney(firstOrder, higherOrder);
    return [`${Math.min(u, firstOrder.length * higherOrder.length - u)}`, z.toFixed(3), p.toFixed(3)];
  };
  console.log('Mann-Whitney U tests of FOM against HOM\n');
  printTable([
    ['Measure', 'Figures', 'Test', 'U', 'z', 'p'],
    ...Object.entries(MEASURES).flatMap(([name, paper]) => {
      const ours = (order: Order): number[] =>
        columns.map(({ rates }) => rates[order][name as keyof typeof MEASURES] ?? NaN);
      return [
        [paper.title, "the paper's", "the paper's", paper.test.u, paper.test.z ?? 'not given', paper.test.p],
        ['', "the paper's", 'ours', ...tested(paper)],
        ['', 'ours', 'ours', ...tested({ firstOrder: ours('firstOrder'), higherOrder: ours('higherOrder') })],
      ];
    }),
  ]);
}

export function printMutants(columns: Column[]): void {
  const list = (title: string, statuses: MutantResult['status'][]): void => {
    const lines = columns
      .flatMap(({ results }) => results.filter(({ status }) => statuses.includes(status)))
      .map(
        ({ mutant }) =>
          `- ${mutant.operator} ${mutant.place}: ${mutant.description}${mutant.equivalent ? `; ${mutant.equivalent}` : ''}`,
      );
    console.log(`${title} (${lines.length})\n\n${lines.join('\n')}\n`);
  };
  list('Proved equivalent', ['Ignored']);
  list('Not killed', ['Survived', 'NoCoverage']);
}
