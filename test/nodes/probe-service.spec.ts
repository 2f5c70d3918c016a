import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { startMonitor } from '../../monitor';
import { CLI } from '../support/cli';
import { helper, loggedWarnings, payloads, statusOf, until } from '../support/live-nodes';
import { folderWith } from '../support/paths';
import { freePort, startScript } from '../support/processes';
import { feed, probeNode, start, TAKE_TURNS, UNDER_100 } from './probe-support';

// Refuses a number that is repeated, early or comes after a gap.
const COUNTING = `number(n) matches {event:'reading', value:n};
  Count<n> = (number(n) Count<n + 1>)?; Main = Count<0>;`;
const range = (from, to) => Array.from({ length: to - from }, (_, index) => from + index);
const refusedValues = (got) => payloads(got.second).map(({ event }) => event.value);

describe('a probe with an external monitor', () => {
  let service, port, url;
  const serve = async (text, options = {}) =>
    (service = await startMonitor({ specifications: [{ name: 'main', text }], port, ...options }));
  const external = (settings = {}, ...probes) =>
    start({ mode: 'external', url, ...settings }, ...(probes.length > 0 ? probes : [probeNode()]));
  beforeEach(async () => {
    port = await freePort();
    url = `http://127.0.0.1:${port}`;
  });
  afterEach(async () => {
    await helper.unload();
    await service?.close();
    service = undefined;
  });

  it('posts a burst from two probes in order, and passes on the whole explanation', async () => {
    await serve(TAKE_TURNS);
    const got = await external({}, probeNode({ event: 'a' }), probeNode({ id: 'other', event: 'b' }));
    for (const id of [...range(0, 1250).flatMap(() => ['probe', 'other']), 'other'])
      helper.getNode(id).receive({});
    await until(() => got.second.length > 0);
    const [{ kind, index, event, expected }] = payloads(got.second);
    assert.deepEqual([kind, index, event, expected, got.errors], ['event', 2500, { event: 'b' }, ['a'], []]);
  });

  it('delivers what is queued before it stops, and resets only if asked', async () => {
    await serve(COUNTING);
    await external();
    feed(...range(0, 1500));
    await helper.unload();
    // Another spelling of the URL, so that nothing is inherited from the last deploy.
    let got = await external({ url: `${url}/specifications/main` });
    feed(1500, -1);
    await until(() => got.second.length > 0);
    assert.deepEqual(refusedValues(got), [-1]);
    await helper.unload();
    got = await external({ resetOnDeploy: true });
    feed(0, -2);
    await until(() => got.second.length > 0);
    assert.deepEqual(refusedValues(got), [-2]);
  });

  it('keeps events through a deploy while the monitor is away', async () => {
    await external();
    feed(0, 1, -1);
    await helper.unload();
    const got = await external();
    feed(2, -2);
    await serve(COUNTING);
    await until(() => refusedValues(got).includes(-2));
    assert.deepEqual(refusedValues(got), [-1, -2]);
  });

  it('counts a batch once when its answer is lost on the way, in a session of its own', async () => {
    await serve(COUNTING);
    let lost = 0;
    const relay = net.createServer((near) => {
      const far = net.connect(port, '127.0.0.1');
      for (const [one, other] of [
        [near, far],
        [far, near],
      ])
        one.on('error', () => undefined).on('close', () => other.destroy());
      near.pipe(far);
      far.on('data', (data) =>
        data.includes('"position"') && lost++ === 0 ? near.destroy() : near.write(data),
      );
    });
    await once(relay.listen(0, '127.0.0.1'), 'listening');
    const got = await external({ url: `http://127.0.0.1:${relay.address().port}/sessions/barn` });
    feed(0, 1, -1);
    await until(() => got.second.length > 0);
    feed(2, -2);
    await until(() => refusedValues(got).includes(-2));
    relay.close();
    assert.deepEqual([lost > 1, payloads(got.second).map(({ index }) => index)], [true, [2, 4]]);
  });

  it('says when it drops, and how many', async () => {
    const got = await external({ buffer: 3 });
    feed(...range(0, 10));
    await until(() => statusOf('probe').shape === 'ring' && /away.*dropped/.test(statusOf('probe').text));
    assert.equal(got.out.length, 10);
    assert.match(got.errors[0], /^dropped 1 event: the buffer is full, with 3 events/);
    await serve(COUNTING);
    await until(() => loggedWarnings().some((text) => /caught up; 7 events were dropped/.test(text)));
    feed(3, -1);
    await until(() => got.second.length > 0);
    assert.deepEqual(refusedValues(got), [-1]);
  });

  it('sends its token, and names the token when it is refused', async () => {
    const token = 'a-token-that-is-long-enough';
    await serve(UNDER_100, { token });
    let got = await external({ token: 'another-token' });
    feed(250);
    await until(() => got.errors.length > 0);
    assert.match(got.errors[0], /answered 401.*check the monitor node's token/);
    await helper.unload();
    got = await external({ token });
    feed(251);
    await until(() => got.second.length > 0);
    assert.deepEqual(refusedValues(got), [251]);
  });

  it('hears of a missed deadline, but not of one from before it started', async () => {
    await serve(`ask(n) matches {event:'ask', value:n}; answer matches {event:'answer'};
      Main = {let n; ask(n) (answer within 30ms) Main}?;`);
    const post = (event) =>
      fetch(`${url}/check-event`, {
        method: 'POST',
        headers: { 'content-type': 'application/json' },
        body: JSON.stringify(event),
      });
    await post({ event: 'ask', value: 1 });
    await sleep(60);
    await post({ event: 'answer' });
    const answers = probeNode({ id: 'answers', event: 'answer', wires: [[], ['out']] });
    const got = await external({}, answers, probeNode({ event: 'ask', wires: [[], ['second']] }));
    feed(2);
    await until(() => got.second.length > 0);
    const seen = payloads(got.second).map(({ kind, history }) => [kind, history.at(-1).event.value]);
    assert.deepEqual([seen, got.out], [[['deadline', 2]], []]);
  });

  it('blocks by its verdicts, in order', async () => {
    await serve(UNDER_100);
    const got = await external({}, probeNode({ block: true, timeLimit: '20s' }));
    feed(...range(0, 99).flatMap((value) => [value + 100, value]));
    await until(() => got.out.at(-1)?.payload === 98);
    assert.deepEqual(payloads(got.out), range(0, 99));
  });

  for (const [unanswered, passed, fate] of [
    ['block', [], 'blocked'],
    ['pass', [1, 250], 'passed on'],
  ]) {
    it(`can ${unanswered} a message that gets no verdict in time, and still has it judged`, async () => {
      const got = await external({}, probeNode({ block: true, timeLimit: '30ms', unanswered }));
      feed(1, 250);
      await until(() => got.errors.length === 2);
      assert.equal(
        got.errors[0],
        `Error: a message was ${fate} with no verdict: the monitor did not answer in 30 ms`,
      );
      await serve(UNDER_100);
      await until(() => got.second.length > 0);
      assert.deepEqual([payloads(got.out), refusedValues(got)], [passed, [250]]);
    });
  }

  it('loses nothing and counts nothing twice when the monitor is killed under load', async () => {
    const folder = folderWith({ 'count.rml': COUNTING });
    const args = [
      'monitor',
      path.join(folder, 'count.rml'),
      '--port',
      String(port),
      '--data',
      path.join(folder, 'data'),
    ];
    let child = startScript([CLI, ...args]);
    const kill = () => (process.kill(child.pid, 'SIGKILL'), child.exited);
    const got = await external();
    // After every 50 numbers comes one to be refused, so that verdicts are counted too.
    let rounds = 0;
    const load = setInterval(() => {
      // However long a start takes, the probe's buffer must not overflow.
      if (rounds < got.second.length + 100) feed(...range(rounds * 50, ++rounds * 50), -rounds);
    }, 10);
    try {
      for (let kills = 0; kills < 2; kills += 1) {
        const judged = got.second.length;
        await until(() => got.second.length > judged + 2);
        await sleep(kills * 7);
        await kill();
        child = startScript([CLI, ...args]);
      }
      clearInterval(load);
      feed(rounds * 50, 'end');
      await until(() => refusedValues(got).includes('end'));
      assert.deepEqual(refusedValues(got), [...range(1, rounds + 1).map((round) => -round), 'end']);
      assert.deepEqual([got.second.at(-1).payload.index, got.errors], [rounds * 51 + 1, []]);
    } finally {
      clearInterval(load);
      await helper.unload();
      await kill();
    }
  });
});
