/** The text, or as much of it as fits in `limit` characters with an ellipsis. */
export function clip(text: string, limit: number): string {
  // A cut is copied, as a slice would keep the whole of a huge string alive.
  return text.length <= limit ? text : `${[...text.slice(0, limit - 1)].join('')}…`;
}
