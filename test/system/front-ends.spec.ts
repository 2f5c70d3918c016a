import assert from 'node:assert/strict';
import path from 'node:path';
import { gunzipSync } from 'node:zlib';
import { mutate } from '../../app';
import { shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { fromRoot } from '../support/paths';
import { until } from '../support/processes';

// Without `node:` nothing reaches the function, without `globalContext` it has no limit, and in UTC a run starts before 9.
const CONFIG = `
scenario: tests
tab: Tab
timezone: Asia/Tokyo
concurrency: 1
cache: false
node: { junction-box: pass }
globalContext: { limit: 20 }
`;

const tab = flowOf(
  node('in', 'link in', { links: [] }, ['box']),
  node('box', 'junction-box', {}, ['decide']),
  fn('decide', "return msg.payload > global.get('limit') && new Date().getHours() >= 9 ? msg : null;", [
    'out',
  ]),
  node('out', 'debug', { active: true, complete: 'payload' }),
);
const reading = (time, payload) => ({ time, channel: 'in', data: { payload } });

const emtSettings = Object.fromEntries(
  require(fromRoot('flows/emt.json'))[0].env.map(({ name, value }) => [name, value]),
);
const tool = (id, type, settings) => ({
  id,
  type,
  z: 'tools',
  x: 0,
  y: 0,
  wires: [[]],
  tab: 'Tab',
  ...settings,
});
// As the editor saved them in the first release, with the form's defaults.
const saved = {
  version: 1,
  oracle: 'trace',
  path: 'tests',
  timezone: 'UTC',
  seed: 1,
  strategy: 'all',
  cache: true,
};
const tools = [
  { id: 'tools', type: 'tab', label: 'Tools' },
  tool('mutate', 'shakedown-mutate', { ...saved, path: '' }),
  tool('in-utc', 'shakedown-mutate', { ...saved, chosen: ['timezone'] }),
  tool('emt', 'shakedown-emt', { ...emtSettings, tab: 'Tab', path: 'tests', budget: '100%' }),
  { id: 'go', type: 'inject', z: 'tools', x: 0, y: 0, props: [], wires: [['emt']] },
];

const JUNCTION_BOX = `module.exports = (RED) => RED.nodes.registerType('junction-box', function (config) { RED.nodes.createNode(this, config); });`;

const statusesOf = (report) =>
  Object.fromEntries(
    Object.values(report.files).flatMap(({ mutants }) => mutants.map(({ id, status }) => [id, status])),
  );
const reportIn = (html) =>
  JSON.parse(
    String(gunzipSync(Buffer.from(/<script [^>]*id="report">(.*?)<\/script>/s.exec(html)[1], 'base64'))),
  );

describe('one tab and one config file', () => {
  let red, expected;
  const inUserDir = (name) => path.join(red.userDir, name);
  const fromLibrary = async (options) => {
    const { results } = await mutate(inUserDir('flows.json'), inUserDir('tests'), options);
    return Object.fromEntries(results.map(({ mutant, status }) => [mutant.id, status]));
  };
  async function fromNode(start, route) {
    assert.ok((await red.post(start)).ok);
    await until(async () => (await red.get(route)).ok).catch(() => assert.fail(red.script.output));
    return statusesOf(reportIn(await (await red.get(route)).text()));
  }

  before(async () => {
    red = await startLiveRed({
      'flows.json': JSON.stringify([...tab, ...tools]),
      'nodes/junction-box.js': JUNCTION_BOX,
      'nodes/junction-box.html': '',
      'shakedown.config.yaml': CONFIG,
      'tests/readings.jsonl': [reading(0, 25), reading(1000, 15)],
      'tests/the-limit.test.yaml':
        '- name: at the limit\n  steps: [send: { node: in, payload: 20 }, never: out]\n',
    });
    assert.equal((await shakedown(['test', 'flows.json', '--update'], red.userDir)).code, 0);
    const { code, stderr } = await shakedown(['mutate', 'flows.json'], red.userDir);
    assert.equal(code, 0, stderr);
    expected = statusesOf(JSON.parse(red.read('shakedown-report/mutation.json')));
  });
  after(() => red?.script.stop());

  it('give the command line a reading that passes only by the config file', () => {
    assert.deepEqual(JSON.parse(red.read('tests/readings.expected.jsonl')).data, { payload: 25 });
    assert.match(red.read('shakedown-report/mutation.json'), /at the limit: There must never be/);
    assert.ok(['Killed', 'Survived'].every((status) => Object.values(expected).includes(status)));
  });

  it('give the library the same statuses, if it is told of the file', async () => {
    assert.deepEqual(await fromLibrary({ config: inUserDir('shakedown.config.yaml') }), expected);
    await assert.rejects(fromLibrary({ tab: 'Tab' }), /readings/);
  });

  it('give the sidebar the same statuses', async () => {
    const route = '/shakedown/sidebar/tabs/tab';
    assert.ok((await red.post(`${route}/mutate`)).ok);
    await until(async () => !(await (await red.get(route)).json()).activity);
    const { html } = await (await red.get(`${route}/report`)).json();
    assert.deepEqual(statusesOf(reportIn(html)), expected);
  });

  it('give the mutate node the same statuses', async () => {
    assert.deepEqual(
      await fromNode('/shakedown/mutate/mutate/run', '/shakedown/mutate/mutate/report'),
      expected,
    );
  });

  it('give the emt node the same statuses', async () => {
    assert.deepEqual(await fromNode('/inject/go', '/shakedown/emt/emt/report'), expected);
  });

  it('give way to a time zone that the user chose in the form', async () => {
    await red.post('/shakedown/mutate/in-utc/run');
    // At midnight in UTC nothing comes out, which is not the approved trace.
    await red.script.printed(/\[error\] \[shakedown-mutate:in-utc\].*readings/s);
  });
});
