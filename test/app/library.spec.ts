import assert from 'node:assert/strict';
import path from 'node:path';
import { InputError, mutate, open } from '../../app';
import { flowOf, fn, node } from '../support/flows';
import { folderWith } from '../support/paths';

const flow = flowOf(
  fn('first byte', 'return { payload: msg.payload.subarray(0, 1) };', ['out']),
  node('out', 'debug', { complete: 'true' }),
);
const lines = [{ time: 5, channel: 'first byte', data: { payload: Buffer.from('hi') } }];

describe('the library', () => {
  let session;
  before(() => (session = open(flow, { concurrency: 1 })));
  after(() => session.close());

  it('runs events given in code, with Buffers as themselves', async () => {
    assert.deepEqual((await session.run(lines)).trace, [
      { time: 5, channel: 'out', data: { payload: Buffer.from('h') } },
    ]);
  });

  it('rejects bad input with its place, and stays usable', async () => {
    await assert.rejects(
      session.run([{ time: 1 }, { time: 0 }]),
      (error) => error instanceof InputError && error.place.line === 2,
    );
    assert.equal((await session.run(lines)).trace.length, 1);
  });

  it('verifies scenario files, and fails as an assertion', async () => {
    const folder = folderWith({
      'a.jsonl': [{ time: 0, channel: 'out', data: { payload: 1 } }],
      'a.expected.jsonl': [{ time: 0, channel: 'out', data: { payload: 2 } }],
    });
    await assert.rejects(session.verify(folder), {
      name: 'AssertionError',
      message: /expected 2 \(number\), got 1/,
    });
    await session.test(folder, { update: true });
    await session.verify(path.join(folder, 'a.jsonl'));
  });

  it('runs a campaign', async () => {
    const { results, score, counts } = await mutate(flow, [lines], { concurrency: 1 });
    assert.equal(
      results.find(({ mutant }) => mutant.description.includes('subarray(0, 2)')).status,
      'Killed',
    );
    assert.equal(score, (100 * counts.Killed) / results.length);
  });
});
