// A live model's objects and links, as they are stored between runs.
import { InputError } from '../../../base/input/input-error';
import { isJsonObject } from '../../../base/input/json';
import { record, shapeCheck } from '../../../base/input/schema';
import type { CollectionKind } from '../syntax/tree';

export const KEPT_VERSION = 1;

/** Says its own type, since a declared one may be wider, or may have been edited since. */
export type KeptValue =
  | null
  | boolean
  | number
  | string
  | { number: string }
  | { enum: string; literal: string }
  | { object: number; class: string; name: string }
  | { collection: CollectionKind; items: KeptValue[] }
  | { parts: Record<string, KeptValue>; class?: string };

export interface KeptObject {
  name: string;
  class: string;
  attributes: Record<string, KeptValue>;
  /** Of its state machines. */
  states?: Record<string, KeptValue>;
}

export interface KeptLink {
  association: string;
  objects: number[];
  qualifiers?: KeptValue[][];
  /** Of an association class. */
  object?: number;
}

/** Objects and links are filed, and refer to each other, by serial number. */
export interface KeptState {
  version: typeof KEPT_VERSION;
  /** The highest serial number that was given out. */
  last: number;
  objects: Record<number, KeptObject>;
  links: Record<number, KeptLink>;
}

const [SERIAL, TEXT, TABLE] = [{ type: 'integer' }, { type: 'string' }, { type: 'object' }];

function checkOf<Shape>(schema: object): (stored: unknown) => Shape {
  const check = shapeCheck<Shape>(schema);
  return (stored) => check(stored, () => undefined);
}

// The entries are checked one by one, so that a large state can be read in slices.
const checkTables = checkOf<KeptState>(
  record({ version: { enum: [KEPT_VERSION] }, last: SERIAL, objects: TABLE, links: TABLE }),
);
export const checkObject = checkOf<KeptObject>(
  record({ name: TEXT, class: TEXT, attributes: TABLE }, { states: TABLE }),
);
export const checkLink = checkOf<KeptLink>(
  record(
    { association: TEXT, objects: { type: 'array', items: SERIAL } },
    { qualifiers: { type: 'array', items: { type: 'array' } }, object: SERIAL },
  ),
);

export function checkState(stored: unknown): KeptState {
  if (isJsonObject(stored) && Number(stored.version) > KEPT_VERSION)
    throw new InputError('a newer Shakedown stored them; update the package');
  return checkTables(stored);
}
