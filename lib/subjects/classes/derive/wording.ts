// Writes events and values as SOIL.
import type { Classifier, Model, Operation } from '../model/elements';
import { BASIC_TYPES, INTEGER, REAL, STRING, typeName, type Type } from '../model/types';
import { Collection, inOrder, Instance, show, Tuple, type Value } from '../ocl/values';
import type { BusinessEvent, Datum, Field, LinkRequirement, Requirements } from './requirements';
import { createdBy, creatorOf } from './test-model';

/** The step from a real number to its neighbour. */
export const REAL_STEP = 0.01;
/** The variable that takes the result of an event's call. */
export const OUTCOME = 'outcome';

export const tidy = (number: number): number => Number(number.toPrecision(12)) + 0;

export const ofLength = (text: string, length: number): string => text.slice(0, length).padEnd(length, 'x');

export const refTo = ({ name, type }: Instance): string =>
  /^[A-Za-z_]\w*$/.test(name) ? name : `${type.name}.byUseId(${show(name)})`;

/** OCL that gives the value again. */
export function literal(value: Value, type?: Type): string {
  if (value instanceof Instance) return refTo(value);
  if (value instanceof Collection) {
    const element = type?.kind === 'collection' ? type.element : undefined;
    return `${value.kind}{${inOrder(value)
      .map((item) => literal(item, element))
      .join(', ')}}`;
  }
  if (!(value instanceof Tuple)) return show(value, type);
  const parts = [...value.parts].map(([name, part]) =>
    value.type ? literal(part) : `${name} = ${literal(part)}`,
  );
  return value.type ? `${value.type.name}(${parts.join(', ')})` : `Tuple{${parts.join(', ')}}`;
}

export const datumOf = (value: Value, type?: Type): Datum =>
  typeof value === 'object' && value !== null ? { ocl: literal(value, type) } : value;

export const spell = (datum: Datum, type?: Type): string =>
  typeof datum === 'object' && datum !== null ? datum.ocl : show(datum, type);

/** Another value like this one, for the object that is made `copy` after the first. */
export function varied(datum: Datum, copy: number): Datum {
  if (typeof datum === 'number') return tidy(datum + copy);
  return typeof datum === 'string'
    ? `${datum.slice(0, -String(copy).length)}${datum.endsWith(String(copy)) ? String.fromCharCode(97 + (copy % 26)) : copy}`
    : datum;
}

export interface Occurrence {
  /** Above zero for a repeat, which makes an object of another name and has other unique values. */
  copy?: number;
  values?: Record<string, Datum>;
  without?: LinkRequirement;
}

/** The parts of an event's command. */
export interface Wording {
  /** Creates, links and assigns. */
  setup: string[];
  call?: { object: string; operation: string; args: string };
}

export class Writer {
  constructor(
    private readonly requirements: Requirements,
    private readonly model?: Model,
  ) {}

  /** Events that no requirement has say their class themselves. */
  classOf(
    event: BusinessEvent & { className?: string },
    object = event.object ?? '',
  ): Classifier | undefined {
    const creator = creatorOf(object, [event, ...this.requirements.events]);
    return this.model?.classes.get(event.className ?? (creator && createdBy(creator).get(object)) ?? '');
  }

  operationOf(event: BusinessEvent): Operation | undefined {
    return this.classOf(event)?.operations.get(event.call ?? '');
  }

  /** As the requirement says, or else the model, or else the example. */
  typeOf(event: BusinessEvent, { name, type, examples, min, max }: Field): Type | undefined {
    if (type)
      return BASIC_TYPES.get(type) ?? this.model?.enumerations.get(type) ?? this.model?.classes.get(type);
    const [attribute = '', owner] = name.split('.').reverse();
    const declared =
      event.call && !owner
        ? this.operationOf(event)?.parameters.find((each) => each.name === name)
        : this.classOf(event, owner)?.attributes.get(attribute);
    if (declared || typeof examples[0] !== 'number') return declared?.type;
    return [...examples, min ?? 0, max ?? 0].every(Number.isInteger) ? INTEGER : REAL;
  }

