import assert from 'node:assert/strict';
import Ajv from 'ajv';
import { parse } from 'csv-parse/sync';
import { parseStringPromise } from 'xml2js';
import { assertAllMatch, distinct, eventsOf, read, textOf } from './support';

const DEVICE = {
  title: 'Device',
  required: ['id', 'at', 'readings'],
  additionalProperties: false,
  properties: {
    id: { type: 'string', pattern: '^[A-F]{2}-\\d+$', maxLength: 6 },
    at: { type: 'string', format: 'date-time' },
    mode: { enum: ['eco', 'off', null] },
    place: {
      allOf: [
        { properties: { floor: { type: 'integer' } } },
        { required: ['floor'], properties: { floor: { maximum: -1 } } },
      ],
    },
    readings: { type: 'array', minItems: 1, uniqueItems: true, items: { $ref: '#/definitions/reading' } },
    pair: { items: [{ type: 'boolean' }, { type: ['string', 'null'] }] },
    state: { oneOf: [{ type: 'integer' }, { type: 'number', minimum: 0, maximum: 2, multipleOf: 0.5 }] },
    parent: { $ref: '#' },
  },
  definitions: { reading: { type: 'number', exclusiveMinimum: 0, maximum: 1 } },
};

describe('a JSON Schema as a definition', () => {
  it('gives events that the schema accepts, with and without each optional field', async () => {
    const validate = new Ajv({ strict: false, validateFormats: false }).compile(DEVICE);
    const events = eventsOf(DEVICE);
    assert.deepEqual(
      events.filter((event) => !validate(event)),
      [],
    );
    for (const name of ['mode', 'place', 'pair', 'state', 'parent'])
      assert.deepEqual(distinct(events.map((event) => name in event)), [false, true]);
    assert.ok(events.every(({ at }) => new Date(at).toISOString() === at.replace('Z', '.000Z')));
    assert.deepEqual(
      parse(textOf(DEVICE, 'csv'), { columns: true }).map((row) => JSON.parse(row.readings)),
      events.map(({ readings }) => readings),
    );
    const { xml } = await parseStringPromise(textOf(DEVICE, 'xml'));
    assert.equal(xml.feeds[0].feed[0].readings[0].item.length, events[0].readings.length);
  });

  it('draws exactly the numbers that the limits leave', () => {
    assert.deepEqual(
      distinct(eventsOf({ type: 'number', exclusiveMinimum: 0, maximum: 0.35, multipleOf: 0.1 })),
      [0.1, 0.2, 0.3],
    );
    assert.deepEqual(
      distinct(eventsOf({ type: 'integer', minimum: -3.5, exclusiveMaximum: 6, multipleOf: 1.5 })),
      [-3, 0, 3],
    );
  });

  it('knows formats and the drafts of 2020 and 2013', () => {
    assertAllMatch(eventsOf({ type: 'string', format: 'uuid' }), /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/);
    const tuple = {
      $schema: 'https://json-schema.org/draft/2020-12/schema',
      prefixItems: [{ const: 1 }],
      items: false,
    };
    assert.deepEqual(eventsOf(tuple)[0], [1]);
    const old = {
      $schema: 'http://json-schema.org/draft-04/schema#',
      id: 'n',
      type: 'integer',
      minimum: 0,
      exclusiveMinimum: true,
      maximum: 2,
      exclusiveMaximum: false,
    };
    assert.deepEqual(distinct(eventsOf(old)), [1, 2]);
  });

  for (const [property, message] of [
    [{ type: 'float' }, /^d:5:\d+: not a valid JSON Schema: "properties.a.type" must be one of/],
    [{ minimum: 2, maximum: 1 }, /^d:4:\d+: no number is within these limits/],
    [{ $ref: 'other.json' }, /^d:5:\d+: only a reference within this schema/],
    [{ $ref: '#/nothing' }, /^d:5:\d+: there is nothing at #\/nothing/],
    [{ pattern: '(' }, /^d:5:\d+: this pattern cannot be used/],
    [{ items: {}, minItems: 1e9 }, /^d:4:\d+: .*longer than the limit/],
    [{ $ref: '#' }, /^d:1:1: no value of finite size/],
    [{ not: {} }, /^d:5:\d+: random values keep failing this rule/],
  ]) {
    it(`places the fault in ${JSON.stringify(property)}`, () =>
      assert.throws(() => eventsOf({ type: 'object', properties: { a: property }, required: ['a'] }), {
        name: 'InputError',
        message,
      }));
  }

  it('tells a recording from a schema', () => assert.throws(() => read([{ t: 1 }]), /--infer/));
});
