// OCL's operations on numbers, texts and single values.
import { RE2JS } from 're2js';
import { RunError } from '../../faults';
import { ANY, BOOLEAN, collectionOf, conforms, INTEGER, REAL, STRING, type Type } from '../../model/types';
import { spend } from '../budget';
import { finite, joined } from '../operators';
import { Collection, Instance, Literal, show, type Value } from '../values';

export interface Scalar {
  on: Type;
  parameters: Type[];
  type: Type;
  /** Called with undefined values too. Otherwise any of them makes the result undefined. */
  isLenient?: boolean;
  apply(source: never, ...args: never[]): Value;
}

const MAX_PATTERN_LENGTH = 200;
const TEXTS = collectionOf('Sequence', STRING);

const on =
  <Source>(source: Type) =>
  <Args extends never[] | Value[]>(
    parameters: Type[],
    type: Type,
    apply: (source: Source, ...args: Args) => Value,
  ): Scalar => ({
    on: source,
    parameters,
    type,
    apply: apply as Scalar['apply'],
  });
const [whole, real, text] = [on<number>(INTEGER), on<number>(REAL), on<string>(STRING)];
const test = (apply: (value: Value) => boolean): Scalar[] => [
  { ...on<Value>(ANY)([], BOOLEAN, apply), isLenient: true },
];
const numeric = (arity: number, apply: (...numbers: number[]) => number): Scalar[] =>
  [INTEGER, REAL].map((type) => on<number>(type)(new Array<Type>(arity).fill(type), type, apply));
const upper = [text([], STRING, (source) => source.toUpperCase())];
const lower = [text([], STRING, (source) => source.toLowerCase())];

/** By name, the narrowest first. */
const SCALARS = new Map<string, Scalar[]>(
  Object.entries({
    isDefined: test((value) => value !== null),
    isUndefined: test((value) => value === null),
    oclIsUndefined: test((value) => value === null),
    abs: numeric(0, Math.abs),
    max: numeric(1, Math.max),
    min: numeric(1, Math.min),
    floor: [real([], INTEGER, (number) => finite(Math.floor(number)))],
    round: [real([], INTEGER, (number) => finite(Math.round(number)))],
    mod: [whole([INTEGER], INTEGER, (a, b: number) => finite(a % b))],
    div: [whole([INTEGER], INTEGER, (a, b: number) => finite(Math.trunc(a / b)))],
    pow: [real([REAL], REAL, (a, b: number) => finite(a ** b))],
    sqrt: [real([], REAL, (number) => finite(Math.sqrt(number)))],
    size: [text([], INTEGER, (source) => source.length)],
    concat: [text([STRING], STRING, joined)],
    toUpper: upper,
    toUpperCase: upper,
    toLower: lower,
    toLowerCase: lower,
    substring: [
      text([INTEGER, INTEGER], STRING, (source, from: number, to: number) =>
        from < 1 || to > source.length ? '' : source.slice(from - 1, Math.max(0, to)),
      ),
    ],
    at: [text([INTEGER], STRING, (source, index: number) => source[index - 1] ?? null)],
    indexOf: [
      text([STRING], INTEGER, (source, part: string) => (source === '' ? 0 : source.indexOf(part) + 1)),
    ],
    equalsIgnoreCase: [text([STRING], BOOLEAN, (a, b: string) => a.toLowerCase() === b.toLowerCase())],
    characters: [text([], TEXTS, (source) => new Collection('Sequence', source.split('')))],
    split: [text([STRING], TEXTS, split)],
    toInteger: [text([], INTEGER, (source) => (/^[-+]?\d+$/.test(source) ? finite(Number(source)) : null))],
    toReal: [
      text([], REAL, (source) =>
        /^\s*[-+]?[\d.][-+\d.e]*\s*$/i.test(source) ? finite(Number(source)) : null,
      ),
    ],
    toBoolean: [text([], BOOLEAN, (source) => source.toLowerCase() === 'true')],
    useToId: [on<Value>(ANY)([], STRING, (value) => (value instanceof Instance ? value.name : null))],
  }),
).set('toString', [
  whole([], STRING, (number) => show(number)),
  real([], STRING, (number) => show(number, REAL)),
  on<Value>(ANY)([], STRING, (value) =>
    typeof value === 'string' ? value : value instanceof Literal ? value.name : show(value),
  ),
]);

export const scalarsNamed = (name: string, source: Type): Scalar[] =>
  SCALARS.get(name)?.filter((scalar) => conforms(source, scalar.on)) ?? [];

export const scalarNames = (source: Type): string[] =>
  [...SCALARS.keys()].filter((name) => scalarsNamed(name, source).length > 0);

/** The separator is a regular expression, as in USE, run by an engine that never backtracks. */
function split(source: string, separator: string): Value {
  if (separator.length > MAX_PATTERN_LENGTH)
    throw new RunError(`the separator of split is longer than ${MAX_PATTERN_LENGTH} characters`);
  let pattern: RE2JS;
  try {
    pattern = RE2JS.compile(separator);
  } catch {
    throw new RunError(`the separator ${show(separator)} of split is not a regular expression`);
  }
  spend((source.length + 100) * pattern.programSize());
  return new Collection('Sequence', pattern.split(source));
}
