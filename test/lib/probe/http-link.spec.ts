import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { HttpLink } from '../../../lib/probe/http-link';
import { ServiceClient } from '../../../lib/probe/service-client';

const PASS = '{"error": false, "violations": []}';

describe('HttpLink', () => {
  let server, link, batches;
  async function linkTo(answer, limits = {}) {
    batches = [];
    server = http.createServer(async (request, response) => {
      const body = await text(request);
      batches.push({ ...JSON.parse(body), bytes: Buffer.byteLength(body) });
      answer(response, batches.at(-1));
    });
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const client = new ServiceClient(` http://127.0.0.1:${server.address().port}/check-event/ `);
    link = new HttpLink({ client, limits });
  }
  const checkAll = (events) => Promise.allSettled(events.map((event) => link.check(event)));
  const shapes = () => batches.map(({ sequence, events }) => [sequence, events.length]);
  afterEach(async () => {
    await link.pause();
    server.closeAllConnections();
    server.close();
  });

  it('fills batches up to 1,000 events', async () => {
    await linkTo((response) => response.end(PASS));
    await checkAll(Array(2100).fill(1));
    assert.deepEqual(shapes(), [
      [0, 1000],
      [1000, 1000],
      [2000, 100],
    ]);
  });

  it('fills batches up to a megabyte of bytes, and drops only an event that fits none', async () => {
    await linkTo((response) => response.end(PASS));
    const large = '€'.repeat(130_000);
    const outcomes = await checkAll([large, large, large.repeat(3), large, 1]);
    assert.deepEqual(shapes(), [
      [0, 2],
      [2, 2],
    ]);
    assert.match(outcomes[2].reason.message, /over the limit/);
  });

  it('repeats a batch under the same numbers, with older ages, after each kind of passing failure', async () => {
    const answers = [
      (response) => response.destroy(),
      (response) => response.writeHead(503).end(),
      (response) => response.writeHead(429).end(),
      () => undefined,
      (response) =>
        response.end('{"error": true, "violations": [{"position": 1, "reason": "no", "index": 7}]}'),
    ];
    // On a busy machine the last answer may be late too, and is then asked for again.
    await linkTo((response) => (answers[batches.length - 1] ?? answers.at(-1))(response), { answerMs: 300 });
    const verdicts = await Promise.all([link.check('a'), link.check('b')]);
    assert.deepEqual(verdicts, [undefined, { reason: 'no', index: 7 }]);
    assert.deepEqual(shapes(), Array(Math.max(5, batches.length)).fill([0, 2]));
    assert.equal(new Set(batches.map(({ sender }) => sender)).size, 1);
    assert.ok(batches[4].ages[0] >= batches[0].ages[0] + 300);
  });

  it('loses only the event that makes the service refuse a batch', async () => {
    const judged = [];
    await linkTo((response, { events }) =>
      events.includes(5)
        ? response.writeHead(400).end('too deep')
        : judged.push(...events) && response.end(PASS),
    );
    const outcomes = await checkAll([1, 2, 3, 4, 5, 6, 7]);
    assert.deepEqual(judged, [1, 2, 3, 4, 6, 7]);
    assert.match(outcomes[4].reason.message, /answered 400 too deep/);
  });

  it('never takes a forgotten verdict for a pass', async () => {
    const violations = [{ position: 1, reason: 'no' }];
    await linkTo((response) =>
      response.end(JSON.stringify({ error: true, violations, repeated: 2, incomplete: true })),
    );
    const [forgotten, kept, fresh] = await checkAll([1, 2, 3]);
    assert.match(forgotten.reason.message, /no longer has its verdict/);
    assert.deepEqual([kept.value, fresh], [{ reason: 'no' }, { status: 'fulfilled', value: undefined }]);
  });

  it('never takes a stranger or a redirect for a pass', async () => {
    await linkTo((response, { events }) =>
      events[0] === 1 ? response.end('<html>') : response.writeHead(307, { location: '/elsewhere' }).end(),
    );
    await assert.rejects(link.check(1), /is not a monitor/);
    await assert.rejects(link.check(2), /answered 307/);
  });

  it('bounds its buffer by size, and pauses without waiting for a silent monitor', async () => {
    await linkTo(() => undefined, { bytes: 10, pauseMs: 20 });
    void checkAll(['one', 'two']);
    await assert.rejects(link.check(3), /the buffer is full, with 2 events/);
    assert.equal(await link.pause(), 2);
  });
});
