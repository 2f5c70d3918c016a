import assert from 'node:assert/strict';
import { folderWith } from '../support/paths';
import { CLOSE, clientOf, connect, DOORS, OPEN, useMonitors } from './support';

const OVERRIDE = {
  name: 'override.rml',
  text: `open matches {event:'open'}; close matches {event:'close'}; override matches {event:'override'};
    last matches {event:'last'}; Main = (open close)* (override all \\/ last)?;`,
};

describe("the monitor's WebSocket", () => {
  const start = useMonitors();

  it("answers as RML's monitor does, and shares its state with HTTP", async () => {
    const monitor = await start({ specifications: [OVERRIDE, DOORS] });
    const { exchange } = await connect(`${monitor.url}/specifications/doors/sessions/front%20door`);
    const replies = await exchange([OPEN, OPEN, CLOSE]);
    assert.deepEqual(
      replies.map(({ error, event }) => [error, event]),
      [
        [false, OPEN],
        [true, OPEN],
        [false, CLOSE],
      ],
    );
    assert.equal((await monitor.get('/specifications/doors/sessions/front%20door/verdict')).events, 3);
    await assert.rejects(connect(`${monitor.url}/specifications/gates`), /404/);
    await assert.rejects(connect(`${monitor.url}/sessions/%`), /400/);
  });

  it("answers as ROSMonitoring's oracle does", async () => {
    const { url } = await start({ specifications: [OVERRIDE], replies: 'rosmonitoring' });
    const verdicts = async (session, events) =>
      (await (await connect(`${url}/sessions/${session}`)).exchange(events)).map(({ verdict }) => verdict);
    assert.deepEqual(await verdicts('a', [OPEN, CLOSE, { event: 'override' }]), [
      'currently_false',
      'currently_true',
      true,
    ]);
    assert.deepEqual(await verdicts('b', [{ event: 'last' }, OPEN]), ['currently_true', false]);
    const [first] = await (await connect(url)).exchange([CLOSE]);
    assert.deepEqual([first.event, first.verdict], ['close', false]);
    assert.match(first.spec, /expected/);
    assert.deepEqual(await (await connect(url)).exchange([OPEN]), [{ ...OPEN, verdict: false, spec: '0' }]);
    assert.equal((await (await connect(`${url}/?replies=rml`)).exchange([CLOSE]))[0].error, false);
  });

  it('keeps the order of a flood while it waits for the disk', async () => {
    const { url } = await start({ data: folderWith(), fsync: true });
    const events = Array.from({ length: 400 }, (_, n) => ({
      ...(n % 2 ? CLOSE : OPEN),
      n,
      pad: 'x'.repeat(8000),
    }));
    const replies = await (await connect(url)).exchange(events);
    assert.deepEqual(
      replies.map(({ error, event }) => error || event.n),
      [...events.keys()],
    );
  });

  it('hangs up on a frame that is not JSON or too large, and judges nothing after it', async () => {
    const monitor = await start();
    const { socket, closed, replies } = await connect(monitor.url);
    for (const frame of [JSON.stringify(OPEN), '{"event":', JSON.stringify(CLOSE)]) socket.send(frame);
    const { code, reason } = await closed;
    assert.deepEqual([code, replies.length], [1011, 1]);
    assert.match(reason, /not valid JSON/);
    const second = await connect(monitor.url);
    second.socket.send(JSON.stringify('x'.repeat(1 << 20)));
    assert.equal((await second.closed).code, 1009);
    assert.equal((await monitor.get('/verdict')).events, 1);
  });

  it('serves a request that offers another upgrade', async () => {
    const headers = { connection: 'Upgrade, HTTP2-Settings', upgrade: 'h2c', 'http2-settings': '' };
    const { url } = await start();
    assert.equal((await clientOf(url, { headers }).post('/check-event', OPEN)).verdict, 'pending');
  });
});
