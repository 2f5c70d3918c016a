import assert from 'node:assert/strict';
import { openPool } from '../../../../app/subjects';
import { seededRandom } from '../../../../lib/base/random/seeded';
import { flowOf, fn, node, runnerFor, subjectOf } from '../../../support/flows';

const settings = (own) => ({ time: 0, control: { settings: own } });
const focus = (...channels) => settings({ focus: channels });
const press = (channel, time = 1000) => ({ time, channel });
const inject = (id, more, ...wires) =>
  node(id, 'inject', { payload: id, payloadType: 'str', ...more }, wires);
const debug = (id) => node(id, 'debug');
const lines = ({ trace }) => trace.map(({ channel, data }) => `${channel} ${data.payload}`);
const nodesOf = ({ reached }) => reached.flatMap((point) => /^node:(.*)/.exec(point)?.[1] ?? []).sort();

const HOUSE = flowOf(
  inject('button', {}, 'read'),
  fn('read', 'msg.payload = flow.get("limit") + " " + global.get("mode"); return msg;', ['notify', 'seen']),
  debug('notify'),
  debug('seen'),
  inject('boot', { once: true }, 'set limit', 'notify'),
  fn('set limit', 'flow.set("limit", 30); node.error("oops"); return msg;', ['notify', 'log']),
  debug('log'),
  node('starter', 'function', { func: 'return msg;', initialize: 'global.set("mode", "home");' }, []),
  inject('tick', { repeat: '0.4' }, 'count'),
  fn('count', 'flow.set("ticks", 1); flow.set("other", 7); return msg;', ['notify']),

  inject('publish', {}, 'out'),
  node('out', 'mqtt out', { topic: 'a/b' }),
  node('near', 'mqtt in', { topic: 'a/+', datatype: 'utf8' }, ['to link']),
  node('far', 'mqtt in', { topic: 'c/+', datatype: 'utf8' }, ['log']),
  node('to link', 'link out', { links: ['from link'] }),
  node('from link', 'link in', {}, ['fail']),
  fn('fail', 'throw new Error("no");'),
  node('catch', 'catch', { scope: ['fail'] }, ['log']),

  inject('ask', {}, 'web'),
  node('web', 'http request', { url: 'http://example.test', method: 'GET' }, ['log']),
);

