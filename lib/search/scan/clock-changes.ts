import { IANAZone } from 'luxon';
import { HOUR, MINUTE } from './steps';

/** Between them, their clocks skip and repeat each hour from 1:00 to 3:00, as most do that change at all. */
const USUAL_ZONES = ['Europe/London', 'Europe/Berlin'];
const YEAR = { start: Date.UTC(2025, 0, 1), days: 365 };

export interface ClockChange {
  zone: string;
  /** The local time that it changes at, as if it were UTC. */
  local: number;
  /** How far it moves, in milliseconds. */
  shift: number;
}

/** The starts and ends of daylight saving in one year. */
export function clockChanges(zone?: string): ClockChange[] {
  return (zone === undefined ? USUAL_ZONES : [zone]).flatMap((name) => {
    const offsetAt = (instant: number): number => IANAZone.create(name).offset(instant) * MINUTE;
    const changes: ClockChange[] = [];
    for (let day = 0; day < YEAR.days; day += 7) {
      let instant = YEAR.start + day * 24 * HOUR;
      const offset = offsetAt(instant);
      const shift = offsetAt(instant + 7 * 24 * HOUR) - offset;
      if (!shift) continue;
      while (offsetAt(instant) === offset) instant += HOUR / 2;
      changes.push({ zone: name, local: instant + offset, shift });
    }
    return changes;
  });
}
