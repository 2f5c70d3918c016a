import type { RunSettings, TraceEvent } from '../../base/events/event';
import type { Source } from '../../base/input/files';
import type { TraceComparison } from '../comparison/difference';
import type { Capabilities } from './capabilities';
import type { Mutant, MutantList } from './mutant';
import type { Run } from './run';

export * from './capabilities';
export type * from './run';

/** All that a worker needs to rebuild a subject. Plain JSON. */
export interface SubjectDescription<Options = unknown> {
  kind: string;
  source: Source;
  options: Options;
}

/** What is tested. Campaigns, workers and reports know this and nothing of flows. */
export interface Subject {
  run: Run;
  /** Starts a comparison by this subject's idea of when two traces are the same, which may be laxer for a variant's. */
  compare(expected: Iterable<TraceEvent>, settings: RunSettings, variant?: Variant): TraceComparison;
  mutants(): MutantList;
  readonly capabilities: Capabilities;
}

/** The user's edit of a subject. It may need another runtime or other packages, so it runs in workers of its own. */
export interface Revision extends Pick<Mutant, 'id' | 'place' | 'element' | 'description' | 'reachedBy'> {
  subject: SubjectDescription;
}

/** Any other version of a subject. */
export type Variant = Mutant | Revision;

export const isRevision = (variant: Variant | undefined): variant is Revision =>
  variant !== undefined && 'subject' in variant;

export const asMutant = (variant: Variant | undefined): Mutant | undefined =>
  isRevision(variant) ? undefined : variant;
