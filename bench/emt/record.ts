// What the study stores of a subject: enough to replay any strategy on any of its suites.
import fs from 'node:fs';
import path from 'node:path';
import type { Candidate } from '../../lib/mutation/strategies';
import type { WatchResult } from '../../lib/kernel/subject';

const FOLDER = path.resolve(__dirname, '../../../bench/emt/records');

export interface SuiteRecord {
  name: string;
  /** Indexes among all the subject's scenarios. */
  scenarios: number[];
  /** The milliseconds that an informed campaign spends on watching the mutants' values. */
  watchTime: number;
  /** The mutants that a worker as new as the watching one runs in that time. */
  coldRuns: number;
}

/** One mutant in one scenario. */
export interface Cell {
  killed: boolean;
  /** Milliseconds. */
  time: number;
}

export interface MutantRecord extends Omit<Candidate, 'watchResults'> {
  /** By scenario; none if the mutant is set aside. */
  cells: Cell[];
  /** By suite, and then by its scenarios. */
  watchResults: (WatchResult | null)[][];
}

export interface SubjectRecord {
  suites: SuiteRecord[];
  mutants: MutantRecord[];
}

/** Of `reached`, the strategies ask only whether it is zero. */
type PackedWatchResult = number | typeof UNREACHED | typeof GIVEN_UP | null;
const [UNREACHED, GIVEN_UP] = ['u', 'g'] as const;

type PackedMutant = [
  operator: string,
  element: string,
  site: string,
  replacement: string,
  killers: number[],
  times: number[],
  watchResults: PackedWatchResult[][],
];

const fileOf = (id: string): string => path.join(FOLDER, `${id}.jsonl`);

export const isStored = (id: string): boolean => fs.existsSync(fileOf(id));

/** A line of suites, and then a line for each mutant. */
export function storeRecord(id: string, { suites, mutants }: SubjectRecord): void {
  const rows = mutants.map(
    ({ operator, element, site, replacement = '', cells, watchResults }): PackedMutant => [
      operator,
      element,
      site,
      replacement,
      cells.flatMap(({ killed }, at) => (killed ? at : [])),
      cells.map(({ time }) => time),
      watchResults.map((inSuite) => inSuite.map(pack)),
    ],
  );
  fs.mkdirSync(FOLDER, { recursive: true });
  fs.writeFileSync(fileOf(id), [suites, ...rows].map((line) => `${JSON.stringify(line)}\n`).join(''));
}

export function readRecord(id: string): SubjectRecord {
  const lines = fs.readFileSync(fileOf(id), 'utf8').trim().split('\n');
  const [suites, ...rows] = lines.map((line): unknown => JSON.parse(line)) as [
    SuiteRecord[],
    ...PackedMutant[],
  ];
  const mutants = rows.map(([operator, element, site, replacement, killers, times, watchResults]) => ({
    operator,
    element,
    site,
    replacement,
    setAside: times.length === 0,
    cells: times.map((time, at) => ({ killed: killers.includes(at), time })),
    watchResults: watchResults.map((inSuite) => inSuite.map(unpack)),
  }));
  return { suites, mutants };
}

function pack(watchResult: WatchResult | null): PackedWatchResult {
  if (!watchResult) return null;
  if (watchResult.givenUp) return GIVEN_UP;
  return watchResult.reached === 0 && watchResult.changed === 0 ? UNREACHED : watchResult.changed;
}

function unpack(packed: PackedWatchResult): WatchResult | null {
  if (packed === GIVEN_UP) return { reached: 1, changed: 1, givenUp: true };
  if (packed === UNREACHED) return { reached: 0, changed: 0 };
  return packed === null ? null : { reached: 1, changed: packed };
}
