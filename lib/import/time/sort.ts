/** A stable merge sort. That of a typed array would copy the rows to the heap, at four times their size. */
export function sortByTime(rows: Uint32Array, times: Float64Array): void {
  let [from, to]: [Uint32Array, Uint32Array] = [rows, new Uint32Array(rows.length)];
  const timeAt = (index: number): number => times[from[index] as number] as number;
  for (let width = 1; width < rows.length; width *= 2) {
    for (let start = 0; start < rows.length; start += 2 * width) {
      const middle = Math.min(start + width, rows.length);
      const end = Math.min(middle + width, rows.length);
      for (let left = start, right = middle, next = start; next < end; next += 1) {
        const takesLeft = right === end || (left < middle && timeAt(left) <= timeAt(right));
        to[next] = from[takesLeft ? left++ : right++] as number;
      }
    }
    [from, to] = [to, from];
  }
  rows.set(from);
}
