import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

describe('a run that goes wrong', () => {
  const run = runnerFor(
    flowOf(
      node('out', 'debug'),
      fn('spin', 'await null; while (true) {}'),
      fn('flood', 'for (;;) node.send(msg);', ['out']),
      fn('chatter', 'for (;;) node.warn(msg);'),
      fn('storm', 'return [msg, msg];', ['storm'], ['storm']),
      fn('bomb', 'const kept = []; for (;;) kept.push(Buffer.alloc(2 ** 24, 1));'),
      fn('bytes', 'return { payload: Buffer.alloc(4e8) };', ['out']),
      fn('text', 'node.send({ payload: { frame: "x".repeat(4e8) } });', ['out']),
      fn('picture', 'return { payload: Buffer.alloc(2e5) };', ['out']),
      fn('reject', 'Promise.reject(new Error("stray")); return msg;', ['out']),
      fn('throw', 'throw null;'),
    ),
    // Long enough to fill that memory where new pages come slowly.
    { stallLimit: 3000, memoryLimitMb: 300 },
  );
  const hit = (channel, request) =>
    run(
      [
        { time: 0, channel: 'out', data: { payload: 1 } },
        { time: 1, channel, data: {} },
      ],
      {},
      request,
    );

  afterEach('costs that run only', async () => {
    const { failures, errors, trace } = await hit('out');
    assert.deepEqual([failures, errors, trace.length], [[], [], 2]);
  });

  it('is stopped in an endless loop, with its node named and its trace kept', async () => {
    const { failures, payloads, outputs } = await hit('spin');
    assert.match(failures[0].reason, /endless loop.*Tab › spin/);
    // Only a worker that has lived can say how many outputs there were.
    assert.deepEqual([payloads, outputs], [[1], 1]);
  });

  it('is stopped when it outgrows its memory, and the run that waited behind it is not blamed', async () => {
    await hit('out');
    const [before, bomb, after] = await Promise.all([hit('out'), hit('bomb'), hit('out')]);
    assert.deepEqual([before.failures, after.failures, after.payloads.length], [[], [], 2]);
    assert.match(bomb.failures[0].reason, /300 MB of memory/);
  });

  it('is stopped at its work limit, in a loop of wires or of code', async () => {
    for (const channel of ['storm', 'spin', 'flood', 'chatter']) {
      const { failures } = await hit(channel, { workLimit: 500 });
      assert.deepEqual(
        failures.map(({ by }) => by),
        ['runaway'],
      );
      assert.match(failures[0].reason, new RegExp(`far more work.*Tab › ${channel}`));
    }
  });

  it('is stopped at its work limit by a huge message, before that is copied or traced', async () => {
    for (const channel of ['bytes', 'text']) {
      const { failures, outputs } = await hit(channel, { workLimit: 500 });
      assert.match(failures[0].reason, new RegExp(`far more work.*Tab › ${channel}`));
      assert.equal(outputs, 1);
    }
    const { failures, outputs, work } = await hit('picture', { workLimit: 500 });
    assert.deepEqual([failures, outputs, work > 100], [[], 2, true]);
  });

  it('reports a stray rejection and goes on', async () => {
    const { errors, trace, failures } = await hit('reject');
    assert.deepEqual([errors.map(({ message }) => message), trace.length, failures], [['stray'], 2, []]);
  });

  it('survives `throw null`', async () => {
    assert.equal((await hit('throw')).errors.length, 1);
  });
});
