import { InputError } from '../../../lib/base/input/input-error';

/** A setting or a message's property. Nothing, if it is empty. */
export function wholeNumber(value: unknown, name: string, least = 0): number | undefined {
  const text = String(value ?? '').trim();
  if (text === '') return undefined;
  if (Number.isSafeInteger(Number(text)) && Number(text) >= least) return Number(text);
  throw new InputError(`${name} must be a whole number from ${least} up, not "${text}"`);
}

/** A limit from 1 to `most`, if the setting is one. */
export function countUpTo(most: number, typed: unknown, ifEmpty: number | string = 0): number | undefined {
  const count = Number(String(typed ?? '').trim() || ifEmpty);
  return Number.isInteger(count) && count >= 1 && count <= most ? count : undefined;
}
