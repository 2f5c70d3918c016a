import assert from 'node:assert/strict';
import { flowOf, node, runnerFor } from '../../../../support/flows';

const passing = { passthru: true, topic: 'topic', topicType: 'msg' };
const onOff = { onvalue: 'ON', onvalueType: 'str', offvalue: 'OFF', offvalueType: 'str' };
const options = [
  { value: 'a', type: 'str' },
  { value: 2, type: 'num' },
];
const range = { min: 0, max: 10, step: '0.5' };
const day = { payload: '2024-03-01T00:00:00Z' };
const byHand = (data) => ({ byHand: data });

/** The widget, what it gets or a person does, and what the real package sent for that. */
const CASES = {
  'a click builds on the last message': [
    ['ui-button', { ...passing, payload: 'go', payloadType: 'str' }],
    [{ payload: 1, topic: 'pump/2', room: 'cellar' }, byHand({})],
    [{ payload: 'go', topic: 'pump/2', room: 'cellar' }],
  ],
  'showing a group is reported, and an unknown one is not': [
    ['ui-control', {}],
    [{ payload: { groups: { show: ['G'] } } }, { payload: { groups: { show: ['none'] } } }],
    [{ payload: 'input' }],
  ],
  'choices come in the order of the options': [
    ['ui_dropdown', { ...passing, options, multiple: true }],
    [{ payload: [2, 'a'] }],
    [{ payload: ['a', 2] }],
  ],
  'numbers given as options become text': [
    ['ui_dropdown', { ...passing, options }],
    [{ options: [1, 2, 3], payload: 2 }, { payload: '2' }],
    [{ payload: 2 }],
  ],
  'an update of the looks is not kept': [
    ['ui-dropdown', passing],
    [{ ui_update: { options: ['x'] } }, byHand({ payload: 'x' })],
    [
      { ui_update: { options: ['x'] }, topic: '' },
      { payload: 'x', topic: '' },
    ],
  ],
  'a date picker passes on every date, as a number': [
    ['ui_date_picker', passing],
    [day, day],
    [{ payload: 1709251200000 }, { payload: 1709251200000 }],
  ],
  'a form keeps only the topic': [
    ['ui-form', passing],
    [{ payload: { a: '1' }, topic: 't', rowId: 7 }, byHand({ payload: { a: 'x' } })],
    [{ payload: { a: 'x' }, topic: 't' }],
  ],
  'a form that got no message sends the name of its topic property': [
    ['ui-form', passing],
    [byHand({ payload: {} })],
    [{ payload: {}, topic: 'topic' }],
  ],
  'a gauge passes on the value that it shows': [
    ['ui-gauge', { value: 'payload.t', valueType: 'msg' }],
    [{ payload: { t: 3 }, topic: 't' }],
    [{ payload: 3 }],
  ],
  'a notification passes its message on, and times out': [
    ['ui-notification', { displayTime: '2' }],
    [{ payload: 'hi', topic: 't' }],
    [{ payload: 'hi', topic: 't' }, { payload: 'timeout' }],
  ],
  'a notification that a person closes does not time out': [
    ['ui-notification', { displayTime: '2' }],
    [{ payload: 'hi' }, byHand({ payload: 'dismiss_clicked' })],
    [{ payload: 'hi' }, { payload: 'dismiss_clicked' }],
  ],
  'a numeric input gives numbers': [
    ['ui_numeric', { ...passing, ...range }],
    [{ payload: 2.2 }, byHand({ payload: '7' })],
    [{ payload: 2 }, { payload: 7 }],
  ],
  'a slider sends its value again for a message with none': [
    ['ui_slider', { ...passing, ...range }],
    [{ payload: 2 }, { enabled: false }],
    [{ payload: 2 }, { enabled: false, payload: 2 }],
  ],
  'so does a text input': [
    ['ui_text_input', { ...passing, mode: 'text' }],
    [{ payload: 'a' }, { enabled: false }],
    [{ payload: 'a' }, { enabled: false, payload: 'a' }],
  ],
  'a switch shows its state': [
    ['ui_switch', { ...passing, ...onOff }],
    [{ payload: 'ON' }],
    [{ 'status.text': 'on' }, { payload: 'ON' }],
  ],
  'a refused message is not kept': [
    ['ui-switch', { ...passing, ...onOff, passthru: false }],
    [{ payload: 'ON', topic: 'a' }, { payload: 'bad', topic: 'b' }, byHand({ payload: false })],
    [{ payload: 'OFF', topic: 'a' }],
  ],
  'a click on a row has no topic': [
    ['ui-table', {}],
    [{ payload: [{ a: 1 }], topic: 'SELECT 1' }, byHand({ payload: { a: 1 }, action: 'row_click' })],
    [{ payload: { a: 1 }, action: 'row_click' }],
  ],
};

describe('a Dashboard widget', () => {
  const cases = Object.entries(CASES);
  const run = runnerFor(
    flowOf(
      { id: 'group', type: 'ui-group', name: 'G' },
      cases.flatMap(([name, [[type, settings]]]) => [
        node(`to ${name}`, 'inject', {}, [name]),
        node(name, type, settings, ['out']),
      ]),
      node('status', 'status', { scope: ['a switch shows its state'] }, ['out status']),
      node('out status', 'debug', { complete: 'status.text' }),
      node('out', 'debug', { complete: 'true' }),
    ),
  );

  for (const [name, [, steps, expected]] of cases) {
    it(name, async () => {
      const lines = steps.map((step, time) =>
        step.byHand
          ? { time, channel: name, data: step.byHand }
          : { time, channel: `to ${name}`, data: step },
      );
      const { trace } = await run(lines, { until: 5000 });
      assert.deepEqual(
        trace.filter(({ channel }) => channel.startsWith('out')).map(({ data }) => data),
        expected,
      );
    });
  }
});
