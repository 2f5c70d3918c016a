/** Maps a chart's values from `low` to `high` onto the coordinates from `start` to `end`, as SVG takes them. */
export function linearScale(
  [low, high]: [number, number],
  [start, end]: [number, number],
): (value: number) => string {
  return (value) => (start + ((end - start) * (value - low)) / (high - low)).toFixed(1);
}
