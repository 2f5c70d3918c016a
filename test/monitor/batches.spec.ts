import assert from 'node:assert/strict';
import { Senders } from '../../monitor/state/senders';
import { jsonLines } from '../support/paths';
import { CLOSE, close, DOORS, OPEN, open, useMonitors, valves } from './support';

describe("the monitor's batches and sessions", () => {
  const start = useMonitors();
  const positions = ({ violations }) => violations.map(({ position }) => position);

  it('reads an envelope, a list and JSON Lines alike', async () => {
    const monitor = await start();
    const events = [OPEN, OPEN, CLOSE, CLOSE, OPEN];
    const windows = `\ufeff${jsonLines(events).replaceAll('\n', '\r\n\r\n')}`;
    for (const [session, body] of [{ events }, events, jsonLines(events), windows].entries()) {
      const reply = await monitor.post(`/sessions/${session}/check-events`, body);
      assert.deepEqual([reply.error, reply.verdict, positions(reply)], [true, 'pending', [1, 3]]);
    }
    assert.equal((await monitor.post('/check-events', jsonLines([OPEN]))).verdict, 'pending');
  });

  it('judges each number of a sender once, and repeats its violations', async () => {
    const monitor = await start();
    const send = (sequence, events, sender = 'a') =>
      monitor.post('/check-events', { sender, sequence, events });
    const first = await send(0, [OPEN, OPEN]);
    const overlapping = await send(1, [OPEN, CLOSE]);
    assert.deepEqual(overlapping.violations, [{ ...first.violations[0], position: 0 }]);
    assert.deepEqual([overlapping.repeated, overlapping.verdict], [1, 'accepted']);
    assert.equal((await send(50, [OPEN])).error, false);
    assert.deepEqual((await send(0, [OPEN, OPEN])).violations, first.violations);
    assert.equal((await send(0, [CLOSE], 'b')).verdict, 'accepted');
    assert.equal((await monitor.get('/verdict')).events, 5);
    await monitor.get('/reset');
    await send(50, [OPEN]);
    assert.equal((await monitor.get('/verdict')).events, 0);
  });

  it('keeps the latest violations, and says when a repeat asks for older ones', async () => {
    const monitor = await start();
    const batch = { sender: 'a', sequence: 0, events: [CLOSE] };
    await monitor.post('/check-events', batch);
    for (let round = 0; round < 5; round += 1) await monitor.post('/check-events', Array(1000).fill(CLOSE));
    const { violations } = await monitor.get('/violations');
    assert.deepEqual([violations.length, violations[0].index], [5000, 1]);
    assert.equal((await monitor.post('/check-events', batch)).incomplete, true);
  });

  it('forgets the sender that has been silent longest', () => {
    const senders = new Senders();
    const hear = (name) => senders.hear({ specification: 'doors' }, String(name));
    for (let name = 0; name < 10_000; name += 1) hear(name).next = 7;
    hear(0);
    hear('new');
    assert.deepEqual([senders.size, hear(0).next, hear(1).next], [10_000, 7, 0]);
  });

  it('abridges a huge event in later explanations', async () => {
    const monitor = await start();
    await monitor.post('/check-events', [{ ...OPEN, photo: 'x'.repeat(500_000) }, CLOSE, OPEN]);
    const { history } = await monitor.post('/check-event', OPEN);
    assert.deepEqual(
      history.map(({ event }) => event),
      [{ ...OPEN, photo: `${'x'.repeat(99)}…` }, CLOSE, OPEN],
    );
  });

  it('refuses a faulty batch whole', async () => {
    const monitor = await start();
    for (const [body, status, message] of [
      [Array(1001).fill(OPEN), 413, /limit of 1000 events/],
      [{ sender: 'a', events: [OPEN] }, 400, /give both or neither/],
      [{ sender: 'a', sequence: 0, event: [OPEN] }, 400, /needs the property "events"/],
      [{ sender: 'a', sequence: -1, events: [OPEN] }, 400, /"sequence"/],
      [{ events: [OPEN], ages: [] }, 400, /one number for each event/],
      ['{"event":"open"}\n{"event":}\n', 400, /^body:2:10: not valid JSON/],
      ['[{"level":1e999}]', 400, /number is too large/],
    ]) {
      const reply = await monitor.post('/check-events', body);
      assert.equal(reply.status, status);
      assert.match(reply.message, message);
    }
    assert.equal((await monitor.get('/verdict')).events, 0);
  });

  it("gives a session's violations, and waits for the next", async () => {
    const monitor = await start();
    const { last } = await monitor.get('/violations');
    const waiting = monitor.get(`/sessions/a/violations?after=${last}&wait=20s`);
    await monitor.post('/check-event', CLOSE);
    await monitor.post('/sessions/a/check-events', [CLOSE, CLOSE]);
    assert.deepEqual(
      (await waiting).violations.map(({ id }) => id),
      [last + 2, last + 3],
    );
    assert.equal((await monitor.get('/violations')).violations.length, 1);
    assert.equal((await monitor.get('/violations?scope=all')).violations.length, 3);
    const quiet = await monitor.get('/violations?after=0&wait=10ms&kind=deadline');
    assert.deepEqual([quiet.violations, quiet.last], [[], last + 3]);
    assert.equal((await monitor.get('/violations?after=x')).status, 400);
    await monitor.close();
    assert.ok((await (await start()).post('/check-event', CLOSE)).id > last + 3);
  });

  it('gives the verdict at the end of a trace, and frees its session', async () => {
    const monitor = await start({ specifications: [valves('1h')], maxSessions: 1 });
    const end = async (events, session) => {
      await monitor.post(`/sessions/${session}/check-events`, events);
      assert.equal((await monitor.post('/sessions/more/check-event', open(1))).status, 429);
      const { verdict, error, awaited } = await monitor.post(`/sessions/${session}/end`);
      return [verdict, error, awaited];
    };
    assert.deepEqual(await end([open(1), open(2), close(1)], 'a'), ['pending', false, ['close(2)']]);
    assert.deepEqual(await end([open(1), close(1)], 'b'), ['accepted', false, []]);
    assert.deepEqual(await end([close(1)], 'c'), ['violated', true, []]);
    assert.equal((await monitor.get('/sessions')).sessions.length, 1);
  });

  it('bounds the state of a session', async () => {
    const monitor = await start({ specifications: [valves('1h')], maxSize: 50 });
    const { violations } = await monitor.post(
      '/check-events',
      Array.from({ length: 60 }, (_, id) => open(id)),
    );
    assert.match(violations[0].reason, /limit of 50 parts/);
    assert.equal((await monitor.post('/check-event', close(0))).error, false);
  });

  it('refuses an event that does not fit the schema of its type', async () => {
    const schemas = (text) => ({
      specifications: [valves('1h'), DOORS],
      schemas: { name: 'types.yaml', text },
    });
    const monitor = await start(schemas('open:\n  properties: {id: {type: integer}}\n'));
    const { violations } = await monitor.post('/check-events', [open('7'), close('7'), open(7), close(7)]);
    assert.deepEqual(positions({ violations }), [0, 1]);
    assert.equal(violations[0].reason, 'the event does not fit the schema of open: /id must be integer');
    assert.doesNotMatch(violations[1].reason, /schema/);
    assert.match(
      (await monitor.post('/specifications/doors/check-event', open('7'))).reason,
      /schema of open/,
    );
    await assert.rejects(start(schemas('open: {}\nshut: {}')), /types.yaml:2:1: no specification declares/);
    await assert.rejects(start(schemas('open: {type: text}')), /types.yaml:1:1: not a valid JSON Schema/);
    assert.match(
      (await start(schemas('open: {requierd: [id]}'))).log.map(({ message }) => message).join(),
      /requierd/,
    );
  });

  it('runs on the Prolog engine', async () => {
    const monitor = await start({ engine: 'prolog' });
    assert.deepEqual(positions(await monitor.post('/check-events', [OPEN, OPEN, CLOSE])), [1]);
    await assert.rejects(start({ engine: 'prolog', data: 'unused' }), /cannot store its state/);
  });
});
