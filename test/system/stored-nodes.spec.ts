import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { CLI } from '../support/cli';
import { startLiveRed } from '../support/live-red';
import { parseLines } from '../support/paths';
import { startScript, until } from '../support/processes';
import { library, readText, storedFiles } from '../stored/fixtures';

const stored = storedFiles();
const TOKEN = 'a-token-for-tests';

// Lets the test send a message to any node, and see what each has received and shown.
const DRIVER = `module.exports = (RED) => {
  const seen = {};
  const note = (key, value) => (seen[key] ??= []).push(value);
  RED.hooks.add('onReceive', ({ destination, msg }) => void note(destination.id, RED.util.cloneMessage(msg)));
  RED.events.on('node-status', ({ id, status }) => note('status of ' + id, status.text));
  RED.httpAdmin.get('/seen/:key', (request, response) => response.json(seen[request.params.key] ?? []));
  RED.httpAdmin.post('/send/:id', (request, response) => {
    RED.nodes.getNode(request.params.id).receive(request.body);
    response.end();
  });
};`;

function filesIn(folder) {
  const names = fs.readdirSync(folder, { recursive: true });
  const files = names.filter((name) => fs.statSync(path.join(folder, name)).isFile());
  return Object.fromEntries(files.map((name) => [name, readText(path.join(folder, name))]));
}

