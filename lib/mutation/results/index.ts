import type { Killers } from './killers';
import type { Mark } from '../marks';
import type { Drawing } from '../../kernel/drawing';
import type { Failure } from '../../kernel/judge';
import type { Mutant, MutatedSource } from '../../kernel/subject/mutant';
import type { StrategyName } from '../strategies';

export type MutantStatus =
  'Killed' | 'Timeout' | 'Survived' | 'NoCoverage' | 'CompileError' | 'Ignored' | 'Pending';

/** How far a mutant got in one scenario. `reached` also stands for a survivor whose values were not watched. */
export type Grade = 'unreached' | 'reached' | 'changed' | 'killed';

/** How one scenario told a mutant from the original. */
export interface Detection extends Failure {
  scenario: string;
}

export interface MutantResult {
  mutant: Mutant;
  status: MutantStatus;
  /** The names of the scenarios that reach the mutant. */
  coveredBy: string[];
  /** The first only, unless the campaign filled the whole matrix. */
  detections: Detection[];
  /** How many scenarios ran on the mutant. */
  testsCompleted: number;
  /** Its row of the kill matrix, by scenario. Null where it is not known whether the scenario kills it. */
  grades: (Grade | null)[];
  /** The user marked it as equivalent. It is `Ignored` unless a scenario killed it. */
  mark?: { note: string };
}

export interface SearchRecord {
  strategy: StrategyName;
  seed: number;
  /** The most mutants that could run, if there was a budget. */
  budget?: number;
  /** The ids of the mutants, in the order that the strategy took them. */
  order: string[];
  /** A time limit made the order of `all` random. */
  shuffled?: true;
  /** Time ran out, or the campaign was interrupted. `fair`: those that ran are a random sample of those that need a run. */
  stopped?: { fair: boolean };
}

/** Of the verdicts of one mutant on one scenario. */
export interface Reuse {
  reused: number;
  total: number;
  /** Why nothing is kept, if so. It may be learnt as the campaign ends. */
  obstacle?: string;
}

/** A digest of each thing that results rest on, under the words that a message uses for it. */
export type Identity = Record<string, string>;

/** One of `count` parts of a campaign, numbered from 1. */
export interface Shard {
  index: number;
  count: number;
}

export interface ShardRecord extends Shard {
  identity: Identity;
  /** The least score that was asked of the whole campaign. */
  minScore?: number;
}

export interface CampaignResult {
  /** The subject's file. */
  subject: string;
  /** What the page calls it, if not by that name alone. */
  title?: string;
  /** Milliseconds since 1970. Only the editor's campaigns have it, as a report on disk must repeat exactly. */
  finishedAt?: number;
  oracle: 'trace' | 'specification';
  scenarios: string[];
  sources: Record<string, MutatedSource>;
  results: MutantResult[];
  search: SearchRecord;
  /** The results are of the parts edited since this revision only. `edited` counts them, unless the whole file is new. */
  since?: { revision: string; edited?: number; otherMutants: number };
  /** The elements that are there but did not run. */
  leftOut?: string[];
  /** The marks whose mutant is gone. */
  staleMarks?: Mark[];
  drawing?: Drawing;
  /** How much came from earlier campaigns, if a cache was in use. The reports leave it out. */
  reuse?: Reuse;
  /** What a search for scenarios that kill the survivors found, if there was one. */
  killers?: Killers;
  /** The ids of the mutants whose fault a scenario named by its type, if that was looked for. */
  diagnosed?: string[];
  /** Which part of a campaign this is, if it is a part. The other shards' mutants are `Pending`. */
  shard?: ShardRecord;
  /** What it ran on, such as `Node-RED 4.1.0`. */
  runtime?: string;
  /** How the subject ran, such as what was mocked. */
  notes?: string[];
  /** What the reader must know to trust the score, such as logic that a stand-in replaced. */
  warnings: string[];
}

export interface Tally {
  counts: Record<MutantStatus, number>;
  detected: number;
  undetected: number;
  /** Per cent; undefined when no mutant counts. */
  score: number | undefined;
}

export function tally(results: readonly MutantResult[]): Tally {
  const counts = {
    Killed: 0,
    Timeout: 0,
    Survived: 0,
    NoCoverage: 0,
    CompileError: 0,
    Ignored: 0,
    Pending: 0,
  };
  for (const { status } of results) counts[status] += 1;
  const detected = counts.Killed + counts.Timeout;
  const undetected = counts.Survived + counts.NoCoverage;
  const scored = detected + undetected;
  return { counts, detected, undetected, score: scored === 0 ? undefined : (100 * detected) / scored };
}
