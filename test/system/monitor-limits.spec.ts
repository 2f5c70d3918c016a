import assert from 'node:assert/strict';
import { randomBytes } from 'node:crypto';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { request, spawnMonitor } from '../monitor/support';
import { folderWith } from '../support/paths';

const RULES = [
  { name: 'mild', type: 'range', event: 'reading', min: 0, max: 30 },
  { name: 'alive', type: 'heartbeat', event: 'beat', every: '1h', per: 'payload.id' },
];
const many = (count, make) => Array.from({ length: count }, (_, at) => make(at));

describe('the monitor service with a heap of 256 MB', () => {
  let monitor, folder;
  beforeEach(() => (folder = folderWith({ 'rules.json': { rules: RULES } })));
  afterEach(() => monitor.script.stop());
  const start = async (...args) =>
    (monitor = await spawnMonitor([path.join(folder, 'rules.json'), ...args], {
      NODE_OPTIONS: '--max-old-space-size=256',
    }));
  async function megabytes() {
    const { text } = await request(`${monitor.url}/metrics`);
    return /^process_resident_memory_bytes (\d+)/m.exec(text)[1] / 1e6;
  }

  it('does not grow for clients that never read', async () => {
    await start();
    const batch = many(100, () => ({ event: 'reading', value: 99, note: 'x'.repeat(5000) }));
    for (let round = 0; round < 50; round += 1) await monitor.post('/check-events', batch);
    const before = await megabytes();
    const sockets = many(20, () => net.connect(new URL(monitor.url).port, '127.0.0.1'));
    for (const socket of sockets) socket.write('GET /violations HTTP/1.1\r\nHost: 127.0.0.1\r\n\r\n');
    await Promise.all(sockets.map((socket) => once(socket, 'readable')));
    const { violations } = await monitor.get('/violations');
    const growth = (await megabytes()) - before;
    for (const socket of sockets) socket.destroy();
    // All the answers together are over 400 MB.
    assert.ok(violations.length > 4000 && growth < 100, `${violations.length} violations, ${growth} MB more`);
  });

  it('takes 400 MB of large events from a thousand devices', async () => {
    await start();
    const image = randomBytes(75_000).toString('base64');
    for (let sent = 0; sent < 4000; sent += 9) {
      const batch = many(9, (at) => ({ event: 'beat', value: { id: (sent + at) % 1000, image } }));
      assert.equal((await monitor.post('/check-events', batch)).error, false);
    }
  });

  it('refuses ever new devices at its limit, goes on with the others, and opens that state again', async () => {
    const args = ['--data', path.join(folder, 'data')];
    await start(...args);
    const beat = (id) => ({ event: 'beat', value: { id: `client-${id}` } });
    let refusals = [];
    for (let sent = 0; sent < 150_000; sent += 1000)
      ({ violations: refusals } = await monitor.post(
        '/check-events',
        many(1000, (at) => beat(sent + at)),
      ));
    assert.match(refusals[999].reason, /the rule "alive" .* memory is full/);
    await monitor.kill();
    await start(...args);
    const events = [beat(10_000), { event: 'reading', value: 5 }, beat('new')];
    const { violations } = await monitor.post('/check-events', events);
    assert.deepEqual(
      violations.map(({ position }) => position),
      [2],
    );
  });
});
