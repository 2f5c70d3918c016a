import type { Place } from '../../base/input/input-error';
import type { JsonPath } from '../../base/input/json';
import { shapeCheck, type ShapeCheck } from '../../base/input/schema';

export type Scalar = string | number | boolean | null;
/** A field, the name of a topic level such as `room` in `home/+room`, or a level's number from 1. */
export type DeviceKey = string | number;

/** An event fits if all that is given holds. A list means any one of its values. */
export interface EventFilter {
  /** A probe's event name, or a line's channel. */
  name?: string;
  /** The same as `name`. */
  channel?: string;
  /** A Home Assistant entity: its states, and the service calls that aim at it. */
  entity?: string;
  /** A Home Assistant service, such as `light.turn_on`. */
  service?: string;
  /** An MQTT topic filter. */
  topic?: string;
  /** A probe's value, or a message's payload. */
  value?: Scalar | Scalar[];
  where?: Record<string, Scalar | Scalar[]>;
  /** For this event, in place of the rule's. */
  per?: DeviceKey;
}

/** Text is a topic if it has a `/` or starts with a wildcard, and a name otherwise. */
export type Selector = string | EventFilter;

interface Common {
  name?: string;
  per?: DeviceKey;
}

export type Rule = Common &
  (
    | { type: 'range'; event: Selector; field?: string; min?: number; max?: number }
    | { type: 'response'; after: Selector; expect: Selector; within: string }
    | { type: 'heartbeat'; event: Selector; every: string; devices?: (string | number)[] }
    | { type: 'rate'; event: Selector; max: number; within: string }
    | { type: 'order'; never: Selector; before: Selector; until?: Selector }
  );

export type Locate = (path: JsonPath) => Place | undefined;

export const RULE_LIMITS = {
  rules: 100,
  devices: 1000,
  rate: 10_000,
  fieldDepth: 20,
  listIndex: 255,
} as const;

const TEXT = { type: 'string', minLength: 1 };
const SCALAR = ['string', 'number', 'boolean', 'null'];
const VALUES = { type: [...SCALAR, 'array'], items: { type: SCALAR } };
const DEVICE_KEY = { type: ['string', 'integer'], minLength: 1, minimum: 1 };
// A bare number passes here, to get a message about its missing unit later.
const DURATION = { type: ['string', 'number'] };
const SELECTOR = {
  type: ['string', 'object'],
  minLength: 1,
  properties: {
    name: TEXT,
    channel: TEXT,
    entity: TEXT,
    service: TEXT,
    topic: TEXT,
    value: VALUES,
    where: { type: 'object', additionalProperties: VALUES },
    per: DEVICE_KEY,
  },
  additionalProperties: false,
};

const SETTINGS: Record<Rule['type'], [required: object, optional?: object]> = {
  range: [{ event: SELECTOR }, { field: TEXT, min: { type: 'number' }, max: { type: 'number' } }],
  response: [{ after: SELECTOR, expect: SELECTOR, within: DURATION }],
  heartbeat: [
    { event: SELECTOR, every: DURATION },
    { devices: { type: 'array', items: { type: ['string', 'number'] }, maxItems: RULE_LIMITS.devices } },
  ],
  rate: [
    { event: SELECTOR, max: { type: 'integer', minimum: 1, maximum: RULE_LIMITS.rate }, within: DURATION },
  ],
  order: [{ never: SELECTOR, before: SELECTOR }, { until: SELECTOR }],
};

const checkType = shapeCheck<Pick<Rule, 'type'>>({
  type: 'object',
  required: ['type'],
  properties: { type: { enum: Object.keys(SETTINGS) } },
});

const checksByType = new Map(
  Object.entries(SETTINGS).map(([type, [required, optional]]) => {
    const properties = { type: true, name: TEXT, ...required, ...optional, per: DEVICE_KEY };
    // Unknown properties first, as a misspelt one also leaves a required one out.
    const allOf = [{ properties, additionalProperties: false }, { required: Object.keys(required) }];
    return [type, shapeCheck<Rule>({ type: 'object', allOf })];
  }),
);

export const checkRule: ShapeCheck<Rule> = (rule, locate) =>
  (checksByType.get(checkType(rule, locate).type) as ShapeCheck<Rule>)(rule, locate);

/** A fault that the schema cannot see, at a path within its rule. */
export class RuleError extends Error {
  constructor(
    reason: string,
    readonly path: JsonPath = [],
  ) {
    super(reason);
  }
}
