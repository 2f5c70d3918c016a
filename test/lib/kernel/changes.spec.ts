import assert from 'node:assert/strict';
import { DEFAULT_SETTINGS } from '../../../lib/base/events/event';
import { ChangeFinder } from '../../../lib/kernel/comparison/changes';
import { compareFlows } from '../../../lib/subjects/flow/versions';
import { node } from '../../support/flows';
import { publish, through } from '../../support/versions';

const source = {
  name: 'flow',
  text: JSON.stringify(through('', publish('twin', 'room/heater'), node('shown', 'debug'))),
};
const finder = new ChangeFinder(compareFlows({ old: source, new: source }));
const sent = (payload, { time = 0, channel = 'heater', topic = 'a' } = {}) => ({
  time,
  channel,
  data: { topic, payload },
});
const keysOf = (old, now, inputTimes?) =>
  finder
    .changesIn(
      { old: { events: old, mishaps: [] }, new: { events: now, mishaps: [] } },
      finder.rulesFor(DEFAULT_SETTINGS),
      inputTimes,
    )
    .map(({ key }) => key);

describe('what two versions did otherwise', () => {
  it('is the order only where nothing else differs, and one receiver gets both', () => {
    assert.deepEqual(keysOf([sent('on'), sent('off')], [sent('off'), sent('on')]), ['heater order']);
    assert.deepEqual(keysOf([sent('off'), sent('on'), sent('off')], [sent('on'), sent('on'), sent('off')]), [
      'heater value',
    ]);
    const [one, other] = [sent('on'), sent('off', { topic: 'b' })];
    assert.deepEqual(keysOf([one, other], [other, one]), []);
    const [first, second] = [1, 2].map((payload) => sent(payload, { channel: 'shown' }));
    assert.deepEqual(keysOf([first, second], [second, first]), []);
  });

  it('is the time only where no input comes between', () => {
    const traces = [[sent('on', { time: 1000 })], [sent('on', { time: 5000 })]] as const;
    assert.deepEqual(keysOf(...traces, [0]), ['heater time']);
    assert.deepEqual(keysOf(...traces, [1000, 5000]), ['heater only old']);
  });

  it('is nothing where another node gives the world the same', () => {
    assert.deepEqual(keysOf([sent('on')], [sent('on', { channel: 'twin' })]), []);
    assert.deepEqual(keysOf([sent('on')], [sent('on', { channel: 'shown' })]), [
      'heater only old',
      'shown only new',
    ]);
  });
});
