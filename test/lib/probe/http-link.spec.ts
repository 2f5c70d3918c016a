import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { HttpLink } from '../../../lib/probe/http-link';

describe('HttpLink', () => {
  let server;
  async function serve(answer) {
    server = http.createServer(async (request, response) => answer(await text(request), response, request));
    await once(server.listen(0, '127.0.0.1'), 'listening');
    return `http://127.0.0.1:${server.address().port}`;
  }
  afterEach(() => {
    server.closeAllConnections();
    server.close();
  });

  it('posts an event only when the one before has its answer', async () => {
    const log = [];
    const url = await serve((body, response, request) => {
      log.push(`${request.url} ${body}`);
      const end = () => log.push('answer') && response.end(JSON.stringify({ error: body === '2' }));
      setTimeout(end, body === '1' ? 30 : 0);
    });
    const link = new HttpLink(` ${url}/check-event/ `);
    const verdicts = await Promise.all([link.check(1), link.check(2)]);
    assert.deepEqual(log, ['/check-event 1', 'answer', '/check-event 2', 'answer']);
    assert.deepEqual(verdicts, [undefined, { reason: 'the monitor refused the event' }]);
  });

  it('never takes a stranger or a redirect for a pass', async () => {
    const url = await serve((body, response) =>
      body === '1' ? response.end('<html>') : response.writeHead(307, { location: '/elsewhere' }).end(),
    );
    await assert.rejects(new HttpLink(url).check(1), /is not a monitor/);
    await assert.rejects(new HttpLink(url).check(2), /redirect/);
  });

  it('gives up on a silent monitor, and goes on with the next event', async () => {
    const url = await serve((body, response) => body === '2' && response.end('{"error": false}'));
    const link = new HttpLink(url, { answerMs: 400 });
    await assert.rejects(link.check(1), /no answer in 400 ms/);
    assert.equal(await link.check(2), undefined);
  });

  it('bounds its queue, and closes without waiting for a silent monitor', async () => {
    const link = new HttpLink(await serve(() => undefined), { events: 2, closeMs: 20 });
    const outcomes = Promise.allSettled([1, 2, 3].map((event) => link.check(event)));
    await link.close();
    const [first, second, third] = (await outcomes).map(({ reason }) => reason.message);
    for (const message of [first, second]) assert.match(message, /the flow stopped first/);
    assert.match(third, /2 are already waiting/);
  });
});
