import assert from 'node:assert/strict';
import { expandRules } from '../../../../lib/spec/templates';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;

const BOILER = `
import { defineDevice, defineMock } from '@shakedown/node-red-shakedown';
let calls: number = 0;
export const counter = defineDevice({
  type: 'counter',
  state: { total: 0 },
  inputs: ['add'],
  outputs: ['display'],
  hear({ state, set, say }, { value }) {
    if (value === 'boom') throw new Error('it broke');
    set({ total: state.total + Number(value) });
    say('display', ++calls);
  },
});
const stored = new Map<string, unknown>();
const acknowledge = ({ msg }) => ({ payload: msg.payload ? stored.set(msg.topic, msg.payload).size : stored.get(msg.topic) ?? 'none' });
defineMock({ nodeTypes: ['store'], direction: 'request', couples: 'nodes', acknowledge });
defineMock({ nodeTypes: ['own store'], direction: 'request', couples: 'nothing', acknowledge });
`;

const FLOW = flowOf(
  node('publish', 'mqtt out'),
  node('subscriber', 'mqtt in', { topic: '#', datatype: 'auto-detect' }, ['not commands']),
  fn('not commands', 'return /cmnd|command|\\/[sg]et|^plug\\/rpc/.test(msg.topic) ? null : msg;', ['seen']),
  node('valve', 'shakedown-actuator'),
  node('gauge', 'shakedown-sensor', {}, ['seen']),
  node('ask', 'http request', { url: 'http://meter', method: 'GET', ret: 'obj' }, ['seen']),
  node('entity', 'server-state-changed', { entityidfilter: 'sensor.level', entityidfiltertype: 'exact' }, [
    'seen',
  ]),
  ['a', 'b'].flatMap((name) => [
    node(name, 'store', {}, ['seen']),
    node(`own ${name}`, 'own store', {}, ['seen']),
  ]),
  node('seen', 'debug'),
);

const devices = (time, entries) => ({ time, control: { devices: entries } });
const publish = (time, topic, payload) => ({ time, channel: 'publish', data: { topic, payload } });
const to = (time, channel, payload, topic) => ({ time, channel, data: { payload, topic } });
const tank = (more) => ({ type: 'tank', inlet: 'valve', sensor: 'gauge', every: '1min', ...more });

