import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { nodePack } from '../../app/node-logic/pack';
import { KeptStates } from '../../lib/subjects/flow/runtime/node-pack';
import { deploy, helper, payloads, until } from '../support/live-nodes';

const UNDER_100 = 'safe matches {value:v} with v < 100; Main = safe*;';
const wires = [['out'], ['second']];

async function start(nodes, hasScenario = true) {
  const seen = { outputs: [], probed: [], constraints: [], usesProbes: false };
  const host = {
    hasScenario: () => hasScenario,
    output: (node, data) => seen.outputs.push([node.id, data]),
    now: () => 0,
    useProbes: () => (seen.usesProbes = true),
    probe: (event) => seen.probed.push(event),
    constraint: (failure) => seen.constraints.push(failure),
    kept: () => new KeptStates(),
    watching: () => undefined,
  };
  const register = (RED) => nodePack.register({ ...RED, httpAdmin: undefined }, host);
  return Object.assign(seen, { got: await deploy([register], nodes) });
}

describe('the headless node pack', () => {
  afterEach(() => helper.unload());
  const probe = { id: 'probe', type: 'shakedown-probe', monitor: 'monitor', event: 'reading', wires };

  for (const mode of ['embedded', 'external']) {
    it(`judges by the typed specification of an ${mode} monitor, as a constraint`, async () => {
      const monitor = {
        id: 'monitor',
        type: 'shakedown-monitor',
        mode,
        url: 'unused',
        specification: UNDER_100,
      };
      const { got, probed, constraints, usesProbes } = await start([monitor, probe]);
      helper.getNode('probe').receive({ payload: 1, topic: 'room' });
      await until(() => got.out.length === 1);
      assert.equal(constraints[0](), undefined);
      helper.getNode('probe').receive({ payload: 250 });
      await until(() => got.second.length === 1);
      assert.match(constraints[0](), /^specification: ./);
      assert.deepEqual(probed, [
        { event: 'reading', value: 1, topic: 'room' },
        { event: 'reading', value: 250 },
      ]);
      assert.ok(usesProbes);
    });
  }

  it('captures the events of a probe whose monitor has no specification', async () => {
    const monitor = { id: 'monitor', type: 'shakedown-monitor', mode: 'external', url: 'unused' };
    const { got, probed, constraints } = await start([monitor, probe]);
    helper.getNode('probe').receive({ payload: 1 });
    await until(() => got.out.length === 1);
    assert.deepEqual([probed.length, constraints, got.errors], [1, [], []]);
  });

  it('fails the constraint of a broken specification', async () => {
    const { constraints } = await start([
      { id: 'monitor', type: 'shakedown-monitor', specification: '(' },
      probe,
    ]);
    assert.match(constraints[0](), /^specification:1:1: /);
  });

  it('traces only what an actuator acts on', async () => {
    const { outputs } = await start([{ id: 'pump', type: 'shakedown-actuator', property: 'payload.on' }]);
    helper.getNode('pump').receive({ topic: 'p', payload: { on: true, note: 1 }, other: 2 });
    assert.deepEqual(outputs, [['pump', { topic: 'p', payload: { on: true } }]]);
  });

  const sources = [
    { id: 'sensor', type: 'shakedown-sensor', values: '[1]', interval: '1ms', loop: false, wires },
    { id: 'replay', type: 'shakedown-replay', scenario: '{"time": 0, "data": 2}', autostart: true, wires },
    { id: 'file', type: 'shakedown-replay', source: 'file', file: 'none.jsonl', autostart: true, wires },
    { id: 'mutate', type: 'shakedown-mutate', wires },
  ];

  it('keeps sources and the mutate node quiet under a scenario', async () => {
    const { got } = await start(sources);
    for (const { id } of sources) helper.getNode(id).receive({});
    await sleep(150);
    assert.deepEqual(got, { out: [], second: [], errors: [] });
  });

  it('lets sources play without a scenario, but not from a file', async () => {
    const { got } = await start(sources, false);
    await until(() => got.second.length === 1 && got.out.length >= 2);
    assert.deepEqual([payloads(got.out).sort(), got.errors], [[1, 2], []]);
  });
});
