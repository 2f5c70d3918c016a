import assert from 'node:assert/strict';
import { once } from 'node:events';
import { createRequire } from 'node:module';
import path from 'node:path';
import fc from 'fast-check';
import { node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { userDirWith } from '../support/packages';
import { compare, feeder, SEED, tap, watchers } from '../support/side-by-side';

const PACKAGES = {
  'node-red-dashboard': '3.6.6',
  '@flowfuse/node-red-dashboard': '1.31.0',
  'socket.io-client': '4.8.1',
};
const [STEPS, COPIES] = [8, 6];

const oneOf = fc.constantFrom;
const flag = fc.boolean();
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const anything = oneOf(0, 2, 2.6, '2', '7.5', 'a', 'ON', 'OFF', '', true, false, null, { t: 3 }, ['a', 2]);
const topics = oneOf(
  { topic: 'topic', topicType: 'msg' },
  { topic: 'own', topicType: 'str' },
  { topic: '', topicType: 'str' },
  { topic: 'room', topicType: 'msg' },
);
const onOff = oneOf(
  { onvalue: 'ON', onvalueType: 'str', offvalue: 'OFF', offvalueType: 'str' },
  { onvalue: 'true', onvalueType: 'bool', offvalue: 'false', offvalueType: 'bool' },
  { onvalue: '{"t":3}', onvalueType: 'json', offvalue: '0', offvalueType: 'num' },
);
const pressed = oneOf(
  { payload: 'go', payloadType: 'str' },
  { payload: '7', payloadType: 'num' },
  { payload: '', payloadType: 'str' },
);
const passing = fc.record({ passthru: flag });
const range = fc.record({
  min: oneOf(0, '1'),
  max: oneOf(10),
  step: oneOf(1, '0.5', 2),
  format: oneOf('{{value}}'),
});
const options = oneOf({
  options: [
    { label: 'A', value: 'a', type: 'str', valueType: 'str' },
    { label: '', value: 2, type: 'num', valueType: 'num' },
    { label: 'On', value: 'ON', type: 'str', valueType: 'str' },
  ],
});
const input = [passing, topics];

/** For each type: its `settings`, the `payload` of a message to it, and what a person `gives`. */
const FIRST = {
  ui_button: { settings: [...input, pressed], gives: oneOf(undefined) },
  ui_switch: { settings: [...input, onOff, fc.record({ decouple: oneOf('true', 'false') })], gives: flag },
  ui_slider: { settings: [...input, range], gives: oneOf(2, 4) },
  ui_numeric: { settings: [...input, range], gives: oneOf(2, '7') },
  ui_dropdown: {
    settings: [...input, options, fc.record({ multiple: flag })],
    extra: { options: oneOf([1, 2], ['a', { b: 2 }], 'a', 5) },
  },
  ui_text_input: { settings: [...input, oneOf({ mode: 'text', delay: 300 })], gives: oneOf('a', 'b') },
  ui_date_picker: {
    settings: input,
    payload: oneOf('2024-03-01T00:00:00Z', 86_400_000),
    gives: oneOf('2024-05-01'),
  },
  ui_colour_picker: {
    settings: [
      ...input,
      fc.record({ format: oneOf('hex', 'hex8', 'rgb', 'hsl', 'hsv'), outformat: oneOf('string', 'object') }),
    ],
    payload: oneOf('red', '#336699', { r: 1, g: 200, b: 3 }, 'nonsense'),
    gives: oneOf('#ff8000'),
  },
  ui_form: { settings: [topics, options], gives: oneOf({ a: 'x' }) },
  ui_template: {
    settings: [fc.record({ fwdInMessages: flag, templateScope: oneOf('local'), format: oneOf('') })],
  },
  ui_chart: {
    settings: [
      fc.record({
        chartType: oneOf('line', 'bar', 'pie'),
        removeOlder: oneOf(1),
        removeOlderUnit: oneOf('3600'),
        removeOlderPoints: oneOf('', '2'),
      }),
    ],
    payload: oneOf(1, '2.5', 0, null, 'a', [], [{ series: ['s'], data: [[1, 2]], labels: ['x', 'y'] }]),
    always: { timestamp: 1000 },
  },
};
const SECOND = {
  'ui-button': { settings: [topics, pressed, fc.record({ emulateClick: flag })], gives: oneOf(undefined) },
  'ui-switch': { settings: [...input, onOff, fc.record({ decouple: flag })], gives: flag },
  'ui-slider': { settings: [...input, range], gives: oneOf(2, 4) },
  'ui-dropdown': { settings: [...input, options], gives: oneOf('a', 2) },
  'ui-radio-group': { settings: [...input, options], gives: oneOf('a', 2) },
  'ui-button-group': { settings: [topics, options], gives: oneOf('a', 2) },
  'ui-text-input': { settings: input, gives: oneOf('a', 'b') },
  'ui-number-input': { settings: input, gives: oneOf(1, 2) },
  'ui-form': { settings: [topics, options], gives: oneOf({ a: 'x' }) },
  'ui-table': { settings: [oneOf({ action: 'replace' })], gives: oneOf({ a: 1 }) },
  'ui-template': { settings: [passing, oneOf({ templateScope: 'local' })] },
  'ui-markdown': { settings: [] },
  'ui-file-input': { settings: [topics] },
  'ui-notification': { settings: [oneOf({ ui: 'base', group: undefined, displayTime: '0' })] },
  'ui-gauge': {
    settings: [
      oneOf({ segments: [] }),
      oneOf({}, { value: 'payload.t', valueType: 'msg' }, { value: 'room', valueType: 'jsonata' }),
    ],
  },
  'ui-chart': {
    settings: [
      oneOf(
        { category: 'topic', categoryType: 'msg' },
        { category: 't', categoryType: 'property' },
        { category: '["t","u"]', categoryType: 'json' },
      ),
      oneOf({
        xAxisProperty: 'room',
        xAxisPropertyType: 'msg',
        yAxisProperty: 't',
        yAxisPropertyType: 'property',
      }),
    ],
    payload: oneOf(1, '2', { t: 3 }, [{ t: 1 }, { t: 2, u: 4 }]),
  },
  'ui-control': {
    settings: [oneOf({ ui: 'base', group: undefined, events: 'change' })],
    payload: oneOf(
      'P',
      { groups: { show: ['G'] } },
      { groups: { hide: ['P:G'] } },
      { groups: { show: ['none'] } },
      { pages: { hide: ['none'] } },
      { widgets: { disable: ['G:ui-form0'] } },
    ),
  },
};

const merged = (parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));

