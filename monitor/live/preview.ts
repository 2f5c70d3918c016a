import { clip } from '../../lib/base/text/clip';
import type { Json } from '../../lib/base/input/json';
import { longDigits } from '../../lib/base/input/long-integer';

/** A value's JSON, cut to `limit` characters without writing the rest. One long string leaves room for more. */
export function preview(value: Json, limit: number, stringLimit = limit >> 1): string {
  const pieces: string[] = [];
  let length = 0;
  /** These two say whether there is room left. */
  const put = (piece: string): boolean => {
    pieces.push(piece);
    return (length += piece.length) <= limit;
  };
  const write = (part: Json): boolean => {
    if (typeof part === 'string') return put(JSON.stringify(clip(part, stringLimit)));
    if (typeof part !== 'object' || part === null) return put(JSON.stringify(part));
    const digits = longDigits(part);
    if (digits) return put(digits);
    if (Array.isArray(part)) {
      return put('[') && part.every((item, index) => (index === 0 || put(', ')) && write(item)) && put(']');
    }
    const writeProperty = (key: string, index: number): boolean =>
      (index === 0 || put(', ')) && write(key) && put(': ') && write(part[key] ?? null);
    return put('{') && Object.keys(part).every(writeProperty) && put('}');
  };
  write(value);
  return clip(pieces.join(''), limit);
}
