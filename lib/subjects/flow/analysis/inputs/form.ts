import { fieldOf, isJsonObject, type Json } from '../../../../base/input/json';
import type { Comparison } from '../../../../kernel/subject/hints';
import type { WorldInput } from '../../../../kernel/subject/world';
import type { Shape } from './shape';

/** How a scenario gives one input. What the flow reads of it is its value, and a line holds that. */
export interface InputForm extends Pick<WorldInput, 'kind' | 'key' | 'label' | 'slots' | 'others' | 'rough'> {
  /** Forms with the same id are one input. */
  id: string;
  /** The node whose channel its lines have. */
  nodeId?: string;
  /** Where the value stands in a line. */
  at?: string[];
  /** The line for a value, if there is more to it than `at`. */
  line?(value: Json): Json;
  /** What the value holds where the flow does not ask for something else. */
  usual?: Json;
  /** The mock makes text of an object, so a line may give the object where the flow parses JSON. */
  takesObjects?: true;
  /** The topic that it is taken to have, which decides the tests of it. */
  topic?: string;
  /** The subscription that it comes by. */
  filter?: string;
  /** The id of the input that its lines are others of, as they cannot hold at the same time. */
  partOf?: string;
  /** Changes what was worked out from the rest. */
  finish?(draft: InputDraft, shape: Shape): void;
}

export interface InputDraft extends WorldInput {
  others: Json[];
  rough: Json[];
  conditions: Comparison[][];
}

export const partAt = (whole: Json | undefined, path: string[]): Json | undefined =>
  path.reduce((part, key) => (Array.isArray(part) ? part[Number(key)] : fieldOf(part, key)), whole);

/** A copy with `part` at that path. Undefined takes it away. */
export function withPart(whole: Json | undefined, [key, ...rest]: string[], part: Json | undefined): Json {
  if (key === undefined) return part ?? null;
  const isGone = rest.length === 0 && part === undefined;
  if (Array.isArray(whole) && Number(key) < whole.length) {
    const index = Number(key);
    return isGone ? whole.slice(0, index) : whole.with(index, withPart(whole[index], rest, part));
  }
  const fields = new Map(Object.entries(isJsonObject(whole) ? whole : {}));
  if (isGone) fields.delete(key);
  else fields.set(key, withPart(fields.get(key), rest, part));
  return Object.fromEntries(fields);
}

/** A value that makes the comparison true. */
export function meeting({ operator, value }: Omit<Comparison, 'path'>): Json {
  if (typeof value === 'number') {
    const step = { '>': 1, '!=': 1, '<': -1 }[operator as string] ?? 0;
    return Number((value + step * (Number.isInteger(value) ? 1 : 0.1)).toPrecision(12));
  }
  if (operator !== '!=') return value;
  return typeof value === 'boolean' ? !value : 'other';
}
