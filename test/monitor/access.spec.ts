import assert from 'node:assert/strict';
import { clientOf, connect, OPEN, request, useMonitors } from './support';

describe('access to the monitor', () => {
  const start = useMonitors();

  it('needs a token for any address but loopback', async () => {
    // With no specification nothing can listen, even if this guard should break.
    for (const host of ['0.0.0.0', '::', '', '127.0.0.1.example'])
      await assert.rejects(start({ host, specifications: [] }), /needs a token/);
    await assert.rejects(start({ token: '' }), /one or more/);
  });

  it('asks for the token everywhere but the page and its health', async () => {
    const { url, get, post } = await start({ token: 's3cret' });
    const as = (authorization) => clientOf(url, { headers: { authorization, host: 'monitor.example' } });
    for (const route of ['/reset', '/verdict', '/violations', '/sessions', '/metrics', '/live/overview']) {
      assert.equal((await get(route)).status, 401, route);
      assert.equal((await as('Bearer s3cre').get(route)).status, 401, route);
      assert.equal((await as('bearer s3cret').get(route)).status, 200, route);
    }
    assert.equal((await post('/', OPEN)).status, 401);
    assert.equal((await get('/')).status, 200);
    assert.deepEqual((await request(`${url}/health`)).body, { status: 'ok' });
    await assert.rejects(connect(url), /401/);
    const { exchange } = await connect(url, { headers: { authorization: 'Bearer s3cret' } });
    assert.equal((await exchange([OPEN]))[0].error, false);
  });

  it('lets no foreign page post, reset, read or connect', async () => {
    const { url, get, post } = await start();
    const { port } = new URL(url);
    await post('/', OPEN);
    for (const headers of [
      { origin: 'https://other.example' },
      { origin: 'null' },
      { origin: 'http://127.0.0.1:1' },
      { referer: 'https://other.example/page' },
      { 'sec-fetch-site': 'cross-site' },
      { 'sec-fetch-site': 'same-site' },
      { 'sec-fetch-site': 'none', 'sec-purpose': 'prefetch' },
      { host: `rebound.example:${port}`, origin: `http://rebound.example:${port}` },
      { host: `127.0.0.1.rebound.example:${port}` },
      { host: `0.0.0.0:${port}` },
    ]) {
      const page = clientOf(url, { headers });
      const replies = [await page.post('/', OPEN), await page.get('/reset'), await page.get('/violations')];
      assert.deepEqual(
        replies.map(({ status }) => status),
        [403, 403, 403],
        JSON.stringify(headers),
      );
      await assert.rejects(connect(url, { headers }), /403/);
    }
    await request(`${url}/reset`, { method: 'HEAD' });
    const { verdict, events } = await get('/verdict');
    assert.deepEqual([verdict, events], ['pending', 1]);
  });

  it('serves its own page, a typed address, and clients that name it as their origin', async () => {
    const { url } = await start();
    for (const headers of [
      { 'sec-fetch-site': 'same-origin', origin: url },
      { 'sec-fetch-site': 'none' },
      { origin: url },
      { host: 'LOCALHOST:8080' },
      { host: '[::1]:8080' },
    ]) {
      assert.equal((await clientOf(url, { headers }).get('/reset')).status, 200, JSON.stringify(headers));
    }
    assert.equal((await request(url, { headers: { 'sec-fetch-site': 'cross-site' } })).status, 200);
  });
});