describe('a scenario with a focus', () => {
  const run = runnerFor(HOUSE);

  it('runs what its entries reach and what sets their context, and judges only the first', async () => {
    const result = await run([focus('button'), press('button')], {}, { coverage: 'goals' });
    assert.deepEqual(lines(result), ['notify 30 home', 'seen 30 home']);
    assert.deepEqual(result.errors, []);
    assert.deepEqual(nodesOf(result), ['boot', 'button', 'notify', 'read', 'seen', 'set limit']);
  });

  it('follows the broker, links and catch nodes', async () => {
    const result = await run([focus('publish'), press('publish')]);
    assert.deepEqual(lines(result), ['out publish', 'log publish']);
  });

  it('ignores a reply for a node outside it, and refuses an event for one', async () => {
    const reply = { time: 0, channel: 'web', control: { reply: { payload: 1 } } };
    assert.equal((await run([focus('button'), reply, press('button')])).trace.length, 2);
    await assert.rejects(run([focus('button'), press('ask')]), /ask is outside this scenario's focus/);
  });

  it('refuses a name that matches nothing', async () => {
    await assert.rejects(run([focus('buton')]), /scenario:1.*focus: the flow has no node .*"buton"/);
    await assert.rejects(run([settings({ debug: ['read'] })]), /no debug node .*"read"/);
  });

  it('gives a mutant the support that its edit calls for', async () => {
    const func = 'msg.payload = flow.get("other"); return msg;';
    const variant = { id: 'm', element: 'read', change: [{ node: 'read', path: ['func'], set: func }] };
    const result = await run([focus('button'), press('button')], {}, { variant });
    assert.deepEqual(lines(result), ['notify 7', 'seen 7']);
  });

  it('traces only the debug nodes that it lists, and still counts the others as reached', async () => {
    const own = (listed) => [settings({ focus: ['button'], debug: listed }), press('button')];
    assert.deepEqual(lines(await run(own(['seen']))), ['seen 30 home']);
    const muted = await run(own([]), {}, { coverage: 'goals' });
    assert.deepEqual(muted.trace, []);
    assert.ok(muted.reached.includes('node:seen'));
  });
});

describe('the entries of a flow', () => {
  it('say what each reaches, needs and waits for', async () => {
    const pool = openPool({ subject: subjectOf(HOUSE), concurrency: 1 });
    const entries = await pool.ask('entries').finally(() => pool.close());
    const named = Object.fromEntries((entries ?? []).map((entry) => [entry.channel, entry]));
    assert.deepEqual(Object.keys(named), ['button', 'boot', 'tick', 'publish', 'near', 'far', 'ask']);
    assert.deepEqual(named.button, {
      element: 'button',
      channel: 'button',
      reaches: ['button', 'read', 'notify', 'seen'],
      supports: ['set limit', 'boot', 'starter'],
      related: ['boot'],
      durations: [],
    });
    assert.deepEqual([named.tick?.startsItself, named.tick?.durations], [true, [400]]);
  });
});

describe('a focus on a random flow', () => {
  const random = seededRandom(19);
  const pick = (items) => items[Math.floor(random() * items.length)];
  const key = () => `"${pick(['a', 'b', 'c', 'd', 'e', 'f'])}"`;
  const scope = () => pick(['flow', 'global']);
  const code = (func) => ['function', { func }];
  const KINDS = [
    () => code(`${scope()}.set(${key()}, String(msg.payload).slice(-20)); return msg;`),
    () => code(`msg.payload += "/" + ${scope()}.get(${key()}); return msg;`),
    () => code('context.set("n", (context.get("n") || 0) + 1); msg.payload += context.get("n"); return msg;'),
    () => ['change', { rules: [{ t: 'set', p: JSON.parse(key()), pt: scope(), to: 'payload', tot: 'msg' }] }],
    () => [
      'change',
      {
        rules: [
          { t: 'set', p: 'payload', pt: 'msg', to: `payload & $${scope()}Context(${key()})`, tot: 'jsonata' },
        ],
      },
    ],
    () => ['template', { template: `{{payload}}{{${scope()}.${JSON.parse(key())}}}`, field: 'payload' }],
    () => ['rbe', { func: 'rbe', property: 'payload' }],
    () => ['join', { mode: 'custom', build: 'string', joiner: '+', count: '2' }],
    () => ['delay', { pauseType: 'delay', timeout: '7', timeoutUnits: 'milliseconds' }],
  ];
  const COUNT = 48;
  const later = (index) => `n${index + 1 + Math.floor(random() * Math.min(12, COUNT - index))}`;
  const workers = Array.from({ length: COUNT }, (_, index) => {
    const [type, own] = pick(KINDS)();
    return node(`n${index}`, type, own, [`d${index}`, ...(random() < 0.7 ? [later(index)] : [])]);
  });
  const anywhere = () => pick(workers).id;
  // No two sources ever send in the same instant.
  const timers = [0.1, 0.23, 0.37].map((onceDelay, index) =>
    inject(`t${index}`, { once: true, onceDelay, repeat: index === 0 ? '' : '1' }, anywhere()),
  );
  const buttons = Array.from({ length: 12 }, (_, index) => inject(`b${index}`, {}, anywhere()));
  const flow = flowOf(
    workers,
    workers.map((_, index) => debug(`d${index}`)),
    timers,
    buttons,
  );
  const downstream = (ids) => {
    const found = new Set(ids);
    for (const id of found)
      for (const next of flow.find((one) => one.id === id)?.wires?.flat() ?? []) found.add(next);
    return found;
  };
  const run = runnerFor(flow);

  it('gives the lines of a whole run in which the other buttons are not pressed', async () => {
    const shared = downstream(timers.map(({ id }) => id));
    let compared = 0;
    for (let round = 0; round < 30; round += 1) {
      const entries = [...new Set([pick(buttons).id, pick(buttons).id])];
      const presses = [600, 1600, 1800, 2600].map((time) => press(pick(entries), time));
      const script = [...presses, { time: 3000 }];
      const reached = downstream(entries);
      // On an output that the timers share, the entries' own lines are those just after a press.
      const isOwn = ({ channel, time }) =>
        reached.has(channel) &&
        (!shared.has(channel) || presses.some((one) => time >= one.time && time < one.time + 100));
      const [whole, part] = [await run(script), await run([focus(...entries), ...script])];
      assert.deepEqual(part.trace.filter(isOwn), whole.trace.filter(isOwn), entries.join());
      assert.ok(part.trace.every(({ channel }) => reached.has(channel)));
      compared += part.trace.filter(isOwn).length;
    }
    assert.ok(compared > 100, `only ${compared} lines were compared`);
  });
});
