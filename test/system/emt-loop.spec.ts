import assert from 'node:assert/strict';
import fs from 'node:fs';
import { withPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { shakedown } from '../support/cli';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';
import { ONE_USE, startLiveRed } from '../support/live-red';
import { folderWith, fromRoot } from '../support/paths';
import { childrenOf, until } from '../support/processes';

const readJson = (file) => JSON.parse(fs.readFileSync(file, 'utf8'));
const loop = readJson(fromRoot('flows/emt.json'));
const example = readJson(fromRoot('examples/EMT loop.json'));
const editable = example.find(({ type }) => type.startsWith('subflow:'));
const epl = example.find(({ type }) => type === 'template').template;
const scenarios = JSON.parse(editable.env.find(({ name }) => name === 'scenarios').value);

/** The palette node as the editor saves it. */
const paletteNode = (id, settings = {}) => ({
  ...Object.fromEntries(
    loop[0].env.map(({ name, type, value }) => [name, type === 'str' ? value : { type, value }]),
  ),
  ...node(id, 'shakedown-emt', settings, ['log']),
});
const thermostat = [fn('judge', 'return { payload: msg.payload > 20 };', ['out']), node('out', 'debug')];
const warm = scenarioOf([{ time: 0, channel: 'judge', data: { payload: 25 } }], 'warm');

describe('the EMT loop on a real Node-RED', () => {
  let red,
    asked = 0;
  const entrance = (id) => [
    node(`in ${id}`, 'http in', { url: `/${id}`, method: 'post' }, [`unpack ${id}`]),
    fn(`unpack ${id}`, 'return [msg.payload, { res: msg.res }];', [id], ['reply']),
  ];
  const flows = [
    ...loop,
    ...flowOf(
      ...['palette', 'copy', 'on-flow', 'lender'].flatMap(entrance),
      node('reply', 'http response'),
      paletteNode('palette', { out: 'palette' }),
      node('copy', editable.type, { env: [...editable.env, { name: 'out', type: 'str', value: 'copy' }] }, [
        'log',
      ]),
      paletteNode('on-flow', { tab: 'Heating', budget: '', concurrency: '1' }),
      node(
        'lender',
        'shakedown-mutate',
        { scenarios: [warm], tab: 'Heating', strategy: 'informed', budget: '0%' },
        ['log'],
      ),
      node('errors', 'catch', {}, ['log']),
      node('statuses', 'status', { scope: ['palette'] }, ['log']),
      fn('log', 'node.warn(`told ${JSON.stringify(msg)}`);'),
    ),
    { id: 'heating', type: 'tab', label: 'Heating' },
    ...thermostat.map((each) => ({ ...each, z: 'heating' })),
  ];
  const told = () => [...red.script.output.matchAll(/told (\{.*\})\n/g)].map(([, json]) => JSON.parse(json));
  const statuses = () => told().flatMap(({ status }) => status?.text ?? []);
  const send = (id, msg) =>
    fetch(`${red.origin}/${id}`, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...ONE_USE },
      body: JSON.stringify(msg),
    });
  async function ask(id, msg) {
    const topic = ++asked;
    await send(id, { ...msg, topic });
    await until(() => told().some((each) => each.topic === topic));
    return told().find((each) => each.topic === topic);
  }
  async function command(...flags) {
    const files = Object.fromEntries(scenarios.map(({ name, text }) => [`${name}.jsonl`, text]));
    const cwd = folderWith({ 'query.epl': epl, ...files });
    const { code, stderr } = await shakedown(
      ['mutate', 'query.epl', '--scenario', ...Object.keys(files), '--out', 'out', ...flags],
      cwd,
    );
    assert.equal(code, 0, stderr);
    return readJson(`${cwd}/out/mutation.json`);
  }

  before(async () => {
    red = await startLiveRed({ 'flows.json': flows });
  });
  after(() => red?.script.stop());

  it('gives, from the palette, what the command gives for the same seed', async () => {
    const [msg, expected] = await Promise.all([
      ask('palette', { epl, scenarios, seed: 5 }),
      command('--strategy', 'emt', '--budget', '30%', '--seed', '5', '--concurrency', '1'),
    ]);
    assert.deepEqual(JSON.parse(red.read('palette/mutation.json')), expected);
    assert.ok(msg.payload.counts.Pending > 0 && msg.payload.counts.Killed > 0);
    assert.equal(msg.evolution, undefined);
    assert.match(await (await red.get(msg.report.replace(/^\/red\//, '/'))).text(), /mutation report/);
    await until(() => /^\d+ strong of \d+$/.test(statuses().at(-1)));
    assert.ok(statuses().some((text) => /^gen\. \d+: \d+ of \d+$/.test(text)));
    assert.deepEqual(childrenOf(red.script.pid), []);
  });

  it('does so too as the example, and when guided', async () => {
    const [, expected] = await Promise.all([
      ask('copy', { epl, strategy: 'guided' }),
      command('--strategy', 'guided', '--budget', '50%', '--concurrency', '1'),
    ]);
    assert.deepEqual(JSON.parse(red.read('copy/mutation.json')), expected);
  });

  it('does so too with graded fitness, which gives another order', async () => {
    const flags = ['--strategy', 'emt', '--budget', '50%', '--concurrency', '1'];
    await ask('copy', { epl, fitness: 'graded' });
    const graded = await command(...flags, '--fitness', 'graded');
    assert.deepEqual(JSON.parse(red.read('copy/mutation.json')), graded);
    assert.notDeepEqual((await command(...flags)).analysis.search.order, graded.analysis.search.order);
  });

  it("tests a tab with the scenarios of its own tab's mutate node", async () => {
    const { payload } = await ask('on-flow', {});
    assert.equal(payload.counts.Pending, 0);
    assert.ok(payload.survivors.some(({ description }) => description.includes('>= 20')));
  });

  it('leaves the other strategies to the mutate node', async () => {
    const { counts, survivors } = (await ask('lender', {})).payload;
    assert.ok(counts.Killed === 0 && counts.Pending > 0);
    assert.ok(survivors.some(({ description }) => description.includes('>= 20')));
  });

  it('tells Catch what is wrong', async () => {
    for (const [msg, cause] of [
      [{ strategy: 'random' }, /emt or guided/],
      [{ budget: 'a third' }, /from 0% to 100%, not "a third"/],
      [{ scenarios: ['one'] }, /must be a list such as/],
      [{ epl: 'select from' }, /query\.epl:1:8/],
    ]) {
      assert.match((await ask('palette', { epl, scenarios, ...msg })).error.message, cause);
    }
  });

  for (const [cause, interrupt] of [
    ['msg.cancel', () => send('palette', { cancel: true })],
    ['a deploy', () => red.post('/flows', flows)],
  ]) {
    it(`ends at ${cause}, with no result and no process left`, async () => {
      const lines = Array.from({ length: 3000 }, (_, time) => ({
        time,
        channel: 'Reading',
        data: { room: 'hall', celsius: 20 },
      }));
      const before = told().length;
      await send('palette', { epl, scenarios: [scenarioOf(lines, 'long')], budget: 100 });
      await until(() =>
        told()
          .slice(before)
          .some(({ status }) => /^gen\./.test(status?.text)),
      );
      assert.notDeepEqual(childrenOf(red.script.pid), []);
      await interrupt();
      await until(() => childrenOf(red.script.pid).length === 0);
      if (cause === 'msg.cancel') await until(() => statuses().at(-1) === 'cancelled');
      assert.deepEqual(
        told()
          .slice(before)
          .filter(({ status }) => !status),
        [],
      );
    });
  }
});

describe('the EMT loop in a headless run', () => {
  it('is inert and has no mutants, from the palette or as an edited copy', async () => {
    const edit = { ...fn('own fitness', 'msg.fitness = 1 + 1; return msg;'), z: loop[0].id };
    const harnessed = flowOf(
      fn('judge', thermostat[0].func, ['out', 'palette', 'copy']),
      thermostat[1],
      { ...paletteNode('palette'), wires: [[]] },
      node('copy', editable.type),
    );
    const inspect = (flow) =>
      withPool({ subject: subjectOf(flow), concurrency: 1 }, async (pool) => {
        const { outputs, errors, warnings } = await pool.run({ scenario: warm, settings: DEFAULT_SETTINGS });
        return { outputs, errors, warnings, ids: (await pool.mutants()).mutants.map(({ id }) => id) };
      });
    const [actual, expected] = await Promise.all(
      [[...loop, edit, ...harnessed], flowOf(...thermostat)].map(inspect),
    );
    assert.deepEqual(actual, expected);
  });
});

describe('the example of the EMT loop', () => {
  it('holds the subflow that the palette has', () => {
    assert.deepEqual(example.slice(0, loop.length), loop);
  });
});
