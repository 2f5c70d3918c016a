import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

const send = (channel, payload) => ({ time: 0, channel, data: { payload } });
const on = (z, other) => ({ ...other, z });

describe('an export with no tab, in an old format', () => {
  const run = runnerFor([
    {
      id: '1a.2b',
      type: 'inject',
      payload: '7',
      payloadType: 'num',
      topic: 'old',
      once: true,
      g: 'gone',
      wires: [['3c.4d', 'missing']],
    },
    {
      id: '3c.4d',
      type: 'change',
      action: 'replace',
      property: 'payload',
      to: 'replaced',
      z: 'lost',
      x: 1,
      y: 1,
      wires: [[]],
    },
    { id: '5e.6f', type: 'debug', wires: [] },
    { id: 'wired', type: 'inject', payload: '7', payloadType: 'num', once: true, wires: [['5e.6f', 'sub']] },
    { id: 'sub', type: 'subflow:not exported', wires: [] },
  ]);

  it('runs, with a stand-in for a subflow that was left behind', async () => {
    const { trace, warnings } = await run([{ time: 100 }]);
    assert.deepEqual(
      trace.map(({ channel, data }) => [channel, data.payload]),
      [
        ['5e.6f', 7],
        ['sub', 7],
      ],
    );
    assert.match(warnings.join(), /missing subflow/);
  });
});

describe('one tab of several', () => {
  const run = runnerFor(
    flowOf(
      { id: 'other', type: 'tab', label: 'Other' },
      node('call', 'link call', { links: ['routine'] }, ['out', 'away']),
      node('out', 'debug'),
      node('away', 'link out', { mode: 'link', links: ['arrive'] }),
      on('other', node('routine', 'link in', { links: [] }, ['double'])),
      on('other', fn('double', 'msg.payload *= 2; return msg;', ['back'])),
      on('other', node('back', 'link out', { mode: 'return', links: [] })),
      on('other', node('arrive', 'link in', { links: ['away'] }, ['noise'])),
      on('other', node('start', 'inject', { once: true, payloadType: 'date' }, ['noise'])),
      on('other', node('noise', 'debug')),
    ),
    { subject: { tab: 'tab' } },
  );

  it('keeps the subroutines that it calls, and traces links that leave it', async () => {
    const { trace } = await run([send('call', 4)], { until: 1000 });
    assert.deepEqual(
      trace.map(({ channel, data }) => [channel, data]),
      [
        ['out', { payload: 8 }],
        ['away', { payload: 8 }],
      ],
    );
  });

  it('refuses an event for another tab', () =>
    assert.rejects(run([send('start', 1)]), /Other › start is not running/));
});