  /** Text may be the name of an object or of a literal. */
  resolved(event: BusinessEvent, field: Field, datum: Datum): Datum {
    const type = this.typeOf(event, field);
    if (type === STRING && (typeof datum === 'number' || typeof datum === 'boolean')) return String(datum);
    if (typeof datum !== 'string' || type === STRING || !/^[\p{L}_][\p{L}\d_]*(::[\p{L}\d_]+)?$/u.test(datum))
      return datum;
    if (datum.includes('::') || (type?.kind !== 'enum' && creatorOf(datum, this.requirements.events)))
      return { ocl: datum };
    const named = field.type !== undefined && !BASIC_TYPES.has(field.type) ? field.type : undefined;
    const enumeration = type?.kind === 'enum' ? typeName(type) : type ? undefined : named;
    return enumeration
      ? { ocl: `${enumeration}::${datum}` }
      : type?.kind === 'class'
        ? { ocl: datum }
        : datum;
  }

  valueOf(event: BusinessEvent, field: Field, { copy = 0, values = {} }: Occurrence): Datum {
    if (Object.hasOwn(values, field.name)) return this.resolved(event, field, values[field.name] as Datum);
    const [first] = field.examples;
    const given = field.examples[copy];
    if (given !== undefined || !field.unique) return this.resolved(event, field, given ?? first);
    const isFull = typeof first === 'number' && first + copy > (field.max ?? Infinity);
    return varied(this.resolved(event, field, first), isFull ? -copy : copy);
  }

  /** What a repeat of the event calls an object. */
  nameOf(event: BusinessEvent, object: string, copy = 0): string {
    return copy > 0 && creatorOf(object, [event]) ? `${object}_${copy + 1}` : object;
  }

  wording(event: BusinessEvent, occurrence: Occurrence = {}): Wording {
    const named = (object: string): string => this.nameOf(event, object, occurrence.copy);
    const object = named(event.object ?? '');
    const list = ({ between }: LinkRequirement): string => between.map(named).join(', ');
    const created = createdBy(event);
    const links = event.links.filter((link) => link !== occurrence.without);
    const text = (field: Field): string =>
      spell(this.valueOf(event, field, occurrence), this.typeOf(event, field));
    const args = event.fields.filter(({ name }) => event.call && !name.includes('.'));
    const setup = [
      ...[...created].map(([name, type]) => {
        // The object of an association class comes with its link.
        const own = links.find(({ association }) => association === type);
        return `${named(name)} := new ${type}('${named(name)}')${own ? ` between (${list(own)})` : ''}`;
      }),
      ...links
        .filter(({ association }) => ![...created.values()].includes(association))
        .map((link) => `insert (${list(link)}) into ${link.association}`),
      ...event.fields
        .filter((field) => !args.includes(field))
        .map((field) => {
          const [attribute, owner = event.object ?? ''] = field.name.split('.').reverse();
          return `${named(owner)}.${attribute} := ${text(field)}`;
        }),
    ];
    if (!event.call) return { setup };
    const order = this.operationOf(event)?.parameters.map(({ name }) => name) ?? [];
    const fields = args.every(({ name }) => order.includes(name))
      ? args.toSorted((one, other) => order.indexOf(one.name) - order.indexOf(other.name))
      : args;
    return { setup, call: { object, operation: event.call, args: fields.map(text).join(', ') } };
  }

  /** An expression for what the event's call gave. A query is asked again, so that a wrong answer is laid to it. */
  outcomeOf(event: BusinessEvent, occurrence: Occurrence = {}): string[] {
    const [operation, { call }] = [this.operationOf(event), this.wording(event, occurrence)];
    if (!operation?.result || !call) return [];
    return [operation.query ? `${call.object}.${call.operation}(${call.args})` : OUTCOME];
  }

  /** One command, so that a refusal takes all of the event back. */
  command(event: BusinessEvent, occurrence: Occurrence = {}): string {
    const { setup, call } = this.wording(event, occurrence);
    const hasResult =
      this.operationOf(event)?.result !== undefined || event.expect.some((text) => text.includes(OUTCOME));
    return [
      ...setup,
      ...(call ? [`${hasResult ? `${OUTCOME} := ` : ''}${call.object}.${call.operation}(${call.args})`] : []),
    ].join('; ');
  }
}
