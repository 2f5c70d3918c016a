// The shape of a test, for the reader's checks and for editors.
import type { SchemaObject } from 'ajv';
import { SETTINGS_PROPERTIES } from '../settings';
import { SCENE_VERBS, type Verb } from './model';

const told = (description: string, schema: SchemaObject = {}): SchemaObject => ({ description, ...schema });
const open = (properties: object, required: string[] = []): SchemaObject => ({
  type: 'object',
  properties,
  ...(required.length > 0 && { required }),
});
const closed = (properties: object, required?: string[]): SchemaObject => ({
  ...open(properties, required),
  additionalProperties: false,
});

const TEXT = { type: 'string', minLength: 1 };
const TEXTS = { type: 'array', items: TEXT };
const OBJECT = { type: 'object' };
const FILLED = { type: 'object', minProperties: 1 };
const FLAG = { type: 'boolean' };
const COUNT = { type: 'integer', minimum: 0 };
// A bare number passes here, to get a message about its missing unit later.
const DURATION = { type: ['string', 'number'], examples: ['500ms', '90s', '2min', '1h'] };
const NODE = told("A node's name or id", TEXT);

const MESSAGE = {
  topic: told('msg.topic'),
  payload: told('msg.payload'),
  msg: told('Fields of the message whose names this step uses itself'),
};
const SERIES = {
  each: told('Payloads: one message for each', { type: 'array', minItems: 1 }),
  every: told('The time between them', DURATION),
};
const CONTEXT = closed({
  global: OBJECT,
  flow: OBJECT,
  node: OBJECT,
  of: told("The node whose context, or whose tab's, this is", TEXT),
  tab: TEXT,
  store: TEXT,
  instance: TEXT,
});
const FILTER = {
  name: told("An output's name or id", TEXT),
  topic: told('An MQTT topic, with the wildcards + and #', TEXT),
  entity: told('A Home Assistant entity', TEXT),
  service: told('A Home Assistant service, such as light.turn_on', TEXT),
  payload: told('A value, or a condition: min, max, above, below, matches, contains, oneOf, not, exists, is'),
  value: told('The payload. A list means any of its values'),
  where: told('Other fields by their paths, such as payload.mode', OBJECT),
  msg: MESSAGE.msg,
  error: told('An uncaught error: true, or a part of its text', { type: ['boolean', 'string', 'object'] }),
  removed: told("A row of an EPL statement's remove stream", FLAG),
  since: told('Look at the whole test so far', { enum: ['start'] }),
};

export const STEP_SCHEMAS: Record<Verb, SchemaObject> = {
  publish: told(
    'Publishes an MQTT message',
    open({ ...MESSAGE, topic: TEXT, qos: { enum: [0, 1, 2] }, retain: FLAG, ...SERIES }, ['topic']),
  ),
  press: told("Presses an inject node's button", TEXT),
  send: told(
    'A source sends this message, and any other node receives it',
    open({ node: NODE, ...MESSAGE, ...SERIES }, ['node']),
  ),
  emit: told(
    'Makes any node send this message',
    open({ node: NODE, output: { type: 'integer', minimum: 1 }, instance: TEXT, ...MESSAGE, ...SERIES }, [
      'node',
    ]),
  ),
  request: told(
    'Sends a request to an http in node',
    open({ node: NODE, method: TEXT, url: TEXT, headers: OBJECT, query: OBJECT, payload: MESSAGE.payload }),
  ),
  states: told('Sets the states of Home Assistant entities', FILLED),
  event: told(
    'Fires a Home Assistant event',
    closed({ type: TEXT, data: OBJECT, context: OBJECT }, ['type']),
  ),
  reply: told(
    'Answers the requests of a node, such as http request',
    open(
      {
        node: NODE,
        ...MESSAGE,
        error: told('The request fails with this', TEXT),
        timeout: told('The request times out', { enum: [true] }),
        delay: told('How long the answer takes', DURATION),
        once: told('For one request only', FLAG),
        when: told('Only for requests with these fields', OBJECT),
        outputs: told('A message or null for each output', { type: 'array' }),
      },
      ['node'],
    ),
  ),
  context: told('Sets values in context', CONTEXT),
  restart: told('Restarts Node-RED', { enum: [true] }),
  files: told('Sets the content of files, by path', FILLED),
  fileErrors: told('Makes files fail with an error code, by path', FILLED),
  devices: told('Declares or changes simulated devices, by name', FILLED),
  fault: told(
    'Makes messages unreliable: drop, duplicate, reorder, delay, stuck, stuckAt, noise',
    open({ node: NODE, topic: TEXT }),
  ),
  connection: told(
    'Cuts a connection, or lets it come back',
    closed(
      { state: { enum: ['down', 'up', 'close'] }, node: NODE, session: { type: ['string', 'number'] } },
      ['state'],
    ),
  ),
  silence: told('Keeps a node from sending by itself', closed({ node: NODE, silent: FLAG }, ['node'])),
  control: told('Any control of a scenario', open({ node: NODE })),
  wait: told('Lets this time pass', DURATION),
  expect: told(
    'An output that must have come since the last input',
    open({
      ...FILTER,
      within: told('Lets this time pass first', DURATION),
      after: told('Lets this time pass, and the output must come just as it ends', DURATION),
      count: told('How many such outputs there are', {
        ...closed({ min: COUNT, max: COUNT }),
        type: ['integer', 'object'],
        minimum: 0,
        minProperties: 1,
      }),
    }),
  ),
  never: told(
    'An output that must not come',
    open({ ...FILTER, for: told('Lets this time pass, and looks at it', DURATION) }),
  ),
  check: told('How things stand now', {
    ...closed({ context: CONTEXT, states: FILLED, devices: { ...FILLED, additionalProperties: FILLED } }),
    minProperties: 1,
  }),
};

