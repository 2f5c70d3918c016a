import { InputError } from '../input/input-error';

const UNITS: [spellings: RegExp, milliseconds: number][] = [
  [/^(ms|msecs?|milliseconds?)$/, 1],
  [/^(s|secs?|seconds?)$/, 1000],
  [/^(m|mins?|minutes?)$/, 60_000],
  [/^(h|hrs?|hours?)$/, 3_600_000],
  [/^(d|days?)$/, 86_400_000],
];

/** Reads `500ms`, `30 s`, `1h30m` or `4 days` as milliseconds. A bare number is milliseconds. */
export function parseDuration(text: string): number | undefined {
  const compact = text
    .toLowerCase()
    .replace(/\s+(?=[a-z])|(?<=[a-z])\s+/g, '')
    .trim();
  if (/^\d+(\.\d+)?$/.test(compact)) return Number(compact);
  if (!/^(\d+(\.\d+)?[a-z]+)+$/.test(compact)) return undefined;
  let total = 0;
  for (const [, amount, unit = ''] of compact.matchAll(/([\d.]+)([a-z]+)/g)) {
    const scale = UNITS.find(([spellings]) => spellings.test(unit))?.[1];
    if (scale === undefined) return undefined;
    total += Number(amount) * scale;
  }
  // To the microsecond, so that 1.1s is 1100 and not 1100.0000000000002.
  return Math.round(total * 1000) / 1000;
}

/** The milliseconds that a setting may have, and how to say so. */
export interface DurationRange {
  least: number;
  most: number;
  words: string;
}

/** A setting's milliseconds, if it is a duration in range. */
export function durationIn(written: string | number, range?: DurationRange): number | undefined {
  const milliseconds = parseDuration(String(written));
  if (milliseconds === undefined || !range) return milliseconds;
  return milliseconds >= range.least && milliseconds <= range.most ? milliseconds : undefined;
}

/** The same, but it throws an error that begins with the setting's `name`. */
export function readDuration(written: string | number, name: string, range?: DurationRange): number {
  const milliseconds = durationIn(written, range);
  if (milliseconds !== undefined) return milliseconds;
  throw new InputError(
    `${name} "${written}" is not a duration ${range?.words ?? 'such as 500ms, 30s or 2h'}`,
  );
}

/** Writes milliseconds for people: `250 ms`, `4.25 s`, `2 h 5 min`. */
export function formatDuration(milliseconds: number): string {
  if (milliseconds < 1000) return `${Number(milliseconds.toFixed(3))} ms`;
  const parts: [number, string][] = [
    [Math.floor(milliseconds / 86_400_000), 'd'],
    [Math.floor(milliseconds / 3_600_000) % 24, 'h'],
    [Math.floor(milliseconds / 60_000) % 60, 'min'],
    [Math.round(milliseconds % 60_000) / 1000, 's'],
  ];
  return parts
    .filter(([amount]) => amount > 0)
    .map((part) => part.join(' '))
    .join(' ');
}
