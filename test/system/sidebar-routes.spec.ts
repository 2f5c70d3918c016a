import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, shakedown } from '../support/cli';
import { heating } from '../support/heating';
import { startLiveRed } from '../support/live-red';
import { folderWith, jsonLines } from '../support/paths';
import { until } from '../support/processes';

const reading = (payload) => [{ time: 0, channel: 'plausible?', data: { payload } }];
const boiler = (payload) => [{ time: 0, channel: 'boiler', data: { payload } }];
const POSTS = [
  'record stop rename delete reviewed adopt test approve mutate improve mark unmark dismiss cancel',
  'toYaml fromYaml try saveTest expectOutput expectInScenario expectAllNow',
].flatMap((names) => names.split(' '));

function routesOf(started) {
  const base = (tab) => `/shakedown/sidebar/tabs/${tab}`;
  const state = async (tab = 'heating') => (await started().get(base(tab))).json();
  const post = (action, body, tab = 'heating') => started().post(`${base(tab)}/${action}`, body);
  return {
    state,
    post,
    /** Resolves to the tab's state once the activity has ended. */
    async finish(action, body, tab) {
      const response = await post(action, body, tab);
      assert.equal(response.status, 200, await response.text());
      await until(async () => !(await state(tab)).activity);
      return state(tab);
    },
  };
}

const verdicts = ({ scenarios }) =>
  Object.fromEntries(scenarios.map(({ name, verdict }) => [name, verdict?.passed]));

