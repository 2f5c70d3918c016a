import { durationIn, type DurationRange } from '../../../lib/base/time/duration';
import { readPercent } from '../../../lib/base/text/percent';
import type { Setting } from './editor-kit.browser';
import { countUpTo } from '../../../app/node-logic/shared/whole-number';

type Check = (text: string) => boolean;

export const isDurationIn =
  (range?: DurationRange): Check =>
  (text) =>
    durationIn(text, range) !== undefined;
export const isDuration = isDurationIn();
export const isPercent: Check = (text) => readPercent(text) !== undefined;
export const isWholeNumber: Check = (text) => /^\d{1,15}$/.test(text);
export const isCount: Check = (text) => isWholeNumber(text) && Number(text) > 0;

export const isTimezone: Check = (timeZone) => {
  try {
    return Boolean(new Intl.DateTimeFormat('en', { timeZone }));
  } catch {
    return false;
  }
};

/** `error` is a catalogue key, whose message may use `values`. */
export function checked<Settings>(
  value: unknown,
  error: string,
  isValid: (text: string) => unknown,
  values?: object,
): Setting<Settings> {
  return {
    value,
    validate(typed) {
      return Boolean(isValid(String(typed ?? '').trim())) || this._(error, values);
    },
  };
}

/** A setting that may be left empty. */
export function optional<Settings>(value: unknown, error: string, isValid: Check): Setting<Settings> {
  return checked(value, error, (text) => text === '' || isValid(text));
}

/** A whole number from 1 to `most`. Empty is the default. */
export function limit<Settings>(value: number | string, error: string, most: number): Setting<Settings> {
  return checked(value, error, (text) => countUpTo(most, text, value), { most });
}
