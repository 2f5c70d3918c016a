// Checks a user's data against an event type, and copies it.
import { InputError } from '../../../base/input/input-error';
import { booleanFrom, exactly } from '../expressions/coercion';
import { isNumeric, typeText } from '../expressions/typing';
import { isNumber, shown } from '../expressions/values';
import { recordBuilder, rememberAsSent, rememberSubtype, setProperty } from '../values/records';
import type { EplEvent, EplType, EventType, Value } from '../types';
import { itemsOf, looseRecord, looseValue, Misfit, spend, startEvent } from './loose-data';
import { type Code, generate, js } from '../values/code';
import { type CopiedField, copyCode, exactCopyCode, learningCopier } from './copying';

type Reader = (data: unknown) => Value;

const MOST_NAMED = 10;
const NOT_FINITE = /^(NaN|-?Infinity)$/;

/** What can be read as the type with nothing lost, such as "21.5" for a double, is read so. */
function scalar(type: EplType, value: Value): Value | undefined {
  if (type.kind === 'string') return typeof value === 'object' ? undefined : String(value);
  if (typeof value === 'string' && value.trim() === '') return null;
  if (type.kind === 'boolean') return value === 0 || value === 1 ? value === 1 : booleanFrom(value);
  if (!isNumeric(type)) return undefined;
  return exactly(type.kind, typeof value === 'string' && NOT_FINITE.test(value) ? Number(value) : value);
}

function misfit(type: EplType, data: unknown): Misfit {
  const isWholeType = type.kind === 'int' || type.kind === 'long';
  const wider = type.kind === 'int' && Number.isSafeInteger(data) ? 'long' : 'double';
  const advice = isWholeType && isNumber(data) ? `; declare it as ${wider}` : '';
  return new Misfit(`is declared as ${typeText(type)}, but is ${shown(data)}${advice}`);
}

function isRecord(data: unknown): data is object {
  return typeof data === 'object' && data !== null && !Array.isArray(data) && !ArrayBuffer.isView(data);
}

function within(step: string | number, read: Reader, data: unknown): Value {
  try {
    return data === null || data === undefined ? null : read(data);
  } catch (thrown) {
    throw thrown instanceof Misfit
      ? thrown.within(typeof step === 'number' ? `[${step}]` : `.${step}`)
      : thrown;
  }
}

function readerOf(type: EplType): Reader {
  if (type.kind === 'object' || type.kind === 'untyped') return (data) => looseValue(data, 1);
  if (type.kind === 'array') {
    const read = readerOf(type.element);
    return (data) => {
      const items = itemsOf(data) ?? itemsOf(looseValue(data, 1));
      if (!items) throw misfit(type, data);
      return Array.from(items, (item, index) => within(index, read, item));
    };
  }
  if (type.kind === 'event') {
    let read: ((data: object) => EplEvent) | undefined;
    return (data) => {
      if (!isRecord(data)) throw misfit(type, data);
      spend(type.event.properties.size);
      return (read ??= recordReader(type.event))(data);
    };
  }
  return (data) => {
    const value = looseValue(data, 1);
    const result = value === null ? null : scalar(type, value);
    if (result === undefined) throw misfit(type, data);
    return result;
  };
}

function looseField(name: string): CopiedField {
  const read: Reader = (data) => looseValue(data, 1);
  return { name, kind: 'untyped', convert: (data) => within(name, read, data) };
}

function recordReader(type: EventType): (data: object) => EplEvent {
  return generate(js`e`, readingCode(type));
}

/** Statements that return the event for the data `e`. With `used`, it needs only those properties. */
function readingCode(type: EventType, used?: Set<string>, onStranger?: (names: string[]) => void): Code {
  if (type.open && type.properties.size === 0) {
    const copy = learningCopier(looseRecord, looseField);
    return used ? copyCode([...used].map(looseField), copy) : js`return ${copy}(e);`;
  }
  const fields = [...type.properties].map(([name, declared]): CopiedField => {
    const read = readerOf(declared);
    const convert = (data: unknown): Value => within(name, read, data);
    return { name, kind: declared.kind, convert, unused: used && !type.open && !used.has(name) };
  });
  const converters = new Map(fields.map(({ name, convert }) => [name, convert]));
  const build = recordBuilder([...converters.keys()]);
  const readIrregular = (data: object): EplEvent => {
    const sent: EplEvent = {};
    for (const [name, value] of Object.entries(data as Record<string, unknown>)) {
      if (value === undefined) continue;
      const convert = converters.get(name);
      setProperty(
        sent,
        name,
        convert ? convert(value) : within(name, (extra) => looseValue(extra, 1), value),
      );
    }
    const names = Object.keys(sent);
    if (fields.length > 0 && names.length > 0 && !names.some((name) => converters.has(name)))
      onStranger?.(names);
    const event = build(fields.map(({ name }) => (Object.hasOwn(sent, name) ? (sent[name] ?? null) : null)));
    return type.open ? { ...event, ...sent } : rememberAsSent(event, sent);
  };
  const code = (used && !type.open ? copyCode : exactCopyCode)(fields, readIrregular);
  if (type.supertypes.length === 0) return code;
  return js`return ${rememberSubtype}(${generate(js`e`, code)}(e), ${type.name});`;
}

/** The reader throws an InputError if the data does not fit. The event shares nothing with the data. */
export function eventReader(
  type: EventType,
  warn?: (message: string) => void,
  used?: Set<string>,
): (data: unknown) => EplEvent {
  let hasWarned = false;
  const read = readingCode(type, used, (names) => {
    if (hasWarned) return;
    hasWarned = true;
    const listed = (all: string[]): string => all.slice(0, MOST_NAMED).join(', ');
    warn?.(
      `an event of type ${type.name} has none of its properties (${listed([...type.properties.keys()])}), ` +
        `so they count as null; it has ${listed(names)}`,
    );
  });
  const refusal = (data: unknown): Error =>
    new InputError(`an event of type ${type.name} must be an object, but is ${shown(data)}`);
  const explained = (thrown: unknown): unknown =>
    thrown instanceof Misfit ? new InputError(`${type.name}${thrown.path} ${thrown.message}`) : thrown;
  return generate(
    js`e`,
    js`if (!${isRecord}(e)) throw ${refusal}(e);
    ${startEvent}();
    try { ${read} } catch (thrown) { throw ${explained}(thrown); }`,
  );
}
