import type { Outcome } from './measure';

interface Column {
  title: string;
  digits: number;
  /** A row shows the median of these, over its flows. */
  values(outcome: Outcome): (number | undefined)[];
}

const COLUMNS: Column[] = [
  { title: 'Nodes', digits: 0, values: ({ nodes }) => [nodes] },
  { title: 'Reached, %', digits: 1, values: ({ reached }) => [reached] },
  { title: 'Score, %', digits: 1, values: ({ score }) => [score] },
  { title: 'By mutate, %', digits: 1, values: ({ verified }) => [verified] },
  { title: 'init, s', digits: 1, values: ({ initSeconds }) => [initSeconds] },
  { title: 'improve, s', digits: 1, values: ({ improveSeconds }) => [improveSeconds] },
  { title: 'Tries/s', digits: 0, values: ({ triesPerSecond }) => [triesPerSecond] },
  { title: 'Tests', digits: 0, values: ({ tests }) => [tests.length] },
  { title: 'Input lines', digits: 0, values: ({ tests }) => tests.map(({ inputs }) => inputs) },
  { title: 'Expected lines', digits: 0, values: ({ tests }) => tests.map(({ expected }) => expected) },
];
const NAME_WIDTH = 28;
const PASSES = 'Suite passes';

/** A Markdown table whose widths are known in advance, so that each row can be printed when it is ready. */
export class Table {
  private readonly columns: Column[];

  constructor(verify: boolean) {
    this.columns = COLUMNS.filter(({ title }) => verify || title !== 'By mutate, %');
    const titles = ['Flow'.padEnd(NAME_WIDTH), ...this.columns.map(({ title }) => title), PASSES];
    print(titles);
    print(titles.map(({ length }) => '-'.repeat(length)));
  }

  addRow(name: string, outcomes: Outcome[]): void {
    const medians = this.columns.map(({ title, digits, values }) => {
      const known = outcomes.flatMap(values).filter((value) => value !== undefined);
      return (known.length > 0 ? median(known).toFixed(digits) : '').padStart(title.length);
    });
    const passing = `${outcomes.filter(({ passes }) => passes).length} of ${outcomes.length}`;
    print([name.padEnd(NAME_WIDTH), ...medians, passing.padStart(PASSES.length)]);
  }
}

/** Of an even number, the mean of the middle two: with few flows, the upper one would flatter. */
function median(values: number[]): number {
  const sorted = values.toSorted((a, b) => a - b);
  return ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
}

function print(cells: string[]): void {
  console.log(`| ${cells.join(' | ')} |`);
}