function casesOf(types) {
  const nodes = [];
  const steps = Array.from({ length: STEPS }, () => []);
  for (const [index, [type, { settings, payload = anything, gives, extra, always }]] of Object.entries(
    types,
  ).entries()) {
    const others = some({
      topic: oneOf('t1', 't2'),
      room: oneOf('hall'),
      enabled: flag,
      ui_update: oneOf({ label: 'L' }),
      ...extra,
    });
    const message = merged([
      fc.oneof({ arbitrary: fc.record({ payload }), weight: 4 }, { arbitrary: oneOf({}), weight: 1 }),
      others,
    ]);
    const step = fc.oneof(
      ...[message, message].map((one) => fc.record({ message: one })),
      ...(gives ? [fc.record({ given: gives })] : []),
    );
    const sample = fc.tuple(merged(settings), fc.array(step, { minLength: STEPS, maxLength: STEPS }));
    fc.sample(sample, { seed: SEED * 100 + index, numRuns: COPIES, unbiased: true }).forEach(
      ([config, acts], copy) => {
        const id = type + copy;
        nodes.push(
          feeder(
            id,
            acts.map(({ message }) => message && { ...message, ...always }),
            id,
          ),
          node(id, type, { group: 'group', label: 'L', ...config }, [`${id} sends`]),
          tap(
            `${id} sends`,
            '{ ...msg, _msgid: undefined, _event: undefined, socketid: undefined, _client: undefined }',
          ),
          ...watchers(id, [id]),
        );
        acts.forEach(
          (act, at) => 'given' in act && steps[at].push({ channel: id, data: { payload: act.given } }),
        );
      },
    );
  }
  return { nodes, steps };
}

describe('the Dashboard mocks beside the real packages', () => {
  let red, io, socket;
  before(async function () {
    this.timeout(600_000);
    const folder = userDirWith(PACKAGES);
    ({ io } = createRequire(path.join(folder, 'package.json'))('socket.io-client'));
    red = await startLiveRed({}, {}, { nodesDir: [path.join(folder, 'node_modules')] });
  });
  afterEach(() => socket?.close());
  after(() => red?.script.stop());
  const open = (route) =>
    once(
      (socket = io(red.origin, { path: `${route}/socket.io`, forceNew: true, reconnectionDelay: 100 })),
      'connect',
    );

  it('agree for Dashboard 1', async () => {
    const { nodes, steps } = casesOf(FIRST);
    nodes.push(
      { id: 'page', type: 'ui_tab', name: 'P' },
      { id: 'group', type: 'ui_group', name: 'G', tab: 'page', width: 6 },
    );
    const play = ({ channel, data }) => socket.emit('update-value', { id: channel, value: data.payload });
    assert.ok((await compare(red, nodes, steps, { play, ready: () => open('/ui') })) > 200);
  });

  it('agree for Dashboard 2', async () => {
    const { nodes, steps } = casesOf(SECOND);
    nodes.push(
      { id: 'base', type: 'ui-base', name: 'B', path: '/dashboard' },
      { id: 'theme', type: 'ui-theme', name: 'T', colors: {}, sizes: {} },
      { id: 'page', type: 'ui-page', name: 'P', ui: 'base', path: '/p', theme: 'theme' },
      { id: 'group', type: 'ui-group', name: 'G', page: 'page', width: 6 },
    );
    // What the page does: it merges the messages that a widget gets, and a button sends them back.
    const kept = {};
    const ready = async () => {
      await open('/dashboard');
      socket.onAny((event, msg) => (kept[event] = { ...kept[event], ...msg }));
    };
    const play = ({ channel, data }) => {
      if (/^ui-button\d/.test(channel))
        socket.emit('widget-action', channel, { ...kept[`msg-input:${channel}`], _event: { type: 'click' } });
      else if (channel.startsWith('ui-form'))
        socket.emit('widget-action', channel, { ...data, _event: 'submit' });
      else if (channel.startsWith('ui-table')) socket.emit('widget-action', channel, data);
      else socket.emit('widget-change', channel, data.payload);
    };
    assert.ok((await compare(red, nodes, steps, { play, ready })) > 300);
  });
});
