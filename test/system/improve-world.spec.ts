import assert from 'node:assert/strict';
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { improve, mutate, test } from '../../app';
import { CLI, shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { folderWith, fromRoot, jsonLines, parseLines } from '../support/paths';

const caseOf = (name) => JSON.parse(fs.readFileSync(fromRoot(`test/cases/search/${name}.json`), 'utf8'));
const linesOf = (scenarios) => scenarios.flatMap(({ text }) => parseLines(text));
const BROKER = { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: 1883 };
const mqttIn = (id, topic, ...wires) =>
  node(id, 'mqtt in', { topic, broker: 'broker', datatype: 'json' }, ...wires);
const mqttOut = (id, topic) => node(id, 'mqtt out', { topic, broker: 'broker' });

describe('improve varies the world', () => {
  it("through Home Assistant's states, so that its tests fail on the wrong entity", async () => {
    const [flow, out] = [caseOf('hall-light'), folderWith()];
    const { scenarios, coverage } = await improve(flow, [], { tries: 300, out });
    assert.deepEqual(
      coverage.flatMap(({ missed }) => missed),
      [],
    );
    assert.deepEqual(
      linesOf(scenarios).filter(({ data }) => data !== undefined),
      [],
    );
    assert.ok((await test(flow, out)).passed);
    for (const [right, wrong] of [
      ['binary_sensor.motion', 'binary_sensor.door'],
      ['"halt_if":"100"', '"halt_if":"10"'],
    ])
      assert.equal(
        (await test(JSON.parse(JSON.stringify(flow).replace(right, wrong)), out)).passed,
        false,
        wrong,
      );
  });

  it('by leaving out a field whose absence the flow tests', async () => {
    assert.deepEqual((await improve(caseOf('optional-field'), [], { tries: 200 })).left, []);
  });

  it('through a reply, a file, a variable, context that nothing writes, and the time of day', async () => {
    const gate = (id, condition) => [
      fn(id, `if (${condition}) return { payload: 'on' };`, [`${id} out`]),
      mqttOut(`${id} out`, id),
    ];
    const flow = flowOf(
      node('press', 'inject', { payloadType: 'date' }, ['forecast', 'limits', 'site', 'mode', 'night']),
      node('forecast', 'http request', { url: 'http://weather.invalid/', ret: 'obj' }, ['rain']),
      gate('rain', 'msg.payload.days[1].rain > 740'),
      node('limits', 'file in', { filename: '/limits.json', format: 'utf8' }, ['limit']),
      gate('limit', 'JSON.parse(msg.payload).tank.most === 512'),
      gate('site', "env.get('SITE') === 'north'"),
      gate('mode', "global.get('plant').mode === 'purge'"),
      gate('night', 'new Date().getHours() === 22'),
      BROKER,
    );
    const { scenarios, coverage, bugs } = await improve(flow, [], { tries: 400 });
    assert.deepEqual([coverage.flatMap(({ missed }) => missed), bugs], [[], []]);
    // An inject node can only be pressed.
    assert.deepEqual(
      linesOf(scenarios).filter(({ data }) => data !== undefined),
      [],
    );
  });

  it('and never blames the flow for a reply that it left out', async () => {
    const rule = {
      name: 'a is answered',
      type: 'response',
      after: { topic: 'price/ask', value: 'a' },
      expect: 'price/for/a',
      within: '2s',
    };
    const cwd = folderWith({
      'flow.json': JSON.stringify(caseOf('price-request')),
      'rules.yaml': JSON.stringify({ rules: [rule] }),
      'normal.jsonl': jsonLines([
        { time: 0, channel: 'price', control: { reply: { payload: { cents: 30 } }, delay: '500ms' } },
        { time: 1000, data: { topic: 'price/ask', payload: 'a' } },
        { time: 10_000, data: { topic: 'price/ask', payload: 'b' } },
        { time: 20_000 },
      ]),
    });
    const { code, stdout } = await shakedown(
      'improve flow.json --scenario normal.jsonl --spec rules.yaml --tries 300 --json'.split(' '),
      cwd,
    );
    assert.deepEqual([code, JSON.parse(stdout).bugs], [0, []]);
  });
});

describe('improve after init', () => {
  it('leaves a suite that passes, and blames no error on a shape that it guessed', async () => {
    const flow = flowOf(
      mqttIn('meter', 'meter', ['scale']),
      fn('scale', 'return { payload: msg.payload.phases[0].watts.toFixed(1) };', ['show']),
      mqttOut('show', 'show'),
      BROKER,
    );
    const cwd = folderWith({ 'flows.json': JSON.stringify(flow) });
    await shakedown(['init'], cwd);
    const { approved, bugs } = JSON.parse(
      (await shakedown(['improve', '--tries', '80', '--json'], cwd)).stdout,
    );
    assert.deepEqual([approved.map((file) => path.basename(file)), bugs], [['first.expected.jsonl'], []]);
    assert.equal((await shakedown(['test'], cwd)).code, 0);
  });
});

describe('improve on a flow of many parts', () => {
  const room = (name, limit) => [
    mqttIn(`${name} sensor`, `${name}/climate`, [`${name} thermostat`]),
    fn(
      `${name} thermostat`,
      `return { payload: msg.payload.temp < ${limit} && !global.get('away') ? 'on' : 'off' };`,
      [`${name} heater`, `${name} log`],
    ),
    mqttOut(`${name} heater`, `${name}/heater`),
    node(`${name} log`, 'debug', { active: true }),
  ];
  const flow = flowOf(
    ...['hall', 'attic', 'cellar', 'study'].map((name, at) => room(name, 17 + at)),
    mqttIn('presence', 'presence', ['remember']),
    fn('remember', "global.set('away', msg.payload === 'away');"),
    node('tick', 'inject', { repeat: '1', payloadType: 'date' }, ['alive']),
    mqttOut('alive', 'alive'),
    mqttIn('keypad', 'keypad', ['code']),
    fn('code', 'if (Math.abs(Math.sin(msg.payload)) > 2) return msg;', ['safe']),
    mqttOut('safe', 'safe'),
    mqttOut('loose', 'loose'),
    BROKER,
  );
  let out, found;
  before(async () => (found = await improve(flow, [], { tries: 600, out: (out = folderWith()) })));

  it('writes short tests, named for what they pin, without the ticks of another part', () => {
    for (const { name, text, trace } of found.scenarios) {
      assert.ok(parseLines(text).length <= 10 && parseLines(trace).length <= 20, name);
      if (text.includes('/climate')) assert.doesNotMatch(trace, /"alive"/);
    }
    assert.ok(found.scenarios.some(({ name }) => /^hall-climate-.*gives-hall-heater-o(n|ff)/.test(name)));
  });

  it('keeps debug output only for the wire that nothing else shows', () => {
    for (const name of ['hall', 'attic'])
      assert.equal(found.scenarios.filter(({ trace }) => trace.includes(`"${name} log"`)).length, 1);
  });

  it('claims the score and the coverage that a campaign and a test then find', async () => {
    const [suite, campaign] = [await test(flow, out), await mutate(flow, out)];
    assert.ok(suite.passed);
    assert.deepEqual(suite.coverage, found.coverage);
    assert.equal(campaign.score.toFixed(6), found.score.after.toFixed(6));
    // It takes one source to set the context, and another to show it.
    assert.deepEqual(
      found.left.filter(({ element, operator }) => element === 'presence' && operator === 'DropWire'),
      [],
    );
  });

  it('says what stopped it', () => {
    const causes = Object.fromEntries(
      found.unreached.map(({ place, reason, parts }) => [parts.join(), `${place}: ${reason}`]),
    );
    assert.deepEqual(Object.keys(causes).sort(), ['Tab › loose', 'Tab › safe']);
    assert.match(causes['Tab › safe'], /^Tab › code: .*Math\.sin.*> 2/);
    assert.match(causes['Tab › loose'], /wired/);
  });

  it('writes the same files with any number of workers', async () => {
    const again = await improve(flow, [], { tries: 600, concurrency: 1 });
    const files = ({ scenarios }) => scenarios.map(({ name, text, trace }) => [name, text, trace]);
    assert.deepEqual(files(again), files(found));
  });

  it('keeps what it has found on Ctrl-C', async () => {
    const cwd = folderWith({ 'flow.json': JSON.stringify(flow) });
    const child = spawn(process.execPath, [CLI, 'improve', 'flow.json', '--time', '1h'], { cwd });
    let progress = '';
    child.stderr.on('data', (text) => {
      if (!child.killed && /Survivors killed: [1-9].* s left/.test((progress += text))) child.kill('SIGINT');
    });
    child.stdout.resume();
    assert.deepEqual(await once(child, 'exit'), [130, null]);
    assert.ok((await test(flow, path.join(cwd, 'tests'))).passed);
  });
});

describe('improve with a mutant that stalls', () => {
  it('checks it only a few times, and keeps its test', async () => {
    const flow = caseOf('ring-buffer');
    const { before } = await improve(flow, [], { tries: 0 });
    const { id } = before.results.find(({ mutant }) => mutant.replacement.trim() === '*').mutant;
    const { scenarios } = await improve(flow, [], { tries: 200, mutants: [id] });
    assert.deepEqual(
      scenarios.flatMap(({ kills }) => kills.map(({ mutant }) => mutant)),
      [id],
    );
  });
});