describe("the sidebar's routes", () => {
  let red;
  const { state, post, finish } = routesOf(() => red);
  const inUserDir = (name) => path.join(red.userDir, name);
  const write = (name, text) => {
    fs.mkdirSync(path.dirname(inUserDir(name)), { recursive: true });
    fs.writeFileSync(inUserDir(name), text);
  };
  const modules = path.join(folderWith(), 'modules.json');

  before(async () => {
    const spy = folderWith({
      'spy.js': `process.on('SIGWINCH', () => require('fs').writeFileSync(${JSON.stringify(modules)}, JSON.stringify(Object.keys(require.cache))));`,
    });
    red = await startLiveRed({ 'flows.json': heating }, { NODE_OPTIONS: `--require ${spy}/spy.js` });
  });
  beforeEach(() => {
    for (const name of ['scenarios', 'tests', 'shakedown.config.yaml'])
      fs.rmSync(inUserDir(name), { recursive: true, force: true });
    write('scenarios/heating/cold.jsonl', jsonLines(reading(15)));
    write('scenarios/heating/cold.expected.jsonl', jsonLines(boiler(true)));
  });
  after(() => red?.script.stop());

  it('load no engine until one is called', async () => {
    process.kill(red.script.pid, 'SIGWINCH');
    await until(() => fs.existsSync(modules) && fs.readFileSync(modules, 'utf8').endsWith(']'));
    const loaded = JSON.parse(fs.readFileSync(modules, 'utf8'));
    assert.ok(loaded.some((file) => file.endsWith('sidebar/sidebar.js')));
    assert.deepEqual(
      loaded.filter((file) =>
        /dist\/(app\/(jobs|subjects)|lib\/(mutation\/campaign|kernel\/workers|report|search|subjects\/flow\/subject))/.test(
          file,
        ),
      ),
      [],
    );
  });

  it('let a read-only user look, and a stranger do nothing', async () => {
    const status = async (method, action, user) => {
      const body = method === 'POST' ? { scenario: 'cold', name: 'other' } : undefined;
      return (await red.request(method, `/shakedown/sidebar/tabs/heating${action}`, { user, body })).status;
    };
    for (const action of POSTS)
      for (const user of ['viewer', 'stranger'])
        assert.equal(await status('POST', `/${action}`, user), 401, action);
    for (const action of ['', '/scenario?scenario=cold', '/mutant?mutant=1']) {
      assert.equal(await status('GET', action, 'viewer'), 200, action);
      assert.equal(await status('GET', action, 'stranger'), 401, action);
    }
    assert.equal(await status('GET', '/report', 'stranger'), 401);
    assert.deepEqual(verdicts(await state()), { cold: undefined });
    const form = await red.post(
      '/shakedown/sidebar/tabs/heating/record',
      {},
      { 'content-type': 'text/plain' },
    );
    assert.equal(form.status, 415);
  });

  it("reach no file outside the flows' folder", async () => {
    const outside = folderWith({ 'other.jsonl': reading(1) });
    const other = path.join(outside, 'other');
    for (const scenario of [
      other,
      `${other}.jsonl`,
      path.relative(inUserDir('scenarios/heating'), other),
      ['cold'],
      undefined,
    ])
      assert.equal((await post('delete', { scenario })).status, 404, String(scenario));
    for (const name of ['../moved', other, '..', 'a\\b', '', 'cold.expected', 7])
      assert.equal((await post('rename', { scenario: 'cold', name })).status, 400, String(name));

    const refused = async () => {
      assert.match((await state()).message, /outside the flows' folder/);
      assert.equal((await post('approve', { scenario: 'cold' })).status, 400);
    };
    // A link to a file, to one that approving would make, and to a folder.
    for (const [link, target] of [
      ['scenarios/heating/cold.expected.jsonl', `${other}.jsonl`],
      ['scenarios/heating/cold.expected.jsonl', `${other}.new`],
      ['scenarios/heating', outside],
    ]) {
      fs.rmSync(inUserDir(link), { recursive: true });
      fs.symlinkSync(target, inUserDir(link));
      await refused();
      fs.unlinkSync(inUserDir(link));
      write('scenarios/heating/cold.expected.jsonl', '');
    }
    write('shakedown.config.yaml', `scenario: ${outside}`);
    await refused();
    assert.deepEqual(fs.readdirSync(outside), ['other.jsonl']);
  });

  it('never rename over another scenario', async () => {
    write('scenarios/heating/Warm.jsonl', jsonLines(reading(24)));
    const response = await post('rename', { scenario: 'cold', name: 'warm' });
    assert.match((await response.json()).message, /already a scenario called "warm"/);
    assert.deepEqual(verdicts(await finish('rename', { scenario: 'cold', name: ' Cold.jsonl ' })), {
      Cold: undefined,
      Warm: undefined,
    });
  });

  it('fail a broken scenario alone, at its line, and ask to approve one with no trace', async () => {
    write('scenarios/heating/broken.jsonl', '{"time": 0}\n{"time": oops}\n');
    write('scenarios/heating/new.jsonl', jsonLines(reading(24)));
    const { scenarios } = await finish('test');
    assert.deepEqual(verdicts({ scenarios }), { broken: false, cold: true, new: false });
    assert.match(scenarios[0].verdict.failures[0].reason, /broken\.jsonl:2:/);
    assert.ok(scenarios[2].verdict.unjudged);
    assert.equal(verdicts(await finish('approve', { scenario: 'new' })).new, true);
    assert.equal(red.read('scenarios/heating/new.expected.jsonl'), jsonLines(boiler(false)));
  });

  it('name the line of a broken file of tests, and take one whose last test is deleted', async () => {
    fs.rmSync(inUserDir('scenarios/heating'), { recursive: true });
    write('scenarios/heating/a.test.yaml', '- name: one\n  steps:\n    - pres: cold\n');
    assert.match((await state()).message, /a\.test\.yaml:3:.*did you mean "press"/);
    write('scenarios/heating/a.test.yaml', '# Heating.\n\n- name: one\n  steps:\n    - press: cold\n');
    assert.deepEqual((await finish('delete', { scenario: 'one' })).scenarios, []);
    assert.equal(red.read('scenarios/heating/a.test.yaml'), '# Heating.\n');
    for (const test of [
      7,
      '{',
      '{}',
      '{"name":"a","steps":[null]}',
      '{"name":"a","steps":[{"wait":"soon"}]}',
    ])
      assert.equal((await post('saveTest', { test })).status, 400, test);
  });

  it('use the config file as the command line does', async () => {
    write('tests/wrong.jsonl', jsonLines(reading(15)));
    write('tests/wrong.expected.jsonl', jsonLines(boiler('other')));
    for (const [more, passes] of [
      ['', false],
      ['test:\n  ignore: payload', true],
    ]) {
      write('shakedown.config.yaml', `flow: flows.json\nscenarios: tests\n${more}`);
      const tab = await finish('test');
      assert.deepEqual([tab.command, verdicts(tab)], [`node ${CLI} test`, { wrong: passes }]);
      assert.equal((await shakedown(['test'], red.userDir)).code, passes ? 0 : 1);
    }
    write('shakedown.config.yaml', 'seed: 1\nscenaro: tests');
    assert.match((await state()).message, /shakedown\.config\.yaml:2:1: unknown property "scenaro"/);
  });

  it('keep results through a change of layout or of another tab, and no other', async () => {
    const isStale = async () => (await state()).scenarios[0].verdict.stale;
    await finish('test');
    await red.deploy([
      ...heating.map((node) => ('x' in node ? { ...node, x: node.x + 20 } : node)),
      { id: 'new', type: 'tab', label: 'New' },
    ]);
    assert.equal(await isStale(), false);
    await red.deploy(heating.map((node) => (node.id === 'thermostat' ? { ...node, wires: [[]] } : node)));
    assert.equal(await isStale(), true);
    await red.deploy(heating);
    assert.equal(await isStale(), false);
    write('scenarios/heating/cold.expected.jsonl', jsonLines(boiler(false)));
    assert.equal(await isStale(), true);
  });

  it("save a recording that a deploy ends, and keep a renamed tab's scenarios from its namesake", async () => {
    await post('record');
    await until(async () => (await state()).activity?.done === 0);
    assert.equal((await post('mutate')).status, 409);
    await red.post('/inject/cold');
    await until(async () => (await state()).activity.done === 2);
    await red.deploy([
      { ...heating[0], label: 'Boiler' },
      ...heating.slice(1),
      { id: 'new', type: 'tab', label: 'Heating' },
    ]);
    await until(async () => !(await state()).activity);
    const { recorded, scenarios, command } = await state();
    assert.deepEqual([recorded.inputs, recorded.reproduces, scenarios.length], [1, true, 2]);
    assert.equal(command, `node ${CLI} test flows.json --scenario scenarios/heating --tab Boiler`);
    assert.deepEqual((await state('new')).scenarios, []);
    await red.deploy(heating);
  });

  it("count a subflow's survivors on its instance", async () => {
    const thermostat = heating.find(({ id }) => id === 'thermostat');
    await red.deploy([
      ...heating.filter((node) => node !== thermostat),
      {
        id: 'sub',
        type: 'subflow',
        name: 'Control',
        in: [{ wires: [{ id: 'inner' }] }],
        out: [{ wires: [{ id: 'inner', port: 0 }] }],
      },
      { ...thermostat, id: 'inner', z: 'sub', wires: [[]] },
      { id: 'thermostat', type: 'subflow:sub', z: 'heating', x: 540, y: 100, wires: [['boiler']] },
    ]);
    const { badges, mutants } = (await finish('mutate')).campaign;
    const on = (...nodes) => mutants.filter(({ element }) => nodes.includes(element)).length;
    const shown = ({ counts }) => counts.Survived + counts.NoCoverage;
    assert.ok(on('inner') > 0);
    assert.equal(shown(badges.inner), on('inner'));
    assert.equal(shown(badges.thermostat), on('inner', 'sub', 'thermostat'));
    await red.deploy(heating);
  });
});

describe('the sidebar, with flows outside the user directory', () => {
  let red;
  const { state, post, finish } = routesOf(() => red);
  after(() => red?.script.stop());

  it('keeps scenarios beside the flows', async () => {
    const folder = folderWith({ 'plant.json': heating });
    red = await startLiveRed({}, {}, { flowFile: path.join(folder, 'plant.json') });
    await post('record');
    await until(async () => (await state()).activity?.done === 0);
    await red.post('/inject/cold');
    const { command } = await finish('stop');
    assert.match((await shakedown(command.split(' ').slice(2), folder)).stdout, /1 passed, 0 failed/);
  });
});
