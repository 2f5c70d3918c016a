// What a comparison of two versions gives. Plain JSON.
import type { Change } from '../../kernel/comparison/changes';
import type { Both, Edit, Versions } from '../../kernel/comparison/versions';
import type { Drawing } from '../../kernel/drawing';

/** Words for people. `summary` is plain, and `marked` has the user's own text between backticks. */
export interface Sentence {
  summary: string;
  marked: string;
}

export const sentenceOf = (marked: string): Sentence => ({ summary: marked.replaceAll('`', ''), marked });

/** A scenario that shows a difference. */
export type Witness =
  /** One of the user's. `file` is absent if it was given as lines. */
  | { given: string; file?: string }
  /** One text for both versions, or one for each. `aligned` plays on both of `Versions.sources`. */
  | { name: string; text: string; apart?: Both<string>; aligned: string };

export interface Difference extends Sentence {
  /** The id of the part where it shows. */
  node: string;
  place: string;
  /** A `finding` is one of `scan`. */
  kind: 'output' | 'error' | 'finding' | 'debug';
  /** The ids of the edited parts that its scenario passes on the way. */
  causes: string[];
  /** The input of a bad day that it takes, such as "a restart". */
  needs: string[];
  /** Of a finding: what would mend it. */
  cure?: string;
  /** Absent for a finding that takes no run. */
  witness?: Witness;
}

export interface EditReport extends Pick<Edit, 'place' | 'change' | 'settings'> {
  node: string;
  reached: boolean;
  /** Why it was not reached, or why a run cannot show all that it does. */
  note?: string;
}

/** What one output did over all of the user's scenarios. */
export interface Total extends Sentence {
  node: string;
  place: string;
  messages: Both<number>;
}

export interface History {
  scenarios: number;
  /** Their lengths together, in milliseconds. */
  duration: number;
  /** Of the outputs that differ. */
  totals: Total[];
  /** How many outputs gave something, and the same in both versions. */
  unchanged: number;
}

export interface Comparison {
  /** Real outputs first, and debug parts last. */
  differences: Difference[];
  edited: EditReport[];
  /** The versions are the same but for what cannot bear on a run, so nothing had to be tried. */
  proved: boolean;
  tries: number;
  /** The ids of the parts that an edit's messages can come to. */
  affected: string[];
  /** Of those. */
  coverage: { reached: number; total: number };
  history?: History;
  /** What each ran on, where that is not the same. */
  runtimes?: Both<string>;
  drawings?: Both<Drawing>;
  notes: string[];
  warnings: string[];
}

/** Of versions that have no edit. */
export const provedTheSame = (): Comparison => ({
  ...{ differences: [], edited: [], proved: true, tries: 0 },
  ...{ affected: [], coverage: { reached: 0, total: 0 }, notes: [], warnings: [] },
});

export function whereOf(
  { element, mishap }: Change,
  { parts }: Versions,
): Pick<Difference, 'node' | 'place' | 'kind'> {
  const { place = 'The flow', role } = parts.get(element) ?? {};
  return { node: element, place, kind: mishap ? 'error' : role === 'debug' ? 'debug' : 'output' };
}

const RANKS = { output: 0, error: 1, finding: 2, debug: 3 };

export const byKind = (one: Pick<Difference, 'kind'>, other: Pick<Difference, 'kind'>): number =>
  RANKS[one.kind] - RANKS[other.kind];
