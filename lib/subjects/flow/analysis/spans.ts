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
