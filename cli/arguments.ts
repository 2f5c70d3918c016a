// Parsers for the values of options.
import { InvalidArgumentError } from 'commander';
import { parseDuration } from '../lib/base/time/duration';
import { DEFAULT_SETTINGS } from '../lib/base/events/event';
import { mergeSettings, type WrittenSettings } from '../lib/base/events/settings';
import { InputError } from '../lib/base/input/input-error';
import { isJsonObject, parseJson, type JsonObject } from '../lib/base/input/json';

type Pairs = Record<string, string>;

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): (text: string) => number {
  return (text) => {
    if (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most) return Number(text);
    const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
    throw new InvalidArgumentError(`Give a whole number ${range}.`);
  };
}

export function percentage(text: string): number {
  const value = Number(text.replace(/\s*%$/, '') || NaN);
  if (value >= 0 && value <= 100) return value;
  throw new InvalidArgumentError('Give a percentage from 0 to 100.');
}

export function duration(text: string): number {
  const milliseconds = parseDuration(text);
  if (milliseconds === undefined) throw new InvalidArgumentError('Write it like 500ms, 30s, 2h or 4d.');
  return milliseconds;
}

/** Checks a run setting where it is written, so that the message can name that place. */
export function setting(name: keyof WrittenSettings): (text: string) => string {
  return (text) => {
    asArgument(() => mergeSettings(DEFAULT_SETTINGS, { [name]: text }));
    return text;
  };
}

/** Gathers repeated `NAME=VALUE` arguments. */
export function pairs(choices?: string[]): (text: string, previous?: Pairs) => Pairs {
  return (text, previous) => {
    const [, name, value] = /^([^=]+)=(.*)$/s.exec(text) ?? [];
    if (name === undefined || value === undefined) throw new InvalidArgumentError('Write it as NAME=VALUE.');
    if (choices?.includes(value) === false)
      throw new InvalidArgumentError(`Choose from ${choices.join(', ')}.`);
    return { ...previous, [name]: value };
  };
}

export function jsonObject(text: string): JsonObject {
  const value = asArgument(() => parseJson(text, 'argument'));
  if (!isJsonObject(value)) throw new InvalidArgumentError('Give a JSON object.');
  return value;
}

export function asArgument<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw error instanceof InputError ? new InvalidArgumentError(error.reason) : error;
  }
}
