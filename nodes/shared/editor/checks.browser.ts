import { durationIn, type DurationRange } from '../../../lib/base/time/duration';
import { readPercent } from '../../../lib/base/text/percent';
import type { Setting } from './editor-kit.browser';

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

/** A setting that may be left empty. `error` is a catalogue key. */
export function optional<Settings>(value: unknown, error: string, isValid: Check): Setting<Settings> {
  return {
    value,
    validate(typed) {
      const text = String(typed ?? '').trim();
      return text === '' || isValid(text) || this._(error);
    },
  };
}
