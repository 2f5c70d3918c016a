import { isDeepStrictEqual } from 'node:util';
import type { RunSettings } from '../../base/events/event';
import { parseTolerance, type Tolerance } from '../../base/events/settings';
import { isJsonObject, type Json } from '../../base/input/json';
import { approximate, isSameScalar, longDigits } from '../../base/input/long-integer';

export interface FieldDifference {
  path: string[];
  expected?: Json;
  actual?: Json;
}

interface Rule {
  channel?: string;
  /** `*` stands for any one property or index. */
  path: string[];
  /** Absent: the field is ignored. */
  tolerance?: Tolerance;
}

export interface ComparisonSettings extends Pick<RunSettings, 'ignore' | 'tolerance'> {
  /** Whether a field differs for a reason that says nothing of the subject's behaviour. */
  incidental?(field: FieldDifference): boolean;
  /** Puts an expected event's data as a run would give it today. */
  restate?(data: Json): Json;
  /** Whether the expected trace may have been approved in version 1 of the format. */
  mayBeVersion1?: boolean;
}

/** Which differences between two events do not count. */
export class FieldRules {
  readonly timeTolerance: number;
  readonly restate: (data: Json) => Json;
  private readonly incidental: ComparisonSettings['incidental'];
  private readonly rules: Rule[];
  private readonly ignoredChannels: Set<string>;

  constructor({
    ignore = [],
    tolerance: { time = 0, ...tolerance } = {},
    incidental,
    restate = (data) => data,
  }: ComparisonSettings) {
    this.incidental = incidental;
    this.restate = restate;
    this.timeTolerance = parseTolerance('time', time)?.amount ?? 0;
    const rules = [
      ...ignore.map(parseField),
      ...Object.entries(tolerance).map(([field, amount]) => ({
        ...parseField(field),
        tolerance: parseTolerance(field, amount),
      })),
    ];
    const isWholeChannel = ({ channel, path, tolerance }: Rule): boolean =>
      channel !== undefined && !tolerance && path.join() === '*';
    this.ignoredChannels = new Set(rules.filter(isWholeChannel).map(({ channel }) => channel as string));
    this.rules = rules.filter((rule) => !isWholeChannel(rule));
  }

  /** Whether the channel's events do not count at all. */
  ignoresChannel(channel: string): boolean {
    return this.ignoredChannels.has(channel);
  }

  firstDifference(channel: string, expected: Json, actual: Json): FieldDifference | undefined {
    return this.differences(channel, expected, actual, 1)[0];
  }

  differences(channel: string, expected: Json, actual: Json, most: number): FieldDifference[] {
    const found: FieldDifference[] = [];
    // Most events are the same, and finding where one is not takes many times as long.
    if (isDeepStrictEqual(expected, actual)) return found;
    compare(
      expected,
      actual,
      [],
      this.rulesOf(channel),
      (field) => !this.incidental?.(field) && found.push(field) === most,
    );
    return found;
  }

  /** The same for all data that have no difference: it leaves out every field that has a rule. */
  fingerprint(channel: string, data: Json): string {
    return fingerprint(data, 0, this.rulesOf(channel));
  }

  private rulesOf(channel: string): Rule[] {
    return this.rules.filter((rule) => (rule.channel ?? channel) === channel);
  }
}

const under = (rules: Rule[], key: string, depth: number): Rule[] =>
  rules.filter((rule) => ['*', key, undefined].includes(rule.path[depth]));

function fingerprint(value: Json, depth: number, rules: Rule[]): string {
  if (rules.some((rule) => rule.path.length <= depth)) return '';
  if (typeof value !== 'object' || value === null || longDigits(value))
    return JSON.stringify(approximate(value));
  const fields = Object.entries(value).flatMap(([key, child]) => {
    const text = fingerprint(child, depth + 1, under(rules, key, depth));
    return text === '' ? [] : `${key}:${text}`;
  });
  return `{${fields.sort().join()}}`;
}

/** `payload.id`, or `channel:payload.id`. */
function parseField(field: string): Rule {
  const colon = field.lastIndexOf(':');
  const path = field
    .slice(colon + 1)
    .replace(/\[(\d+|\*)\]/g, '.$1')
    .replace(/^(data|msg)\./, '');
  return { channel: colon === -1 ? undefined : field.slice(0, colon), path: path.split('.') };
}

/** A rule holds for its field and for everything under it. Stops once `isEnough` says so of a difference. */
function compare(
  expected: Json | undefined,
  actual: Json | undefined,
  path: string[],
  rules: Rule[],
  isEnough: (field: FieldDifference) => boolean,
): boolean {
  if (expected === actual) return false;
  const isLong = (longDigits(expected) ?? longDigits(actual)) !== undefined;
  // An approved number has lost its last digits. Approved digits must all come.
  if (isLong && typeof actual !== 'number' && isSameScalar(expected, actual)) return false;
  const inForce = rules.filter((rule) => rule.path.length <= path.length);
  if (inForce.some(({ tolerance }) => !tolerance || isWithin(expected, actual, tolerance))) return false;
  const alike =
    (isJsonObject(expected) && isJsonObject(actual)) || (Array.isArray(expected) && Array.isArray(actual));
  if (!alike || isLong) return isEnough({ path, expected, actual });
  const [left, right] = [new Map(Object.entries(expected)), new Map(Object.entries(actual))];
  return [...new Set([...left.keys(), ...right.keys()])].some((key) =>
    compare(left.get(key), right.get(key), [...path, key], under(rules, key, path.length), isEnough),
  );
}

function isWithin(
  expected: Json | undefined,
  actual: Json | undefined,
  { amount, relative }: Tolerance,
): boolean {
  if (typeof approximate(expected) !== typeof approximate(actual)) return false;
  const [wanted, got] = [magnitudeOf(approximate(expected)), magnitudeOf(approximate(actual))];
  const [from, to] = [longDigits(expected), longDigits(actual)];
  const gap = from && to ? Number(BigInt(to) - BigInt(from)) : got - wanted;
  // The margin keeps 20.1 within 0.1 of 20, although their difference in binary is a little more.
  return Math.abs(gap) <= (relative ? amount * Math.abs(wanted) : amount) * (1 + 1e-9);
}

/** Numbers, numbers in text, and dates as milliseconds. */
function magnitudeOf(value: Json | undefined): number {
  if (typeof value === 'number') return value;
  if (typeof value !== 'string' || value.trim() === '') return NaN;
  return /^\d{4}-\d\d-\d\dT/.test(value) ? Date.parse(value) : Number(value);
}
