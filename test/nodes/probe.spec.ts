import assert from 'node:assert/strict';
import { setTimeout as sleep } from 'node:timers/promises';
import { helper, loggedErrors, payloads, statusOf, until } from '../support/live-nodes';
import { feed, probeNode, start, TAKE_TURNS, UNDER_100 } from './probe-support';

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

  it('judge by rules in place of the specification', async () => {
    const rules = [{ type: 'range', event: 'reading', max: 100 }];
    const got = await start({ language: 'rules', rules, specification: '(' }, probeNode());
    feed(5, 250, 6);
    await until(() => got.out.length === 3 && got.second.length > 0);
    assert.deepEqual(
      payloads(got.second).map(({ event }) => event.value),
      [250],
    );
  });

  describe('with deadlines', () => {
    const ANSWERED = `ask matches {event:'ask'}; answer matches {event:'answer'};
      Main = (ask (answer within 40ms))*;`;
    const probes = (askWires) => [
      probeNode({ id: 'answers', event: 'answer', wires: [[], ['out']] }),
      probeNode({ event: 'ask', wires: [[], askWires] }),
    ];

    it('report silence when it happens, once, from the probe that posted the last event', async () => {
      const got = await start({ specification: ANSWERED }, ...probes(['second']));
      const asked = Date.now();
      helper.getNode('probe').receive({ payload: 1, topic: 'door' });
      await until(() => got.second.length > 0);
      await sleep(60);
      const [{ topic, payload }, ...others] = got.second;
      assert.deepEqual([topic, payload.kind, others, got.out], ['door', 'deadline', [], []]);
      assert.deepEqual(payload.history.at(-1).event, { event: 'ask', value: 1, topic: 'door' });
      assert.deepEqual([payload.expected, payload.rule.line], [['answer'], 2]);
      assert.ok(payload.time >= asked + 40);
    });

    it('use another probe if only that one is wired for violations', async () => {
      const got = await start({ specification: ANSWERED }, ...probes([]));
      feed(1);
      await until(() => got.out.length > 0);
      assert.equal(got.out[0].payload.kind, 'deadline');
    });
  });

  describe('when blocking', () => {
    it('keep back only the violating messages', async () => {
      const got = await start({ specification: UNDER_100 }, probeNode({ block: true }));
      feed(1, 250, 2, 300, 3);
      await until(() => got.out.at(-1)?.payload === 3 && got.second.length === 2);
      assert.deepEqual([payloads(got.out), got.errors], [[1, 2, 3], []]);
    });

    for (const [unanswered, passed] of [
      ['block', []],
      ['pass', [1]],
    ]) {
      it(`${unanswered} a message if the monitor's settings are wrong, when that is the choice`, async () => {
        const got = await start({ specification: '(' }, probeNode({ block: true, unanswered }));
        feed(1);
        await until(() => got.errors.length === 1);
        assert.deepEqual(payloads(got.out), passed);
      });
    }
  });
});
