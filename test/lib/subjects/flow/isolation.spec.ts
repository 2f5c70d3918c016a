import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

const TRACES = {
  'an undeclared variable': ['made = 1', 'typeof made'],
  'a hidden global': ['Object.defineProperty(globalThis, "hidden", { value: 1 })', 'typeof hidden'],
  'a replaced global': ['parseInt = 1', 'typeof parseInt === "number" ? "number" : "undefined"'],
  'a method of arrays': ['Array.prototype.last = 1', 'typeof [].last'],
  'a method of dates': ['Date.prototype.later = 1', 'typeof new Date().later'],
};

describe('what function code leaves behind', () => {
  const code = ([leave, look]) => `msg.payload = ${look}; ${leave}; return msg;`;
  const run = runnerFor(
    flowOf(
      Object.entries(TRACES).map(([id, trace]) => fn(id, code(trace), ['out'])),
      node(
        'at start',
        'function',
        {
          initialize: 'const payload = typeof early; early = 1; setTimeout(() => node.send({ payload }), 1);',
        },
        ['first'],
      ),
      node('out', 'debug'),
      node('first', 'debug'),
    ),
  );

  for (const channel of Object.keys(TRACES)) {
    it(`lasts for one run: ${channel}`, async () => {
      const lines = [10, 20].map((time) => ({ time, channel, data: {} }));
      // The first is from the On Start code.
      for (const { payloads } of [await run(lines), await run(lines)])
        assert.deepEqual(payloads, ['undefined', 'undefined', 'number']);
    });
  }
});

describe('the schedule of an inject node', () => {
  const run = runnerFor(
    flowOf(
      node('hourly', 'inject', { crontab: '0 * * * *', payload: '1' }, ['count']),
      fn('count', 'return { payload: parseInt(msg._msgid, 16) };', ['out']),
      node('out', 'debug'),
    ),
  );

  it('ends with its run, and makes no messages in the next', async () => {
    const play = async () => (await run([{ time: 9_000_000 }])).payloads;
    await run([{ time: 1000 }]);
    const first = await play();
    assert.equal(first.length, 2);
    assert.deepEqual(await play(), first);
  });
});
