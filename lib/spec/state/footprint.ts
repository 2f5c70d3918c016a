// The memory of a monitor that runs for good. It is counted in parts, and a large value counts as several.
import { getHeapStatistics } from 'node:v8';
import type { Json } from '../../base/input/json';
import { clip } from '../../base/text/clip';
import type { Witness } from '../contract';
import type { Bindings } from '../values/bindings';

/** The most that a part takes, with its share of the small events in its instance's history. */
const PART_BYTES = 1000;
/** A value up to this size is paid for by the part that holds it. */
const SMALL_BYTES = 300;
const WITNESS_BYTES = 2300;
const SHARE_OF_HEAP = 1 / 4;
const CUT_TEXT_LENGTH = 100;
const MOST_ENTRIES = 50;
const OBJECT_BYTES = 32;

/** A witness that a state holds on to. `parts` is set only on a large one, and is not enumerable. */
export interface KeptWitness extends Witness {
  parts?: number;
}

/** How many parts all the monitors of this process may have together. */
export function partsInHeap(): number {
  return Math.floor((getHeapStatistics().heap_size_limit * SHARE_OF_HEAP) / PART_BYTES);
}

/** About the bytes that a value takes in memory. Counting stops once it is past `enough`. */
export function weigh(value: unknown, enough = Infinity): number {
  if (typeof value === 'string') return 16 + value.length;
  if (typeof value !== 'object' || value === null) return 8;
  let total = OBJECT_BYTES;
  if (Array.isArray(value)) {
    for (let at = 0; at < value.length && total <= enough; at++)
      total += 8 + weigh(value[at], enough - total);
    return total;
  }
  for (const key in value) {
    total += 8 + key.length + weigh((value as Record<string, unknown>)[key], enough - total);
    if (total > enough) break;
  }
  return total;
}

const partsOf = (bytes: number): number => Math.floor((bytes + PART_BYTES - SMALL_BYTES - 1) / PART_BYTES);

export function partsOfValues(bindings: Bindings): number {
  let bytes = 0;
  for (let entry = bindings; entry; entry = entry.rest) bytes += weigh(entry.value);
  return partsOf(bytes);
}

/** The witness as a history keeps it: a large event is abridged, and more so if room is short. */
export function keptWitness(witness: Witness, isRoomy: () => boolean): KeptWitness {
  if (weigh(witness.event, SMALL_BYTES) <= SMALL_BYTES) return witness;
  const hasRoom = isRoomy();
  const kept = { ...witness, event: abridged(witness.event, hasRoom ? WITNESS_BYTES : SMALL_BYTES) };
  return hasRoom ? Object.defineProperty(kept, 'parts', { value: partsOf(weigh(kept.event)) }) : kept;
}

/** The value, or about `room` bytes of it. Its smallest entries stay whole, as names and ids are among them. */
export function abridged(value: Json, room: number): Json {
  if (typeof value !== 'string' && (typeof value !== 'object' || value === null)) return value;
  if (weigh(value, room) <= room) return value;
  if (typeof value === 'string') return clip(value, Math.max(Math.min(room - 16, CUT_TEXT_LENGTH), 1));
  const isList = Array.isArray(value);
  const entries = Object.entries(isList ? value.slice(0, MOST_ENTRIES) : value)
    .slice(0, MOST_ENTRIES)
    .map(([key, part]) => ({ key, part, bytes: weigh(part, room), isKept: false }));
  let left = room - OBJECT_BYTES;
  for (const entry of isList ? entries : entries.toSorted((one, other) => one.bytes - other.bytes)) {
    left -= 8 + entry.key.length;
    if (left < Math.min(entry.bytes, OBJECT_BYTES)) break;
    entry.part = abridged(entry.part, left);
    entry.isKept = true;
    left -= weigh(entry.part);
  }
  const kept = entries.filter(({ isKept }) => isKept);
  return isList ? kept.map(({ part }) => part) : Object.fromEntries(kept.map(({ key, part }) => [key, part]));
}
