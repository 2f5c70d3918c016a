/** A number from 0 to 100, written as `30`, `30%` or `2,5 %`. */
export function readPercent(written: string | number): number | undefined {
  const percent = Number(
    /^(\d+(?:[.,]\d+)?|\.\d+) ?%?$/.exec(String(written).trim())?.[1]?.replace(',', '.'),
  );
  return percent <= 100 ? percent : undefined;
}
