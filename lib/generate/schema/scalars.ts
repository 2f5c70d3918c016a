import RandExp from 'randexp';
import { approximate, longDigits } from '../../base/input/long-integer';
import { below } from '../../base/random/draws';
import { messageOf } from '../../base/input/input-error';
import type { JsonObject } from '../../base/input/json';
import { LIMITS } from '../definition';
import { type Shape } from '../shape';
import { datePattern } from '../../base/text/date-pattern';
import { dates } from '../shapes/dates';
import { floorDivide, placesOf, toUnits } from '../shapes/decimal';
import { defaultPlaces, numbers } from '../shapes/numbers';
import { LETTERS, words } from '../shapes/text';
import { linearRegExp } from './validator';

export type Fail = (reason: string, keyword?: string) => never;

/** How wide a range is taken to be when it has no end, or only one. */
const OPEN_SPAN = 100;
const USUAL_LENGTH = 10;
const RECENT_YEARS: [number, number] = [Date.UTC(2020, 0, 1), Date.UTC(2030, 0, 1) - 1];
const DATE_FORMATS = new Map(
  Object.entries({ 'date-time': "yyyy-MM-dd'T'HH:mm:ssX", date: 'yyyy-MM-dd', time: 'HH:mm:ssX' }),
);
// Addresses come from the ranges that are kept for examples.
const FORMAT_PATTERNS = new Map(
  Object.entries({
    uuid: '^[0-9a-f]{8}-[0-9a-f]{4}-4[0-9a-f]{3}-[89ab][0-9a-f]{3}-[0-9a-f]{12}$',
    email: '^[a-z]{3,8}@example\\.com$',
    hostname: '^[a-z]{3,8}\\.example\\.com$',
    uri: '^https://example\\.com/[a-z]{3,8}$',
    ipv4: '^192\\.0\\.2\\.(1[0-9]|[1-9])?[0-9]$',
    ipv6: '^2001:db8::[1-9a-f][0-9a-f]{0,3}$',
    duration: '^PT[1-9][0-9]?[HMS]$',
  }),
);

export const numberIn = (schema: JsonObject, keyword: string): number | undefined =>
  typeof schema[keyword] === 'number' || longDigits(schema[keyword])
    ? Number(approximate(schema[keyword]))
    : undefined;

export function numberShape(schema: JsonObject, isInteger: boolean, fail: Fail): Shape {
  const [least, above, most, under] = ['minimum', 'exclusiveMinimum', 'maximum', 'exclusiveMaximum'].map(
    (keyword) => longDigits(schema[keyword]) ?? numberIn(schema, keyword),
  );
  const multiple = numberIn(schema, 'multipleOf');
  const stated = [least, above, most, under].filter((end) => end !== undefined).map(String);
  const span = Math.max(OPEN_SPAN, 10 * (multiple ?? 0));
  const places = multiple
    ? placesOf(String(multiple))
    : isInteger
      ? 0
      : defaultPlaces(...stated, ...(stated.length < 2 ? [String(span)] : []));
  if (places > LIMITS.precision)
    fail(`"multipleOf" has more than ${LIMITS.precision} decimals`, 'multipleOf');
  const units = (value: number | string, rounding: 'up' | 'down'): bigint =>
    toUnits(String(value), places, rounding);
  const stride = multiple ? units(multiple, 'down') : 1n;
  const one = units(1, 'down');
  const step = isInteger ? (stride / greatestDivisor(stride, one)) * one : stride;

  const lows = [
    least === undefined ? [] : units(least, 'up'),
    above === undefined ? [] : units(above, 'down') + 1n,
  ].flat();
  const highs = [
    most === undefined ? [] : units(most, 'down'),
    under === undefined ? [] : units(under, 'up') - 1n,
  ].flat();
  const floor = lows.length > 0 ? lows.reduce((a, b) => (a > b ? a : b)) : undefined;
  const ceiling = highs.length > 0 ? highs.reduce((a, b) => (a < b ? a : b)) : undefined;
  const gridOf = (reach: bigint, usualLow: bigint): Shape => {
    const from = floor ?? (ceiling !== undefined && ceiling <= usualLow ? ceiling - reach : usualLow);
    const low = -floorDivide(-from, step) * step;
    const high = floorDivide(ceiling ?? (from > 0n ? from : 0n) + reach, step) * step;
    if (low > high) fail('no number is within these limits');
    return numbers({ low, high, step, places }, { quoted: false });
  };
  const usual = gridOf(units(span, 'down'), 0n);
  if (floor !== undefined && ceiling !== undefined) return usual;

  // Past an open end, values are allowed and can be aimed at, though none is drawn there.
  const far = units(Math.max(span, 1e15), 'down');
  const open = gridOf(far, -far);
  return {
    ...open,
    draw: usual.draw,
    near(target) {
      const beyond = typeof target === 'number' ? [target - span, target, target + span] : [];
      return [
        ...(usual.near?.(target) ?? []),
        ...beyond.flatMap((value) => open.near?.(value).slice(1, -1) ?? []),
      ];
    },
  };
}

