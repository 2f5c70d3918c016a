import assert from 'node:assert/strict';
import { once } from 'node:events';
import http from 'node:http';
import { OPEN, request, useMonitors } from '../monitor/support';
import { launchBrowser } from '../support/browser';

describe('a foreign page in Chromium', () => {
  const start = useMonitors();

  it('reaches the monitor, but cannot post, reset or connect', async () => {
    const monitor = await start();
    await monitor.post('/', OPEN);
    const site = http.createServer((_request, response) => {
      response
        .writeHead(200, { 'Content-Type': 'text/html', 'Referrer-Policy': 'no-referrer' })
        .end('<body>');
    });
    await once(site.listen(0, '127.0.0.1'), 'listening');
    const browser = await launchBrowser();
    try {
      const page = await browser.newPage();
      await page.goto(`http://127.0.0.1:${site.address().port}`);
      await page.evaluate(async (url) => {
        const ended = (target) =>
          new Promise((resolve) => (target.onload = target.onerror = target.onopen = resolve));
        await ended(Object.assign(new globalThis.Image(), { src: `${url}/reset` }));
        await fetch(`${url}/check-event`, { method: 'POST', mode: 'no-cors', body: '{"event":"close"}' });
        await ended(new WebSocket(url.replace('http', 'ws')));
      }, monitor.url);
    } finally {
      await browser.close();
      site.close();
    }
    const { verdict, events } = await monitor.get('/verdict');
    assert.deepEqual([verdict, events], ['pending', 1]);
    assert.match((await request(`${monitor.url}/metrics`)).text, /failed_requests_total\{status="403"\} 3\n/);
  });
});
