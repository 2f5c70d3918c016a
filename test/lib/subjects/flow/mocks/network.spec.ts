import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../../support/flows';

const lines = { datatype: 'utf8', newline: '\\n' };
const lifeSigns = { willTopic: 'life', willPayload: 'offline', birthTopic: 'life', birthPayload: 'online' };
const broker = (id, settings) => ({ id, type: 'mqtt-broker', broker: 'home.invalid', ...settings });
const mqttIn = (id, on, topic) =>
  node(id, 'mqtt in', { broker: on, topic, qos: '1', datatype: 'utf8' }, ['out']);
const statusOf = (id) => [
  node(`${id} status`, 'status', { scope: [id] }, [`${id} shows`]),
  node(`${id} shows`, 'debug', { complete: 'status.text' }),
];

const flow = flowOf(
  node('out', 'debug'),
  node('catch', 'catch', {}, ['caught']),
  node('caught', 'debug', { complete: 'error.message' }),

  node('get', 'http in', { method: 'get', url: '/get' }, ['describe']),
  node('post', 'http in', { method: 'post', url: '/post' }, ['describe']),
  node('mute', 'http in', { method: 'get', url: '/mute' }),
  fn('describe', 'msg.payload = [msg.payload, msg.req.cookies, msg.req.get("content-type")]; return msg;', [
    'answer',
  ]),
  node('answer', 'http response'),
  node('request', 'http request', { method: 'use', ret: 'obj' }, ['result']),
  fn(
    'result',
    'return { payload: msg.responseCookies ?? (msg.statusCode === 200 ? msg.payload : msg.statusCode) };',
    ['out'],
  ),

  node('server', 'tcp in', { server: 'server', port: '9000', ...lines }, ['out', 'echo']),
  node('echo', 'tcp out', { beserver: 'reply' }),
  node(
    'ask',
    'tcp request',
    { server: 'localhost', port: '9000', out: 'count', splitc: '2', ret: 'string' },
    ['out'],
  ),
  node('meter', 'tcp in', { server: 'client', host: 'meter.invalid', port: '1', ...lines }, ['out']),
  node('display', 'tcp out', { beserver: 'client', host: 'display.invalid', port: '1' }),
  node('udp in', 'udp in', { port: '9001', datatype: 'utf8' }, ['out']),
  node('udp out', 'udp out', { port: '9001' }),
  { id: 'listener', type: 'websocket-listener', path: '/ws' },
  { id: 'client', type: 'websocket-client', path: 'ws://localhost:1880/ws' },
  node('ws in', 'websocket in', { server: 'listener' }, ['out']),
  node('ws out', 'websocket out', { client: 'client' }),

  broker('clean', lifeSigns),
  broker('kept', { cleansession: false, clientid: 'keeper' }),
  broker('five', { protocolVersion: '5', sessionExpiry: '60', willTopic: 'late', willMsg: { delay: '8' } }),
  mqttIn('sensor', 'clean', 'sensor'),
  node('publish', 'mqtt out', { broker: 'clean', topic: 'lamp' }),
  mqttIn('orders', 'kept', 'orders'),
  mqttIn('modern', 'five', 'modern'),
  ...['sensor', 'meter', 'ws out'].map(statusOf),
);

