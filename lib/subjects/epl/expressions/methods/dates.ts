// Date-time methods, on a `long` of epoch milliseconds. Like Esper's, they go by the host's time zone.
import { CompileError } from '../../errors';
import type { Call, Expression } from '../../syntax/expression-tree';
import type { Value } from '../../types';
import { asKind } from '../coercion';

import { compileShift } from '../periods';
import type { Frame, Scope, Typed } from '../scope';
import { BOOLEAN, INT, LONG, mapped } from '../typing';
import { compileDateFormat } from './formats';
import { checkArity, compileOverloads, signature } from './signatures';

interface Field {
  names: string[];
  get(date: Date): number;
  set(date: Date, value: number): number;
  least: number;
}

const DAY = 86_400_000;

/** From the largest to the smallest. */
const FIELDS: Field[] = [
  { names: ['year'], get: (d) => d.getFullYear(), set: (d, n) => d.setFullYear(n), least: 1 },
  { names: ['month'], get: (d) => d.getMonth(), set: (d, n) => d.setMonth(n), least: 0 },
  { names: ['day'], get: (d) => d.getDate(), set: (d, n) => d.setDate(n), least: 1 },
  { names: ['hour'], get: (d) => d.getHours(), set: (d, n) => d.setHours(n), least: 0 },
  { names: ['minute', 'min'], get: (d) => d.getMinutes(), set: (d, n) => d.setMinutes(n), least: 0 },
  { names: ['second', 'sec'], get: (d) => d.getSeconds(), set: (d, n) => d.setSeconds(n), least: 0 },
  {
    names: ['millisecond', 'msec'],
    get: (d) => d.getMilliseconds(),
    set: (d, n) => d.setMilliseconds(n),
    least: 0,
  },
];

const GETTERS = new Map<string, (date: Date) => number>([
  ...[
    'year',
    'monthofyear',
    'dayofmonth',
    'hourofday',
    'minuteofhour',
    'secondofminute',
    'millisofsecond',
  ].map((name, index) => [`get${name}`, (FIELDS[index] as Field).get] as const),
  ['getdayofweek', (date) => date.getDay() + 1],
  [
    'getdayofyear',
    (date) =>
      (Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) - Date.UTC(date.getFullYear(), 0, 0)) /
      DAY,
  ],
]);

function fieldNamed(argument: Expression | undefined, call: Call): Field {
  const text = argument?.kind === 'literal' ? String(argument.value).toLowerCase().replace(/s$/, '') : '';
  const field = FIELDS.find(({ names }) => names.includes(text));
  if (field) return field;
  throw new CompileError(
    "expected 'year', 'month', 'day', 'hour', 'minute', 'second' or 'msec'",
    argument ?? call,
  );
}

function floor(time: number, field: Field): number {
  const date = new Date(time);
  for (const smaller of FIELDS.slice(FIELDS.indexOf(field) + 1).reverse()) smaller.set(date, smaller.least);
  return date.getTime();
}

function round(name: string, time: number, field: Field): number {
  const below = floor(time, field);
  const above = field.set(new Date(below), field.get(new Date(below)) + 1);
  return name === 'roundfloor' || (name === 'roundhalf' && time - below < above - time) ? below : above;
}

/** A time that no date has gives null. */
const valid = (value: number): Value => (Number.isNaN(value) ? null : value);

function compileMove(time: Typed, call: Call, direction: 1 | -1, scope: Scope): Typed {
  checkArity(call, 1, 1);
  const amount = call.args[0] as Expression;
  if (amount.kind !== 'period') {
    const add = signature(
      ['long'],
      LONG,
      (from: number, by: number) => Number(from) + direction * Number(by),
    );
    return compileOverloads([add], time, call, scope);
  }
  const shift = compileShift(amount, scope);
  const evaluate = (frame: Frame): Value => {
    const from = time.evaluate(frame);
    return from === null ? null : valid(shift(frame, Number(from), direction));
  };
  return { type: LONG, evaluate };
}

function setFields(fields: Field[]): (time: number, ...values: number[]) => Value {
  return (time, ...values) => {
    const date = new Date(Number(time));
    // The old day may not exist in the new month.
    if (fields.some(({ names }) => names.includes('day'))) date.setDate(1);
    fields.forEach((field, index) => field.set(date, values[index] as number));
    return valid(date.getTime());
  };
}

function between(time: number, a: number, b: number, withLow = true, withHigh = true): boolean {
  const [low, high] = a > b ? [b, a] : [a, b];
  return (withLow ? time >= low : time > low) && (withHigh ? time <= high : time < high);
}

export function compileDateMethod(owner: Typed, call: Call, scope: Scope): Typed | undefined {
  const name = call.name.text.toLowerCase();
  const time = (): Typed => asKind(owner, 'long', call, scope);
  const overloaded = (...overloads: Parameters<typeof signature>[]): Typed =>
    compileOverloads(
      overloads.map((each) => signature(...each)),
      time(),
      call,
      scope,
    );
  const getter = GETTERS.get(name);
  if (getter) return overloaded([[], INT, (value: number) => valid(getter(new Date(Number(value))))]);
  switch (name) {
    case 'get': {
      const field = fieldNamed(call.args[0], call);
      return overloaded([['string'], INT, (value: number) => valid(field.get(new Date(Number(value))))]);
    }
    case 'set': {
      const set = setFields([fieldNamed(call.args[0], call)]);
      return overloaded([['string', 'int'], LONG, (value: number, _: string, to: number) => set(value, to)]);
    }
    case 'roundfloor':
    case 'roundceiling':
    case 'roundhalf': {
      checkArity(call, 1, 1);
      const field = fieldNamed(call.args[0], call);
      return mapped(LONG, time(), (value) => valid(round(name, Number(value), field)));
    }
    case 'plus':
    case 'minus':
      return compileMove(time(), call, name === 'plus' ? 1 : -1, scope);
    case 'withdate':
      return overloaded([['int', 'int', 'int'], LONG, setFields(FIELDS.slice(0, 3))]);
    case 'withtime':
      return overloaded([['int', 'int', 'int', 'int'], LONG, setFields(FIELDS.slice(3))]);
    case 'format':
      return compileDateFormat(time(), call, scope);
    case 'tomillisec':
      return overloaded([[], LONG, (value: number) => value]);

    case 'between':
      return overloaded(
        [['long', 'long'], BOOLEAN, between],
        [['long', 'long', 'boolean', 'boolean'], BOOLEAN, between],
      );
    default:
      return undefined;
  }
}
