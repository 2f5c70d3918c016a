import { closest, distance } from 'fastest-levenshtein';

/** Ends a message about an unknown name. It is empty if no known name is near. */
export function suggestion(name: string, known: Iterable<string>): string {
  const names = [...known];
  const nearest = names.length > 0 && name.length < 100 ? closest(name, names) : undefined;
  const isNear =
    nearest && distance(name.toLowerCase(), nearest.toLowerCase()) <= Math.min(2, name.length / 3);
  return isNear ? `; did you mean "${nearest}"?` : '';
}
