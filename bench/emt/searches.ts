// Replays the strategies on a stored record.
import { fitnessAmong, replay, STRATEGIES, strategyKind } from '../../lib/mutation/strategies';
import type { KillRow, SearchSpace, StrategyKind, Trial } from '../../lib/mutation/strategies';
import { RANDOM_SKIPPING_UNREACHED } from './yardstick';
import type { WatchResult } from '../../lib/kernel/subject';
import { sum } from '../support/statistics';
import type { Cell, SubjectRecord, SuiteRecord } from './record';

export interface Contender {
  name: string;
  kind: StrategyKind;
  /** What it knows of a mutant before it runs. */
  knows(watchResult: WatchResult | null): WatchResult | null;
  /** Whether it pays for the run that watches values. */
  probes?: boolean;
}

const asInThePaper = (name: 'random' | 'emt' | 'guided'): Contender => ({
  name,
  kind: STRATEGIES[name],
  knows: () => null,
});

/** With and without the grades, to tell what they give from what skipping runs gives. */
const watching = (name: 'emt' | 'guided'): Contender[] =>
  [
    { name: `${name}, watched`, kind: { ...STRATEGIES[name], skipsUnless: 'changed' as const } },
    { name: `${name}, graded`, kind: strategyKind(name, 'graded') },
  ].map((each) => ({ ...each, knows: (watchResult) => watchResult, probes: true }));

export const CONTENDERS: Contender[] = [
  asInThePaper('random'),
  {
    name: 'random, skipping',
    kind: RANDOM_SKIPPING_UNREACHED,
    knows: (watchResult) => (watchResult?.reached === 0 ? watchResult : null),
  },
  asInThePaper('emt'),
  asInThePaper('guided'),
  ...watching('emt'),
  ...watching('guided'),
  {
    name: 'informed',
    kind: STRATEGIES.informed,
    knows: (watchResult) => watchResult,
    probes: true,
  },
];

/** What a search had spent when it found a strong mutant. */
export interface Find {
  /** Mutants run, with probing counted as the runs that its time would buy. */
  runs: number;
  milliseconds: number;
}

/** A subject with one of its suites. */
export class Landscape {
  /** The number of mutants that can run. */
  readonly size: number;
  readonly strong: ReadonlySet<number>;
  /** The mean milliseconds of a mutant that runs until a scenario kills it. */
  readonly meanRunTime: number;
  readonly probingTime: number;
  readonly coldRuns: number;
  private readonly scenarioCount: number;
  private readonly cells: Cell[][];
  private readonly matrix: KillRow[];

  constructor(
    private readonly record: SubjectRecord,
    private readonly suite: number,
  ) {
    const { scenarios: members, watchTime, coldRuns } = record.suites[suite] as SuiteRecord;
    this.probingTime = watchTime;
    this.coldRuns = coldRuns;
    this.scenarioCount = members.length;
    this.cells = record.mutants.map(({ cells }) => members.flatMap((scenario) => cells[scenario] ?? []));
    this.matrix = this.cells.map((cells) => cells.flatMap(({ killed }, at) => (killed ? [at] : [])));
    const mutants = record.mutants.flatMap(({ setAside }, mutant) => (setAside ? [] : mutant));
    const { isStrong } = fitnessAmong(this.matrix, this.scenarioCount);
    this.size = mutants.length;
    this.strong = new Set(mutants.filter((mutant) => isStrong(this.matrix[mutant] ?? [])));
    const scenarios = [...members.keys()];
    this.meanRunTime = sum(mutants.map((mutant) => this.timeOf({ mutant, scenarios }))) / this.size;
  }

  /** One for each strong mutant, in the order found. */
  search(contender: Contender, seed: number): Find[] {
    const { kind, knows, probes } = contender;
    const space: SearchSpace = {
      scenarioCount: this.scenarioCount,
      candidates: this.record.mutants.map((mutant) => ({
        ...mutant,
        watchResults: mutant.watchResults[this.suite]?.map(knows),
      })),
    };
    let milliseconds = probes ? this.probingTime : 0;
    let runs = milliseconds / this.meanRunTime;
    return replay(kind, space, this.matrix, { seed }).flatMap((trial) => {
      if (trial.scenarios.length > 0) runs += 1;
      milliseconds += this.timeOf(trial, kind.wholeRows);
      return this.strong.has(trial.mutant) ? [{ runs, milliseconds }] : [];
    });
  }

  private timeOf({ mutant, scenarios }: Trial, wholeRow = false): number {
    const cells = scenarios.map((scenario) => this.cells[mutant]?.[scenario] as Cell);
    const killer = wholeRow ? -1 : cells.findIndex(({ killed }) => killed);
    return sum(cells.slice(0, killer === -1 ? undefined : killer + 1).map(({ time }) => time));
  }
}
