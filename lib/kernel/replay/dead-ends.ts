import type { Excerpt } from './model';

/** Where each of the scenario's events was last seen in the original, each place once. */
export function deadEnds({ rows }: Excerpt): string[] {
  const last = new Map<number, string>();
  for (const { at, original } of rows) if (original?.kind === 'receive') last.set(at[1], original.place);
  return [...new Set(last.values())];
}
