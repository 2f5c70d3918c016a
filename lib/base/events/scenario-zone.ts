// The time zone of a run whose scenario has times with offsets.
import fs from 'node:fs';
import { onFile } from '../input/files';
import { offsetIn, Offsets } from '../time/offsets';
import { parseInstant } from '../time/instant';
import type { Scenario } from './event';

export interface WrittenZone {
  offsets: Offsets;
  /** Undefined if no zone has them all. */
  zone: string | undefined;
}

const MOST_KEPT = 1000;
/** By file. A campaign asks once for each mutant, and the answer takes a reading of the whole scenario. */
const kept = new Map<string, WrittenZone>();

/** What the offsets of a scenario's `times` say. */
export function writtenZone(scenario: Scenario, times: () => Iterable<string>): WrittenZone {
  if ('text' in scenario) return zoneOf(times);
  const { size, mtimeMs } = onFile(scenario.file, () => fs.statSync(scenario.file));
  const key = `${size} ${mtimeMs} ${scenario.file}`;
  const found = kept.get(key) ?? zoneOf(times);
  if (kept.size === MOST_KEPT) kept.clear();
  kept.set(key, found);
  return found;
}

function zoneOf(times: () => Iterable<string>): WrittenZone {
  const offsets = new Offsets();
  let hasWallTimes = false;
  for (const time of times()) {
    const offset = offsetIn(time);
    hasWallTimes ||= offset === undefined && !/z\s*$/i.test(time);
    // Luxon is slow, and needed only for the rarer spellings.
    const instant = offset === undefined ? undefined : Date.parse(time) || parseInstant(time, 'UTC');
    if (instant !== undefined) offsets.add(instant, offset as number);
  }
  const zone = offsets.zone();
  // Times with no offset that are out of order in that zone cannot be its local times.
  return {
    offsets,
    zone: zone && offsets.areLocal && hasWallTimes && !isInOrder(times(), zone) ? 'UTC' : zone,
  };
}

function isInOrder(times: Iterable<string>, zone: string): boolean {
  let previous = -Infinity;
  for (const time of times) {
    const instant = parseInstant(time, zone) ?? previous;
    if (instant < previous) return false;
    previous = instant;
  }
  return true;
}
