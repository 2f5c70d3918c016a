// Texts that a flow takes apart.
import { fieldOf, type Json } from '../../../../base/input/json';
import type { HintContext } from './context';
import { SAMPLE_BYTES, type Encoding } from './shape';
import { fieldsOf, textsOf, type Value } from './values';

export const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

export const joinedBy =
  (separator: string): Encoding =>
  (value) =>
    Array.isArray(value) ? value.map(asText).join(separator) : value;

export const bytesSpelledIn =
  (spelling: 'hex' | 'base64'): Encoding =>
  (value) => {
    const given = fieldOf(value, '$buffer');
    if (typeof given === 'string') return Buffer.from(given, 'base64').toString(spelling);
    return (Array.isArray(value) ? Buffer.from(value.map(Number)) : Buffer.from(asText(value))).toString(
      spelling,
    );
  };

/** For a flow that reads bytes as hex digits. */
export const bytesOfHex: Encoding = (value) =>
  typeof value === 'string' && /^([\da-f]{2})+$/i.test(value)
    ? { $buffer: Buffer.from(value, 'hex').toString('base64') }
    : SAMPLE_BYTES;

/** The list of a text's parts. */
export function splitText(text: Value, separator: Value, { findings }: HintContext): Value {
  const [between = ' '] = textsOf(separator);
  return fieldsOf(text).flatMap((field) =>
    field.path.join() === 'topic'
      ? { ...field, level: 'all' as const }
      : findings.parsed([field], joinedBy(between)),
  );
}
