import assert from 'node:assert/strict';
import { helper, loggedWarnings, payloads, until } from '../support/live-nodes';
import { probeNode, start, UNDER_100 } from './probe-support';

const watcher = (watch, scope, settings = {}) =>
  probeNode({ watch, scope, wires: [[], ['second']], ...settings });
const source = (...wires) => ({ id: 'source', type: 'helper', name: 'Source', wires });
const send = (...values) => values.forEach((payload) => helper.getNode('source').send({ payload }));
const refused = (got) => payloads(got.second).map(({ event }) => event);

describe('a probe that watches nodes', () => {
  afterEach(() => helper.unload());

  it('sees each message once for each output, however many wires it takes', async () => {
    const sink = { id: 'sink', type: 'helper' };
    const got = await start(
      { specification: UNDER_100 },
      watcher('sent', ['source']),
      source(['out', 'sink'], ['sink']),
      sink,
    );
    const same = { payload: 101 };
    helper.getNode('source').send([[same, same, { payload: 102 }], { payload: 103 }]);
    await until(() => refused(got).at(-1)?.value === 103);
    const seen = refused(got).map(({ node, output, value }) => `${node} ${output} ${value}`);
    assert.deepEqual(seen, ['Source 1 101', 'Source 1 101', 'Source 1 102', 'Source 2 103']);
    assert.deepEqual(payloads(got.out), [101, 101, 102]);
  });

  it('sees what a node receives before the node changes it, and does not delay it', async () => {
    const got = await start({ specification: UNDER_100 }, watcher('received', ['out']));
    helper.getNode('out').on('input', (msg) => (msg.payload.level = 0));
    helper.getNode('out').receive({ payload: { level: 5 } });
    assert.equal(got.out.length, 1);
    await until(() => got.second.length > 0);
    assert.deepEqual(refused(got), [{ event: 'reading', value: { level: 5 }, node: 'out' }]);
  });

  for (const [watch, id] of [
    ['sent', 'source'],
    ['received', 'out'],
  ]) {
    it(`blocks a violating message that is ${watch}, and keeps the rest in order`, async () => {
      const got = await start(
        { specification: UNDER_100 },
        watcher(watch, [id], { block: true }),
        source(['out']),
      );
      send(1, 250, 2);
      helper.getNode('source').send([[{ payload: 300 }, { payload: 3 }]]);
      await until(() => got.out.at(-1)?.payload === 3);
      assert.deepEqual(payloads(got.out), [1, 2, 3]);
    });
  }

  it('still guards when its monitor is wrong, and lets go when it closes', async () => {
    const got = await start({ specification: '(' }, watcher('received', ['out'], { block: true }));
    helper.getNode('out').receive({ payload: 1 });
    await helper.getNode('probe').close();
    helper.getNode('out').receive({ payload: 2 });
    await until(() => got.out.length > 0);
    assert.deepEqual(payloads(got.out), [2]);
  });

  it('warns of a node that it cannot see', async () => {
    await start({ specification: UNDER_100 }, watcher('sent', ['source', 'gone']), source([]));
    assert.deepEqual(loggedWarnings().slice(-2), [
      '"Source" has no wire from it, so Node-RED shows nothing that it sends',
      'these watched nodes are not running: gone',
    ]);
  });
});
