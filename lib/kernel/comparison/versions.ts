// Two versions of a subject, put in the same terms so that one scenario plays on both.
import type { Source } from '../../base/input/files';
import type { Json } from '../../base/input/json';
import type { FieldDifference } from './field-rules';

export const VERSIONS = ['old', 'new'] as const;
export type Version = (typeof VERSIONS)[number];
export type Both<Value> = Record<Version, Value>;

export const both = <Value>(make: (version: Version) => Value): Both<Value> => ({
  old: make('old'),
  new: make('new'),
});

export async function bothAtOnce<Value>(make: (version: Version) => Promise<Value>): Promise<Both<Value>> {
  const [old, now] = await Promise.all([make('old'), make('new')]);
  return { old, new: now };
}

export const otherVersion = (version: Version): Version => (version === 'old' ? 'new' : 'old');

export interface Versions {
  /** As they are to run. A part has the same id in both, and one that a version lacks is there too, and does nothing. */
  sources: Both<Source>;
  /** By id. */
  parts: Map<string, VersionedPart>;
  /** With none, the two are proved to be the same. */
  edits: Edit[];
  /** Whether its text shows that it draws random numbers. */
  usesChance: boolean;
  /** The data of an output, without the text that a harmless edit may change. */
  restate(data: Json): Json;
  incidental(field: FieldDifference): boolean;
}

export interface VersionedPart {
  id: string;
  place: string;
  role?: 'debug' | 'tab';
  /** What the runs of `sources` call it. */
  channels: Both<string>;
  /** The names for it in the user's own files, with the plainest first and its id last. None, where it does not run. */
  names: Both<string[]>;
  /** It is another kind of part in each version, or takes other inputs. */
  isReplaced?: boolean;
  /** The world cannot tell apart what comes out of parts that have the same. */
  outlet: Both<string>;
}

export interface Edit {
  element: string;
  place: string;
  /** What kind of part it is. */
  type: string;
  /** `reordered`: only its place in the file, among parts that may act at the same instant. */
  change: 'added' | 'removed' | 'changed' | 'rewired' | 'reordered';
  /** The names of the settings that differ. */
  settings: string[];
  /** The parts in which it takes effect: itself, or those that use it. */
  at: string[];
  /** A run that reaches any of these points reaches it. */
  reachedBy: string[];
  /** It takes effect as the subject starts, with no message. */
  actsAtStart?: boolean;
  /** Why a run cannot show all that it does. */
  unseen?: string;
}

export const runsIn = (part: VersionedPart | undefined, version: Version): boolean =>
  part === undefined || part.names[version].length > 0;
