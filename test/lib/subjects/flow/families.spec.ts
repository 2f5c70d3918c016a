import assert from 'node:assert/strict';
import { flowOf, node, runnerFor } from '../../../support/flows';

const show = (id) => node(id, 'debug', { complete: 'true' });
const on = (result, channel) =>
  result.trace.filter((event) => event.channel === channel).map(({ data }) => data);
const event = (channel, data = {}, time = 0) => ({ time, channel, data });

describe('dashboard mocks', () => {
  const onOff = { onvalue: 'ON', onvalueType: 'str', offvalue: '0', offvalueType: 'num' };
  const run = runnerFor(
    flowOf(
      node('feed', 'inject', {}, ['slider', 'switch', 'quiet']),
      node('button', 'ui_button', { payload: '7', payloadType: 'num', topic: 'pump' }, ['out']),
      node('switch', 'ui_switch', { ...onOff, passthru: true, topic: 'lamp' }, ['lamp']),
      node('slider', 'ui_slider', { passthru: true, min: 0, step: 5, topic: '' }, ['out']),
      node('quiet', 'ui-slider', { passthru: false }, ['out']),
      node(
        'new',
        'ui-button',
        { payload: '{"a":1}', payloadType: 'json', topic: 'topic', topicType: 'msg' },
        ['out'],
      ),
      node('label', 'ui_text', { format: '{{msg.room}}' }),
      show('out'),
      show('lamp'),
    ),
  );

  it('sends the configured payload and topic when a widget is operated', async () => {
    const result = await run([
      event('button'),
      event('new'),
      event('switch'),
      event('switch', { payload: false }),
    ]);
    assert.deepEqual(on(result, 'out'), [
      { payload: 7, topic: 'pump' },
      { payload: { a: 1 }, topic: '' },
    ]);
    assert.deepEqual(on(result, 'lamp'), [
      { payload: 'ON', topic: 'lamp' },
      { payload: 0, topic: 'lamp' },
    ]);
  });

  it('passes through only where set, and in Dashboard 1 only changes, on the step', async () => {
    const result = await run([11, 9, '18'].map((payload) => event('feed', { payload })));
    assert.deepEqual(on(result, 'out'), [{ payload: 10 }, { payload: 20 }]);
    assert.equal(on(result, 'quiet').length, 3);
    assert.deepEqual(on(result, 'lamp'), []);
  });

  it('traces what a widget shows and no more', async () => {
    const result = await run([event('label', { payload: 1, room: 'hall', other: 2 })]);
    assert.deepEqual(on(result, 'label'), [{ payload: 1, room: 'hall' }]);
  });
});
