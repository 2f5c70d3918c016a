import assert from 'node:assert/strict';
import { createMonitor, parseSpecification } from '../../lib/spec';
import { checkedScenarioOf, flowScenarioOf, scenarioOf } from '../../lib/spec/violation-scenario';
import { shakedown } from '../support/cli';
import { folderWith, parseLines } from '../support/paths';

const START = Date.UTC(2025, 0, 1);
const LETTERS = "a matches {event: 'a'}; b matches {event: 'b'}; c matches {event: 'c'};";

/** The first violation of `[time, event]` steps, on a clock like that of a live monitor. */
function violate(text, steps) {
  const specification = parseSpecification({ name: 'spec.rml', text });
  const monitor = createMonitor(specification, { start: START });
  for (const [time, event] of steps) {
    const violation =
      monitor.advance(START + time)[0] ?? (event === undefined ? undefined : monitor.check(event));
    if (violation) return { violation, ...checkedScenarioOf(violation, specification) };
  }
  assert.fail('there is no violation');
}

const letters = (word) => [...word].map((event, index) => [1000 * (index + 1), { event }]);

describe('a violation saved as a scenario', () => {
  it('has the history and the refused event, timed from the first', () => {
    const { violation, reproduces } = violate(`${LETTERS} Main = a b c;`, letters('aba'));
    assert.deepEqual(parseLines(scenarioOf(violation)), [
      { time: 0, event: 'a' },
      { time: 1000, event: 'b' },
      { time: 2000, event: 'a' },
    ]);
    assert.ok(reproduces);
  });

  it('ends just past a missed deadline', () => {
    const { text, reproduces } = violate(`${LETTERS} Main = a b within 5s;`, [...letters('a'), [60_000]]);
    assert.deepEqual(parseLines(text), [{ time: 0, event: 'a' }, { time: 5001 }]);
    assert.ok(reproduces);
  });

  it('begins with the trace when the deadline counts from there', () => {
    const saved = (steps) => parseLines(violate(`${LETTERS} Main = (a b) within 5s;`, steps).text);
    assert.deepEqual(saved([[9000]]), [{ time: 0 }, { time: 5001 }]);
    assert.deepEqual(saved([...letters('a'), [9000]]), [
      { time: 0 },
      { time: 1000, event: 'a' },
      { time: 5001 },
    ]);
  });

  it('begins with a whole cycle when the history does not', () => {
    const { text, reproduces } = violate(`${LETTERS} Main = (a b c)*;`, letters('abcabcabcabcac'));
    assert.match(
      parseLines(text)
        .map(({ event }) => event)
        .join(''),
      /^(abc)+ac$/,
    );
    assert.ok(reproduces);
  });

  it('reproduces a rule on the times that variables hold', () => {
    const text = `hit(t) matches {event: 'hit'} with t == now(); late(t) matches {event: 'b'} with now() > t + 5s;
      Main = {let t; hit(t) late(t)};`;
    const { violation, reproduces } = violate(text, [
      [1000, { event: 'hit' }],
      [2000, { event: 'b' }],
    ]);
    assert.equal(violation.variables.t, START + 1000);
    assert.ok(reproduces);
  });

  it('puts a tick before an event that cannot carry a time', () => {
    const { text, reproduces } = violate('one matches 1; Main = one*;', [
      [10, 1],
      [30, {}],
    ]);
    assert.deepEqual(parseLines(text), [{ time: 0 }, 1, { time: 20 }, {}]);
    assert.ok(reproduces);
  });

  it('says so when the history is too short', () => {
    const { reproduces, note } = violate(`${LETTERS} Main = ${'a '.repeat(30)} b;`, letters('a'.repeat(31)));
    assert.equal(reproduces, false);
    assert.match(note, /does not reproduce.*pending/);
  });

  it('does not take a violation of the same rule with other values for it', () => {
    const text = 'next(n) matches {n: n}; Count<n> = next(n) Count<n + 1>; Main = Count<0>;';
    const steps = [...Array(30).keys(), 99].map((n) => [n, { n }]);
    assert.match(violate(text, steps).note, /does not reproduce.*line 1 gives another one/);
  });

  describe('for a flow', () => {
    const flowForm = (...events) =>
      flowScenarioOf({
        kind: 'event',
        index: events.length - 1,
        time: START + events.length - 1,
        event: events.at(-1),
        history: events.slice(0, -1).map((event, index) => ({ index, time: START + index, event })),
      });

    it('is absent when no event can be sent anywhere', () => {
      assert.equal(
        flowForm({ event: 'a' }, 5, { topic: 'a/#' }, { channel: 'a', control: { restart: true } }),
        undefined,
      );
    });

    it('sends probed values, messages and scenario lines into a real flow', async () => {
      const folder = folderWith({
        'flow.json': [
          { id: 'tab', type: 'tab' },
          { id: 'broker', type: 'mqtt-broker', broker: 'localhost', port: 1883 },
          {
            id: 'in',
            type: 'mqtt in',
            z: 'tab',
            broker: 'broker',
            topic: 'hall/#',
            datatype: 'json',
            wires: [['out']],
          },
          { id: 'out', type: 'debug', z: 'tab', wires: [] },
        ],
        'saved.jsonl': flowForm(
          { event: 'heat', value: 21, topic: 'hall/heat' },
          { topic: 'hall/heat', payload: 22 },
          { event: 'nowhere' },
          { time: 77, data: { topic: 'hall/heat', payload: 23 } },
          { time: 78, channel: 'in', data: { payload: 24 } },
        ),
      });
      const { stdout, stderr } = await shakedown(['run', 'flow.json', '--scenario', 'saved.jsonl'], folder);
      const seen = parseLines(stdout).map(({ time, data }) => [time, data.payload]);
      assert.deepEqual(
        seen,
        [
          [0, 21],
          [1, 22],
          [3, 23],
          [4, 24],
        ],
        stderr,
      );
    });
  });
});
