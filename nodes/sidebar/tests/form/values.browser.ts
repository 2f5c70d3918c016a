// A value, or a condition on one, in Node-RED's typed input.
import { isCondition } from '../../../../lib/base/events/yaml-tests/model';
import { parseExactJson, type Json } from '../../../../lib/base/input/json';
import { exactNumber, jsonAsWritten, LongInteger } from '../../../../lib/base/input/long-integer';
import { isNumberText } from '../../../../lib/base/text/decimal';
import { say } from '../../base/widgets.browser';

/** What is typed in a field is not what it takes. */
export class FieldError extends Error {}

/** A part of a form. Its value is undefined if it is left empty. */
export interface Field {
  view: JQuery;
  read(): Json | undefined;
}

function numberIn(text: string): Json {
  if (isNumberText(text.trim())) return exactNumber(text.trim());
  throw new FieldError(say('form.notNumber', { text }));
}

const READERS: Record<string, (text: string) => Json | undefined> = {
  none: () => undefined,
  str: (text) => text,
  num: numberIn,
  bool: (text) => text === 'true',
  json(text) {
    try {
      return parseExactJson(text, 'JSON');
    } catch (error) {
      throw new FieldError((error as Error).message);
    }
  },
  min: (text) => ({ min: numberIn(text) }),
  max: (text) => ({ max: numberIn(text) }),
  range(text) {
    const [, min, max] = /^\s*(\S+?)\s*(?:to|and|\.\.|…|–|-)\s*(\S+)\s*$/i.exec(text) ?? [];
    if (min === undefined || max === undefined) throw new FieldError(say('form.notRange'));
    return { min: numberIn(min), max: numberIn(max) };
  },
  contains: (contains) => ({ contains }),
  matches: (matches) => ({ matches }),
};
const PLAIN = ['str', 'num', 'bool', 'json'];
const CONDITIONS = ['min', 'max', 'range', 'contains', 'matches'];

function typedAs(value: Json | undefined, takesConditions: boolean): [type: string, text: string] {
  if (value === undefined) return ['none', ''];
  // A line of text cannot hold a line break.
  if (typeof value === 'string' && !/[\r\n]/.test(value)) return ['str', value];
  if (typeof value === 'boolean') return ['bool', String(value)];
  if (typeof value === 'number' || value instanceof LongInteger) return ['num', String(value)];
  if (takesConditions && isCondition(value)) {
    const { min, max, contains, matches } = value;
    const words = Object.keys(value).sort().join();
    if (words === 'max,min' && typeof min === 'number' && typeof max === 'number')
      return ['range', `${min} to ${max}`];
    if ((words === 'min' || words === 'max') && typeof (min ?? max) === 'number')
      return [words, String(min ?? max)];
    if ((words === 'contains' || words === 'matches') && typeof (contains ?? matches) === 'string')
      return [words, String(contains ?? matches)];
  }
  return ['json', jsonAsWritten(value)];
}

/** The types that each kind of value offers. `none` leaves it out. */
const TYPES = {
  value: PLAIN,
  message: [...PLAIN, 'none'],
  pattern: [...PLAIN, ...CONDITIONS],
  /** A pattern that may be left empty. */
  filter: [...PLAIN, ...CONDITIONS],
  count: ['none', 'num', 'min', 'max', 'range'],
};

export type ValueKind = keyof typeof TYPES;

export function valueField(value: Json | undefined, label: string, kind: ValueKind): Field {
  const isOpen = kind === 'filter' && value !== '';
  const [type, text] =
    isOpen && value === undefined ? ['str', ''] : typedAs(value, TYPES[kind].includes('min'));
  const types = [...new Set([...TYPES[kind], type])].map((name) =>
    PLAIN.includes(name) ? name : { value: name, label: say(`form.type.${name}`), hasValue: name !== 'none' },
  );
  const input = $('<input type="text">').css('width', '100%').val(text);
  const view = $('<div role="group">').attr('aria-label', label).append(input);
  input.typedInput({ types, default: type } as Parameters<JQuery['typedInput']>[0] & object);
  const box = view.find('.red-ui-typedInput-input').attr('aria-label', label);
  const hint = (): void => {
    const example = input.typedInput('type') === 'range' ? say('form.suchAs', { example: '18 to 22' }) : null;
    box.attr('placeholder', example ?? (isOpen ? say('form.anything') : null));
  };
  input.on('change', hint);
  hint();
  const read = (): Json | undefined => {
    const typed = input.typedInput('value');
    return isOpen && typed === '' ? undefined : READERS[input.typedInput('type')]?.(typed);
  };
  return { view, read };
}
