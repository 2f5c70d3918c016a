import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { installAdvice } from '../../../../lib/subjects/flow/plan/contributed/missing';
import { InstalledPackage } from '../../../../lib/subjects/flow/plan/contributed/packages';
import { flowOf, node, runnerFor } from '../../../support/flows';
import { installPackage } from '../../../support/made-packages';
import { folderWith } from '../../../support/paths';

const userDir = folderWith({ 'outside.txt': 'private' });
const READ = `require('fs').readFileSync(${JSON.stringify(path.join(userDir, 'outside.txt'))}, 'utf8')`;
const NODES = {
  count: {
    load: `const state = require('./state')`,
    start: `on(() => {
      globalThis.total = (globalThis.total ?? 0) + 1;
      Array.prototype.seen = ([].seen ?? 0) + 1;
      node.send({payload: [++state.count, total, [].seen]});
    })`,
  },
  late: {
    load: `await new Promise((resolve) => setTimeout(resolve, 200));
      const {unit} = await import('./unit.mjs');
      const own = await require('fs/promises').readFile(__dirname + '/own.txt', 'utf8')`,
    start: `on(() => setTimeout(() => node.send({payload: own + unit}), 1000))`,
  },
  dice: `on(() => node.send({payload: [require('crypto').randomUUID(), crypto.randomUUID(), Math.random()]}))`,
  'at-load': { load: `try { ${READ} } catch {}`, start: `on((msg) => node.send(msg))` },
  link: `try { ${READ} } catch {}`,
  'uses-link': `on((msg) => node.send(msg))`,
  sometimes: `on(async (msg) => {
    if (msg.payload === 'read') { msg.payload = 'spoilt'; await null; msg.payload = ${READ}; }
    node.send(msg);
  })`,
  hourly: `setInterval(() => node.send({payload: 'tick'}), 2400e3); setTimeout(() => ${READ}, 3600e3)`,
  store: `on((msg) => node.context().global.set('stored', msg.payload))`,
  place: { credentials: { latitude: { type: 'text' } } },
  sun: `on(() => node.send({payload: Number(RED.nodes.getNode(config.place).credentials.latitude ?? 0)}))`,
  sign: {
    credentials: { key: { type: 'password' } },
    start: `on(() => node.send({payload: [node.credentials.key.length, node.credentials.key]}))`,
  },
};
const folder = installPackage(userDir, 'kit', NODES, {
  'state.js': 'exports.count = 0;',
  'own.txt': '21',
  'unit.mjs': `import {sep} from 'node:path/posix'; export const unit = sep + 'C';`,
});
installPackage(userDir, 'database', { mysql: `on(() => node.send({payload: 'real'}))` });
installPackage(userDir, 'chosen', {
  slow: {
    load: 'await new Promise((resolve) => setTimeout(resolve, 20))',
    start: `on(() => node.send({payload: ${READ}}))`,
  },
  height: {
    credentials: { metres: { type: 'text' } },
    start: `on(() => node.send({payload: node.credentials.metres ?? 0}))`,
  },
});

const event = (channel, payload, time = 0) => ({ time, channel, data: { payload } });
const wired = (id, type = id, settings = {}) => node(id, type, settings, ['out']);

