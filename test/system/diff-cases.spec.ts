// Bugs that people reported, each with its fix.
import assert from 'node:assert/strict';
import * as shakedown from '../../app';
import { seededRandom } from '../../lib/base/random/seeded';
import { flowOf, fn, node } from '../support/flows';
import { editedHarmlessly, HARMLESS } from '../support/harmless-edits';
import { REPORTED_BUGS, seenBy } from '../support/versions';

/** A new debug node would show in the trace, and a new order can change which of two timers is first. */
const UNSEEN = Object.entries(HARMLESS).filter(([name]) => !/debug|order/.test(name));

describe('diff, on a tab that was exported without its callers', () => {
  it('sends messages to its link in node', async () => {
    const [old, now] = [30, 35].map((limit) =>
      flowOf(
        node('from', 'link in', { links: ['elsewhere'] }, ['hot']),
        fn('hot', `return { payload: msg.payload > ${limit} };`, ['fan']),
        node('fan', 'mqtt out', { topic: 'fan/set' }),
      ),
    );
    const { differences } = await shakedown.diff(old, now, { tries: 100, concurrency: 1 });
    assert.deepEqual(
      differences.map((each) => each.node),
      ['fan'],
    );
  });
});

describe('diff, on code that imports a module', () => {
  const flowWith = (factor, topic) =>
    flowOf(
      node('press', 'inject', { payloadType: 'date' }, ['lines', 'direct']),
      {
        ...fn('lines', `return { payload: os.EOL.repeat(${factor}) };`, ['out']),
        libs: [{ var: 'os', module: 'os' }],
      },
      node('out', 'mqtt out', { topic: 'lines' }),
      node('direct', 'mqtt out', { topic }),
    );
  const changedNodes = async (now, options) =>
    (await shakedown.diff(flowWith(1, 'a'), now, { tries: 20, ...options })).differences.map(
      (each) => each.node,
    );

  it('asks for consent if that code is what was edited', async () => {
    await assert.rejects(changedNodes(flowWith(2, 'a')), /lines imports a module.*add --allow-module os/);
    assert.deepEqual(await changedNodes(flowWith(2, 'a'), { allowModules: ['os'] }), ['out']);
  });

  it('goes on if the edit is elsewhere', async () => {
    assert.deepEqual([...new Set(await changedNodes(flowWith(1, 'b')))], ['direct']);
  });
});

describe('diff, on a reported bug and its fix', () => {
  for (const { name, buggy, fixed } of REPORTED_BUGS)
    it(`tells them apart among harmless edits, by scenarios that both files bear out: ${name}`, async () => {
      const now = editedHarmlessly(fixed, seededRandom(1, name), UNSEEN).flow;
      const stop = new AbortController();
      const { differences } = await shakedown.diff(buggy, now, {
        tries: 400,
        interrupt: stop.signal,
        onDifference: () => stop.abort(),
      });
      assert.notEqual(differences.length, 0);
      const [before, after] = await Promise.all([
        seenBy(
          buggy,
          differences.map(({ text, texts }) => texts?.old ?? text),
        ),
        seenBy(
          now,
          differences.map(({ text, texts }) => texts?.new ?? text),
        ),
      ]);
      for (const [at, { summary }] of differences.entries())
        assert.notDeepEqual(before[at], after[at], summary);
    });
});
