import { IANAZone } from 'luxon';
import { memoized } from '../../base/structures/memo';

const HOUR = 3_600_000;
const YEAR = { from: Date.UTC(2024, 0, 1), to: Date.UTC(2025, 0, 1) };

/** The instants in one year at which a zone's clocks are put forward or back, to within an hour. */
export const clockChanges = memoized((timezone: string): number[] => {
  const zone = IANAZone.create(timezone);
  const within = (from: number, to: number, step: number): number[] =>
    Array.from({ length: (to - from) / step }, (_, at) => from + (at + 1) * step).filter(
      (instant) => zone.offset(instant) !== zone.offset(instant - step),
    );
  return within(YEAR.from, YEAR.to, 24 * HOUR).flatMap((day) => within(day - 24 * HOUR, day, HOUR));
});
