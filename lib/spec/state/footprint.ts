// The memory of a monitor that runs for good. It is counted in parts, and a large value counts as several.
import { getHeapStatistics } from 'node:v8';
import type { Json } from '../../base/input/json';
import { BYTES, weightOf } from '../../base/structures/weight';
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

/** A witness that a state holds on to. `parts` is set only on a large one, and is not enumerable. */
export interface KeptWitness extends Witness {
  parts?: number;
}

/** How many parts all the monitors of this process may have together. */
export function partsInHeap(): number {
  return Math.floor((getHeapStatistics().heap_size_limit * SHARE_OF_HEAP) / PART_BYTES);
}

const partsOf = (bytes: number): number => Math.floor((bytes + PART_BYTES - SMALL_BYTES - 1) / PART_BYTES);

export function partsOfValues(bindings: Bindings): number {
  let bytes = 0;
  for (let entry = bindings; entry; entry = entry.rest) bytes += weightOf(entry.value);
  return partsOf(bytes);
}

/** The witness as a history keeps it: a large event is abridged, and more so if room is short. */
export function keptWitness(witness: Witness, isRoomy: () => boolean): KeptWitness {
  if (weightOf(witness.event, SMALL_BYTES) <= SMALL_BYTES) return witness;
  const hasRoom = isRoomy();
  const kept = { ...witness, event: abridged(witness.event, hasRoom ? WITNESS_BYTES : SMALL_BYTES) };
  return hasRoom ? Object.defineProperty(kept, 'parts', { value: partsOf(weightOf(kept.event)) }) : kept;
}

/** The value, or about `room` bytes of it. Its smallest entries stay whole, as names and ids are among them. */
export function abridged(value: Json, room: number): Json {
  if (typeof value !== 'string' && (typeof value !== 'object' || value === null)) return value;
  if (weightOf(value, room) <= room) return value;
  if (typeof value === 'string')
    return clip(value, Math.max(Math.min(room - BYTES.text, CUT_TEXT_LENGTH), 1));
  const isList = Array.isArray(value);
  const entries = Object.entries(isList ? value.slice(0, MOST_ENTRIES) : value)
    .slice(0, MOST_ENTRIES)
    .map(([key, part]) => ({ key, part, bytes: weightOf(part, room), isKept: false }));
  let left = room - BYTES.object;
  for (const entry of isList ? entries : entries.toSorted((one, other) => one.bytes - other.bytes)) {
    left -= BYTES.slot + entry.key.length;
    if (left < Math.min(entry.bytes, BYTES.object)) break;
    entry.part = abridged(entry.part, left);
    entry.isKept = true;
    left -= weightOf(entry.part);
  }
  const kept = entries.filter(({ isKept }) => isKept);
  return isList ? kept.map(({ part }) => part) : Object.fromEntries(kept.map(({ key, part }) => [key, part]));
}
