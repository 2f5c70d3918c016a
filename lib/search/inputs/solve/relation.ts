import type { Json } from '../../../base/input/json';

/** What the part must be for the run to get `value`. Undefined if it cannot give that. */
export type Writer = (value: Json) => Json | undefined;

/** One way in which a value of a run may follow from a part of its script. */
export type Relation = [likeness: number, write: Writer];

/** The weight of each way in which a value can follow from a part. */
export const LIKENESS = {
  same: 6,
  respelled: 5,
  piece: 4,
  inside: 2.5,
  counted: 1.5,
  computed: 0.5,
  none: -1,
};

export const LONGEST_LIST = 300;

export const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));