describe('installed nodes, with no option', () => {
  const flow = flowOf(
    ['count', 'late', 'dice', 'at-load', 'sometimes', 'hourly', 'sign', 'mysql', 'smooth'].map((id) =>
      wired(id),
    ),
    { id: 'line', type: 'link' },
    wired('uses-link', 'uses-link', { link: 'line' }),
    { id: 'home', type: 'place', name: 'Home' },
    { id: 'farm', type: 'place', credentials: { latitude: '52' } },
    { id: 'barn', type: 'place', credentials: {} },
    ['home', 'farm', 'barn'].map((place) => wired(`${place} sun`, 'sun', { place })),
    node('store', 'store'),
    node('recall', 'change', { rules: [{ t: 'set', p: 'payload', to: 'stored', tot: 'global' }] }, ['out']),
    node('in', 'inject', {}, ['at-load', 'uses-link', 'smooth']),
    node('push', 'inject', {}, ['sometimes']),
    node('dawn', 'inject', {}, ['barn sun']),
    { id: 'globals', type: 'global-config', modules: { 'node-red-node-smooth': '0.1.2', kit: '1.0.0' } },
    node('out', 'debug'),
  );
  const credentials = { Home: { latitude: '${LATITUDE}' }, sign: { key: 'hunter2hunter2' } };
  const run = runnerFor(flow, { subject: { userDir, credentials } });
  const outOf = ({ trace }) =>
    trace.filter(({ channel }) => channel === 'out').map(({ data }) => data.payload);

  it('run for real, and keep nothing from run to run or over a restart', async () => {
    const lines = [
      event('count'),
      event('count'),
      { time: 1, control: { restart: true } },
      event('count', 0, 2),
    ];
    for (const result of [await run(lines), await run(lines)]) {
      assert.deepEqual(result.payloads, [
        [1, 1, 1],
        [2, 2, 2],
        [1, 1, 1],
      ]);
      assert.match(result.notes.join(), /processes denied: "count" \(1\)/);
    }
  });

  it('may register late, import ES modules and read their own files, at no cost in virtual time', async () => {
    const { trace } = await run([event('late'), { time: 2000 }]);
    assert.deepEqual(trace, [{ time: 1000, channel: 'out', data: { payload: '21/C' } }]);
  });

  it('draw random values from the seed', async () => {
    const draw = async (seed) => (await run([event('dice')], { seed })).payloads[0];
    const [first, again, other] = [await draw(1), await draw(1), await draw(2)];
    assert.deepEqual(again, first);
    assert.ok(first.every((value, index) => value !== other[index]));
  });

  it('are stand-ins if they, or their configuration nodes, reach out at the start and hide it', async () => {
    const result = await run([event('in', 1)]);
    assert.deepEqual(outOf(result), []);
    for (const type of ['at-load', 'uses-link'])
      assert.match(result.warnings.join(), RegExp(`"${type}" gets a stand-in, as it tried to use a file`));
    assert.match(result.unchecked.join(), /"smooth" swallowed.*npm install node-red-node-smooth@0\.1\.2"/);
  });

  it('become stand-ins on the message for which they reach out, in that run alone', async () => {
    const denied = await run([event('push', 'read'), event('push', 'next', 5)]);
    assert.deepEqual(denied.trace, [
      { time: 0, channel: 'sometimes', data: { payload: 'read' } },
      { time: 5, channel: 'sometimes', data: { payload: 'next' } },
    ]);
    assert.deepEqual(denied.errors, []);
    assert.match(denied.warnings.join(), /sometimes: it tried to use a file \(fs\.readFileSync\)/);
    assert.match(denied.unchecked.join(), /"sometimes" swallowed/);
    assert.deepEqual((await run([event('push', 'next')])).payloads, ['next']);
  });

  it('fail the test if they reach out after they have sent', async () => {
    const { payloads, unchecked, errors } = await run([{ time: 7200e3 }]);
    assert.deepEqual([payloads, errors], [['tick'], []]);
    assert.match(unchecked.join(), /hourly: it ran for real until it tried to use a file/);
  });

  it('give way to a scenario that scripts or silences them, as a recording does', async () => {
    const scripted = await run([
      { time: 0, channel: 'sometimes', control: { reply: { payload: 9 } } },
      event('push', 1),
    ]);
    assert.deepEqual(outOf(scripted), [9]);
    const played = await run([
      { time: 0, channel: 'sometimes', control: { silence: true } },
      event('push', 1),
      { time: 1, channel: 'sometimes', control: { send: { payload: 2 } } },
    ]);
    assert.deepEqual(
      played.trace.map(({ channel, data }) => [channel, data.payload]),
      [
        ['sometimes', 1],
        ['out', 2],
      ],
    );
    assert.doesNotMatch(played.unchecked.join(), /sometimes/);
  });

  it('show what reaches them at the end of a flow, and still act on it', async () => {
    const { trace } = await run([event('store', 4), event('recall')]);
    assert.deepEqual(
      trace.map(({ channel, data }) => [channel, data.payload]),
      [
        ['store', 4],
        ['out', 4],
      ],
    );
  });

  it('never replace a mock', async () => {
    const result = await run([{ time: 0, channel: 'mysql', data: { topic: 'SELECT 1' } }]);
    assert.deepEqual(
      result.trace.map(({ channel }) => channel),
      ['mysql'],
    );
  });

  it('take credentials from the flow or the option, hide them, and never compute without them', async () => {
    const result = await run([event('home sun'), event('farm sun'), event('sign'), event('dawn', 1)], {
      env: { LATITUDE: 45 },
    });
    const [home, farm, [length, key], ...rest] = outOf(result);
    assert.deepEqual([home, farm, length, rest], [45, 52, 14, []]);
    assert.doesNotMatch(key, /hunter2/);
    const advice = /barn sun.*credentials: \{"barn":\{"latitude":"\.\.\."\}\}/;
    assert.match(result.unchecked.join(), advice);
    assert.match((await run([{ time: 1 }])).unchecked.join(), advice);
  });
});

describe('nodes that are real by choice', () => {
  const run = runnerFor(flowOf(wired('slow'), wired('height'), node('out', 'debug')), {
    subject: { userDir, nodes: { slow: 'real', height: 'real' } },
  });

  it('may register late and reach out, but not compute without their credentials', async () => {
    const { payloads, unchecked } = await run([event('slow'), event('height')]);
    assert.deepEqual(payloads, ['private']);
    assert.match(unchecked.join(), /height: it needs the credentials.*"metres"/);
  });
});

describe('installed packages', () => {
  it('have a digest that an edit changes', () => {
    const before = new InstalledPackage(folder).digest();
    fs.writeFileSync(path.join(folder, 'unused.js'), '1');
    assert.notEqual(new InstalledPackage(folder).digest(), before);
  });
});

describe('advice on a missing package', () => {
  const advice = (type, files) => installAdvice(type, [], [folderWith(files)]);
  const dependencies = {
    'node-red': '4',
    'node-red-contrib-bigtimer': '~2.8.6',
    'node-red-contrib-sun-position': '*',
  };
  const listed = { 'package.json': JSON.stringify({ dependencies }) };

  it('names the package that fits the type, or else all that are absent', () => {
    assert.match(advice('bigtimer', listed), /"npm install node-red-contrib-bigtimer@2\.8\.6"/);
    assert.match(
      advice('time-comp', listed),
      /install node-red-contrib-bigtimer@2\.8\.6 node-red-contrib-sun-position"/,
    );
    assert.equal(advice('bigtimer', {}), undefined);
  });

  it("prefers Node-RED's list of the palette, and puts only package names in the command", () => {
    const entry = { version: '2.1.1', nodes: { compare: { types: ['time-comp'] } } };
    const palette = JSON.stringify({ 'node-red-contrib-sun-position': entry, 'a; b': entry });
    assert.match(
      advice('time-comp', { ...listed, '.config.nodes.json': palette }),
      /"npm install node-red-contrib-sun-position@2\.1\.1"/,
    );
  });
});
