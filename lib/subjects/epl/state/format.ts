// What `save` gives. It is plain JSON.

/** It goes up, with a migration, whenever a part's `persist` changes what it hands to the archive. */
export const STATE_VERSION = 1;

/** A value that JSON has, or `[place]` for an object, or `[tag]` for one of `SPECIALS`, or `["123"]` for a bigint. */
export type Token = null | boolean | number | string | [number | string];

export const SPECIALS = new Map<string, undefined | number>([
  ['undefined', undefined],
  ['NaN', NaN],
  ['Infinity', Infinity],
  ['-Infinity', -Infinity],
  ['-0', -0],
]);

/** Its kind, and then its items. A number is the place of a shape, whose values follow. */
export type StoredObject = [kind: 'array' | 'map' | 'set' | number, ...items: Token[]];

export interface Shape {
  names: string[];
  /** The type's name, for an event of a subtype. */
  subtype?: string;
  /** Whether one more value follows: the event as it was sent. */
  asSent?: true;
}

export interface StoredStatement {
  name: string;
  /** Of its text, and of the text of all that it is built on. */
  digest: string;
  /** For each of its context's partitions, the partition's id and what the parts handed to the archive. */
  partitions: [id: number, tokens: Token[]][];
}

export interface EngineState {
  version: number;
  time: number;
  statements: StoredStatement[];
  /** Each is here once, however many statements keep it. */
  objects: StoredObject[];
  shapes: Shape[];
}

/** Its statements and objects go on from those of the pieces before it. */
export type StatePiece = Partial<EngineState>;

export const emptyState = (): EngineState => ({
  version: 0,
  time: 0,
  statements: [],
  objects: [],
  shapes: [],
});

export function addPiece(
  state: EngineState,
  { statements = [], objects = [], ...rest }: StatePiece,
): EngineState {
  for (const statement of statements) state.statements.push(statement);
  for (const object of objects) state.objects.push(object);
  return Object.assign(state, rest);
}
