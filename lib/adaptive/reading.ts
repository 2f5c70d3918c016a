// What a test takes from an event's data.
import { approximate, longDigits } from '../base/input/long-integer';
import { isNumberText } from '../base/text/decimal';
import { clamp, type AdaptiveTest, type Utility } from './adaptive-test';

const TRUTHS = new Map(
  Object.entries({ true: true, yes: true, on: true, false: false, no: false, off: false }),
);
const MAX_CONTEXT_LENGTH = 200;

/** A finite number, also from text, as MQTT and CSV give it. */
export function numberIn(value: unknown): number | undefined {
  const isWritten = typeof value === 'bigint' || (typeof value === 'string' && isNumberText(value));
  const number = isWritten ? Number(value) : approximate(value);
  // Adding zero turns -0 into the 0 that JSON would read back.
  return typeof number === 'number' && Number.isFinite(number) ? number + 0 : undefined;
}

export function truthIn(value: unknown): boolean | undefined {
  if (typeof value === 'string') return TRUTHS.get(value.trim().toLowerCase());
  return typeof value === 'boolean' ? value : undefined;
}

/** As `numberIn`, with true as 1 and false as 0. */
export function levelIn(value: unknown): number | undefined {
  const truth = truthIn(value);
  return truth === undefined ? numberIn(value) : Number(truth);
}

/** By its name or dotted path, in the data or else in its payload, so that one file suits events and messages. */
export function propertyOf(data: unknown, name: string): unknown {
  return follow(data, name) ?? follow(own(data, 'payload'), name);
}

function follow(data: unknown, name: string): unknown {
  const direct = own(data, name);
  if (direct !== undefined || !/[.[]/.test(name)) return direct;
  return name
    .replace(/\[(\d+)\]/g, '.$1')
    .split('.')
    .reduce(own, data);
}

function own(data: unknown, key: string): unknown {
  const has = typeof data === 'object' && data !== null && Object.hasOwn(data, key);
  return has ? (data as Record<string, unknown>)[key] : undefined;
}

/** Undefined if nothing can be said: no utility is violated, and one of them is missing or no number. */
export function isSatisfied({ utilities, violatedAt }: AdaptiveTest, data: unknown): boolean | undefined {
  const values = utilities.map((utility) => utilityOf(utility, data));
  if (values.some((value) => value !== undefined && value <= violatedAt)) return false;
  return values.length === 0 || values.includes(undefined) ? undefined : true;
}

function utilityOf({ measure, shape }: Utility, data: unknown): number | undefined {
  const value = levelIn(propertyOf(data, measure));
  if (value === undefined || !shape) return value;
  const distance = Math.abs(value - clamp(value, shape));
  return distance === 0 ? 1 : Math.max(0, 1 - distance / shape.margin);
}

export function applies({ channel, when }: AdaptiveTest, data: unknown, on: string | undefined): boolean {
  if (channel !== undefined && channel !== on) return false;
  return when.every(([property, values]) => values.includes(labelOf(propertyOf(data, property))));
}

export function contextOf({ context }: AdaptiveTest, data: unknown): string {
  return context.map((property) => shortened(labelOf(propertyOf(data, property)))).join(', ');
}

// A copy, because a slice of a string keeps the whole string alive.
const shortened = (label: string): string =>
  label.length > MAX_CONTEXT_LENGTH ? structuredClone(label.slice(0, MAX_CONTEXT_LENGTH)) : label;

const labelOf = (value: unknown): string =>
  ['string', 'number', 'boolean', 'bigint'].includes(typeof value)
    ? String(value)
    : (longDigits(value) ?? '');
