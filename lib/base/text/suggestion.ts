import { closest, distance } from 'fastest-levenshtein';
import { wordsIn } from './words';

/** Ends a message about an unknown name. It is empty if no known name is near. */
export function suggestion(name: string, known: Iterable<string>): string {
  const names = [...known];
  const nearest = names.length > 0 && name.length < 100 ? closest(name, names) : undefined;
  const isNear =
    nearest && distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.min(2, name.length / 3);
  return isNear ? `; did you mean "${nearest}"?` : '';
}

/** Ends a message about a name that may be an old one. It is empty unless one known name shares the most words with it. */
export function renaming(name: string, known: Iterable<string>): string {
  const wordsOf = (text: string): string[] => wordsIn(text.toLowerCase());
  const old = new Set(wordsOf(name));
  const [best, rival] = [...new Set(known)]
    .map((other) => ({ other, shared: new Set(wordsOf(other).filter((word) => old.has(word))).size }))
    .sort((one, other) => other.shared - one.shared);
  if (!best || best.shared <= (rival?.shared ?? 0)) return '';
  return `; if it is now called "${best.other}", write that name in the test`;
}
