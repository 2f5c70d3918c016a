import { LIMITS } from '../definition';
import type { Shape } from '../shape';
import type { Behaviour } from '../shapes/behaviour';
import { choice } from '../shapes/composites';
import { datePattern } from '../../base/text/date-pattern';
import { ANY_TIME, DATE_UNITS, dates, dateSequence, type DateUnit } from '../shapes/dates';
import { DIGITS, fixed, isWrittenIn, LETTERS, wordNumber, words, wordSequence } from '../shapes/text';
import type { Element } from './element';
import { checkStep, readNumber } from './number-types';

type TypeReader = (element: Element, quoted: boolean, behaviour: () => Behaviour | undefined) => Shape;

const DEFAULT_LENGTH = 10;
const MAX_SHORT_TEXT = 200;

export const SIMPLE_TYPES: Record<string, TypeReader> = {
  Integer: (element, quoted, behaviour) => readNumber(element, false, quoted, behaviour),
  Long: (element, quoted, behaviour) => readNumber(element, false, quoted, behaviour),
  Float: (element, quoted, behaviour) => readNumber(element, true, quoted, behaviour),
  String: (element) => readText(element, LETTERS),
  Alphanumeric: (element) => readText(element, DIGITS + LETTERS),
  Boolean: readBoolean,
  Date: (element) => readDate(element, 'yyyy-MM-dd', 'day'),
  Time: (element) => readDate(element, 'HH:mm:ss', 'second'),
};

/** With the older dialect's spellings last. */
export const TYPE_PARAMETERS = [
  ...['value', 'min', 'max', 'precision', 'custom_behaviour', 'length', 'case', 'endcharacter', 'isnumeric'],
  ...['format', 'begin', 'end', 'step', 'unit', 'long', 'mode', 'kind'],
];

function readText(element: Element, capitals: string): Shape {
  // The paper's Example 3 gives its fixed "T" as a format.
  const value = element.text(element.spelling('value', 'format'));
  if (value !== undefined) return fixed(value);
  const isLow = element
    .oneOf(element.spelling('case', 'kind'), ['low', 'lower', 'up', 'upper'])
    ?.startsWith('low');
  const inCase = (text: string): string => (isLow ? text.toLowerCase() : text.toUpperCase());

  const lastName = element.has('begin') ? 'endcharacter' : element.spelling('endcharacter', 'end');
  const last = element.text(lastName)?.trim().toUpperCase() ?? 'Z';
  if (last.length !== 1 || !capitals.includes(last))
    element.refuse(lastName, `must be one character from ${capitals.charAt(0)} to Z`);
  const alphabet = inCase(capitals.slice(0, capitals.indexOf(last) + 1));
  if (!element.has('begin'))
    return words(
      alphabet,
      element.whole(element.spelling('length', 'long'), 0, LIMITS.event) ?? DEFAULT_LENGTH,
    );

  const [begin = '', end = ''] = ['begin', 'end'].map((name) => {
    const word = inCase(shortText(element, name));
    return isWrittenIn(alphabet, word)
      ? word
      : element.refuse(name, `has a character that is not in ${alphabet}`);
  });
  const direction = Math.sign(Number(wordNumber(alphabet, end) - wordNumber(alphabet, begin)));
  return wordSequence(alphabet, begin, end, BigInt(wholeStep(element, direction)));
}

function readBoolean(element: Element, quoted: boolean): Shape {
  const isNumeric = element.flag('isnumeric') ?? element.oneOf('kind', ['n']) !== undefined;
  const shapeOf = (truth: boolean): Shape => {
    const value = isNumeric ? Number(truth) : truth;
    return fixed(quoted ? String(value) : value);
  };
  const value = element.flag('value');
  return value === undefined ? choice([shapeOf(false), shapeOf(true)]) : shapeOf(value);
}

function readDate(element: Element, defaultFormat: string, defaultUnit: DateUnit): Shape {
  const formatName = element.spelling('format', 'mode');
  const format = element.has(formatName) ? shortText(element, formatName) : defaultFormat;
  const value = element.text('value');
  if (value !== undefined) return fixed(value);
  const pattern = datePattern(format, (reason) =>
    element.refuse(formatName, `is not a date pattern: ${reason}`),
  );
  const instant = (name: string): number =>
    pattern.parse(shortText(element, name)) ?? element.refuse(name, `is not a date in the format ${format}`);

  if (['begin', 'end', 'step'].some((name) => element.has(name))) {
    const [begin, end] = [instant('begin'), instant('end')];
    const step = wholeStep(element, Math.sign(end - begin));
    return dateSequence(pattern, begin, end, step, element.oneOf('unit', DATE_UNITS) ?? defaultUnit);
  }
  if (!element.has('min') && !element.has('max')) return dates(pattern);
  // Read back from the format, so that a time of day ends at midnight.
  const bound = (name: string, otherwise: number): number =>
    element.has(name) ? instant(name) : (pattern.parse(pattern.format(otherwise)) ?? otherwise);
  const [min, max] = [bound('min', ANY_TIME[0]), bound('max', ANY_TIME[1])];
  if (min <= max) return dates(pattern, [min, max]);
  return element.has('min')
    ? element.refuse('min', `is after max="${pattern.format(max)}"`)
    : element.refuse('max', `is before min="${pattern.format(min)}"`);
}

function shortText(element: Element, name: string): string {
  const text = element.required(name);
  if (text.length > MAX_SHORT_TEXT)
    element.fail(`"${name}" is longer than ${MAX_SHORT_TEXT} characters`, name);
  return name === 'format' || name === 'mode' ? (element.text(name) as string) : text;
}

function wholeStep(element: Element, direction: number): number {
  const step = Number(element.decimal('step') ?? (direction || 1));
  if (!Number.isSafeInteger(step)) element.refuse('step', 'must be a whole number');
  checkStep(element, step, direction);
  return step;
}
