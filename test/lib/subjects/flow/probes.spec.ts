import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

const monitor = (name, specification) => ({
  id: `${name}-id`,
  name,
  type: 'shakedown-monitor',
  specification,
});
const probe = (id, settings, ...wires) => node(id, 'shakedown-probe', { event: id, ...settings }, ...wires);
const debug = (id) => node(id, 'debug', { active: true, complete: 'payload' });
const line = (time, channel, payload = 1) => ({ time, channel, data: { payload } });
const UNDER_100 = 'safe matches {value:v} with v < 100; Main = safe*;';

describe('probes in a headless run', () => {
  describe('with a deadline', () => {
    const text =
      "ask matches {event:'ask'}; answer matches {event:'answer'}; Main = (ask (answer within 5s))*;";
    const flow = flowOf(
      monitor('rules', text),
      probe('ask', { monitor: 'rules-id' }, [], ['alarm']),
      probe('answer', { monitor: 'rules-id' }),
      debug('alarm'),
    );
    const run = runnerFor(flow, { specification: { name: 'spec', text } });

    for (const [story, lines, missed] of [
      ['an answer at the deadline', [line(6000, 'answer'), { time: 60_000 }], false],
      ['an answer just after it', [line(6001, 'answer')], true],
      ['a run that ends just before it', [{ time: 5999 }], true],
      ['a run that ends just after it', [{ time: 6001 }], true],
    ]) {
      it(`judge ${story} as --spec does`, async () => {
        const result = await run([line(1000, 'ask'), ...lines], {}, { useSpecification: true });
        if (missed) assert.match(result.constraints[0], /^rules: violated at 6 s: /);
        else assert.deepEqual(result.constraints, [null]);
        assert.equal(result.failures.length, Number(missed));
        assert.deepEqual(
          result.payloads.map(({ kind }) => kind),
          missed && lines[0].time > 6000 ? ['deadline'] : [],
        );
      });
    }

    it('send the violation when it happens', async () => {
      const { trace } = await run([line(1000, 'ask'), { time: 60_000 }]);
      assert.equal(trace.length, 1);
      assert.ok(trace[0].time === 6000 || trace[0].time === 6001);
    });

    const restarted = [line(1000, 'ask'), { time: 2000, control: { restart: true } }];
    it('keep it over a restart, as a live monitor does', async () => {
      const { constraints, trace } = await run([...restarted, { time: 60_000 }]);
      assert.deepEqual([constraints.length, trace.length], [1, 1]);
      assert.match(constraints[0], /^rules: violated at 6 s: /);
      assert.deepEqual((await run([...restarted, line(3000, 'answer')])).constraints, [null]);
    });

    describe('in a monitor that starts afresh', () => {
      const runAfresh = runnerFor(
        flow.map((each) => (each.name === 'rules' ? { ...each, keep: false } : each)),
      );
      it('forget it at a restart', async () => {
        assert.deepEqual((await runAfresh([...restarted, { time: 60_000 }])).constraints.filter(Boolean), []);
      });
    });
  });

  describe('that watch one tab from another', () => {
    const elsewhere = (settings) => ({ z: 'checks', monitor: 'limit-id', ...settings });
    const flow = flowOf(
      { id: 'checks', type: 'tab', label: 'Checks' },
      monitor('limit', UNDER_100),
      monitor('unused', "beat matches {event:'beat'}; Main = (beat within 1s)*;"),
      probe('beat', elsewhere({ monitor: 'unused-id' })),
      probe('guard', elsewhere({ watch: 'received', scope: ['pump'], block: true })),
      fn('double', 'msg.payload *= 2; return msg;', ['pump']),
      debug('pump'),
    );
    const run = runnerFor(flow, { subject: { tab: 'Tab' } });

    it('run with that tab, and block, while a monitor with no running probe judges nothing', async () => {
      const result = await run([line(0, 'double', 10), line(0, 'double', 60), line(5000, 'double', 20)]);
      assert.deepEqual(result.payloads, [20, 40]);
      assert.equal(result.constraints.length, 1);
      assert.match(result.constraints[0], /^limit: violated at 0 ms: /);
    });
  });

  describe('with subflows', () => {
    const inside = (each) => ({ ...each, z: 'sub' });
    const watching = (id, scope) =>
      probe(`${id}-probe`, { event: id, monitor: 'none-id', watch: 'sent', scope }, [], [`${id}-seen`]);
    const flow = flowOf(
      monitor('none', 'Main = empty;'),
      {
        id: 'sub',
        type: 'subflow',
        name: 'Sub',
        in: [{ wires: [{ id: 'first' }] }],
        out: [{ wires: [] }, { wires: [{ id: 'last', port: 0 }] }],
      },
      inside(fn('first', 'msg.payload += 1; return msg;', ['last'])),
      inside(fn('last', 'msg.payload *= 10; return msg;', [])),
      [watching('inner', ['first']), debug('inner-seen')].map(inside),
      ['one', 'two'].map((id) => node(id, 'subflow:sub', {}, [], ['sink'])),
      node('sink', 'junction', {}, []),
      watching('outer', ['one']),
      debug('outer-seen'),
    );
    const run = runnerFor(flow);

    it("see what leaves an instance, and from inside one only that instance's nodes", async () => {
      const { payloads } = await run([line(0, 'one', 1), line(1, 'two', 5)]);
      assert.deepEqual(
        payloads.map(({ event }) => event),
        [
          { event: 'inner', value: 2, node: 'first', output: 1 },
          { event: 'outer', value: 20, node: 'one', output: 2 },
          { event: 'inner', value: 6, node: 'first', output: 1 },
        ],
      );
    });
  });

  describe('of two monitors', () => {
    const flow = flowOf(
      monitor('Heat', 'Main = all;'),
      monitor('Water', 'Main = all;'),
      probe('heat', { monitor: 'Heat-id' }),
      probe('water', { monitor: 'Water-id' }),
    );
    const specification = { name: 'spec', text: UNDER_100 };
    const both = runnerFor(flow, { specification });
    const chosen = runnerFor(flow, { specification, subject: { monitor: 'heat' } });
    const judge = (run, lines, useSpecification = true) => run(lines, {}, { useSpecification });

    it('make one trace for a specification, with a warning', async () => {
      const { failures, warnings } = await judge(both, [line(0, 'water', 250)]);
      assert.equal(failures.length, 1);
      assert.match(warnings.join(), /2 monitors \("Heat", "Water"\) as one trace; choose one with --monitor/);
      assert.deepEqual((await judge(both, [line(0, 'water', 250)], false)).warnings, []);
    });

    it('are told apart by choosing one', async () => {
      const { failures, warnings } = await judge(chosen, [line(0, 'water', 250)]);
      assert.deepEqual([failures, warnings], [[], []]);
      assert.equal((await judge(chosen, [line(0, 'heat', 250)])).failures.length, 1);
    });
  });
});
