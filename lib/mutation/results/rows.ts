// A mutant's result from its runs. Equal rows are one array, so the matrix is only as large as it is varied.
import type { Detection, Grade, MutantResult, MutantStatus } from '.';
import type { Failure } from '../../kernel/judge';
import type { Mutant } from '../../kernel/subject/mutant';
import type { Candidate } from '../strategies';
import { gradeOf } from './matrix';

export interface Verdicts {
  /** The scenarios that ran on the mutant, in the order that they were tried. */
  ran: readonly number[];
  /** By scenario, for those that killed it. */
  failures: ReadonlyMap<number, Failure>;
}

export const NO_RUNS: Verdicts = { ran: [], failures: new Map() };

/** What the mutants that the same scenarios reach have in common. */
interface Reach {
  coveredBy: string[];
  /** By the grades in those scenarios. */
  rows: Map<string, (Grade | null)[]>;
}

export class RowMaker {
  private readonly reaches = new Map<readonly number[], Reach>();
  private readonly all: number[];
  private readonly emptyRow: null[];

  constructor(private readonly scenarios: string[]) {
    this.all = [...scenarios.keys()];
    this.emptyRow = scenarios.map(() => null);
  }

  /** Without verdicts, the mutant is not settled. */
  resultOf(mutant: Mutant, candidate: Candidate, verdicts: Verdicts | undefined): MutantResult {
    const { reachedIn = this.all, setAside } = candidate;
    const { coveredBy } = this.reachOf(reachedIn);
    const { ran, failures } = verdicts ?? NO_RUNS;
    const detections = [...failures].map(([at, failure]): Detection => ({
      scenario: this.scenarios[at] as string,
      ...failure,
    }));
    const grades = setAside ? this.emptyRow : this.gradesOf(candidate, verdicts ?? NO_RUNS);
    const status = statusOf(mutant, verdicts && detections, coveredBy);
    return { mutant, status, coveredBy, detections, testsCompleted: ran.length, grades };
  }

  private reachOf(reachedIn: readonly number[]): Reach {
    const reach = this.reaches.get(reachedIn) ?? {
      coveredBy: reachedIn.map((at) => this.scenarios[at] as string),
      rows: new Map(),
    };
    this.reaches.set(reachedIn, reach);
    return reach;
  }

  private gradesOf({ reachedIn = this.all, watchResults }: Candidate, verdicts: Verdicts): (Grade | null)[] {
    const ran = new Set(verdicts.ran);
    const cells = reachedIn.map((at) =>
      gradeOf(watchResults?.[at], ran.has(at) ? verdicts.failures.has(at) : undefined),
    );
    const { rows } = this.reachOf(reachedIn);
    const key = cells.map((grade) => grade?.[0]).join();
    let row = rows.get(key);
    if (!row) {
      rows.set(key, (row = new Array<Grade | null>(this.all.length).fill('unreached')));
      for (const [index, at] of reachedIn.entries()) row[at] = cells[index] ?? null;
    }
    return row;
  }
}

function statusOf(mutant: Mutant, detections: Detection[] | undefined, coveredBy: string[]): MutantStatus {
  if (mutant.invalid !== undefined) return 'CompileError';
  if (mutant.equivalent !== undefined) return 'Ignored';
  if (!detections) return 'Pending';
  if (detections[0]) return detections[0].by === 'runaway' ? 'Timeout' : 'Killed';
  return coveredBy.length === 0 ? 'NoCoverage' : 'Survived';
}
