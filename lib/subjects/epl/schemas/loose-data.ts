// Copies a user's data where no schema says what it should be.
import { types } from 'node:util';
import { fromTagged } from '../../../base/events/tagged';
import type { Json } from '../../../base/input/json';
import { fitsLong, narrowed } from '../values/numbers';
import { setProperty } from '../values/records';
import type { EplEvent, Value } from '../types';
import { BYTES, intake } from '../values/intake';

const MAX_DEPTH = 100;
const MAX_VALUES = 1_000_000;
const TAGS = new Set(['$bigint', '$number', '$date', '$buffer']);

/** Data that cannot be read. The path to it is filled in on the way out. */
export class Misfit extends Error {
  path = '';

  within(step: string): this {
    this.path = step + this.path;
    return this;
  }
}

// Shared parts can make a small object stand for a vast tree, so each event has a budget.
let budget = MAX_VALUES;

export function startEvent(): void {
  budget = MAX_VALUES;
}

export function spend(values: number): void {
  intake.bytes += BYTES.object + values * BYTES.number;
  budget -= values;
  if (budget < 0) throw new Misfit(`makes the event hold more than ${MAX_VALUES} values`);
}

export function looseValue(data: unknown, depth = 0): Value {
  switch (typeof data) {
    case 'string':
      intake.bytes += data.length;
      return data;
    case 'boolean':
      return data;
    case 'number':
      return data + 0;
    case 'bigint':
      return fitsLong(data) ? narrowed(data) : Number(data);
    case 'object':
      return data === null ? null : looseObject(data, depth);
    default:
      return null;
  }
}

// `types` and not `instanceof`, because function nodes make their values in another realm.
function looseObject(data: object, depth: number): Value {
  if (depth >= MAX_DEPTH) throw new Misfit(`contains itself, or is nested more than ${MAX_DEPTH} deep`);
  const items = itemsOf(data);
  if (items) return Array.from(items, (item) => looseValue(item, depth + 1));
  if (types.isDate(data)) return Number.isNaN(data.getTime()) ? null : data.getTime();
  const untagged = withoutTag(data);
  return untagged === data ? looseRecord(data, depth) : looseValue(untagged, depth);
}

/** The members of an array, a Buffer or a Set. */
export function itemsOf(data: unknown): Iterable<unknown> | undefined {
  if (!Array.isArray(data) && !types.isTypedArray(data) && !types.isSet(data)) return undefined;
  spend('size' in data ? data.size : data.length);
  return data;
}

function withoutTag(data: object): unknown {
  const [name = '', other] = Object.keys(data);
  if (other !== undefined || !TAGS.has(name) || typeof Object.values(data)[0] !== 'string') return data;
  const value = fromTagged(data as Json, BigInt);
  return typeof value === 'object' && value !== null && name in value ? data : value;
}

export function looseRecord(data: object, depth = 0): EplEvent {
  const record: EplEvent = {};
  const source = (types.isMap(data) ? Object.fromEntries(data) : data) as Record<string, unknown>;
  const names = Object.keys(source);
  spend(names.length);
  for (const name of names) {
    const value = source[name];
    if (value === undefined) continue;
    try {
      setProperty(record, name, looseValue(value, depth + 1));
    } catch (thrown) {
      throw thrown instanceof Misfit && depth === 0 ? thrown.within(`.${name}`) : thrown;
    }
  }
  return record;
}