// In the stored flow, output N of the node ID is wired to the debug node ID-N.
describe('stored node settings and state, version 1', () => {
  let red, monitor, session;
  const askMonitor = async (route, options) =>
    (await fetch(session + route, { headers: { authorization: `Bearer ${TOKEN}` }, ...options })).json();

  before(async () => {
    monitor = startScript([CLI, 'monitor', stored('config/valves.rml'), '--port', '0', '--token', TOKEN]);
    const [origin] = await monitor.printed(/http:\/\/127\.0\.0\.1:\d+/);
    session = `${origin}/sessions/barn`;
    await askMonitor('/check-event', { method: 'POST', body: '{"event": "open", "id": 1}' });

    const { 'flows.json': flows, ...files } = filesIn(stored('nodes'));
    const onDisk = { module: 'localfilesystem' };
    red = await startLiveRed(
      {
        ...Object.fromEntries(Object.entries(files).filter(([name]) => !name.startsWith('recorded'))),
        'flows.json': flows.replace(/http:\/\/127\.0\.0\.1:\d+/, origin),
        'nodes/driver.js': DRIVER,
        'nodes/driver.html': '',
        'readings.csv':
          'saved,taken,celsius,rh\n2020-01-01,01/05/2024 10:00,12.5,60\n2020-01-01,02/05/2024 10:00,13,61\n',
        'tests/warm.jsonl': [{ time: 0, channel: 'temperature', data: { payload: 25 } }],
      },
      {},
      { adminAuth: null, contextStorage: { default: onDisk, disk: { ...onDisk, config: { base: 'disk' } } } },
    );
  });
  after(() => Promise.all([red?.script.stop(), monitor.stop()]));

  const post = (route, body = {}) => red.request('POST', route, { user: 'stranger', body });
  const get = async (route) => (await red.request('GET', route, { user: 'stranger' })).json();
  const send = (id, msg) => post(`/send/${id}`, msg);
  async function seen(key, count = 1) {
    let values;
    await until(async () => (values = await get(`/seen/${key}`)).length >= count);
    return values;
  }
  const payloads = async (key, count) => (await seen(key, count)).map(({ payload }) => payload);
  const reportOf = (folder) => JSON.parse(red.read(`${folder}/mutation.json`));
  const testsIn = ({ testFiles }) =>
    Object.values(testFiles).flatMap(({ tests }) => tests.map(({ name }) => name));

  it('starts every node with no error or warning', () => {
    assert.doesNotMatch(red.script.output, /\[(error|warn)\] \[/);
  });

  it('sensor', async () => {
    await post('/shakedown/sensor/formula/read');
    await post('/shakedown/sensor/formula/read');
    const readings = await seen('formula-1', 2);
    assert.deepEqual(
      readings.map(({ topic, payload }) => `${topic} ${payload}`),
      ['hall 5', 'hall 7'],
    );
    assert.deepEqual(await payloads('list-1', 2), [7, 8]);
  });

  it('replay', async () => {
    await seen('typed-2');
    assert.deepEqual(await payloads('typed-1'), ['open', 'shut']);
    await send('from-file', { filename: 'readings.csv' });
    const rows = await seen('from-file-1', 2);
    assert.deepEqual(
      rows.map(({ topic, payload }) => `${topic} ${payload}`),
      ['cellar 12.5', 'cellar 13'],
    );
  });

  it('generator', async () => {
    const { definition } = JSON.parse(red.read('flows.json')).find(({ id }) => id === 'at-once');
    const expected = await library.generate({ xml: definition }, { count: 4, seed: 7 });
    await seen('at-once-2');
    assert.deepEqual(await payloads('at-once-1', 4), [...expected.events()]);
    assert.equal((await seen('at-once-1'))[0].topic, 'made up');

    await send('looping', {});
    const pastTheCount = await seen('looping-1', 3);
    await send('looping', { cancel: true });
    assert.equal(pastTheCount[2].topic, 'Reading');
  });

  it('a probe that blocks, on a specification', async () => {
    for (const payload of [11, 10]) await send('guard', { topic: 'level', payload });
    assert.deepEqual(await payloads('guard-1'), [10]);
    assert.deepEqual((await payloads('guard-2'))[0].event, { event: 'level', value: 110, topic: 'level' });
  });

  it('a probe that watches an actuator, on rules', async () => {
    await send('command', { payload: { speed: 4 } });
    const [{ event, rule }] = await payloads('watcher-2');
    assert.deepEqual(event, { event: 'fan', value: 4, node: 'fan' });
    assert.match(rule.text, /the fan stays slow/);
    await until(async () => (await seen('status of fan')).includes('#1 4'));
  });

  it('an external monitor, with its token and its reset', async () => {
    await send('reporter', { payload: 1 });
    await seen('reporter-2');
    const { events, violations, awaited = [] } = await askMonitor('/verdict');
    assert.deepEqual([events, violations, awaited], [1, 1, []]);
  });

  it('epl', async () => {
    for (const [at, payload] of [
      [100, 20],
      [105, 21],
      [101, 99],
      [111, 22],
    ])
      await send('query', { kind: 'Room', at, payload });
    const [batch] = await seen('query-1');
    assert.deepEqual(
      [batch.topic, batch.time, batch.payload],
      ['batch', 110_000, [{ temp: 20 }, { temp: 21 }]],
    );
    assert.deepEqual(await payloads('query-2', 3), [[{ temp: 20 }], [{ temp: 21 }], [{ temp: 22 }]]);
  });

  it('graph, with the state of each device and the coverage', async () => {
    await send('doors', { door: 'front', topic: 'close' });
    await send('doors', { door: 'back', topic: 'unlock' });
    const [front, back] = await seen('doors-1', 2);
    assert.deepEqual([front.model.from, back.model.from], ['beeping', 'locked']);
    // Three of the six transitions were taken before the state was saved.
    assert.equal(back.model.coverage, Math.floor((100 * 5) / 6));

    await send('doors', { cover: true });
    await until(async () => (await seen('doors-3')).some(({ test }) => test?.legal === false));
  });

  it('adaptive-test, with its learnt bounds, its history and its freeze', async () => {
    for (const amps of [12, 7]) await send('pump', { payload: { amps, litres: 30, season: 'winter' } });
    const [high, low] = await payloads('pump-1', 2);
    assert.deepEqual([high.passed, high.upper, low.passed, low.adapted], [true, 13, false, false]);
    const report = await get('/shakedown/adaptive-test/pump/report?test=pump%20current');
    assert.equal(report.frozen, true);
    assert.match(JSON.stringify(report), /"cause":"false-alarm","measured":11/);
  });

  it('class-model, with its objects and links', async () => {
    const call = (action, bin, values = {}) => send('fleet', { action, bin, values });
    await call('Bin.add', 'market', { amount: 31 });
    await call('Bin.place', 'market');
    await call('Bin.add', 'park', { amount: 1 });
    await call('Bin.add', 'fourth', { amount: 2 });
    const [market, park, fourth] = (await seen('fleet-1', 3)).map(({ model }) => model);
    assert.deepEqual(market.attributes, { waste: 'glass', percent: 70, notes: ['dented', 'lid'] });
    assert.deepEqual([market.result, park.attributes.percent, fourth.attributes.percent], ['centre', 6, 2]);
    assert.equal((await seen('fleet-2'))[0].rejection.constraint, 'Bin::fits');
  });

  it('record', async () => {
    await send('recorder', { payload: 'start' });
    await until(async () => /recording/.test(await seen('status of recorder')));
    for (let press = 1; press <= 4; press += 1) {
      await send('reading', {});
      await seen('element', press);
      // A recording is cut where no message is on a wire.
      await red.settle();
    }
    const [{ scenario, inputs, outputs, reproduces }] = await payloads('recorder-1');
    assert.deepEqual([inputs, outputs, reproduces], [2, 2, true]);
    assert.match(scenario, /recorded.morning\.jsonl$/);
    assert.equal(parseLines(red.read('recorded/morning.expected.jsonl')).length, 2);
  });

  /** A quarter of the mutants run, and the monitor's specification accepts them all. */
  function assertQuarterSurvives({ counts, survivors }) {
    const total = Object.values(counts).reduce((sum, count) => sum + count);
    assert.ok(Math.abs(total - counts.Pending - total / 4) <= 1, JSON.stringify(counts));
    assert.equal(survivors.length, total - counts.Pending);
  }

  it('mutate', async () => {
    await send('campaign', {});
    assertQuarterSurvives((await payloads('campaign-1'))[0]);
  });

  it('the emt subflow', async () => {
    await send('loop', {});
    assertQuarterSurvives((await payloads('loop-1'))[0]);
    assert.deepEqual(testsIn(reportOf('loop-report')).sort(), ['cold', 'warm']);
  });

  it('the steps of emt', async () => {
    await send('seed', {});
    await seen('stop-2');
    assert.deepEqual(testsIn(reportOf('steps-report')), ['hot']);
    assert.equal((await seen('score')).length, 2);
    assert.equal((await seen('breed')).length, 1);
  });
});
