// Checks what the user wrote of one device.
import { InputError } from '../../../base/input/input-error';
import { isJsonObject, type Json, type JsonObject } from '../../../base/input/json';
import { shapeCheck, typeName, type ShapeCheck } from '../../../base/input/schema';
import { suggestion } from '../../../base/text/suggestion';
import { readDuration } from '../../../base/time/duration';
import type { DeviceType, Join } from './device-type';

/** What every type takes. Times are in milliseconds. */
export interface Behaviour {
  every?: number;
  speed: number;
  decimals: number;
  slow: number;
  stuck: boolean;
  noise: number;
  offline: boolean;
}

export interface Declaration extends Behaviour {
  written: JsonObject;
  type: DeviceType;
  settings: JsonObject;
  state: JsonObject;
  /** By input and output. Text is a name of any kind. */
  joins: Map<string, (Join | string)[]>;
}

const DAY = 86_400_000;
const TEXT = { type: 'string', minLength: 1 };
const PLACES = ['node', 'topic', 'entity', 'device', 'reply'] as const;
const JOIN = {
  type: ['string', 'object'],
  minLength: 1,
  properties: {
    ...Object.fromEntries(PLACES.map((place) => [place, TEXT])),
    field: { type: 'string', pattern: '^[\\w$]' },
    scale: { type: 'number' },
    map: { type: 'object' },
    retain: { type: 'boolean' },
  },
  additionalProperties: false,
};
export const COMMON_PROPERTIES = {
  type: TEXT,
  every: { type: ['string', 'number'] },
  speed: { type: 'number', exclusiveMinimum: 0 },
  decimals: { type: 'integer', minimum: 0, maximum: 10 },
  slow: { type: ['string', 'number', 'boolean'] },
  stuck: { type: 'boolean' },
  noise: { type: 'number', minimum: 0 },
  offline: { type: 'boolean' },
};

/** By the text of the schema, as each run has its own copy of a user's type. */
const checks = new Map<string, ShapeCheck<JsonObject>>();

export const portsOf = ({ inputs = [], outputs = [] }: DeviceType): string[] => [...inputs, ...outputs];

function checkFor(type: DeviceType): ShapeCheck<JsonObject> {
  const values = Object.entries({ ...type.settings, ...type.state });
  const properties = Object.fromEntries<unknown>([
    ...Object.entries(COMMON_PROPERTIES),
    ...portsOf(type).map((port) => [port, { ...JOIN, type: [...JOIN.type, 'array'], items: JOIN }] as const),
    ...values.map(([name, value]) => [name, value === null ? true : { type: typeName(value) }] as const),
  ]);
  const key = JSON.stringify(properties);
  const check = checks.get(key) ?? shapeCheck({ type: 'object', properties, additionalProperties: false });
  checks.set(key, check);
  return check;
}

export function readDeclaration(written: Json, types: readonly DeviceType[]): Declaration {
  const names = types.map(({ type }) => type);
  const name = isJsonObject(written) ? written.type : undefined;
  if (typeof name !== 'string') throw new InputError(`it needs a "type": one of ${names.join(', ')}`);
  const type = types.find((each) => each.type.toLowerCase() === name.toLowerCase());
  if (!type)
    throw new InputError(
      `there is no type "${name}"${suggestion(name, names) || `; there are ${names.join(', ')}`}`,
    );

  const given = checkFor(type)(written, () => undefined);
  const over = (defaults: JsonObject = {}): JsonObject =>
    Object.fromEntries(
      Object.entries(defaults).map(([key, value]) => [key, structuredClone(given[key] ?? value)]),
    );
  const [settings, state] = [over(type.settings), over(type.state)];
  const problem = type.check?.({ ...settings, ...state });
  if (problem) throw new InputError(problem);

  const own = type.joins?.(settings) ?? {};
  const joinsAt = (port: string): (Join | string)[] =>
    [(given[port] ?? own[port] ?? []) as Join | string | (Join | string)[]].flat();
  const { speed = 1, decimals = 2, stuck = false, noise = 0, offline = false } = given as Partial<Behaviour>;
  const every = given.every ?? type.every;
  return {
    ...{ written: given, type, settings, state, speed, decimals, stuck, noise, offline },
    joins: new Map(portsOf(type).map((port) => [port, joinsAt(port)])),
    slow: readDuration(String(given.slow || 0), '"slow":', {
      least: 0,
      most: DAY,
      words: 'of at most a day, such as 5s',
    }),
    every:
      every === undefined
        ? undefined
        : readDuration(String(every), '"every":', {
            least: 10,
            most: 24 * DAY,
            words: 'from 10ms to 24 days',
          }),
  };
}

/** Which kind of place a join names. */
export function placeKindOf(join: Join, port: string): (typeof PLACES)[number] {
  const [kind, other] = PLACES.filter((place) => join[place] !== undefined);
  if (!kind || other) throw new InputError(`"${port}" needs just one of ${PLACES.join(', ')}`);
  return kind;
}

/** Puts the device's name before the reason of an InputError. */
export function aboutDevice<Result>(name: string, task: () => Result): Result {
  try {
    return task();
  } catch (error) {
    if (!(error instanceof InputError) || error.place) throw error;
    throw new InputError(`the device "${name}": ${error.reason}`);
  }
}
