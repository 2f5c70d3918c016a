// The functions, filters, tests and methods of Home Assistant's templates. A filter is a function of its operand.
import { DateTime, Duration } from 'luxon';
import type { Message } from '../../../../../runtime/internals';
import { fieldsOf } from '../../../../fields';
import { Refusal } from '../effects';
import type { Entity, Home } from '../home';
import { slug } from '../../../../../model/entity-ids';
import { listOf } from '../../settings';
import {
  compare,
  COMPARISONS,
  Float,
  isEqual,
  isFloat,
  isoOf,
  isTrue,
  itemsOf,
  numberOf,
  operate,
  plain,
  textOf,
  Unsupported,
  type Callable,
} from './values';

type Library = Record<string, Callable>;

export function known<Value>(table: Record<string, Value>, name: string): Value {
  if (!Object.hasOwn(table, name)) throw new Unsupported();
  return table[name] as Value;
}

const STRFTIME = Object.fromEntries(
  'Y:yyyy y:yy m:MM -m:M d:dd -d:d H:HH -H:H I:hh -I:h M:mm S:ss p:a A:EEEE a:EEE B:MMMM b:MMM j:ooo z:ZZZ'
    .split(' ')
    .map((pair) => pair.split(':') as [string, string]),
);

const strftime = (time: DateTime, format: unknown): string =>
  textOf(format).replace(/%(-?.)/g, (_, code: string) =>
    code === '%' ? '%' : time.toFormat(known(STRFTIME, code), { locale: 'en-US' }),
  );

