import type { Json } from '../../base/input/json';

/** A text that mutants are shown as edits of. A flow has one or more for each node. */
export interface MutatedSource {
  /** A highlighting hint for the report, such as `javascript` or `json`. */
  language: string;
  text: string;
}

/** A subject with one fault. Plain JSON, so that it can travel to a worker. */
export interface Mutant {
  /** The same from run to run, and unchanged by edits elsewhere in the subject. */
  id: string;
  /**
   * What a mark knows it by, from the closest to the loosest; by default its id. Mutants that differ only in their order
   * share these, and edits elsewhere keep them.
   */
  likeness?: string[];
  operator: string;
  /** Where a person would look, such as `Heating › thermostat`. */
  place: string;
  /** The part of the subject that holds the fault, such as a node's id. */
  element: string;
  /** Mutants of one operator with the same site are variants of one fault. The default is the span of the diff. */
  site?: string;
  /** Such as "`> 160` became `>= 160`". */
  description: string;
  /** The diff: in `sources[source]`, the characters from `start` up to `end` become `replacement`. */
  source: string;
  start: number;
  end: number;
  replacement: string;
  /** Why this is not a valid subject, if it is not. */
  invalid?: string;
  /** A proof that it behaves as the original does, if there is one. */
  equivalent?: string;
  /** A run of the original that reaches none of these points cannot reach the mutant. Absent: any run can. */
  reachedBy?: string[];
  /** How to apply the fault. Only the subject reads it. */
  change: Json;
}

export interface MutantList {
  sources: Record<string, MutatedSource>;
  mutants: Mutant[];
  /** The elements that are there but do not run, and so have no mutants. */
  leftOut?: string[];
  /** What the user should know of the list, such as that it is a sample. */
  notes?: string[];
}
