import type { Json } from '../../base/input/json';
import { isNumberText } from '../../base/text/decimal';
import { longDigits } from '../../base/input/long-integer';

/** A number as it is, or the number that a text spells: MQTT payloads and entity states are text. */
export function numberIn(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  const text = longDigits(value) ?? value;
  if (typeof text !== 'string' || !isNumberText(text)) return undefined;
  return Number.isFinite(Number(text)) ? Number(text) : undefined;
}
