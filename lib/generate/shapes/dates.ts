import { DateTime } from 'luxon';
import { below } from '../../base/random/draws';
import { type Shape } from '../shape';
import type { DatePattern } from '../../base/text/date-pattern';

export const DATE_UNITS = ['millisecond', 'second', 'minute', 'hour', 'day', 'month', 'year'] as const;
export type DateUnit = (typeof DATE_UNITS)[number];

export const ANY_TIME: [number, number] = [Date.UTC(1900, 0, 1), Date.UTC(2101, 0, 1) - 1];

/** A random instant, from 1900 to 2100 unless a range is given. */
export function dates(pattern: DatePattern, range?: [number, number]): Shape {
  const [from, to] = range ?? ANY_TIME;
  // The last day, or whatever the pattern's least part is, counts whole.
  const least = [1, 1000, 60_000, 3_600_000, 86_400_000].find(
    (span) => pattern.format(to + span) !== pattern.format(to),
  );
  const end = to + (least ?? 86_400_000);
  return {
    size: pattern.size,
    draw: ({ random }) => pattern.format(from + below(random, end - from)),
    allows(value) {
      const instant = typeof value === 'string' ? pattern.parse(value) : undefined;
      return instant !== undefined && (!range || (instant >= from && instant <= to));
    },
    near: () => (range ?? []).map(pattern.format),
  };
}

export function dateSequence(
  pattern: DatePattern,
  begin: number,
  end: number,
  step: number,
  unit: DateUnit,
): Shape {
  const utc = (instant: number): DateTime => DateTime.fromMillis(instant, { zone: 'utc' });
  // Always from the start, so that a short month does not pull the later ones back to the 28th.
  const at = (position: number): string =>
    pattern.format(
      utc(begin)
        .plus({ [unit]: position * step })
        .toMillis(),
    );
  const positionOf = (instant: number): number => utc(instant).diff(utc(begin), unit).get(unit) / step;
  const length = Math.floor(positionOf(end) + 1e-9) + 1;
  const around = (value: unknown): string[] => {
    const instant = typeof value === 'string' ? pattern.parse(value) : undefined;
    const nearest = instant === undefined ? 0 : Math.round(positionOf(instant));
    return [0, nearest - 1, nearest, nearest + 1, length - 1]
      .filter((index) => index >= 0 && index < length)
      .map(at);
  };
  const shape: Shape = {
    size: pattern.size,
    draw: (drawing) => at(drawing.turn(shape) % length),
    allows: (value) => typeof value === 'string' && around(value).includes(value),
    near: around,
  };
  return shape;
}
