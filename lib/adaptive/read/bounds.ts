// The numbers of one test: its bounds, and how far they may go.
import { clamp, exactly, holds, widthOf, type AdaptiveTest, type Range } from '../adaptive-test';
import type { Entry } from './entry';

export const BOUND_FIELDS = ['type', 'lower', 'expected', 'upper', 'safety', 'maxWidth'] as const;

type Fields = Partial<Record<(typeof BOUND_FIELDS)[number], Entry>>;
type Limits = Pick<AdaptiveTest, 'exact' | 'written' | 'safety' | 'room' | 'maxWidth' | 'open'>;

const UNBOUNDED: Range = { lower: -Infinity, upper: Infinity };

export function readBounds(test: Entry, fields: Fields, adapts: boolean): Limits {
  const [lower, expected, upper] = [fields.lower?.number(), fields.expected?.level(), fields.upper?.number()];
  const given =
    lower ?? upper ?? expected ?? test.fail('a test needs "lower" and "upper", or an "expected" value');
  const band = fields.safety?.range();
  if (adapts && !band)
    test.fail(
      'a test that adapts needs thresholds that its bounds never cross; add "safety: [LOWEST, HIGHEST]"',
    );
  for (const name of ['lower', 'expected', 'upper'] as const) {
    const value = fields[name]?.level();
    if (band && value !== undefined && !holds(band, value))
      fields[name]?.fail(
        `"${name}" is ${value}, outside the safety thresholds ${band.lower} and ${band.upper}`,
      );
  }
  const range = { lower: lower ?? (band ?? UNBOUNDED).lower, upper: upper ?? (band ?? UNBOUNDED).upper };
  if (range.lower > range.upper) fields.lower?.fail(`"lower" is ${lower}, above "upper", which is ${upper}`);
  if (expected !== undefined && !holds(range, expected))
    fields.expected?.fail(`"expected" is ${expected}, outside the bounds ${range.lower} and ${range.upper}`);

  const type = fields.type?.choice(['exact', 'range', 'ranged']);
  const hasBounds = lower !== undefined || upper !== undefined;
  if (type === 'exact' && expected === undefined) test.fail('an exact test needs an "expected" value');
  if (type && type !== 'exact' && !hasBounds) test.fail('a ranged test needs "lower", "upper" or both');
  if (type === 'exact' || !hasBounds || widthOf(range) === 0) {
    const written = exactly(expected ?? given);
    const safety = band ?? (hasBounds ? range : written);
    return { exact: true, written, safety, room: widthOf(range) > 0 ? range : safety, maxWidth: 0 };
  }

  const open = lower === undefined ? 'lower' : upper === undefined ? 'upper' : undefined;
  const middle = open ? given : clamp(Number(((range.lower + range.upper) / 2).toPrecision(15)), range);
  const safety = band ?? range;
  const written = { lower: range.lower, expected: expected ?? middle, upper: range.upper };
  return {
    exact: false,
    written,
    safety,
    room: safety,
    open,
    maxWidth: maxWidthOf(fields, range, safety, !!open),
  };
}

function maxWidthOf({ maxWidth }: Fields, written: Range, safety: Range, isOneSided: boolean): number {
  const width = widthOf(written);
  if (!maxWidth) return isOneSided ? widthOf(safety) : Math.min(2 * width, (width + widthOf(safety)) / 2);
  // 0.3 - 0.1 is a little more than 0.2.
  const isEnough = maxWidth.number() >= width * (1 - 1e-9);
  return isEnough ? maxWidth.number() : maxWidth.mustBe('at least the distance from "lower" to "upper"');
}
