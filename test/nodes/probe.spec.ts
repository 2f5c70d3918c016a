import assert from 'node:assert/strict';
import { startMonitor } from '../../monitor';
import monitor from '../../nodes/monitor/monitor';
import probe from '../../nodes/probe/probe';
import { deploy, helper, loggedErrors, payloads, statusOf, until } from '../support/live-nodes';

const UNDER_100 = "safe matches {event:'reading', value:v} with v < 100; Main = safe*;";
const TAKE_TURNS = "a matches {event:'a'}; b matches {event:'b'}; Main = (a b)*;";

const probeNode = (settings = {}) => ({
  id: 'probe',
  type: 'shakedown-probe',
  monitor: 'monitor',
  event: 'reading',
  wires: [['out'], ['second']],
  ...settings,
});
const start = (monitorSettings, ...probes) =>
  deploy([monitor, probe], [{ id: 'monitor', type: 'shakedown-monitor', ...monitorSettings }, ...probes]);
const feed = (...values) => values.forEach((payload) => helper.getNode('probe').receive({ payload }));

describe('the probe and monitor nodes', () => {
  afterEach(() => helper.unload());

  it('pass every message on, and report the violating one on the second output', async () => {
    const got = await start({ specification: UNDER_100 }, probeNode());
    helper.getNode('probe').receive({ payload: 1, extra: 'kept' });
    feed(250, 2);
    await until(() => got.out.length === 3 && statusOf('probe').fill === 'red');
    assert.deepEqual(payloads(got.out), [1, 250, 2]);
    assert.equal(got.out[0].extra, 'kept');
    const [violation, ...others] = payloads(got.second);
    assert.deepEqual([violation.event, violation.index, others], [{ event: 'reading', value: 250 }, 1, []]);
    assert.match(violation.reason, /\S/);
  });

  it('complete each message', async () => {
    const complete = { id: 'complete', type: 'complete', scope: ['probe'], wires: [['out']] };
    const got = await start({ specification: UNDER_100 }, probeNode({ wires: [[], []] }), complete);
    feed(1, 250);
    await until(() => got.out.length === 2);
    assert.deepEqual(payloads(got.out), [1, 250]);
  });

  it('keep the order of events when one probe takes longer to read its event', async () => {
    const slow = probeNode({ event: 'a', value: '$sum([1..50].($ * 2))', valueType: 'jsonata' });
    const got = await start({ specification: TAKE_TURNS }, slow, probeNode({ id: 'quick', event: 'b' }));
    for (let round = 0; round < 5; round += 1)
      for (const id of ['probe', 'quick']) helper.getNode(id).receive({});
    await until(() => got.out.length === 10);
    assert.deepEqual([got.second, got.errors], [[], []]);
  });

  it('send the value as the whole event when it has no name, with tags for what JSON lacks', async () => {
    const got = await start({ specification: UNDER_100 }, probeNode({ event: '' }));
    feed({ event: 'reading', value: 5 }, { event: 'photo', value: Buffer.from('hi') }, undefined);
    await until(() => got.errors.length === 1 && got.second.length === 1);
    assert.deepEqual(got.second[0].payload.event, { event: 'photo', value: { $buffer: 'aGk=' } });
    assert.match(got.errors[0], /payload is not set/);
    assert.equal(got.out.length, 3);
  });

  for (const [fault, monitorSettings, probeSettings, cause] of [
    ['a broken specification', { name: 'rules', specification: 'Main = \n(;' }, {}, /^rules:2:\d+: /],
    ['a bad URL', { mode: 'external', url: 'localhost:80' }, {}, /not a monitor's URL/],
    ['no monitor', { specification: UNDER_100 }, { monitor: '' }, /choose a monitor/],
    ['bad JSONata', { specification: UNDER_100 }, { value: '(', valueType: 'jsonata' }, /not valid JSONata/],
    ['settings from a later release', { specification: UNDER_100 }, { version: 2 }, /newer Shakedown/],
  ]) {
    it(`name the cause of ${fault}, and still pass messages on`, async () => {
      const got = await start(monitorSettings, probeNode(probeSettings));
      assert.match(loggedErrors()[0], cause);
      feed(1);
      await until(() => got.errors.length === 1 && got.out.length === 1);
      assert.equal(statusOf('probe').fill, 'red');
    });
  }

  describe('with an external monitor', () => {
    let service;
    beforeEach(async () => {
      service = await startMonitor({ specifications: [{ name: 'turns', text: TAKE_TURNS }], port: 0 });
    });
    afterEach(async () => {
      await helper.unload();
      await service.close();
    });
    const external = (settings = {}) =>
      start(
        { mode: 'external', url: service.url, ...settings },
        probeNode({ event: 'payload', eventType: 'msg' }),
      );

    it('post a burst in order', async () => {
      const got = await external();
      feed(...'ab'.repeat(30), 'b');
      await until(() => got.second.length > 0);
      assert.deepEqual([got.second[0].payload.index, got.errors], [60, []]);
    });

    it('deliver what is queued before stopping, and reset only if asked', async () => {
      await external();
      feed('a');
      await helper.unload();
      let got = await external();
      feed('b', 'b', 'end');
      await until(() => got.second.at(-1)?.payload.event.event === 'end');
      assert.equal(got.second.length, 2);
      feed('a');
      await helper.unload();
      got = await external({ resetOnDeploy: true });
      feed('b', 'end');
      await until(() => got.second.at(-1)?.payload.event.event === 'end');
      assert.equal(got.second.length, 2);
    });

    it('pass messages on and tell Catch when the monitor fails', async () => {
      const got = await external({ url: `${service.url}/no/such/place` });
      feed('a');
      await until(() => got.errors.length === 1 && statusOf('probe').fill === 'yellow');
      assert.match(got.errors[0], /answered 404/);
      assert.deepEqual([payloads(got.out), got.second], [['a'], []]);
    });
  });
});
