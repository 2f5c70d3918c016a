// Apart from wording.ts, so that the editor's script can import it.

/** To a tenth, and 100% only if it is. */
export function formatScore(score: number): string {
  return `${score < 100 ? Math.min(Number(score.toFixed(1)), 99.9) : 100}%`;
}
