// The paper's two kinds of table, and a summary.
import { mannWhitney, mean, sum } from '../support/statistics';
import { printTable } from '../support/measure';
import { CONTENDERS, type Contender, type Find, type Landscape } from './searches';

/** One-sided and corrected for continuity, as R gave it to the paper's authors. */
const mannWhitneyLess = (lower: number[], higher: number[]): number =>
  mannWhitney(lower, higher, { alternative: 'less', continuity: true }).p;

const SEEDS = 30;
const PERCENTS = [15, 30, 45, 60, 75, 90];
const HEADLINE_PERCENT = 75;
const NAMES = CONTENDERS.map(({ name }) => name);
/** Each is a test of "the first does better than the second". */
const TESTS = [
  ['emt', 'random'],
  ['guided', 'random'],
  ['emt, graded', 'emt, watched'],
  ['guided, graded', 'guided, watched'],
  ['informed', 'random'],
  ['informed', 'random, skipping'],
  ['informed', 'guided'],
] as const;

/** A value for each seed of the named contender. */
type Sample = (name: string) => number[];

const pText = (p: number): string => (p < 0.01 ? '<0.01' : p.toFixed(2));

function meanAndDeviation(values: number[]): string {
  const centre = mean(values);
  const deviation = Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
  return `${centre.toFixed(1)} ± ${deviation.toFixed(1)}`;
}

/** Every contender's searches of one landscape. */
export class Comparison {
  private readonly searches: Map<string, Find[][]>;

  constructor(
    readonly title: string,
    private readonly landscape: Landscape,
  ) {
    const searchesOf = (contender: Contender): Find[][] =>
      Array.from({ length: SEEDS }, (_, index) => landscape.search(contender, index + 1));
    this.searches = new Map(CONTENDERS.map((contender) => [contender.name, searchesOf(contender)]));
  }

  print(): void {
    const { size, strong } = this.landscape;
    console.log(`## ${this.title}\n\n${size} mutants, of which ${strong.size} are strong.\n`);
    console.log('Per cent of all mutants run to find S% of the strong ones (less is better):\n');
    printKind(
      'S%',
      (percent) => this.runsToFind(percent),
      (percent) => this.perfectRuns(percent),
      mannWhitneyLess,
    );
    console.log('Per cent of the strong mutants found after running M% of all mutants (more is better):\n');
    const perfect = (percent: number): number =>
      100 * Math.min(Math.floor((percent * size) / 100) / strong.size, 1);
    printKind(
      'M%',
      (percent) => this.foundWithin(percent),
      perfect,
      (more, less) => mannWhitneyLess(less, more),
    );
  }

  countsRow(): Record<string, string | number> {
    const { size, strong, meanRunTime, probingTime, coldRuns } = this.landscape;
    const runs = this.runsToFind(HEADLINE_PERCENT);
    const [random, perfect] = [mean(runs('random')), this.perfectRuns(HEADLINE_PERCENT)];
    const informed = mean(runs('informed'));
    const [probing, coldProbing] = [(100 * probingTime) / meanRunTime / size, (100 * coldRuns) / size];
    const gapClosed = (cost: number): string =>
      `${Math.round((100 * (random - cost)) / (random - perfect))}%`;
    return {
      Suite: this.title,
      Strong: `${strong.size} of ${size}`,
      ...Object.fromEntries(NAMES.map((name) => [name, mean(runs(name)).toFixed(1)])),
      'Of which probing': probing.toFixed(1),
      Perfect: perfect.toFixed(1),
      'Gap closed': gapClosed(informed),
      'Both cold': gapClosed(informed - probing + coldProbing),
      p: pText(worstP(runs)),
      ...Object.fromEntries(
        ['emt', 'guided'].map((name) => [
          `p: ${name}, graded v watched`,
          pText(mannWhitneyLess(runs(`${name}, graded`), runs(`${name}, watched`))),
        ]),
      ),
    };
  }

  timesRow(): Record<string, string | number> {
    const times = this.sample((finds) => this.findAt(finds, HEADLINE_PERCENT).milliseconds);
    return {
      Suite: this.title,
      ...Object.fromEntries(NAMES.map((name) => [name, (mean(times(name)) / 1000).toFixed(2)])),
      p: pText(worstP(times)),
    };
  }

  private sample(measure: (finds: Find[]) => number): Sample {
    return (name) => this.searches.get(name)?.map(measure) ?? [];
  }

  private needed(percent: number): number {
    return Math.ceil((percent * this.landscape.strong.size) / 100);
  }

  private findAt(finds: Find[], percent: number): Find {
    return finds[this.needed(percent) - 1] as Find;
  }

  private perfectRuns(percent: number): number {
    return (100 * this.needed(percent)) / this.landscape.size;
  }

  private runsToFind(percent: number): Sample {
    return this.sample((finds) => (100 * this.findAt(finds, percent).runs) / this.landscape.size);
  }

  private foundWithin(percent: number): Sample {
    const { size, strong } = this.landscape;
    return this.sample(
      (finds) => (100 * finds.filter(({ runs }) => runs <= (percent * size) / 100).length) / strong.size,
    );
  }
}

const worstP = (costs: Sample): number =>
  Math.max(...['random', 'guided'].map((rival) => mannWhitneyLess(costs('informed'), costs(rival))));

function printKind(
  label: string,
  sampleAt: (percent: number) => Sample,
  perfectAt: (percent: number) => number,
  test: (better: number[], worse: number[]) => number,
): void {
  printTable([
    [label, ...NAMES, 'Perfect', ...TESTS.map(([first, second]) => `p: ${first} v ${second}`)],
    ...PERCENTS.map((percent) => {
      const sample = sampleAt(percent);
      return [
        percent,
        ...NAMES.map((name) => meanAndDeviation(sample(name))),
        perfectAt(percent).toFixed(1),
        ...TESTS.map(([first, second]) => pText(test(sample(first), sample(second)))),
      ];
    }),
  ]);
}

export function printSummary(comparisons: Comparison[]): void {
  const print = (rows: Record<string, string | number>[]): void =>
    printTable([Object.keys(rows[0] ?? {}), ...rows.map((row) => Object.values(row))]);
  console.log(`## Finding ${HEADLINE_PERCENT}% of the strong mutants\n`);
  console.log('p is the larger of the two for informed against random and against guided.');
  console.log(
    '"Both cold" is the gap closed if probing is priced in the runs of a worker as new as its own.\n',
  );
  console.log('Per cent of all mutants run:\n');
  print(comparisons.map((comparison) => comparison.countsRow()));
  console.log('Processor seconds:\n');
  print(comparisons.map((comparison) => comparison.timesRow()));
}
