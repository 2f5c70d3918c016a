import { distance } from 'fastest-levenshtein';
import { memoized } from '../../../base/structures/memo';

const LETTER = /(?<=[a-z])[A-Z]$|_[a-zA-Z]$|^[a-z](?=[A-Z_])/;

const sorted = (name: string): string => [...name].sort().join('');
const MOST_NAMES = 20_000;
const plain = memoized((name: string): string => name.toLowerCase().replace(/[_-]/g, ''), MOST_NAMES);

/** Whether one name is likely a slip for the other, and no neighbour such as `zone2` or `minTemp`. */
export function isMisspelling(one: string, other: string, shortest = 5): boolean {
  const [a, b] = [plain(one), plain(other)];
  if (one === other || Math.abs(a.length - b.length) > 1) return false;
  const edits = distance(a, b);
  if (edits > 2 || a.replace(/\D/g, '') !== b.replace(/\D/g, '')) return false;
  if (a === b) return true;
  if (Math.min(a.length, b.length) < shortest) return false;
  // A name with a letter for its phase or its axis has such neighbours.
  if (one.replace(LETTER, '') === other.replace(LETTER, '')) return false;
  return edits === 1 || (edits === 2 && sorted(a) === sorted(b));
}