describe('devices', () => {
  const run = runnerFor(FLOW, {
    subject: { modules: [{ name: 'mine.ts', text: BOILER }] },
    specification: {
      name: 'rules',
      text: expandRules([{ name: 'no flood', type: 'range', event: 'it.level', max: 50 }]),
    },
  });
  const seen = async (declared, ...lines) => {
    const { trace, errors } = await run([devices(0, declared.type ? { it: declared } : declared), ...lines]);
    assert.deepEqual(errors, []);
    return trace.filter(({ channel }) => channel === 'seen').map(({ time, data }) => ({ time, ...data }));
  };
  const values = async (...how) => (await seen(...how)).map(({ payload }) => payload);
  const answers = async (...how) =>
    (await seen(...how)).flatMap(({ time, topic, payload }) => (time > 0 ? [[topic, payload]] : []));

  describe('on MQTT', () => {
    it('answer as Tasmota does, to a toggle, a query and a command for another relay', async () => {
      const said = (word) => [
        ['stat/plug/RESULT', { POWER: word }],
        ['stat/plug/POWER', word],
      ];
      assert.deepEqual(
        await answers(
          { type: 'tasmota', topic: 'plug' },
          publish(1, 'cmnd/plug/Power', 'TOGGLE'),
          publish(2, 'cmnd/plug/POWER', ''),
          publish(3, 'cmnd/plug/POWER2', 0),
          { time: 4, data: { topic: 'cmnd/plug/power1', payload: 2 } },
          devices(5, { it: { offline: true } }),
          publish(6, 'cmnd/plug/POWER', 'ON'),
        ),
        [...said('ON'), ...said('ON'), ...said('OFF'), ['tele/plug/LWT', 'Offline']],
      );
    });

    it('answer as a Shelly does, with its flip-back timer and its RPC', async () => {
      const all = await seen(
        { type: 'shelly', topic: 'plug' },
        publish(1000, 'plug/command/switch:0', 'on,5'),
        publish(7000, 'plug/rpc', { id: 4, src: 'me', method: 'Switch.Toggle', params: { id: 0 } }),
      );
      assert.deepEqual(
        all.flatMap(({ time, topic, payload }) =>
          topic === 'plug/status/switch:0' ? [[time, payload.output]] : [],
        ),
        [
          [0, false],
          [1000, true],
          [6000, false],
          [7000, true],
        ],
      );
      assert.deepEqual(all.at(-1), {
        time: 7000,
        topic: 'me/rpc',
        payload: { id: 4, src: 'plug', dst: 'me', result: { was_on: false } },
      });
      assert.deepEqual(
        await answers(
          { type: 'shelly-gen1', topic: 's1' },
          publish(1, 'shellies/s1/relay/0/command', 'toggle'),
        ),
        [['shellies/s1/relay/0', 'on']],
      );
    });

    it('answer as zigbee2mqtt does, with all properties', async () => {
      assert.deepEqual(
        await answers(
          { type: 'zigbee2mqtt', topic: 'hall/lamp' },
          publish(1, 'zigbee2mqtt/hall/lamp/set', '{"brightness": 80, "transition": 2}'),
          publish(2, 'zigbee2mqtt/hall/lamp/set/state', 'TOGGLE'),
          publish(3, 'zigbee2mqtt/hall/lamp/get', { state: '' }),
        ),
        ['ON', 'OFF', 'OFF'].map((state) => ['zigbee2mqtt/hall/lamp', { state, brightness: 80 }]),
      );
    });

    it('obey late when slow, and keep their state when stuck', async () => {
      const all = await seen(
        { type: 'mqtt', command: 'lamp/set', status: 'lamp/state', slow: '2s' },
        publish(1000, 'lamp/set', 'ON'),
        devices(4000, { it: { slow: false, stuck: true } }),
        publish(5000, 'lamp/set', 'OFF'),
      );
      assert.deepEqual(
        all.map(({ time, payload }) => `${time} ${payload}`),
        ['3000 ON', '5000 ON'],
      );
    });
  });

  describe('plants', () => {
    it("follow Newton's law in a room, however often it reports", async () => {
      const room = { type: 'room', heater: 'valve', sensor: 'gauge', decimals: 6 };
      // From 20 towards 10 + 3 / 0.1 = 40 for ten hours, which is one time constant.
      for (const every of ['10h', '10min']) {
        const read = await values({ ...room, every }, to(0, 'valve', 'ON'), { time: 10 * HOUR });
        assert.equal(read.at(-1), Number((40 - 20 / Math.E).toFixed(6)));
      }
    });

    it('fill from the moment of the command, up to the brim, and go on through a restart', async () => {
      const lines = [
        to(30_000, 'valve', true),
        { time: 70_000, control: { restart: true } },
        { time: 3 * MINUTE },
      ];
      assert.deepEqual(await values(tank({ capacity: 45 }), ...lines), [0, 10, 30, 45]);
    });

    it('charge a battery through a plug, with a map, a scale and a field', async () => {
      const read = await values(
        {
          it: {
            type: 'battery',
            charger: 'plug.on',
            every: '1h',
            sensor: { node: 'gauge', field: 'payload.soc', scale: 10 },
          },
          plug: { type: 'mqtt', command: { node: 'valve', field: 'payload.mode', map: { eco: 'ON' } } },
        },
        to(0, 'valve', '{"mode": "eco"}'),
        { time: HOUR },
      );
      assert.deepEqual(read, [{ soc: 500 }, { soc: 700 }]);
    });

    it('have a sensor that sticks, falls silent and is late, while the plant goes on', async () => {
      const all = await seen(
        tank(),
        to(0, 'valve', 1),
        devices(1.5 * MINUTE, { it: { stuck: true } }),
        devices(2.5 * MINUTE, { it: { stuck: false, offline: true } }),
        devices(4 * MINUTE + 3000, { it: { offline: false, slow: '1s' } }),
        { time: 5 * MINUTE },
      );
      assert.deepEqual(
        all.map(({ time, payload }) => [time / 1000, payload]),
        [
          [0, 0],
          [60, 20],
          [120, 20],
          [244, 81],
        ],
      );
    });

    it('have noise of the given size, which repeats', async () => {
      const noisy = () => values(tank({ level: 100, noise: 2 }), { time: 200 * MINUTE });
      const read = await noisy();
      const deviation = Math.sqrt(read.reduce((sum, level) => sum + (level - 100) ** 2, 0) / read.length);
      assert.ok(Math.abs(deviation - 2) < 0.4, `${deviation}`);
      assert.deepEqual(await noisy(), read);
    });

    it('answer a node that asks, and set an entity', async () => {
      const lines = [to(0, 'valve', 1), to(MINUTE + 1, 'ask', '')];
      assert.deepEqual(await values(tank({ sensor: { reply: 'ask' } }), ...lines), [20]);
      const lost = devices(MINUTE + 1, { it: { offline: true } });
      assert.deepEqual(await values(tank({ sensor: 'sensor.level' }), lines[0], lost), ['20', 'unavailable']);
    });

    it('follow an entity', async () => {
      const on = { time: MINUTE, control: { states: { 'switch.pump': 'on' } } };
      assert.deepEqual(await values(tank({ inlet: 'switch.pump' }), on, { time: 2 * MINUTE }), [0, 0, 20]);
    });

    it('show rules their true state, not what a stuck sensor says', async () => {
      const lines = [devices(0, { it: tank({ stuck: true }) }), to(0, 'valve', 1), { time: 5 * MINUTE }];
      const { failures } = await run(lines, {}, { useSpecification: true });
      assert.match(failures[0].reason, /no flood.*3 min.*60/s);
    });
  });

  describe('of a module', () => {
    const counter = { type: 'counter', add: 'valve', display: 'gauge' };

    it('start afresh in each run', async () => {
      for (let round = 0; round < 2; round += 1)
        assert.deepEqual(await values(counter, to(1, 'valve', 5), to(2, 'valve', 5)), [1, 2]);
    });

    it('name the line that threw', async () => {
      const { errors } = await run([devices(0, { it: counter }), to(1, 'valve', 'boom')]);
      assert.deepEqual([errors[0].place, errors[0].message], ['the device "it"', 'mine.ts:10: it broke']);
    });

    it('mock node types, which share variables only if they say so', async () => {
      const lines = ['', 'own '].flatMap((kind) => [
        to(1, `${kind}a`, 'x', 'key'),
        to(1, `${kind}b`, '', 'key'),
      ]);
      assert.deepEqual(await values({}, ...lines), [1, 'x', 1, 'none']);
    });
  });

  it('end a loop with no delay as a runaway', async () => {
    const echo = { type: 'mqtt', command: 'lamp/set', status: 'lamp/set' };
    const { failures } = await run([devices(0, { echo }), publish(1, 'lamp/set', 1)], {}, { workLimit: 500 });
    assert.equal(failures[0].by, 'runaway');
  });

  it('refuse a wrong declaration with its line and cause', async () => {
    for (const [declared, reason] of [
      [{ type: 'tnk' }, /no type "tnk"; did you mean "tank"/],
      [tank({ levle: 3 }), /unknown property "levle"/],
      [tank({ level: 2000 }), /above "capacity"/],
      [tank({ every: 0 }), /"every": "0" is not a duration/],
      [tank({ inlet: 'Valve' }), /did you mean "valve"/],
      [tank({ inlet: 'not commands' }), /adds nothing to the trace/],
      [tank({ inlet: 'it.lvel' }), /no device has the state "it.lvel"/],
      [tank({ sensor: { topic: 'a/b', node: 'gauge' } }), /needs just one of/],
      [tank({ sensor: 'a/+' }), /wildcards/],
      [{ type: 'tasmota' }, /needs a "topic"/],
      [{ stuck: true }, /needs a "type"/],
    ])
      await assert.rejects(run([devices(0, { it: declared })]), ({ message }) => {
        assert.match(message, /^scenario:1:1: the device "it": /);
        assert.match(message, reason);
        return true;
      });
  });
});
