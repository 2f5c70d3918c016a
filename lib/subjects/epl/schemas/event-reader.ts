// Checks a user's data against an event type, and copies it.
import { InputError } from '../../../base/input/input-error';
import { booleanFrom, exactly } from '../expressions/coercion';
import { isNumeric, typeText } from '../expressions/typing';
import { isNumber, shown } from '../expressions/values';
import { recordBuilder, recordCopier, rememberAsSent, rememberSubtype, setProperty } from '../values/records';
import type { EplEvent, EplType, EventType, Value } from '../types';
import { itemsOf, looseRecord, looseValue, Misfit, spend, startEvent } from './loose-data';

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

function recordReader(type: EventType, onStranger?: (names: string[]) => void): (data: object) => EplEvent {
  if (type.open && type.properties.size === 0) return (data) => looseRecord(data);
  const fields = [...type.properties].map(([name, declared]) => {
    const read = readerOf(declared);
    return { name, kind: declared.kind, convert: (data: unknown) => within(name, read, data) };
  });
  const converters = new Map(fields.map(({ name, convert }) => [name, convert]));
  const copy = recordCopier(fields);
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
  const read = (data: object): EplEvent => copy(data) ?? readIrregular(data);
  return type.supertypes.length > 0 ? (data) => rememberSubtype(read(data), type.name) : read;
}

/** The reader throws an InputError if the data does not fit. The event shares nothing with the data. */
export function eventReader(type: EventType, warn?: (message: string) => void): (data: unknown) => EplEvent {
  let hasWarned = false;
  const read = recordReader(type, (names) => {
    if (hasWarned) return;
    hasWarned = true;
    const listed = (all: string[]): string => all.slice(0, MOST_NAMED).join(', ');
    warn?.(
      `an event of type ${type.name} has none of its properties (${listed([...type.properties.keys()])}), ` +
        `so they count as null; it has ${listed(names)}`,
    );
  });
  return (data) => {
    if (!isRecord(data))
      throw new InputError(`an event of type ${type.name} must be an object, but is ${shown(data)}`);
    startEvent();
    try {
      return read(data);
    } catch (thrown) {
      throw thrown instanceof Misfit
        ? new InputError(`${type.name}${thrown.path} ${thrown.message}`)
        : thrown;
    }
  };
}
