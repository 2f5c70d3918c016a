import assert from 'node:assert/strict';
import { startMonitor } from '../../monitor';

const DOORS = {
  name: 'specs/doors.rml',
  text: "open matches {event:'open'}; close matches {event:'close'}; Main = (open close)*;",
};
const LEVELS = { name: 'levels.rml', text: 'low matches {v:v} with v < 5; Main = low*;' };
const OPEN = { event: 'open' };

describe('the monitor service', () => {
  let monitor;
  let warnings;
  const call = async (route, body) => {
    const text = typeof body === 'string' ? body : JSON.stringify(body);
    const response = await fetch(
      monitor.url + route,
      body === undefined ? {} : { method: 'POST', body: text },
    );
    return { status: response.status, ...(await response.json()) };
  };
  beforeEach(async () => {
    warnings = [];
    monitor = await startMonitor({
      specifications: [DOORS, LEVELS],
      port: 0,
      onWarning: (text) => warnings.push(text),
    });
  });
  afterEach(() => monitor.close());

  it('listens on loopback, and is healthy', async () => {
    assert.match(monitor.url, /^http:\/\/127\.0\.0\.1:\d+$/);
    assert.equal((await fetch(`${monitor.url}/health`)).status, 200);
  });

  it('checks events on both routes, and keeps its state after a refusal', async () => {
    assert.deepEqual(await call('/check-event', OPEN), {
      status: 200,
      error: false,
      event: OPEN,
      verdict: 'pending',
    });
    const { status, error, event, index, reason, verdict } = await call('/', OPEN);
    assert.deepEqual([status, error, event, index, verdict], [200, true, OPEN, 1, 'pending']);
    assert.match(reason, /expected close/);
    assert.equal((await call('/', { event: 'close' })).verdict, 'accepted');
  });

  it('resets', async () => {
    await call('/', OPEN);
    assert.equal((await call('/verdict')).verdict, 'pending');
    assert.equal((await call('/reset')).verdict, 'accepted');
    assert.equal((await call('/', OPEN)).error, false);
  });

  it('keeps specifications and sessions apart', async () => {
    const session = (name, route, body) => call(`/specifications/doors/sessions/${name}/${route}`, body);
    assert.equal((await call('/specifications/doors/check-event', OPEN)).error, false);
    assert.equal((await call('/check-event', OPEN)).error, true);
    assert.equal((await call('/specifications/levels/check-event', { v: 1 })).error, false);
    assert.equal((await session('one', 'check-event', OPEN)).error, false);
    assert.equal((await session('two', 'check-event', OPEN)).error, false);
    await session('one', 'reset');
    assert.equal((await session('one', 'verdict')).verdict, 'accepted');
    assert.equal((await session('two', 'verdict')).verdict, 'pending');
  });

  it('warns of a place once, whatever the session', async () => {
    for (const v of ['a', 'b']) await call(`/specifications/levels/sessions/${v}/check-event`, { v });
    assert.equal(warnings.length, 1);
    assert.match(warnings[0], /^levels.rml:1:26: warning: "a" is not a number/);
  });

  it('answers bad requests with their cause, and counts none of them', async () => {
    for (const [route, body, status, message] of [
      ['/', '{"event":', 400, /^body:1:10: not valid JSON/],
      ['/', '', 400, /not valid JSON/],
      ['/', '['.repeat(5000) + ']'.repeat(5000), 400, /nested deeper/],
      ['/', JSON.stringify('x'.repeat(1 << 20)), 413, /limit of 1 MB/],
      ['/specifications/door/check-event', '{}', 404, /there are doors, levels/],
      ['/check-event', undefined, 404, /POST \/check-event/],
    ]) {
      const reply = await call(route, body);
      assert.equal(reply.status, status);
      assert.match(reply.message, message);
    }
    assert.equal((await call('/', {})).index, 0);
  });

  it('refuses to start on a busy port, or with two specifications of one name', async () => {
    const port = Number(new URL(monitor.url).port);
    await assert.rejects(startMonitor({ specifications: [DOORS], port }), /port is in use/);
    await assert.rejects(startMonitor({ specifications: [DOORS, DOORS], port: 0 }), /called "doors" too/);
  });
});
