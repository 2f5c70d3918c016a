import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { saveFinding, scan, test } from '../../app';
import { CLI, shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { entities, ha, SERVER } from '../support/home-assistant';
import { CASES } from '../support/made-bugs';
import { folderWith, fromRoot, parseLines } from '../support/paths';

const REPORTED = parseLines(fs.readFileSync(fromRoot('test/fixtures/reported-bugs.jsonl'), 'utf8'));
const reported = (name) => REPORTED.find((each) => each.name === name);
const OPTIONS = { tries: 300, concurrency: 1 };
const messagesOf = ({ findings }, wanted) =>
  findings.flatMap(({ kind, message }) => (kind === wanted ? message : []));

describe('scan on reported bugs', () => {
  for (const { name, kind, buggy, fixed, normal } of REPORTED.filter((each) => each.kind)) {
    it(`finds ${name}, with and without a scenario, and not once it is mended`, async () => {
      const [bare, helped, mended] = await Promise.all([
        scan(buggy, OPTIONS),
        scan(buggy, { ...OPTIONS, scenario: [normal] }),
        scan(fixed, { ...OPTIONS, scenario: [normal] }),
      ]);
      for (const result of [bare, helped]) assert.equal(messagesOf(result, kind).length, 1);
      assert.deepEqual(messagesOf(mended, kind), []);

      const finding = bare.findings.find((each) => each.kind === kind);
      assert.equal(helped.findings.find((each) => each.kind === kind).id, finding.id);
      if (!finding.requirement) return assert.equal(kind, 'dead');
      const tests = saveFinding(finding, folderWith());
      const verdicts = await Promise.all([buggy, fixed].map((flow) => test(flow, tests, OPTIONS)));
      assert.deepEqual(
        verdicts.map(({ passed }) => passed),
        [false, true],
        fs.readFileSync(tests, 'utf8') + JSON.stringify(verdicts[1].scenarios),
      );
    });
  }
});

describe('scan on made bugs', () => {
  for (const { name, kind, buggy, fixed } of CASES) {
    it(`reports ${kind} for ${name}, and not after the cure`, async () => {
      const [found, mended] = await Promise.all([buggy, fixed].map((flow) => scan(flow, OPTIONS)));
      assert.notDeepEqual(messagesOf(found, kind), []);
      assert.deepEqual(messagesOf(mended, kind), []);
      assert.deepEqual(
        mended.findings.filter(({ severity }) => severity === 'error'),
        [],
      );
    });
  }
});

describe('scan', () => {
  const hears = (topic, ...wires) => node('in', 'mqtt in', { topic, datatype: 'auto-detect' }, ...wires);
  const says = node('out', 'mqtt out', { topic: 'fan/set' });

  it('gives the same findings for a seed and a number of tries, with any number of workers', async () => {
    const flow = fromRoot('examples/greenhouse/flows.json');
    const [one, other] = await Promise.all(
      [1, 2].map((concurrency) => scan(flow, { tries: 500, concurrency })),
    );
    assert.ok(one.findings.length > 1);
    assert.deepEqual(one, other);
  });

  it('names the unset key that a flawed field comes from, and not the last that was read', async () => {
    const code = `const wanted = flow.get("target");
const shown = flow.get("unit") || "C";
return { payload: { unit: shown, gap: wanted - msg.payload } };`;
    const flow = flowOf(
      node('settings', 'mqtt in', { topic: 'settings', datatype: 'auto-detect' }, ['keep']),
      fn('keep', 'flow.set("target", 20);\nflow.set("unit", "F");'),
      hears('room/temp', ['control']),
      fn('control', code, ['out']),
      says,
    );
    const messages = messagesOf(await scan(flow, OPTIONS), 'start-up');
    assert.equal(messages.length, 1);
    assert.match(messages[0], /can read `flow.target` .* NaN in `gap`/);
  });

  it("keeps a finding's id through an edit elsewhere, a new name and a new line of code", async () => {
    const { buggy } = reported('unavailable-becomes-nan');
    const edited = [
      ...buggy.map((each) =>
        each.id === 'smooth' ? { ...each, name: 'mean of two', func: `// smooth\n${each.func}` } : each,
      ),
      ...[hears('other', ['out']), says].map((each) => ({ ...each, z: buggy[0].id })),
    ];
    const [before, after] = await Promise.all([buggy, edited].map((flow) => scan(flow, OPTIONS)));
    assert.equal(after.findings[0].id, before.findings[0].id);
    assert.deepEqual(after.findings[0].nodes, ['smooth', 'mean']);
  });

  it('blames no flow for input that it has made up, or for an error that the code raises itself', async () => {
    const code = `const frame = Buffer.from(msg.payload, "base64");
if (frame.reduce((sum, byte) => sum ^ byte, 0) !== 0x5a) { node.error("bad frame", msg); return null; }
return { payload: frame.readUInt8(0) };`;
    const { findings } = await scan(
      flowOf(hears('meter/raw', ['decode']), fn('decode', code, ['out']), says),
      OPTIONS,
    );
    assert.deepEqual(findings, []);
  });

  it('blames no flow for what settings.js or a missing package would have given it', async () => {
    const flow = flowOf(
      node('tick', 'inject', { repeat: '5', props: [] }, ['format', 'probe']),
      fn('format', 'return { payload: context.global[env.get("KIT")].util.format(msg.payload) };', ['out']),
      node('probe', 'some-sensor', {}, ['scale']),
      fn('scale', 'return { payload: msg.payload * 1.8 };', ['out']),
      says,
    );
    assert.deepEqual((await scan(flow, OPTIONS)).findings, []);
  });

  it('scans the rest of a flow in which some code imports a module, and never runs that code', async () => {
    const libs = [{ var: 'mysql', module: 'mysql2' }];
    const flow = flowOf(
      hears('tank', ['store', 'check']),
      { ...fn('store', 'return { payload: unknownName };', ['out']), libs },
      fn('check', 'return { payload: limt };', ['out']),
      says,
    );
    const { findings } = await scan(flow, OPTIONS);
    assert.deepEqual(
      findings.map(({ nodes }) => nodes[0]),
      ['check'],
    );
  });

  it('takes a made-up state for a guess, also where it is there from the start', async () => {
    const flow = flowOf(
      SERVER,
      ha('light', 'server-state-changed', entities('sensor.lux'), ['digits']),
      node('digits', 'switch', { property: 'payload', rules: [{ t: 'regex', v: '^[0-9.]+$', vt: 'str' }] }, [
        'dim',
      ]),
      fn('dim', 'return { payload: { data: { brightness: Math.round(255 - msg.payload / 4) } } };', ['lamp']),
      ha('lamp', 'api-call-service', { action: 'light.turn_on', entityId: ['light.hall'] }),
    );
    assert.deepEqual(
      (await scan(flow, OPTIONS)).findings.filter(({ severity }) => severity === 'error'),
      [],
    );
  });

  it('tells once of a wrong entity that several nodes look up', async () => {
    const looks = (id) => ha(id, 'api-current-state', { entity_id: 'light.study,' }, ['out']);
    const tick = node('tick', 'inject', { repeat: '5', props: [] }, ['one', 'two']);
    const { findings } = await scan(flowOf(SERVER, tick, looks('one'), looks('two'), says), OPTIONS);
    assert.deepEqual(
      findings.map(({ kind, others }) => [kind, others.length]),
      [['error', 1]],
    );
  });

  it('takes no message for sent twice because two wires have one end, as those out of a focus do', async () => {
    const code = 'const same = msg;\nmsg.payload = 1;\nsame.payload = 2;\nreturn msg;';
    const flow = flowOf(hears('tank', ['keep']), fn('keep', code, ['out', 'out']), says);
    assert.deepEqual(messagesOf(await scan(flow, OPTIONS), 'shared-object'), []);
  });

  it('sends plain values into a join of whole messages', async () => {
    const rules = [{ t: 'set', p: 'payload', pt: 'msg', to: '$number(payload.a.payload)', tot: 'jsonata' }];
    const flow = flowOf(
      ...['a', 'b'].map((topic) => node(topic, 'mqtt in', { topic, datatype: 'utf8' }, ['join'])),
      node('join', 'join', { mode: 'custom', build: 'object', propertyType: 'full', count: '2' }, ['pick']),
      node('pick', 'change', { rules }, ['out']),
      says,
    );
    const { findings, coverage } = await scan(flow, OPTIONS);
    assert.deepEqual([findings.filter(({ rough }) => !rough), coverage[0].missed], [[], []]);
  });

  it('sees no hole beside a single value, and no shared object in a list that only names one twice', async () => {
    const code = `if (msg.payload === 258) return null;
if (msg.payload > 259 && msg.payload < 1900) return null;`;
    const listing = `const task = {};
const best = task;
task.state = "idle";
best.state = "busy";
const all = [];
for (const each of [task, best]) { each.seen = true; all.push(each); }
return { payload: all };`;
    const flow = flowOf(
      hears('stream', ['filter', 'list']),
      fn('filter', code),
      fn('list', listing, ['out']),
      says,
    );
    assert.deepEqual((await scan(flow, OPTIONS)).findings, []);
  });

  it('blames no unset key that has no part in a comparison', async () => {
    const code = `const limits = {};
if (flow.get("mode") === "off") node.status({ text: "off" });
return { payload: msg.payload > limits.highest };`;
    const flow = flowOf(
      hears('tank', ['decide']),
      fn('decide', code, ['out']),
      node('choice', 'mqtt in', { topic: 'mode', datatype: 'auto-detect' }, ['keep']),
      fn('keep', 'flow.set("mode", msg.payload);'),
      says,
    );
    assert.deepEqual(messagesOf(await scan(flow, OPTIONS), 'start-up'), []);
  });

  it("names the writer on the reader's tab, and not a subflow's namesake", async () => {
    const keep = 'flow.set("limit", msg.payload);';
    const flow = [
      { id: 'mixer', type: 'subflow', name: 'Mixer', in: [], out: [] },
      { ...fn('inner', keep), z: 'mixer', x: 1, y: 1 },
      ...flowOf(
        hears('tank', ['decide']),
        fn('decide', 'return { payload: msg.payload > flow.get("limit") };', ['out']),
        node('choice', 'mqtt in', { topic: 'limit', datatype: 'auto-detect' }, ['keep']),
        fn('keep', keep),
        says,
      ),
    ];
    assert.match(messagesOf(await scan(flow, OPTIONS), 'start-up').join(), /before Tab › keep has set it/);
  });

  it('names the field that has a bad value', async () => {
    const flow = flowOf(
      node('tick', 'inject', { repeat: '5', props: [] }, ['pack']),
      fn('pack', 'return { payload: { speed: 3, hours: [Number(msg.hours)] } };', ['out']),
      says,
    );
    assert.deepEqual(messagesOf(await scan(flow, OPTIONS), 'bad-value'), [
      'Tab › out gets NaN in `hours` from Tab › pack',
    ]);
  });

  it("takes a fault on a line of the user's own for an error", async () => {
    const flow = flowOf(
      hears('plug', ['watts']),
      fn('watts', 'return { payload: msg.payload.ENERGY.Power };', ['out']),
      says,
    );
    const scenario = [[{ time: 0, data: { topic: 'plug', payload: { Uptime: 7 } } }]];
    const results = await Promise.all([scan(flow, OPTIONS), scan(flow, { ...OPTIONS, scenario })]);
    assert.deepEqual(
      results.map(({ findings }) => findings.map(({ kind, severity }) => `${kind} ${severity}`)),
      [['error warning'], ['error error']],
    );
  });

  it('says whether a broken rule needs a rough step', async () => {
    const rules = [{ name: 'speed is sane', type: 'range', event: { topic: 'fan/set' }, min: 0, max: 100 }];
    const flowWith = (speed) =>
      flowOf(hears('room/temp', ['speed']), fn('speed', `return { payload: ${speed} };`, ['out']), says);
    const results = await Promise.all(
      ['msg.payload > 30 ? 120 : 50', 'Math.min(100, Math.abs(msg.payload * 2))'].map((speed) =>
        scan(flowWith(speed), { ...OPTIONS, rules }),
      ),
    );
    const [plain, rough] = results.map(({ findings }) => findings.find(({ kind }) => kind === 'rule'));
    assert.deepEqual([plain.severity, plain.rough, plain.nodes], ['error', null, ['speed', 'out']]);
    assert.match(plain.message, /speed is sane/);
    assert.deepEqual([rough.severity, rough.rough], ['warning', 'room/temp sends "unavailable"']);
  });

  it('shows no secret of the flow', async () => {
    const code =
      'const apiKey = "sk_live_4eC39HqLyjWDarjtT1zdp7dc";\nreturn { payload: `key=${apiKey}&at=${msg.place}` };';
    const result = await scan(flowOf(hears('go', ['sign']), fn('sign', code, ['out']), says), OPTIONS);
    assert.ok(result.findings.some(({ kind }) => kind === 'bad-value'));
    assert.doesNotMatch(JSON.stringify(result), /4eC39/);
  });
});

describe('the scan command', () => {
  const projectWith = (name) => folderWith({ 'flows.json': JSON.stringify(reported(name).buggy) });
  const scanIn = (folder, ...flags) => shakedown(['scan', '--tries', '200', ...flags], folder);

  it('needs nothing but flows.json, and fails on an error until that is accepted', async () => {
    const folder = projectWith('timer-lost-at-restart');
    const first = await scanIn(folder, '--json');
    const { findings, coverage, tries } = JSON.parse(first.stdout);
    const [{ id, kind, severity, nodes, scenario }] = findings;
    assert.deepEqual([first.code, kind, severity, nodes], [1, 'restart', 'error', ['run', 'pump']]);
    assert.deepEqual([coverage[0], tries >= 200], [{ kind: 'nodes', total: 3, missed: [] }, true]);
    const played = await shakedown(['run', 'flows.json', '--scenario', scenario], folder);
    assert.deepEqual(
      parseLines(played.stdout).map(({ data }) => data.payload),
      ['ON'],
    );

    assert.equal((await scanIn(folder, '--fail-on', 'never')).code, 0);
    assert.match((await scanIn(folder, '--accept', id)).stderr, /say why with --note/);
    assert.match(
      (await scanIn(folder, '--accept', 'nonsense', '--note', 'x')).stderr,
      /has no finding "nonsense"/,
    );
    assert.equal((await scanIn(folder, '--accept', id, '--note', 'a float switch stops it')).code, 0);
    const accepted = await scanIn(folder);
    assert.equal(accepted.code, 0);
    assert.match(accepted.stdout, /No findings, 1 accepted/);
  });

  it('passes with warnings unless it is told not to, and saves one as a test that fails', async () => {
    const folder = projectWith('flapping');
    const { code, stdout } = await scanIn(folder);
    assert.equal(code, 0);
    assert.equal((await scanIn(folder, '--fail-on', 'warning')).code, 1);
    await scanIn(folder, '--save-test', /flapping · (\w+)/.exec(stdout)[1]);
    assert.equal((await shakedown(['test', 'flows.json', '--scenario', 'tests'], folder)).code, 1);
  });

  it('reports what it has found on Ctrl-C', async () => {
    const flow = JSON.stringify(reported('otherwise-first').buggy);
    const child = spawn(process.execPath, [CLI, 'scan', '--time', '10m', '--json'], {
      cwd: folderWith({ 'flows.json': flow }),
    });
    let stdout = '';
    child.stdout.on('data', (text) => (stdout += text));
    child.stderr.on('data', (text) => /reached: 4 of 4/.test(text) && child.kill('SIGINT'));
    await once(child, 'close');
    assert.equal(JSON.parse(stdout).findings[0].kind, 'dead');
  });

  it('refuses what is no flow', async () => {
    const folder = folderWith({ 'query.epl': 'select * from Room' });
    const [query, missing] = await Promise.all([scanIn(folder, 'query.epl'), scanIn(folder)]);
    assert.deepEqual([query.code, missing.code], [2, 2]);
    assert.match(query.stderr, /only a flow can be scanned/);
    assert.match(missing.stderr, /flows\.json/);
    assert.ok(!fs.existsSync(path.join(folder, 'shakedown.accepted.yaml')));
  });
});
