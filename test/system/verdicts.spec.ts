// A green test means that something was checked, and a harmless edit leaves it green.
import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { withPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { findScenarios } from '../../lib/base/events/scenario-files';
import { runSuite } from '../../lib/kernel/suite';
import { flowOf, fn, node, subjectOf } from '../support/flows';
import { folderWith } from '../support/paths';

const broker = { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: 1883 };
const trigger = { op1: 'on', op2: 'off', op1type: 'str', op2type: 'str', duration: '7', units: 'min' };
const HALL = flowOf(
  node('in', 'inject', { name: 'motion' }, ['timer', 'count']),
  node('timer', 'trigger', trigger, ['log', 'out']),
  fn('count', "flow.set('last', msg.payload); if (msg.payload > 5) return msg;", ['alarm']),
  node('out', 'mqtt out', { name: 'lamp', topic: 'hall/lamp', broker: 'broker' }),
  node('log', 'debug', { name: 'log' }),
  node('alarm', 'debug', { name: 'alarm' }),
  broker,
);
const MOTION = [{ time: 0, channel: 'motion', data: { payload: 1 } }, { time: 900_000 }];
const lamp = (time, payload) => ({ time, channel: 'lamp', data: { topic: 'hall/lamp', payload } });

/** Each key is a node's id, with its new settings or null to remove it. */
const edited = (changes, added = [], flow = HALL) => [
  ...flow.flatMap((each) => (changes[each.id] === null ? [] : { ...each, ...changes[each.id] })),
  ...added,
];

function test(flow, folder, { settings, ...options } = {}) {
  const suite = {
    scenarios: findScenarios([folder]),
    settings: { ...DEFAULT_SETTINGS, ...settings },
    ...options,
  };
  return withPool({ subject: subjectOf(flow), concurrency: 1 }, (pool) => runSuite(pool, suite));
}
const failuresOf = async (...how) => (await test(...how)).scenarios.flatMap(({ failures }) => failures);

describe('a suite', () => {
  let approved;
  before(async () => {
    approved = folderWith({ 'a.jsonl': MOTION });
    assert.deepEqual(await failuresOf(HALL, approved, { update: true }), []);
  });
  const copy = () => {
    const folder = folderWith();
    fs.cpSync(approved, folder, { recursive: true });
    return folder;
  };

  it('fails on a new uncaught error, which only an explicit choice approves', async () => {
    const [flow, folder] = [edited({ count: { func: 'mgs.payload;' } }), copy()];
    const trace = () => fs.readFileSync(path.join(folder, 'a.expected.jsonl'), 'utf8');
    const before = trace();
    for (const update of [false, true])
      assert.match((await failuresOf(flow, folder, { update }))[0], /count: uncaught error .*mgs is not/);
    assert.equal(trace(), before);
    assert.deepEqual(await failuresOf(flow, folder, { update: true, acceptErrors: true }), []);
    assert.deepEqual(
      await failuresOf(edited({ count: { name: 'tally', func: '\nmgs.payload;' } }), folder),
      [],
    );
    assert.match(
      (await failuresOf(edited({ count: { func: 'other.payload;' } }), folder))[0],
      /other is not/,
    );
  });

  it('follows sources and outputs that swap names, also after the next approval', async () => {
    const [flow, folder] = [
      edited({ in: { name: 'lamp' }, out: { name: 'log' }, log: { name: 'motion' } }),
      copy(),
    ];
    const { passed, notes, runtime } = await test(flow, folder);
    assert.ok(passed && notes.includes('"lamp" is now Tab › log'), notes.join());
    assert.match(runtime, /^Node-RED \d+\.\d+/);
    assert.deepEqual(await failuresOf(flow, folder, { update: true }), []);
    assert.deepEqual(await failuresOf(flow, folder), []);
  });

  it('passes with a debug node added or removed, and still hears one that was silent', async () => {
    const moreDebug = [node('new', 'debug', { name: 'lamp' })];
    assert.deepEqual(
      await failuresOf(
        edited({ log: null, in: { wires: [['timer', 'count', 'new']] } }, moreDebug),
        approved,
      ),
      [],
    );
    assert.deepEqual(await failuresOf(edited({ count: { func: 'return msg;' } }), approved), [
      'Tab › alarm: `1` came at 0 ms, and was not expected',
    ]);
  });

  it('fails when a debug node stands in for a removed device, or no output is left', async () => {
    const [failure] = await failuresOf(edited({ out: null }, [node('new', 'debug')]), approved);
    assert.match(
      failure,
      /^a node that is no longer in the flow \("lamp"\): `on` on "hall\/lamp" was due at 0/,
    );
    const bare = edited({ out: null, alarm: null });
    const folder = folderWith({ 'a.jsonl': MOTION });
    await test(bare, folder, { update: true });
    assert.match(
      (await failuresOf(edited({ log: null }, [], bare), folder))[0],
      /no longer in the flow \("log"\)/,
    );
  });

  it('follows a renamed output and a new debug node from a trace alone', async () => {
    const folder = folderWith({
      'a.jsonl': MOTION,
      'a.expected.jsonl': [lamp(0, 'on'), lamp(420_000, 'off')],
    });
    assert.deepEqual(await failuresOf(edited({ out: { name: 'hall lamp' } }), folder), []);
    const broken = edited({ out: { name: 'hall lamp', topic: 'porch/lamp' } });
    assert.match((await failuresOf(broken, folder))[0], /no longer in the flow/);
  });

  it('says when an event came at another time, for real outputs first', async () => {
    assert.deepEqual(await failuresOf(edited({ timer: { duration: '5' } }), approved), [
      'Tab › lamp: `off` came at 5 min, and was due at 7 min\nTab › log: `off` came at 5 min, and was due at 7 min',
    ]);
  });

  it('fails on far more work than was approved, as a campaign does', async () => {
    const busy = edited({ count: { func: 'for (let i = 0; i < 1e6; i++);' } });
    assert.match((await failuresOf(busy, approved))[0], /far more work than when it was approved/);
  });

  it('fails while a stand-in swallows messages, even if a restart follows', async () => {
    const flow = edited({ in: { wires: [['mean']] } }, [node('mean', 'smooth', {}, ['timer'])]);
    const folder = folderWith({ 'a.jsonl': [MOTION[0], { time: 1, control: { restart: true } }] });
    assert.match((await failuresOf(flow, folder, { update: true }))[0], /a stand-in for "smooth" swallowed/);
    assert.deepEqual(fs.readdirSync(folder), ['a.jsonl']);
  });

  it('approves no suite of error replies unasked, and gives the URL of a reply that differs', async () => {
    const api = (code) =>
      flowOf(
        node('in', 'http in', { method: 'get', url: '/lights/:id' }, ['look']),
        fn('look', `msg.statusCode = ${code}; return msg;`, ['reply']),
        node('reply', 'http response'),
      );
    const folder = folderWith({ 'a.jsonl': [{ time: 0, channel: 'in', data: { url: '/lights/3' } }] });
    assert.match(
      (await failuresOf(api(400), folder, { update: true }))[0],
      /1 of the suite's 1 replies are errors/,
    );
    assert.deepEqual(await failuresOf(api(200), folder, { update: true }), []);
    assert.match(
      (await failuresOf(api(404), folder))[0],
      /in reply to GET \/lights\/3, at 0 ms: statusCode: expected 200/,
    );
  });
});