const greatestDivisor = (a: bigint, b: bigint): bigint => (b === 0n ? a : greatestDivisor(b, a % b));

/** For all the patterns of one event. A character from a set takes one step. */
const MAX_PATTERN_STEPS = 2 * LIMITS.event;
const PATTERN_WORK = {};

export function stringShape(schema: JsonObject, fail: Fail): Shape {
  const shortest = numberIn(schema, 'minLength') ?? 0;
  const longest = numberIn(schema, 'maxLength') ?? Infinity;
  if (shortest > longest) fail('"minLength" is above "maxLength"', 'minLength');
  const fits = (value: unknown): value is string =>
    typeof value === 'string' && [...value].length >= shortest && [...value].length <= longest;
  const format = String(schema.format);
  const dateFormat = DATE_FORMATS.get(format);
  const pattern = typeof schema.pattern === 'string' ? schema.pattern : FORMAT_PATTERNS.get(format);
  if (pattern !== undefined)
    return matching(pattern, Math.max(shortest, Math.min(longest, USUAL_LENGTH)), fits, fail);
  if (dateFormat) {
    const spelling = datePattern(dateFormat, fail);
    return format === 'time'
      ? dates(spelling)
      : { ...dates(spelling, RECENT_YEARS), allows: dates(spelling).allows };
  }
  const usual = words(
    LETTERS.toLowerCase(),
    Math.min(longest, shortest || 1),
    Math.min(longest, shortest + USUAL_LENGTH),
  );
  return { ...usual, allows: fits };
}

function matching(
  pattern: string,
  repeats: number,
  fits: (value: unknown) => value is string,
  fail: Fail,
): Shape {
  const attempt = <Value>(make: () => Value): Value => {
    try {
      return make();
    } catch (error) {
      return fail(`this pattern cannot be used: ${messageOf(error)}`, 'pattern');
    }
  };
  const regExp = attempt(() => linearRegExp(pattern));
  const writer = attempt(() => new RandExp(pattern));
  writer.max = repeats;
  let work = { steps: 0 };
  // Nested repeats multiply, and so do lists of texts. This is called for each part of a text.
  const internals = writer as unknown as { _gen(...args: unknown[]): string };
  const write = internals._gen.bind(writer);
  internals._gen = (...args) => {
    if (++work.steps > MAX_PATTERN_STEPS) fail('this pattern gives texts that are too long', 'pattern');
    return write(...args);
  };
  return {
    size: pattern.length * repeats,
    draw(drawing) {
      work = drawing.perEvent(PATTERN_WORK, () => ({ steps: 0 }));
      writer.randInt = (least, most) => least + below(drawing.random, most - least + 1);
      let text = writer.gen();
      for (let tries = 1; tries < 20 && !fits(text); tries += 1) text = writer.gen();
      return text;
    },
    allows: (value) => fits(value) && regExp.test(value),
  };
}
