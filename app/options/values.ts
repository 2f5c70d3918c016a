// The types of options' values: how each is typed after a flag, and what it may be in the config file.
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { mergeSettings } from '../../lib/base/events/settings';
import { InputError } from '../../lib/base/input/input-error';
import { isJsonObject, parseJson, type JsonObject } from '../../lib/base/input/json';
import { parseDuration } from '../../lib/base/time/duration';

export interface ValueType<Value> {
  form: 'switch' | 'single' | 'several' | 'commaList' | 'map' | 'json';
  /** What follows the flag in help, as `n` does in `--seed <n>`. */
  placeholder?: string;
  choices?: readonly string[];
  /** In the config file, a path counts from that file's folder. */
  isPath?: boolean;
  /** Reads one word. `earlier` is what the words before it gave. */
  parse(text: string, earlier?: Value): Value;
}

/** Says what to write instead. Whoever catches it adds the option's name, the value and the place. */
export class InvalidValue extends Error {}

export function refuse(advice: string): never {
  throw new InvalidValue(advice);
}

/** For a value that an engine's own reader checks. */
export function single<Value>(placeholder: string, read: (text: string) => Value): ValueType<Value> {
  const parse = (text: string): Value => {
    try {
      return read(text);
    } catch (error) {
      throw error instanceof InputError ? new InvalidValue(error.reason) : error;
    }
  };
  return { form: 'single', placeholder, parse };
}

export const onOff: ValueType<boolean> = { form: 'switch', parse: () => true };
export const text = (placeholder: string): ValueType<string> => single(placeholder, String);
export const file: ValueType<string> = { ...text('file'), isPath: true };
export const folder: ValueType<string> = { ...text('folder'), isPath: true };

/** Milliseconds. */
export const duration = single(
  'duration',
  (written) => parseDuration(written) ?? refuse('Write it like 500ms, 30s, 2h or 4d.'),
);

/** The library takes this one as text too. */
export const durationOrText: ValueType<string | number> = duration;

export const percentage = single('percent', (written) => {
  const value = Number(written.replace(/\s*%$/, '') || NaN);
  return value >= 0 && value <= 100 ? value : refuse('Give a percentage from 0 to 100.');
});

export const jsonObject: ValueType<JsonObject> = {
  ...single('json', (written) => {
    const value = parseJson(written, 'argument');
    return isJsonObject(value) ? value : refuse('Give a JSON object.');
  }),
  form: 'json',
};

export const commaList: ValueType<string[]> = {
  form: 'commaList',
  placeholder: 'list',
  parse: (written, earlier = []) => [...earlier, ...written.split(',').flatMap((name) => name.trim() || [])],
};

export function wholeNumber(least: number, most = Number.MAX_SAFE_INTEGER): ValueType<number> {
  const range = most === Number.MAX_SAFE_INTEGER ? `of ${least} or more` : `from ${least} to ${most}`;
  return single('n', (written) =>
    /^\d+$/.test(written) && Number(written) >= least && Number(written) <= most
      ? Number(written)
      : refuse(`Give a whole number ${range}.`),
  );
}

export function choice<const Name extends string>(
  placeholder: string,
  choices: readonly Name[],
): ValueType<Name> {
  const parse = (written: string): Name =>
    choices.find((name) => name === written.toLowerCase()) ??
    refuse(`Allowed choices are ${choices.join(', ')}.`);
  return { ...single(placeholder, parse), choices };
}

/** Checks a run setting where it is written, so that the message can name that place. */
function runSetting(placeholder: string, name: 'start' | 'timezone'): ValueType<string> {
  return single(placeholder, (written) => {
    mergeSettings(DEFAULT_SETTINGS, { [name]: written });
    return written;
  });
}

export const instant = runSetting('iso', 'start');
export const timezone = runSetting('name', 'timezone');

export function several(type: ValueType<string>): ValueType<string[]> {
  return { ...type, form: 'several', parse: (written, earlier = []) => [...earlier, type.parse(written)] };
}

/** Gathers repeated `NAME=VALUE` words. */
export function map<Value = string>(
  placeholder: string,
  choices?: readonly Value[],
): ValueType<Record<string, Value>> {
  const parse = (written: string, earlier?: Record<string, Value>): Record<string, Value> => {
    const [, name = '', value] = /^([^=]+)=(.*)$/s.exec(written) ?? refuse('Write it as NAME=VALUE.');
    if (choices?.includes(value as Value) === false) refuse(`Choose from ${choices.join(', ')}.`);
    return { ...earlier, [name]: value as Value };
  };
  return { form: 'map', placeholder, parse };
}
