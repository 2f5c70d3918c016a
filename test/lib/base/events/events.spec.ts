import assert from 'node:assert/strict';
import fc from 'fast-check';
import { formatDuration, parseDuration } from '../../../../lib/base/time/duration';
import { seededRandom } from '../../../../lib/base/random/seeded';
import { readScenario, scenarioSettings } from '../../../../lib/base/events/scenario';
import { fromTagged, toTagged } from '../../../../lib/base/events/tagged';

const read = (text, timezone = 'UTC') => [...readScenario({ name: 's', text }, timezone)];

describe('tagged values', () => {
  it('carries what JSON lacks through JSON text', () => {
    const value = { b: Buffer.from('hi'), d: new Date(5), n: [NaN, -Infinity], big: 2n ** 60n };
    assert.deepEqual(fromTagged(JSON.parse(JSON.stringify(toTagged(value)))), value);
  });

  it('writes what JSON.stringify would for plain values', () => {
    const property = fc.property(fc.jsonValue(), (value) => {
      assert.deepEqual(toTagged(value), JSON.parse(JSON.stringify(value)));
    });
    fc.assert(property, { seed: 1 });
  });

  it('cuts cycles', () => {
    const value = { list: [] };
    value.list.push(value);
    assert.deepEqual(toTagged(value), { list: ['[circular]'] });
  });
});

describe('durations', () => {
  it('reads the usual spellings', () => {
    const texts = ['500ms', '1.1s', '2H', '4 days', '1h 30min', '250', 'soon', '5 lightyears', '-1s', '1 2s'];
    const expected = [500, 1100, 7_200_000, 345_600_000, 5_400_000, 250, ...Array(4).fill(undefined)];
    assert.deepEqual(texts.map(parseDuration), expected);
  });

  it('reads back what it writes', () => {
    const property = fc.property(fc.nat(1e10), (ms) => parseDuration(formatDuration(ms)) === ms);
    fc.assert(property, { seed: 1 });
  });
});

describe('seeded random numbers', () => {
  it('depend on the seed and the label alone', () => {
    assert.equal(seededRandom(1, 'a')(), seededRandom(1, 'a')());
    assert.notEqual(seededRandom(1, 'a')(), seededRandom(2, 'a')());
    assert.notEqual(seededRandom(1, 'a')(), seededRandom(1, 'b')());
  });
});

describe('scenarios', () => {
  it('passes over blank lines and carriage returns, and keeps line numbers', () => {
    const lines = read('\r\n{"time": 5, "data": 1}\r\n\r\n{"time": 9}\r\n');
    assert.deepEqual(
      lines.map(({ time, line }) => [time, line]),
      [
        [5, 2],
        [9, 4],
      ],
    );
  });

  it('starts at the first ISO time, and reads wall times in the time zone', () => {
    const text = '{"time": "2024-03-31 01:30"}\n{"time": "2024-03-31T03:30:00"}';
    assert.equal(
      scenarioSettings({ name: 's', text }, { timezone: 'Europe/Berlin' }).start,
      Date.UTC(2024, 2, 31, 0, 30),
    );
    assert.equal(read(text, 'Europe/Berlin')[1].time, 3_600_000);
  });

  for (const [text, message] of [
    ['{"time": 5}\n{"time": 4}', /s:2:1: the time goes backwards, from 5 to 4/],
    ['{"data": 1}', /s:1:1: .*"time"/],
    ['{"time": 1, "chanel": "a"}', /unknown property "chanel"/],
    ['{"time": "10:30"}', /"10:30" is not a time/],
    ['{"time": 1700000000000}', /epoch/],
    ['{"time": 1}\n{"time": "2024-01-01"}', /mixes/],
    ['[{"time": 1}]', /one object/],
  ]) {
    it(`refuses ${text.replace('\n', ' ')}`, () => assert.throws(() => read(text), message));
  }
});
