/** The number that a setting holds, as a number or as text. */
export function numberIn(value: unknown): number | undefined {
  if (typeof value !== 'number' && (typeof value !== 'string' || value.trim() === '')) return undefined;
  return Number.isFinite(Number(value)) ? Number(value) : undefined;
}

/** One up and one down in the last decimal place: 160 gives 161 and 159, and 0.25 gives 0.26 and 0.24. */
export function neighbours(value: number): number[] {
  const [digits = '', exponent = '0'] = value.toExponential().split('e');
  const places = Math.max(0, (digits.split('.')[1]?.length ?? 0) - Number(exponent));
  const step = Number(`1e-${places}`);
  return [value + step, value - step]
    .map((other) => Number(other.toFixed(Math.min(places, 100))))
    .filter((other) => other !== value && Number.isFinite(other));
}