const { seed, timezone, env, notSecret, ignore, tolerance } = SETTINGS_PROPERTIES;

export const GIVEN_SETTINGS = {
  time: told('When the run starts, such as 2025-01-10 22:00', TEXT),
  ...{ timezone, seed, env, notSecret, ignore, tolerance },
  focus: told('Only what these nodes lead to runs', { ...TEXTS, minItems: 1 }),
  debug: told('The only debug nodes that are traced', TEXTS),
};

export const TEST_PROPERTIES = {
  name: told('What the test shows', TEXT),
  exact: told('Nothing may come out but what the test expects', FLAG),
  allowErrors: told('Uncaught errors that do not fail the test: true, or parts of their texts', {
    type: ['boolean', 'array'],
    items: { ...closed({ name: NODE, error: TEXT }, ['error']), type: ['string', 'object'], minLength: 1 },
  }),
  given: told('How the flow finds the world when it starts', OBJECT),
  steps: { type: 'array' },
  table: told('The test runs once for each row, with <column> replaced', {
    type: 'array',
    minItems: 1,
    items: FILLED,
  }),
};

/** The steps that may be written as a text or a bare word. */
const SHORT_FORMS = ['expect', 'never', 'request', 'event', 'connection', 'silence'];

/** The JSON Schema of a file. It also lets pass the short forms, and a `<column>` in the place of any value. */
export function editorSchema(): SchemaObject {
  const column = { type: 'string', pattern: '^<.+>$' };
  const orColumn = ({ description, ...schema }: SchemaObject): SchemaObject => ({
    description: description as unknown,
    ...(Object.keys(schema).length > 0 && { anyOf: [loose(schema), column] }),
  });
  const each = (properties: object, change: (schema: SchemaObject, key: string) => unknown): object =>
    Object.fromEntries(
      Object.entries(properties).map(([key, schema]) => [key, change(schema as object, key)]),
    );
  const loose = (schema: SchemaObject): SchemaObject =>
    schema.properties ? { ...schema, properties: each(schema.properties as object, orColumn) } : schema;
  const definitions = each(STEP_SCHEMAS, (schema, verb) =>
    SHORT_FORMS.includes(verb) ? { ...loose(schema), type: ['object', 'string'] } : orColumn(schema),
  );
  const body = (verb: string): SchemaObject => ({ $ref: `#/definitions/${verb}` });
  const scene = SCENE_VERBS.map((verb) => [
    verb,
    { anyOf: [body(verb), { type: 'array', items: body(verb) }] },
  ]);
  const step = {
    ...closed(each(STEP_SCHEMAS, (_, verb) => body(verb))),
    minProperties: 1,
    maxProperties: 1,
  };
  const given = closed({ ...each(GIVEN_SETTINGS, orColumn), ...(Object.fromEntries(scene) as object) });
  return {
    $schema: 'http://json-schema.org/draft-07/schema#',
    title: 'Shakedown tests',
    type: 'array',
    items: closed(
      {
        ...TEST_PROPERTIES,
        given: { ...TEST_PROPERTIES.given, ...given },
        steps: { type: 'array', items: { anyOf: [step, { enum: ['restart'] }] } },
      },
      ['name', 'steps'],
    ),
    definitions,
  };
}