describe('the network mocks', () => {
  const run = runnerFor(flow);
  const event = (channel, data, time = 0) => ({ time, channel, data });
  const control = (channel, body, time = 0) => ({ time, channel, control: body });
  const connection = (channel, change, time) => control(channel, { connection: change }, time);
  const publish = (time, topic, payload, more) => ({ time, data: { topic, payload, ...more } });
  const play = async (scenario, settings) => {
    const result = await run(scenario, { until: 200_000, ...settings });
    const on = (channel) => result.trace.filter((line) => line.channel === channel);
    return {
      ...result,
      values: (channel = 'out') => on(channel).map(({ data }) => data.payload ?? data['error.message']),
      timed: (channel = 'out') => on(channel).map(({ time, data }) => [time, data.payload]),
      shown: (id) =>
        on(`${id} shows`).map(({ time, data }) => `${time} ${data['status.text'].split('.').at(-1).trim()}`),
    };
  };

  it('read cookies, nested queries and bodies as Express does', async () => {
    const { values, trace } = await play([
      event('get', { url: '/get?f[room]=1&ids[]=2', headers: { cookie: 'a=1; t=x+y' } }),
      event('post', { payload: { a: 1 } }),
      event('post', { payload: '{', headers: { 'content-type': 'application/json' } }),
    ]);
    assert.deepEqual(values('answer'), [
      [{ f: { room: '1' }, ids: ['2'] }, { a: '1', t: 'x+y' }, null],
      [{ a: 1 }, {}, 'application/json'],
    ]);
    assert.deepEqual(trace.find(({ channel }) => channel === 'post').data, { statusCode: 500 });
  });

  it("give a reply's cookies", async () => {
    const reply = { payload: {}, headers: { 'set-cookie': ['sid=7'] } };
    const { values } = await play([control('request', { reply }), event('request', { url: 'api.invalid' })]);
    assert.deepEqual(values(), [{ sid: { value: '7' } }]);
  });

  it('join pieces of text up to the delimiter, but not recorded messages', async () => {
    const { timed } = await play([
      event('server', { payload: '{"t":' }, 300),
      event('server', { payload: 'other\n', session: '2' }, 400),
      event('server', { payload: '21}\n' }, 800),
      event('server', { payload: 'whole', _session: { type: 'tcp', id: 'a1' } }, 900),
    ]);
    assert.deepEqual(timed(), [
      [400, 'other'],
      [800, '{"t":21}'],
      [900, 'whole'],
    ]);
  });

  describe('in a flow that talks to itself', () => {
    const own = (route, more) =>
      event('request', { method: 'get', url: `http://localhost:1880${route}`, ...more });

    it('carry a request and its response, or time out', async () => {
      const { timed } = await play([own('/post', { method: 'post', payload: { a: 1 } }), own('/mute')]);
      assert.deepEqual(timed(), [
        [0, [{ a: 1 }, {}, 'application/json']],
        [120_000, 'ETIMEDOUT'],
      ]);
    });

    it('let a scripted answer win, even a later one, and only where it fits', async () => {
      const late = await play([own('/get'), control('request', { reply: { payload: 1 } }, 50)]);
      assert.deepEqual([late.timed(), late.values('answer')], [[[50, 1]], []]);
      const other = await play([
        control('request', { error: 'EPIPE', when: { method: 'PUT' } }),
        own('/get'),
      ]);
      assert.deepEqual(other.values(), [[{}, {}, null]]);
    });

    it('leave other hosts, ports and paths to the scenario', async () => {
      const urls = ['api.invalid:1880/get', 'localhost:8086/get', 'localhost:1880/none'];
      const requests = urls.map((url) => event('request', { method: 'get', url }));
      assert.deepEqual((await play(requests)).values(), []);
      assert.deepEqual((await play(requests, { env: { PORT: '8086' } })).values(), [[{}, {}, null]]);
    });

    it('carry TCP, UDP and WebSocket messages', async () => {
      const { values } = await play([
        event('ask', { payload: 'ping\n' }),
        event('udp out', { payload: 1, ip: '127.0.0.1' }),
        event('udp out', { payload: 2, ip: '192.0.2.5' }),
        event('ws out', { payload: { a: 1 } }),
      ]);
      assert.deepEqual(values(), ['ping', 'pi', '1', '{"a":1}']);
    });
  });

  describe('when a connection drops', () => {
    it('show the MQTT statuses, publish the will, and lose what is sent meanwhile', async () => {
      const { shown, timed, warnings } = await play([
        connection('publish', 'down', 1000),
        publish(2000, 'sensor', 'lost', { qos: 1 }),
        publish(2000, 'sensor', 'retained', { retain: true }),
        event('publish', { payload: 'lost' }, 2000),
        connection('sensor', 'up', 7000),
      ]);
      assert.deepEqual(shown('sensor'), [
        '0 connecting',
        '0 connected',
        '1000 disconnected',
        '6000 connecting',
        '11000 connecting',
        '11000 connected',
      ]);
      assert.deepEqual(timed('clean'), [
        [1, 'online'],
        [1000, 'offline'],
        [11_001, 'online'],
      ]);
      assert.deepEqual([timed(), timed('publish'), warnings], [[[11_000, 'retained']], [], []]);
    });

    it('queue for a session that is kept, also over a restart', async () => {
      const away = [
        connection('orders', 'down', 1000),
        publish(2000, 'orders', 'a', { qos: 1 }),
        publish(2000, 'orders', 'b'),
      ];
      assert.deepEqual((await play([...away, connection('orders', 'up', 3000)])).timed(), [[6000, 'a']]);
      const restarted = await play([
        ...away,
        control(undefined, { restart: true }, 2500),
        connection('orders', 'up', 3000),
      ]);
      assert.deepEqual(restarted.values(), ['a']);
    });

    it('hold a will back for its delay', async () => {
      assert.deepEqual((await play([connection('modern', 'close', 1000)])).timed('five'), []);
      assert.deepEqual((await play([connection('modern', 'down', 1000)])).timed('five'), [[9000, '']]);
    });

    it('never connect if all is down from the start', async () => {
      const { shown, timed } = await play([connection(undefined, 'down', 0)], { until: 6000 });
      assert.deepEqual([shown('sensor'), timed('clean')], [['0 connecting', '5000 connecting'], []]);
    });

    it('bring TCP and WebSocket clients back after their own waits', async () => {
      const { shown, timed } = await play([
        event('meter', { payload: 'rest' }),
        connection(undefined, 'down', 1000),
        event('meter', { payload: 'lost\n' }, 2000),
        event('display', { payload: 'lost' }, 2000),
        connection(undefined, 'up', 5000),
        event('display', { payload: 'shown' }, 12_000),
      ]);
      assert.deepEqual(shown('meter'), [
        '0 connected',
        '1000 disconnected',

        // A client that got text as its connection ended first tries again at once.
        '1020 connecting',
        '1020 disconnected',
        '11020 connecting',
        '11020 connected',
      ]);
      assert.deepEqual(shown('ws out'), [
        '0 connected',
        '1000 disconnected',
        '4000 error',
        '4000 disconnected',
        '7000 connected',
      ]);
      assert.deepEqual([timed(), timed('display')], [[[1000, 'rest']], [[12_000, 'shown']]]);
    });

    it('fail the requests that wait and those that follow', async () => {
      const { timed, values } = await play([
        control('request', { reply: { payload: 1 }, delay: '5s' }),
        event('request', { url: 'api.invalid' }),
        connection(undefined, 'down', 1000),
        event('request', { url: 'api.invalid' }, 2000),
        event('ask', { payload: '?' }, 2000),
      ]);
      assert.deepEqual(timed(), [
        [1000, 'ECONNRESET'],
        [2000, 'ECONNREFUSED'],
      ]);
      assert.equal(values('caught').at(-1), 'connect failed localhost:9000');
    });

    it('close one session of a server, and reply to it no more', async () => {
      const { values } = await play([
        ...['1', '2'].map((session) => event('server', { payload: `from ${session}`, session })),
        control('server', { connection: 'close', session: 2 }, 10),
      ]);
      assert.deepEqual([values(), values('echo')], [['from 2'], []]);
    });

    it('refuse a node that has none', async () => {
      await assert.rejects(play([connection('describe', 'down', 0)]), /describe has no connection to drop/);
    });
  });
});
