// What a run shows of the input that would have taken it further.
import type { Json } from '../../base/input/json';
import type { Comparison } from './hints';
import type { WorldInput } from './world';

/** Something that a run came near to, and did not do. */
export interface Clue {
  /** The same in every run. A run that does it has this among the points that it reached. */
  goal: string;
  element: string;
  /** In the user's words, such as "`payload.level > 30` was never true". */
  text: string;
  /** Of the nearest miss: above zero, and less for nearer. */
  distance: number;
  /** When that was, in milliseconds of the run. */
  time: number;
  need: Need;
  /** Where in the subject's memory the value may be from, which another run may have `Stored`. */
  keys?: string[];
}

/** Something that a run left in the subject's memory, for other parts to read. */
export interface Stored {
  key: string;
  element: string;
  /** The last, if it is a plain value. */
  value?: Json;
}

/** Stands in a need for a part of a value that was too large to give. */
export const CUT = '…';

/** Stands in a need's `path` for a name that is not known. A path that starts with it does not start at an event's data. */
export const ANY_NAME = '*';

export type Need =
  /** `path`: the last names by which the subject got `actual`, where its text shows them. */
  | {
      kind: 'comparison';
      operator: Comparison['operator'];
      actual?: Json;
      wanted: Json;
      path?: string[];
      /** `wanted` is only one of the texts that a pattern matches. */
      isSample?: boolean;
    }
  /** `owner` had nothing at `missing`. */
  | { kind: 'member'; owner?: Json; missing: string[]; path?: string[] }
  /** The subject asked of `actual` what only something like `sample` can do. */
  | { kind: 'form'; actual?: Json; sample: Json; path?: string[] }
  /** The subject asked the world for something that the scenario had not given. */
  | { kind: 'input'; input: WorldInput };
