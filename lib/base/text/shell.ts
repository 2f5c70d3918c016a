/** A word for a shell. */
export function quoted(word: string): string {
  if (/^[\w./-]+$/.test(word)) return word;
  return /["$`!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}
