// Texts that a flow takes apart.
import type { Json } from '../../../../base/input/json';
import type { HintContext } from './context';
import type { Encoding } from './shape';
import { fieldsOf, textsOf, type Value } from './values';

export const asText = (value: Json): string => (typeof value === 'string' ? value : JSON.stringify(value));

export const joinedBy =
  (separator: string): Encoding =>
  (value) =>
    Array.isArray(value) ? value.map(asText).join(separator) : value;

/** The list of a text's parts. */
export function splitText(text: Value, separator: Value, { findings }: HintContext): Value {
  const [between = ' '] = textsOf(separator);
  return fieldsOf(text).flatMap((field) =>
    field.path.join() === 'topic'
      ? { ...field, level: 'all' as const }
      : findings.parsed([field], joinedBy(between)),
  );
}
