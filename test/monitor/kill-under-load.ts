import assert from 'node:assert/strict';
import http from 'node:http';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { seededRandom } from '../../lib/base/random/seeded';
import { folderWith } from '../support/paths';
import { clientOf, spawnMonitor } from './support';

/** Takes only 0, 1, 2, … in that order, so an event that is lost or judged twice is refused. */
const COUNTER = 'step(n) matches {n:n}; Count<n> = step(n) Count<n+1>; Main = Count<0>;';
const STRAY_SHARE = 0.005;

class Lost extends Error {}

/** Sends numbered batches, and after a crash repeats the one that had no answer. */
function batchSender(session, random, padding) {
  const strays = [];
  let [sequence, next, batch] = [0, 0];
  const draw = () => (random() < STRAY_SHARE ? { stray: true } : { n: next++, padding });
  return {
    async send({ post }) {
      batch ??= Array.from({ length: 1 + Math.floor(random() * 40) }, draw);
      const reply = await post(`/sessions/${session}/check-events`, {
        sender: session,
        sequence,
        events: batch,
      });
      const expected = batch.flatMap(({ stray }, position) => (stray ? [sequence + position] : []));
      assert.deepEqual(
        reply.violations?.map(({ index }) => index),
        expected,
        JSON.stringify(reply).slice(0, 500),
      );
      strays.push(...reply.violations.map(({ id }) => id));
      [sequence, batch] = [sequence + batch.length, undefined];
    },
    async audit({ get }) {
      const { events } = await get(`/sessions/${session}/verdict`);
      assert.ok([sequence, sequence + (batch?.length ?? 0)].includes(events), `${events} of ${sequence}`);
      const { violations } = await get(`/sessions/${session}/violations`);
      assert.deepEqual(
        violations.filter(({ index }) => index < sequence).map(({ id }) => id),
        strays,
      );
      return sequence;
    },
  };
}

/** Sends single events with no numbers: only the one under way at the kill may or may not have counted. */
function plainSender() {
  let acknowledged = 0;
  return {
    async send({ post }) {
      assert.equal((await post('/check-event', { n: acknowledged })).error, false);
      acknowledged += 1;
    },
    async audit({ get }) {
      const { events, violations } = await get('/verdict');
      assert.ok(violations === 0 && [0, 1].includes(events - acknowledged), `${events} of ${acknowledged}`);
      return (acknowledged = events);
    },
  };
}

/** Kills a real monitor at seeded moments under load. Gives the number of events that each sender got through. */
export async function killUnderLoad({ seed, kills, longestLife, padding = '', flags = [] }) {
  const folder = folderWith({ 'counter.rml': COUNTER });
  const args = [path.join(folder, 'counter.rml'), '--data', path.join(folder, 'data'), ...flags];
  const lifetimes = seededRandom(seed, 'kills');
  const senders = [
    plainSender(),
    ...['a', 'b', 'c'].map((name) => batchSender(name, seededRandom(seed, name), padding)),
  ];
  for (let life = 0; ; life += 1) {
    const monitor = await spawnMonitor(args);
    const client = clientOf(monitor.url, { agent: new http.Agent({ keepAlive: true }) });
    let isKilled = false;
    const post = (route, body) =>
      client.post(route, body).catch((error) => Promise.reject(isKilled ? new Lost() : error));
    const load = async (sender) => {
      try {
        for (;;) await sender.send({ post });
      } catch (error) {
        if (!(error instanceof Lost)) throw error;
      }
    };
    let loads;
    try {
      for (const sender of senders) await sender.audit(client);
      for (const sender of senders) await sender.send(client);
      if (life === kills) return await Promise.all(senders.map((sender) => sender.audit(client)));
      loads = Promise.all(senders.map(load));
      await Promise.race([loads, sleep(lifetimes() * longestLife)]);
    } finally {
      isKilled = true;
      await monitor.kill();
    }
    await loads;
  }
}