function parsed(value: unknown): number | undefined {
  const given = plain(value);
  const isNumeric =
    typeof given === 'string' ? /^\s*[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?\s*$/i.test(given) : true;
  return isNumeric && typeof given !== 'object' && given !== undefined ? Number(given) : undefined;
}

function timeOf(value: unknown): DateTime | undefined {
  if (value instanceof DateTime) return value;
  const seconds = parsed(value);
  const time =
    seconds === undefined
      ? DateTime.fromISO(textOf(value).replace(' ', 'T'), { setZone: true })
      : DateTime.fromSeconds(seconds, { zone: 'utc' });
  return time.isValid ? time : undefined;
}

/** A conversion that fails, as Home Assistant's do, on bad input with no default. That is argument number `at`. */
const converting =
  (name: string, at: number, convert: Callable): Callable =>
  (args, named) => {
    const result = convert(args, named) ?? ('default' in named ? named.default : args[at]);
    if (result !== undefined) return result;
    throw new Refusal(`${name} got invalid input '${textOf(args[0])}' but no default was specified`);
  };

const ifParsed = (value: unknown, use: (number: number) => unknown): unknown =>
  parsed(value) === undefined ? undefined : use(parsed(value) as number);

/** Python rounds an exact half to the even neighbour. */
function round(value: number, digits: number): number {
  const isHalf = new RegExp(`\\.\\d{${digits}}50*$`).test(value.toFixed(60));
  return isHalf ? (2 * Math.round((value * 10 ** digits) / 2)) / 10 ** digits : Number(value.toFixed(digits));
}

const valuesIn = (args: unknown[]): unknown[] => (args.length > 1 ? args : itemsOf(args[0]));
const total = (items: unknown[]): unknown => items.reduce((sum, item) => operate('+', sum, item), 0);
const at = (item: unknown, path: unknown): unknown =>
  path === undefined ? item : textOf(path).split('.').reduce(member, item);
const ordered = (items: unknown[], { attribute }: Message): unknown[] =>
  items.toSorted((a, b) => compare(at(a, attribute), at(b, attribute)));
const capitalized = (word: string): string => word.charAt(0).toUpperCase() + word.slice(1).toLowerCase();

/** Methods of text, and filters too. */
const TEXT: Library = {
  lower: ([text]) => textOf(text).toLowerCase(),
  upper: ([text]) => textOf(text).toUpperCase(),
  capitalize: ([text]) => capitalized(textOf(text)),
  title: ([text]) => textOf(text).replace(/\p{L}+/gu, capitalized),
  replace: ([text, old, put]) => textOf(text).split(textOf(old)).join(textOf(put)),
};

const TEXT_METHODS: Library = {
  ...TEXT,
  strip: ([text]) => textOf(text).trim(),
  split: ([text, by]) =>
    by === undefined ? textOf(text).trim().split(/\s+/) : textOf(text).split(textOf(by)),
  startswith: ([text, start]) => textOf(text).startsWith(textOf(start)),
  endswith: ([text, end]) => textOf(text).endsWith(textOf(end)),
};

export function member(owner: unknown, key: unknown): unknown {
  if (typeof key === 'number') return itemsOf(owner).at(key);
  const name = textOf(key);
  if (owner === undefined) throw new Refusal(`there is no "${name}" of something undefined`);
  if (typeof owner === 'string') return (args: unknown[]) => known(TEXT_METHODS, name)([owner, ...args], {});
  if (owner instanceof Duration) return known({ total_seconds: () => new Float(owner.as('seconds')) }, name);
  if (DateTime.isDateTime(owner)) {
    const methods: Library = {
      strftime: ([format]) => strftime(owner, format),
      isoformat: () => isoOf(owner, 'T'),
      timestamp: () => new Float(owner.toSeconds()),
      weekday: () => owner.weekday - 1,
      isoweekday: () => owner.weekday,
    };
    return known<unknown>({ ...owner.toObject(), ...methods }, name);
  }
  if (Array.isArray(owner) && typeof key === 'string') throw new Unsupported();
  if (owner instanceof States) return owner.get(name);
  const fields = fieldsOf(owner);
  if (Object.hasOwn(fields, name)) return fields[name];
  if (name === 'get') return ([wanted, otherwise = null]: unknown[]) => member(owner, wanted) ?? otherwise;
  if (name === 'items') return () => Object.entries(fields);
  return undefined;
}

function stateObject(entity: Entity): Message {
  const [domain, object_id = ''] = entity.entity_id.split('.');
  const name = entity.attributes.friendly_name ?? object_id.replaceAll('_', ' ');
  const [last_changed, last_updated] = [timeOf(entity.last_changed), timeOf(entity.last_updated)];
  return { ...entity, domain, object_id, name, last_changed, last_updated };
}

/** `states`, and `states.light`. */
export class States {
  constructor(
    private readonly home: Home,
    private readonly prefix = '',
  ) {}

  get(name: string): unknown {
    if (!this.prefix && !name.includes('.')) return new States(this.home, `${name}.`);
    const entity = this.home.states[this.prefix + name];
    return entity ? stateObject(entity) : null;
  }

  [Symbol.iterator](): Iterator<unknown> {
    const entities = Object.values(this.home.states).filter(({ entity_id }) =>
      entity_id.startsWith(this.prefix),
    );
    return entities.map(stateObject).values();
  }
}

export function libraryOf(home: Home): Library {
  const entity = (id: unknown): Entity | undefined =>
    textOf(id).includes('.') ? home.states[textOf(id)] : undefined;
  const selecting =
    (wanted: boolean, byAttribute: boolean): Callable =>
    ([items, ...args]) => {
      const [path, test, ...rest] = byAttribute ? args : [undefined, ...args];
      const check: Callable = test === undefined ? ([item]) => item : known(library, textOf(test));
      return itemsOf(items).filter((item) => isTrue(check([at(item, path), ...rest], {})) === wanted);
    };
  const expand = (given: unknown): string[] => {
    const ids = new Set(itemsOf(given).flatMap((one) => listOf(fieldsOf(one).entity_id ?? one)));
    for (const id of ids) for (const inner of listOf(entity(id)?.attributes.entity_id)) ids.add(inner);
    return [...ids].filter((id) => entity(id) && !entity(id)?.attributes.entity_id);
  };
  const comparing =
    (operator: string): Callable =>
    ([left, right]) =>
      operate(operator, left, right);
  const aliases = { eq: '==', equalto: '==', ne: '!=', lt: '<', le: '<=', gt: '>', ge: '>=' };
  const library: Library = {
    states: ([id], { with_unit }) =>
      [entity(id)?.state ?? 'unknown', with_unit && entity(id)?.attributes.unit_of_measurement]
        .filter(Boolean)
        .join(' '),
    is_state: ([id, state]) => [state].flat().includes(entity(id)?.state),
    state_attr: ([id, name]) => entity(id)?.attributes[textOf(name)] ?? null,
    is_state_attr: ([id, name, value]) => isEqual(entity(id)?.attributes[textOf(name)], value),
    has_value: ([id]) => !['unknown', 'unavailable'].includes(entity(id)?.state ?? 'unknown'),
    expand: (args) => expand(args.flat()).map((id) => stateObject(entity(id) as Entity)),
    area_entities: ([area_id]) => home.registry.select({ area_id }),
    label_entities: ([label_id]) => home.registry.select({ label_id }),
    area_name: ([id]) => home.registry.placeOf(textOf(id)).area ?? null,

    now: () => DateTime.now(),
    utcnow: () => DateTime.utc(),
    today_at: ([time = '00:00']) =>
      timeOf(`${DateTime.now().toISODate()}T${textOf(time).replace(/^\d:/, '0$&')}`),
    timedelta: (args, named) =>
      Duration.fromObject(
        Object.fromEntries(
          Object.entries({ days: args[0] ?? 0, ...named }).map(([unit, n]) => [unit, numberOf(n)]),
        ),
      ),
    as_datetime: ([value]) => timeOf(value) ?? null,
    as_local: ([value]) => timeOf(value)?.toLocal(),
    as_timestamp: converting('as_timestamp', 1, ([value]) =>
      ifParsed(timeOf(value)?.toSeconds(), (n) => new Float(n)),
    ),
    timestamp_custom: converting(
      'timestamp_custom',
      3,
      ([value, format = '%Y-%m-%d %H:%M:%S', isLocal = true], { local = isLocal }) =>
        ifParsed(value, (n) => strftime(DateTime.fromSeconds(n, { zone: local ? 'system' : 'utc' }), format)),
    ),

    float: converting('float', 1, ([value]) => ifParsed(value, (n) => new Float(n))),
    int: converting('int', 1, ([value]) => ifParsed(value, Math.trunc)),
    round: converting(
      'round',
      3,
      ([value, precision = 0, how], { precision: digits = precision, method = how }) => {
        if (method !== undefined && method !== 'common') throw new Unsupported();
        return ifParsed(value, (n) => (digits === 0 ? round(n, 0) : new Float(round(n, numberOf(digits)))));
      },
    ),
    abs: ([value]) => operate('*', value, numberOf(value) < 0 ? -1 : 1),
    min: (args, named) => ordered(valuesIn(args), named)[0],
    max: (args, named) => ordered(valuesIn(args), named).at(-1),
    sum: ([items], { attribute }) => total(itemsOf(items).map((item) => at(item, attribute))),
    average: (args) => operate('/', total(valuesIn(args)), valuesIn(args).length),
    iif: ([test, yes = true, no = false]) => (isTrue(test) ? yes : no),
    default: ([value, otherwise = '', ifFalse]) =>
      value === undefined || (ifFalse && !isTrue(value)) ? otherwise : value,

    ...TEXT,
    string: ([value]) => textOf(value),
    trim: ([text]) => textOf(text).trim(),
    slugify: ([text]) => slug(textOf(text)),
    to_json: ([value]) => JSON.stringify(value, (_, part: unknown) => plain(part)),
    from_json: ([text]) => JSON.parse(textOf(text)) as unknown,

    namespace: (_, named) => ({ ...named }),
    list: ([items]) => itemsOf(items),
    count: ([items]) => itemsOf(items).length,
    length: ([items]) => itemsOf(items).length,
    first: ([items]) => itemsOf(items)[0],
    last: ([items]) => itemsOf(items).at(-1),
    unique: ([items]) => [...new Set(itemsOf(items))],
    sort: ([items], named) =>
      named.reverse ? ordered(itemsOf(items), named).reverse() : ordered(itemsOf(items), named),
    join: ([items, by], { attribute }) =>
      itemsOf(items)
        .map((item) => textOf(at(item, attribute)))
        .join(textOf(by)),
    map: ([items, filter, ...args], { attribute }) =>
      itemsOf(items).map((item) =>
        filter === undefined ? at(item, attribute) : known(library, textOf(filter))([item, ...args], {}),
      ),
    select: selecting(true, false),
    reject: selecting(false, false),
    selectattr: selecting(true, true),
    rejectattr: selecting(false, true),

    defined: ([value]) => value !== undefined,
    undefined: ([value]) => value === undefined,
    none: ([value]) => value === null,
    number: ([value]) => isFloat(value) || typeof value === 'number',
    is_number: ([value]) => parsed(value) !== undefined,
    search: ([text, pattern]) => new RegExp(textOf(pattern)).test(textOf(text)),
    match: ([text, pattern]) => new RegExp(`^(?:${textOf(pattern)})`).test(textOf(text)),
    ...Object.fromEntries(Object.keys(COMPARISONS).map((operator) => [operator, comparing(operator)])),
    ...Object.fromEntries(Object.entries(aliases).map(([name, operator]) => [name, comparing(operator)])),
  };
  return library;
}
