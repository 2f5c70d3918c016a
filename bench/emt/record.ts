// What the study stores of a subject: enough to replay any strategy on any of its suites.
import fs from 'node:fs';
import path from 'node:path';
import type { Candidate } from '../../lib/mutation/strategies';
import type { Sighting } from '../../lib/mutation/subject';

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

export interface MutantRecord extends Omit<Candidate, 'sightings'> {
  /** By scenario; none if the mutant is set aside. */
  cells: Cell[];
  /** By suite, and then by its scenarios. */
  sightings: (Sighting | null)[][];
}

export interface SubjectRecord {
  suites: SuiteRecord[];
  mutants: MutantRecord[];
}

/** Of `reached`, the strategies ask only whether it is zero. */
type PackedSighting = number | typeof UNREACHED | typeof GIVEN_UP | null;
const [UNREACHED, GIVEN_UP] = ['u', 'g'] as const;

type PackedMutant = [
  operator: string,
  element: string,
  site: string,
  replacement: string,
  killers: number[],
  times: number[],
  sightings: PackedSighting[][],
];

const fileOf = (id: string): string => path.join(FOLDER, `${id}.jsonl`);

export const isStored = (id: string): boolean => fs.existsSync(fileOf(id));

/** A line of suites, and then a line for each mutant. */
export function storeRecord(id: string, { suites, mutants }: SubjectRecord): void {
  const rows = mutants.map(
    ({ operator, element, site, replacement = '', cells, sightings }): PackedMutant => [
      operator,
      element,
      site,
      replacement,
      cells.flatMap(({ killed }, at) => (killed ? at : [])),
      cells.map(({ time }) => time),
      sightings.map((inSuite) => inSuite.map(pack)),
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
  const mutants = rows.map(([operator, element, site, replacement, killers, times, sightings]) => ({
    operator,
    element,
    site,
    replacement,
    setAside: times.length === 0,
    cells: times.map((time, at) => ({ killed: killers.includes(at), time })),
    sightings: sightings.map((inSuite) => inSuite.map(unpack)),
  }));
  return { suites, mutants };
}

function pack(sighting: Sighting | null): PackedSighting {
  if (!sighting) return null;
  if (sighting.givenUp) return GIVEN_UP;
  return sighting.reached === 0 && sighting.changed === 0 ? UNREACHED : sighting.changed;
}

function unpack(packed: PackedSighting): Sighting | null {
  if (packed === GIVEN_UP) return { reached: 1, changed: 1, givenUp: true };
  if (packed === UNREACHED) return { reached: 0, changed: 0 };
  return packed === null ? null : { reached: 1, changed: packed };
}
