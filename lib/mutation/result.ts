import type { Mutant, MutatedSource } from './mutant';

export type MutantStatus =
  'Killed' | 'Timeout' | 'Survived' | 'NoCoverage' | 'CompileError' | 'Ignored' | 'Pending';

/** One cell of the kill matrix: how one scenario told a mutant from the original. */
export interface Detection {
  scenario: string;
  by: 'trace' | 'specification' | 'error' | 'runaway';
  reason: string;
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
}

export interface CampaignResult {
  /** What the user calls the subject: its file, or a tab's label. */
  subject: string;
  oracle: 'trace' | 'specification';
  scenarios: string[];
  sources: Record<string, MutatedSource>;
  results: MutantResult[];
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
