import assert from 'node:assert/strict';
import fc from 'fast-check';
import { channelOf } from '../../monitor/live/channel';
import { preview } from '../../monitor/live/preview';
import { select } from '../../monitor/live/selection';
import { MAX_CHANNELS, OTHER_CHANNELS, Timeline } from '../../monitor/live/timeline';
import { Violations } from '../../monitor/live/violations';

const START = Date.UTC(2025, 0, 1);
const NAME = { specification: 'doors' };

const hear = (timeline, time, event) => timeline.event(NAME, { index: 0, time: START + time, event }, false);
const read = (timeline, time, search = '', span = 'minute') =>
  timeline.read(select('', search), span, START + time);
const violation = (id, time, event) => ({
  ...NAME,
  id,
  kind: 'event',
  time: START + time,
  event,
  reason: 'no',
  variables: {},
  history: [],
});

describe('the live timeline', () => {
  it('names a channel by the first of channel, topic, data.topic, event and type', () => {
    const event = { channel: 'a', topic: 'b', data: { topic: 'c' }, event: 'd', type: 'e' };
    const names = Object.keys(event).map((_, from) =>
      channelOf(Object.fromEntries(Object.entries(event).slice(from))),
    );
    assert.deepEqual(names, ['a', 'b', 'c', 'd', 'e']);
    assert.deepEqual([null, [], { topic: {} }].map(channelOf), Array(3).fill('(no channel)'));
  });

  it('counts each event in its slot, in whatever order the times come', () => {
    const times = fc.array(fc.nat(150_000), { minLength: 1, size: 'medium' });
    const property = fc.property(
      times,
      fc.nat(200_000),
      fc.integer({ min: 1, max: 20 }),
      (list, later, stretch) => {
        const timeline = new Timeline(() => START + 3_000_000);
        for (const time of list) hear(timeline, time * stretch, { channel: 'a' });
        const now = (Math.max(...list) + later) * stretch;
        for (const [span, length] of [
          ['minute', 1000],
          ['hour', 60_000],
        ]) {
          const slotsAgo = list.map(
            (time) => Math.floor(now / length) - Math.floor((time * stretch) / length),
          );
          const expected = Array.from(
            { length: 60 },
            (_, slot) => slotsAgo.filter((ago) => ago === 59 - slot).length,
          );
          assert.deepEqual(read(timeline, now, '', span).items[0].counts, expected);
        }
      },
    );
    fc.assert(property, { seed: 1 });
  });

  it('shows the one faulty device of 10,000 first, and finds any other', () => {
    const timeline = new Timeline(() => START + 3_000_000);
    for (let device = 0; device < 10_000; device += 1) hear(timeline, 0, { topic: `Pump/${device}` });
    timeline.violation(violation(7, 1000, { topic: 'Pump/9000' }));
    const { items, total } = read(timeline, 2000);
    assert.deepEqual(
      [total, items.length, items[0].channel, items[0].marks[58]],
      [10_000, 30, 'Pump/9000', 7],
    );
    assert.deepEqual(
      read(timeline, 2000, 'pump/4321').items.map(({ channel }) => channel),
      ['Pump/4321'],
    );
  });

  it('counts channels past the limit together, until silent ones give way', () => {
    const timeline = new Timeline(() => START + 3_000_000);
    for (let device = 0; device < MAX_CHANNELS + 500; device += 1) hear(timeline, 0, { channel: device });
    assert.equal(read(timeline, 0).total, MAX_CHANNELS + 1);
    assert.equal(read(timeline, 0, OTHER_CHANNELS).items[0].counts[59], 500);
    hear(timeline, 30_000, { channel: 5 });
    hear(timeline, 61_000, { channel: 'new' });
    assert.deepEqual(
      read(timeline, 61_000).items.map(({ channel }) => channel),
      ['5', 'new'],
    );
  });

  it('places events at their arrival when their own times are far from now', () => {
    const timeline = new Timeline(() => START);
    for (const time of [-START, 1e9, -5000]) hear(timeline, time, { channel: 'a' });
    assert.deepEqual(read(timeline, 0).items[0].counts.slice(-6), [1, 0, 0, 0, 0, 2]);
  });

  it('keeps little of many huge events', () => {
    const timeline = new Timeline(() => START + 3_000_000);
    const event = { channel: 'c'.repeat(1e6), image: 'x'.repeat(1e6) };
    for (let time = 0; time < 5000; time += 1) hear(timeline, time, event);
    assert.ok(JSON.stringify(read(timeline, 5000)).length < 2500);
  });

  it('previews any value as JSON, or as a start of it that fits', () => {
    const property = fc.property(fc.json(), (text) => {
      const value = JSON.parse(JSON.stringify(JSON.parse(text)));
      const whole = preview(value, 1e6);
      assert.deepEqual(JSON.parse(whole), value);
      assert.equal(
        preview(value, 20, 1e6),
        whole.length <= 20 ? whole : `${whole.slice(0, 19).toWellFormed()}…`,
      );
    });
    fc.assert(property, { seed: 1 });
  });

  it('can still explain a violation that it listed after the service drops it, unless it is huge', () => {
    let kept = [violation(1, 0, { small: true }), violation(2, 0, 'x'.repeat(1e6))];
    const violations = new Violations({ violations: (after) => kept.filter(({ id }) => id > after) });
    assert.deepEqual(
      violations.list(select()).items.map(({ id }) => id),
      [2, 1],
    );
    kept = [violation(3, 0, null)];
    assert.deepEqual(
      [1, 2, 3].map((id) => violations.find(id)?.id),
      [1, undefined, 3],
    );
  });
});
