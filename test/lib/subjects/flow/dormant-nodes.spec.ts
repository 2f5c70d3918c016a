import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

// A worker's first run makes every node. Later runs make a passive node only when something asks for it.
describe('a node that is made late', () => {
  const closing = (name) => `node.on('close', () => flow.set('closed', '${name}', 'file')); return null;`;
  const instance = (id) => node(id, 'subflow:twice', {}, ['out']);
  const run = runnerFor(
    flowOf(
      fn('before', 'return { payload: "before" };', ['out']),
      node('starter', 'function', { initialize: 'node.send({});' }, ['before', 'next', 'last']),
      fn('next', 'return { payload: "next" };', ['out']),
      node('faulty', 'change', { rules: [{ t: 'set', p: 'payload', to: '1 +', tot: 'jsonata' }] }),
      fn('closes first', closing('first')),
      fn('closes last', closing('last')),
      fn('tell', 'return { payload: flow.get("closed", "file") };', ['out']),
      node('wait', 'delay', { pauseType: 'delay', timeout: '1', timeoutUnits: 'hours' }, ['out']),
      {
        id: 'twice',
        type: 'subflow',
        name: 'twice',
        in: [{ wires: [{ id: 'inner' }] }],
        out: [{ wires: [{ id: 'inner', port: 0 }] }],
      },
      { ...fn('inner', 'return { payload: node.path };', []), z: 'twice' },
      instance('one'),
      instance('two'),
      fn('last', 'return { payload: "last" };', ['out']),
      node('shown', 'debug', { tostatus: true, statusType: 'auto' }),
      node('listener', 'status', { scope: ['shown'] }, ['out']),
      node('out', 'debug'),
    ),
  );
  const twice = async (...lines) => {
    const scenario = lines.map((line, at) => ({ time: at + 1, ...line }));
    const results = [await run(scenario), await run(scenario)];
    const [first, second] = results.map(({ trace, errors, work }) => ({ trace, errors, work }));
    assert.deepEqual(second, first);
    return results[1];
  };
  let atStart;

  it('gets what start-up code sends only if it would have been made by then', async () => {
    atStart = (await twice({})).payloads;
    assert.ok(atStart.includes('before') && !atStart.includes('last'), atStart.join());
  });

  it('still raises the error that it has at its start', async () => {
    assert.deepEqual(
      (await twice({})).errors.map(({ element }) => element),
      ['faulty'],
    );
  });

  it('closes in its place in the file at a restart', async () => {
    const { payloads } = await twice(
      { channel: 'closes last', data: {} },
      { channel: 'closes first', data: {} },
      { control: { restart: true } },
      { channel: 'tell', data: {} },
    );
    assert.equal(payloads.at(-1), 'last');
  });

  it('keeps its turn among the instances of a subflow', async () => {
    const { payloads } = await twice({ channel: 'two', data: {} }, { channel: 'inner', data: {} });
    assert.deepEqual(payloads.slice(atStart.length), ['tab/two/inner', 'tab/one/inner', 'tab/two/inner']);
  });

  it('does not let a Status node hear it start', async () => {
    const { trace } = await twice({ channel: 'shown', data: { payload: 'hello' } });
    assert.equal(trace.slice(atStart.length).filter(({ channel }) => channel === 'out').length, 1);
  });

  it('does no work while it waits', async () => {
    const { payloads, work } = await twice(
      { channel: 'wait', data: { payload: 'late' } },
      { time: 86_400_000 },
    );
    assert.equal(payloads.at(-1), 'late');
    assert.ok(work < 20, `${work}`);
  });
});
