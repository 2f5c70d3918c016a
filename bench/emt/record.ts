// What the study stores of a subject: enough to replay any strategy on any of its suites.
import fs from 'node:fs';
import path from 'node:path';
import type { Candidate } from '../../lib/mutation/strategies';
import type { Sighting } from '../../lib/mutation/subject';

const FOLDER = path.resolve(__dirname, '../../../bench/emt/records');

export interface ScenarioRecord {
  name: string;
  suite: string;
  /** Milliseconds of the run that watches the mutants' values. */
  watchTime: number;
}

/** One mutant in one scenario. */
export interface Cell {
  killed: boolean;
  /** Milliseconds. */
  time: number;
  sighting: Sighting | null;
}

export interface MutantRecord extends Omit<Candidate, 'sightings'> {
  /** By scenario; none if the mutant is set aside. */
  cells: Cell[];
}

export interface SubjectRecord {
  scenarios: ScenarioRecord[];
  mutants: MutantRecord[];
}

type PackedCell = [killed: number, time: number, reached?: number, changed?: number];
type PackedMutant = [
  operator: string,
  element: string,
  site: string,
  replacement: string,
  ...cells: PackedCell[],
];

const fileOf = (id: string): string => path.join(FOLDER, `${id}.jsonl`);

export const isStored = (id: string): boolean => fs.existsSync(fileOf(id));

/** A line of scenarios, and then a line for each mutant. */
export function storeRecord(id: string, { scenarios, mutants }: SubjectRecord): void {
  const rows = mutants.map(({ operator, element, site, replacement = '', cells }): PackedMutant => [
    operator,
    element,
    site,
    replacement,
    ...cells.map(pack),
  ]);
  fs.mkdirSync(FOLDER, { recursive: true });
  fs.writeFileSync(fileOf(id), [scenarios, ...rows].map((line) => `${JSON.stringify(line)}\n`).join(''));
}

export function readRecord(id: string): SubjectRecord {
  const lines = fs.readFileSync(fileOf(id), 'utf8').trim().split('\n');
  const [scenarios, ...rows] = lines.map((line): unknown => JSON.parse(line)) as [
    ScenarioRecord[],
    ...PackedMutant[],
  ];
  const mutants = rows.map(([operator, element, site, replacement, ...cells]) => ({
    operator,
    element,
    site,
    replacement,
    setAside: cells.length === 0,
    cells: cells.map(unpack),
  }));
  return { scenarios, mutants };
}

function pack({ killed, time, sighting }: Cell): PackedCell {
  return sighting ? [Number(killed), time, sighting.reached, sighting.changed] : [Number(killed), time];
}

function unpack([killed, time, reached, changed = 0]: PackedCell): Cell {
  const sighting = reached === undefined ? null : { reached, changed };
  return { killed: killed === 1, time, sighting };
}
