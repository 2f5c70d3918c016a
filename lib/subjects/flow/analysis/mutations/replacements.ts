/** The text that stands in for another. It is chosen to read well in a description. */
export const OTHER_TEXT = 'something else';

/** One up and one down in the last decimal place: 160 gives 161 and 159, and 0.25 gives 0.26 and 0.24. */
export function neighbours(value: number): number[] {
  const [digits = '', exponent = '0'] = value.toExponential().split('e');
  const places = Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent));
  const step = Number(`1e-${places}`);
  return [value + step, value - step]
    .map((other) => Number(other.toFixed(Math.min(places, 100))))
    .filter((other) => other !== value && Number.isFinite(other));
}

/** Table entries by which each of a pair becomes the other. */
export function opposites(...pairs: [string, string][]): [string, string[]][] {
  return pairs.flatMap(([one, other]): [string, string[]][] => [
    [one, [other]],
    [other, [one]],
  ]);
}
