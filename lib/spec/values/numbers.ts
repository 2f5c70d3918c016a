import type { Json } from '../../base/input/json';
import { isNumberText } from '../../base/text/decimal';

/** A number as it is, or the number that a text spells: MQTT payloads and entity states are text. */
export function numberIn(value: Json | undefined): number | undefined {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string' || !isNumberText(value)) return undefined;
  return Number.isFinite(Number(value)) ? Number(value) : undefined;
}
