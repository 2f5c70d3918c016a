// Values of the kinds that flows ask for.
import { types } from 'node:util';
import RandExp from 'randexp';
import type { Json } from '../../../../base/input/json';
import { TYPE_SAMPLES } from '../inputs/shape';
import { attempt } from '../terms/term';

const LONGEST_MATCH = 200;
const MOST_PATTERNS_KEPT = 1000;

export const bytes = (length: number): Json => ({
  $buffer: Buffer.from(Array.from({ length }, (_, at) => 17 + at)).toString('base64'),
});

export const DATE_TEXT = '2024-01-01T06:30:00.000Z';

const OTHER_SAMPLES = new Map<unknown, Json>([
  ['buffer', bytes(8)],
  ['json', '{}'],
  ['date', { $date: DATE_TEXT }],
]);

/** `type` is a result of `typeof`, or a type of the switch node. Null stands for nothing too. */
export const sampleOf = (type: string): Json => TYPE_SAMPLES.get(type) ?? OTHER_SAMPLES.get(type) ?? null;

export function isJsonText(value: unknown): boolean {
  return typeof value === 'string' && attempt(() => JSON.parse(value) !== undefined, false);
}

/** A form of value that a node or a call can work on. */
export interface Form {
  /** Such as "a number". */
  words: string;
  fits(value: unknown): boolean;
  sample: Json;
}

export const isObject = (value: unknown): value is object =>
  typeof value === 'object' && value !== null && !types.isProxy(value);

export const FILLED_LIST: Form = {
  words: 'a list with items',
  fits: (value) =>
    Array.isArray(value)
      ? value.length > 0
      : types.isSet(value) || types.isMap(value) || types.isTypedArray(value),
  sample: sampleOf('array'),
};

export const FILLED_OBJECT: Form = {
  words: 'an object with properties',
  fits: (value) => isObject(value) && (types.isTypedArray(value) || Object.keys(value).length > 0),
  sample: { example: 1 },
};

export const NUMBER: Form = {
  words: 'a number',
  fits: (value) =>
    typeof value === 'boolean' || !Number.isNaN(parseFloat(String(isObject(value) ? '' : value))),
  sample: sampleOf('number'),
};

/** `sign` is the part of the separator that is sure to be there. */
export const textWith = (separator: string, sign = separator): Form => ({
  words: `text with ${JSON.stringify(separator)} in it`,
  fits: (value) => typeof value === 'string' && value.includes(sign),
  sample: [21, 32, 43].join(separator),
});

export const JSON_TEXT: Form = { words: 'JSON text', fits: isJsonText, sample: sampleOf('json') };

const matches = new Map<string, string | undefined>();

/** A short text that the pattern matches, and the same one each time. */
export function textMatching({ source, flags }: Pick<RegExp, 'source' | 'flags'>): string | undefined {
  const write = (isPlain: boolean): string => {
    const writer = new RandExp(source, flags.replace(/[^m]/g, ''));
    writer.max = 1;
    if (isPlain) writer.defaultRange.subtract(32, 47).subtract(58, 96).subtract(123, 126);
    else writer.defaultRange.add(9, 13);
    let choices = 0;
    // The second of the digits makes a valid date and time.
    writer.randInt = (least, most) => {
      if (++choices > LONGEST_MATCH) throw new RangeError('too long');
      return Math.min(least + 1, most);
    };
    return writer.gen();
  };
  // Letters and digits are the likeliest to pass whatever comes next.
  const find = (): string | undefined =>
    [write(true), write(false)].find((text) => new RegExp(source, flags).test(text));
  if (matches.size === MOST_PATTERNS_KEPT) matches.clear();
  if (!matches.has(source)) matches.set(source, attempt(find, undefined));
  return matches.get(source);
}
