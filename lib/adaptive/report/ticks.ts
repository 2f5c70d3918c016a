import { widthOf, type Range } from '../adaptive-test';

/** Three to six round numbers for an axis. */
export function ticksIn(range: Range): number[] {
  const rough = widthOf(range) / 6;
  const power = 10 ** Math.floor(Math.log10(rough));
  const step = power * ([1, 2, 5].find((factor) => factor * power >= rough) ?? 10);
  const first = Math.ceil(range.lower / step);
  return Array.from({ length: 7 }, (_, at) => (first + at) * step).filter((tick) => tick <= range.upper);
}
