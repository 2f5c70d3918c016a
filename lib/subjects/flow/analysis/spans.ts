// The numbers that pass a comparison.

/** An open end is moved to its neighbour in the order of `[number, side]`. */
type End = [number, number];

export interface Span {
  from: End;
  to: End;
}

export const compareEnds = (one: End, other: End): number =>
  one[0] === other[0] ? one[1] - other[1] : one[0] - other[0];

export const closed = (from: number, to = from): Span => ({ from: [from, 0], to: [to, 0] });

export function spanOf(operator: string, limit: number): Span | undefined {
  if (/^===?$/.test(operator)) return closed(limit);
  if (/^<=?$/.test(operator)) return { from: [-Infinity, 0], to: [limit, operator === '<' ? -1 : 0] };
  return /^>=?$/.test(operator) ? { from: [limit, operator === '>' ? 1 : 0], to: [Infinity, 0] } : undefined;
}

export const intersection = (one: Span, other: Span): Span => ({
  from: compareEnds(one.from, other.from) > 0 ? one.from : other.from,
  to: compareEnds(one.to, other.to) < 0 ? one.to : other.to,
});

export const isEmpty = ({ from, to }: Span): boolean => compareEnds(from, to) > 0;

export const covers = (outer: Span, inner: Span): boolean =>
  compareEnds(outer.from, inner.from) <= 0 && compareEnds(outer.to, inner.to) >= 0;

/** Whether one is "after some time" and the other "before some time". */
export const isOvernight = (one: Span, other: Span): boolean =>
  [one, other].some(({ to }) => to[0] === Infinity) && [one, other].some(({ from }) => from[0] === -Infinity);

/** A wider hole is as a rule meant, and so is any between two open ranges. */
const WIDEST_HOLE = 2;
const COUNTED = /count|index|step|hour|minute|day|month|code|length|\bid\b|mode|state/i;

/** Numbers that fall between neighbouring bands, such as 10.5 between 0 to 10 and 11 to 20. `name` is the reading's. */
export function holeIn(spans: Span[], name: string): { text: string; cure: string } | undefined {
  const sorted = spans
    .filter((span) => !isEmpty(span))
    .sort((one, other) => compareEnds(one.from, other.from));
  const isBand = ({ from, to }: Span): boolean =>
    Number.isFinite(to[0] - from[0]) && to[0] - from[0] > WIDEST_HOLE;
  for (const [at, next] of sorted.entries()) {
    const [last] = sorted.slice(0, at).sort((one, other) => compareEnds(other.to, one.to));
    const width = last ? next.from[0] - last.to[0] : 0;
    if (!last || width <= 0 || width > WIDEST_HOLE || !(isBand(last) || isBand(next))) continue;
    const hole: Span = { from: [last.to[0], last.to[1] + 1], to: [next.from[0], next.from[1] - 1] };
    const whole = [0, 1]
      .map((more) => Math.ceil(last.to[0]) + more)
      .find((each) => covers(hole, closed(each)));
    // Limits such as 9.9 and 10 show that the reading has no more decimals.
    if (whole === undefined && (COUNTED.test(name) || width < 1)) continue;
    return {
      text: `leaves out ${whole ?? last.to[0] + width / 2}, between the limits ${last.to[0]} and ${next.from[0]}`,
      cure: 'Let each range start where the one before it ends.',
    };
  }
  return undefined;
}
