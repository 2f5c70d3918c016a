// The code that copies data of the expected shape into an event. Other data takes a slower way.
import type { EplEvent, Value } from '../types';
import { type Code, generate, js, lines, literal, Local, NOTHING } from '../values/code';
import { BYTES, intake } from '../values/intake';
import { propertyCode, recordCode } from '../values/records';

const QUICK_TESTS = new Map<string, (value: Local) => Code>([
  ['string', (value) => js`typeof ${value} === 'string'`],
  ['boolean', (value) => js`typeof ${value} === 'boolean'`],
  ['double', (value) => js`typeof ${value} === 'number'`],
  ['int', (value) => js`typeof ${value} === 'number' && Object.is(${value}, ${value} | 0)`],
  ['long', (value) => js`Number.isSafeInteger(${value}) && !Object.is(${value}, -0)`],
  [
    'untyped',
    (value) =>
      js`typeof ${value} === 'string' || typeof ${value} === 'boolean' || (typeof ${value} === 'number' && !Object.is(${value}, -0))`,
  ],
]);

export interface CopiedField {
  name: string;
  /** A value that is plainly of this kind is taken as it is. */
  kind: string;
  convert(value: unknown): Value;
  /** If so, it is checked but not kept, and may be missing. */
  unused?: boolean;
}

/** Statements that return the event for the data `e`, or else `otherwise(e)` if a field is missing. */
export function copyCode(fields: readonly CopiedField[], otherwise: (data: object) => EplEvent): Code {
  const held = fields.map((field) => ({ ...field, value: new Local() }));
  const kept = held.filter(({ unused }) => !unused);
  const reads = kept.map(
    ({ name, value }) =>
      js`if ((${value} = ${propertyCode(js`e`, name)}) === undefined) return ${otherwise}(e);`,
  );
  const checks = held.map(({ name, kind, convert, value, unused }) => {
    const fits = QUICK_TESTS.get(kind)?.(value) ?? js`false`;
    if (unused) return js`${value} = ${propertyCode(js`e`, name)}; if (!(${fits})) ${convert}(${value});`;
    const mayBeText = kind === 'string' || kind === 'untyped';
    return js`if (!(${fits})) ${value} = ${convert}(${value});
      ${mayBeText ? js`else if (typeof ${value} === 'string') bytes += ${value}.length;` : NOTHING}`;
  });
  const event = recordCode(
    kept.map(({ name }) => name),
    kept.map(({ value }) => value),
  );
  return js`${lines(reads)} let bytes = ${literal(kept.length * BYTES.number)}; ${lines(checks)}
    ${intake}.bytes += bytes;
    return ${event};`;
}

/** As `copyCode`, for data that has no other properties. */
export function exactCopyCode(fields: readonly CopiedField[], otherwise: (data: object) => EplEvent): Code {
  return js`let count = 0;
    for (const _ in e) count += 1;
    if (count !== ${literal(fields.length)}) return ${otherwise}(e);
    ${copyCode(fields, otherwise)}`;
}

/** After so many events of shapes that are not known, the last one's shape is learnt. */
const LEARN_EVERY = 200;
const MOST_SHAPES = 6;
const MOST_LEARNT_PROPERTIES = 100;

/** Does what `copy` does, but makes code for the shapes that it meets most. */
export function learningCopier(
  copy: (data: object) => EplEvent,
  fieldOf: (name: string) => CopiedField,
): (data: object) => EplEvent {
  let misses = 0;
  let learnt = (data: object): EplEvent => {
    const event = copy(data);
    if (++misses % LEARN_EVERY === 0 && misses <= LEARN_EVERY * MOST_SHAPES) learn(Object.keys(event));
    return event;
  };
  const learn = (names: string[]): void => {
    if (names.length === 0 || names.length > MOST_LEARNT_PROPERTIES) return;
    learnt = generate(
      js`e`,
      js`let count = 0;
      for (const name in e) if (name !== ${names}[count++]) return ${learnt}(e);
      ${copyCode(names.map(fieldOf), learnt)}`,
    );
  };
  return (data) => learnt(data);
}
