import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import path from 'node:path';
import { CLI, shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { parseLines } from '../support/paths';
import { until } from '../support/processes';

// A contributed node that nothing knows, with state of its own.
const COUNTER = `module.exports = (RED) => RED.nodes.registerType('tally', function (config) {
  RED.nodes.createNode(this, config);
  let count = 0;
  this.on('input', (msg) => this.send([null, { ...msg, count: ++count }]));
});`;

const mqttIn = (id, topic, ...wires) =>
  node(id, 'mqtt in', { topic, broker: 'broker', datatype: 'auto-detect', qos: '1' }, ...wires);
const mqttOut = (id, topic, more = {}) => node(id, 'mqtt out', { topic, broker: 'broker', ...more });

const flowFor = (brokerPort, apiPort) => [
  ...flowOf(
    node('record', 'shakedown-record', { folder: 'tests' }, ['told']),
    mqttIn('command', 'record', ['order']),
    fn('order', 'return msg.payload;', ['record']),
    mqttOut('told', 'report'),

    mqttIn('readings', 'in/reading', ['changed']),
    node('changed', 'rbe', { func: 'rbe', property: 'payload' }, ['sum']),
    {
      ...fn('sum', 'msg.payload += flow.get("sum"); flow.set("sum", msg.payload); return msg;', [
        'sum out',
        'tally',
      ]),
      initialize: 'flow.set("sum", 0);',
    },
    mqttOut('sum out', 'out/sum', { qos: '1' }),
    mqttIn('echo', 'out/sum', ['echo out']),
    mqttOut('echo out', 'out/echo'),
    node('tally', 'tally', {}, [], ['stamp']),
    fn('stamp', 'return { payload: { count: msg.count, at: new Date(), ms: Date.now() } };', ['stamped']),
    node('stamped', 'debug'),

    mqttIn('bytes', 'in/bytes', ['bytes out']),
    mqttOut('bytes out', 'out/bytes'),
    node('tick', 'inject', { repeat: '0.2', once: true, payloadType: 'date' }, ['ticks']),
    mqttOut('ticks', 'out/tick'),
    // The test waits for each of its timers. One that is due just as a recording stops gets the node played back.
    mqttIn('later', 'in/late', ['unpack']),
    fn('unpack', 'return msg.payload;', ['late']),
    node('late', 'delay', { pauseType: 'delayv', timeout: '1', timeoutUnits: 'seconds' }, ['late out']),
    mqttOut('late out', 'out/late'),

    mqttIn('ask', 'in/ask', ['sign']),
    fn('sign', 'msg.headers = { Authorization: "Bearer hard-coded-key" }; return msg;', ['api']),
    node('api', 'http request', { method: 'POST', ret: 'obj', url: `http://127.0.0.1:${apiPort}/price` }, [
      'price',
      'whole',
    ]),
    mqttOut('price', 'out/price'),
    node('whole', 'debug', { complete: 'true' }),

    node('from afar', 'link in', { links: ['afar'] }, ['linked']),
    mqttOut('linked', 'out/linked'),
    mqttIn('halves', 'in/half', ['pair']),
    node('pair', 'join', { mode: 'custom', build: 'array', count: '2' }, ['pairs']),
    mqttOut('pairs', 'out/pair'),
  ),
  { id: 'other', type: 'tab', label: 'Other' },
  { ...mqttIn('busy', 'in/busy', ['afar', 'hog']), z: 'other' },
  { ...fn('hog', 'for (const end = Date.now() + 400; Date.now() < end; );'), z: 'other' },
  { ...mqttIn('far', 'in/far', ['afar']), z: 'other' },
  node('afar', 'link out', { z: 'other', links: ['from afar'] }),
  { id: 'quiet', type: 'tab', label: 'Quiet' },
  { ...node('knock', 'inject', { props: [] }, ['door']), z: 'quiet' },
  { ...node('door', 'debug'), z: 'quiet' },
  { ...node('bounded', 'shakedown-record', { maxEvents: 5, file: 'five' }), z: 'quiet' },
  { ...node('stray', 'shakedown-record', { folder: '../elsewhere' }), z: 'other' },
  {
    id: 'broker',
    type: 'mqtt-broker',
    broker: '127.0.0.1',
    port: brokerPort,
    birthTopic: 'out/sum',
    birthPayload: 'born',
  },
];

describe('the record node, in a live Node-RED on a real broker', () => {
  let broker, servers, red, flow;
  const seen = [];
  const heard = (topic) =>
    seen.filter((packet) => packet.topic === topic).map(({ payload }) => String(payload));

  /** Publishes, and waits for the flow's answer if there is to be one. */
  async function say(topic, payload, answer) {
    const before = heard(answer).length;
    broker.publish(
      { topic, payload: Buffer.isBuffer(payload) ? payload : JSON.stringify(payload) },
      () => {},
    );
    if (answer) await until(() => heard(answer).length > before);
  }

  before(async () => {
    const { Aedes } = await import('aedes');
    broker = await Aedes.createBroker();
    broker.on('publish', (packet) => seen.push(packet));
    const api = http.createServer((_request, response) =>
      setTimeout(() => response.setHeader('set-cookie', 'sid=cookie-value').end('{"price":7}'), 30),
    );
    servers = [net.createServer(broker.handle), api];
    await Promise.all(servers.map((server) => once(server.listen(0, '127.0.0.1'), 'listening')));
    flow = flowFor(...servers.map((server) => server.address().port));
    red = await startLiveRed({
      'flows.json': flow,
      'nodes/tally.js': COUNTER,
      'nodes/tally.html': '<script data-template-name="tally"></script>',
    });
    await until(() => heard('out/sum').length > 0);
    await until(async () => (await say('in/far', 'ready?'), heard('out/linked').length > 0));
    await red.settle();
  });
  after(async () => {
    await red?.script.stop();
    broker?.close();
    for (const server of servers ?? []) server.close();
  });

  it('saves a scenario that replays headless to what the broker saw', async () => {
    // State from before the recording: in context, in the filter, in the unknown node, in the delay and in the join.
    await say('in/late', { payload: 'held', delay: 3_600_000 });
    await say('in/half', 'a');
    await say('in/reading', 10, 'out/sum');
    await until(() => heard('out/echo').includes('10'));
    await say('record', { payload: 'start', recording: 'day' });
    await until(() => fs.existsSync(path.join(red.userDir, 'tests')));
    await red.settle();
    const ticks = heard('out/tick').length;
    await say('in/late', { flush: true }, 'out/late');
    await say('in/late', { payload: 'soon', delay: 120 }, 'out/late');
    await say('in/far', { user: 'ann', password: 'open-sesame' }, 'out/linked');
    await say('in/reading', 10);
    await say('in/reading', 5, 'out/sum');
    await say('in/bytes', Buffer.from([0xff, 0x00]), 'out/bytes');
    await say('in/half', 'b', 'out/pair');
    await say('in/ask', { item: 1 }, 'out/price');
    await say('in/ask', { item: 2 }, 'out/price');
    await say('in/reading', 1, 'out/sum');
    await until(() => heard('out/echo').includes('16') && heard('out/tick').length > ticks + 1);
    await say('record', { payload: 'stop' }, 'report');

    const report = JSON.parse(heard('report')[0]);
    assert.equal(report.difference, undefined);
    assert.equal(report.reproduces, true);
    assert.equal(report.warnings.length, 2, report.text);
    assert.equal(report.warnings[1], 'secrets left out: Authorization_in_sign, password, sid');
    assert.match(report.warnings[0], /pair.* is played back and not tested/);
    assert.equal(report.command, `node ${CLI} test flows.json --scenario tests --tab Tab`);

    const trace = parseLines(red.read('tests/day.expected.jsonl'));
    const on = (channel) => trace.filter((event) => event.channel === channel).map(({ data }) => data);
    assert.deepEqual(heard('out/sum'), ['born', '10', '15', '16']);
    assert.deepEqual(
      on('sum out'),
      [15, 16].map((payload) => ({ topic: 'out/sum', payload, qos: 1 })),
    );
    assert.deepEqual(
      on('echo out')
        .slice(-2)
        .map(({ payload }) => payload),
      [15, 16],
    );
    assert.deepEqual(on('bytes out'), [{ topic: 'out/bytes', payload: { $buffer: '/wA=' } }]);
    assert.deepEqual(
      on('price').map(({ payload }) => payload),
      [{ price: 7 }, { price: 7 }],
    );
    assert.deepEqual(
      on('pairs').map(({ payload }) => payload),
      [['a', 'b']],
    );
    assert.deepEqual(
      on('stamped').map(({ payload }) => [payload.count, Object.keys(payload.at)]),
      [
        [2, ['$date']],
        [3, ['$date']],
      ],
    );
    assert.ok(on('ticks').length > 0);
    assert.deepEqual(
      on('late out').map(({ payload }) => payload),
      ['held', 'soon'],
    );
    assert.deepEqual(on('linked').at(-1).payload, { user: 'ann', password: '__SECRET_password__' });
    assert.match(heard('out/linked').at(-1), /open-sesame/);
    assert.doesNotMatch(
      red.read(report.scenario) + red.read(report.trace),
      /open-sesame|hard-coded-key|cookie-value/,
    );

    const changed = JSON.stringify(flow).replace('msg.payload += flow', 'msg.payload -= flow');
    fs.writeFileSync(path.join(red.userDir, 'changed.json'), changed);
    const args = report.command.split(' ').slice(2);
    const [same, broken] = await Promise.all(
      [args, args.with(1, 'changed.json')].map((words) => shakedown(words, red.userDir)),
    );
    assert.equal(same.code, 0, same.stdout + same.stderr);
    assert.doesNotMatch(same.stderr, /swallowed|no answer/);
    assert.equal(broken.code, 1);
    assert.match(broken.stdout, /expected 15 \(number\), got -5/);
  });

  it('saves at a limit, beside files of the same name', async () => {
    const folder = path.join(red.userDir, 'scenarios/quiet');
    fs.mkdirSync(folder, { recursive: true });
    fs.writeFileSync(path.join(folder, 'five.expected.jsonl'), 'mine');
    await red.post('/shakedown/record/bounded/toggle');
    for (let knocks = 0; knocks < 3; knocks++) {
      await red.settle();
      await red.post('/inject/knock');
    }
    // The third press is the fifth event, and goes with its output.
    await red.script.printed(
      /five-2\.jsonl \(inputs: 2, outputs: 2.*\n.*It reproduces\.\n.*its limit of events/,
    );
    assert.equal(red.read('scenarios/quiet/five.expected.jsonl'), 'mine');
  });

  it('allows for the time in which Node-RED stood still', async () => {
    const reports = heard('report').length;
    await say('record', { payload: 'start', recording: 'busy' });
    await red.settle();
    await say('in/busy', 'held up', 'out/linked');
    await say('record', { payload: 'stop' }, 'report');
    const { difference, warnings, scenario } = JSON.parse(heard('report')[reports]);
    assert.deepEqual([difference, warnings], [undefined, []]);
    // Twice the 400 ms, rounded up, or more if the machine is busy too.
    assert.ok(parseInt(parseLines(red.read(scenario))[0].control.settings.tolerance.time) >= 1000);
  });

  it('refuses a folder outside the user directory', async () => {
    await red.post('/shakedown/record/stray/toggle');
    await red.script.printed(/"\.\.\/elsewhere" is outside Node-RED's user directory/);
    assert.equal(fs.existsSync(path.join(red.userDir, '../elsewhere')), false);
  });

  it('saves what it has on a deploy', async () => {
    await say('record', { payload: true, recording: 'cut short' });
    await red.settle();
    for (const count of [1, 2, 3, 4]) await say('in/far', count, 'out/linked');
    await red.settle();
    await red.post('/flows', []);
    await red.script.printed(/cut short\.jsonl.*\n.*It reproduces\.\n.*flows were deployed/);
    assert.match(red.read('tests/cut short.expected.jsonl'), /"payload":4/);
  });
});
