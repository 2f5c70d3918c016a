import assert from 'node:assert/strict';
import { Follower } from '../../lib/subjects/graph/follower';
import graph from '../../nodes/graph/graph';
import { modelOf, SHOP, TURNSTILE } from '../lib/subjects/graph/support';
import { deploy, helper, loggedErrors, statusOf, until } from '../support/live-nodes';

const start = (settings) =>
  deploy(
    [graph],
    [
      {
        id: 'g',
        type: 'shakedown-graph',
        model: JSON.stringify(SHOP),
        wires: [['out'], ['second'], ['g']],
        ...settings,
      },
    ],
  );
const send = (...messages) =>
  messages.forEach((msg) => helper.getNode('g').receive(typeof msg === 'string' ? { payload: msg } : msg));

describe('the graph node', () => {
  afterEach(() => helper.unload());

  it('passes legal events on with their state, and flags the others without moving', async () => {
    const got = await start({ model: JSON.stringify(TURNSTILE) });
    send('coin', 'coin', { payload: Buffer.from('push\n') }, 'kick');
    await until(() => got.out.length + got.second.length === 4);
    assert.deepEqual(got.out[0].model, {
      event: 'coin',
      from: 'locked',
      state: 'open',
      output: 'open',
      final: false,
      allowed: ['push'],
      coverage: 33,
    });
    assert.equal(got.out[1].model.state, 'locked');
    assert.deepEqual(
      got.second.map(({ model }) => model.reason),
      [
        '"coin" cannot happen in "open"; expected "push"',
        '"kick" is not an event of the model; expected "coin", "push"',
      ],
    );
  });

  it('keeps to guards on its variables and on the message, and sends tests that do', async () => {
    const on = {
      pour: { guard: 'litres + event.amount <= 3', actions: "litres += event.amount; emit('valve')" },
    };
    const tank = {
      initial: 'open',
      context: { litres: 0 },
      examples: { pour: { amount: [2] } },
      states: { open: { on } },
    };
    const got = await start({ model: JSON.stringify(tank), interval: '' });
    send({ payload: 'pour', amount: 2 }, { payload: 'pour', amount: 2 }, 'pour', { cover: true });
    await until(() => got.out.length === 2);
    assert.deepEqual([got.out[0].model.variables, got.out[0].model.emitted], [{ litres: 2 }, ['valve']]);
    assert.deepEqual(
      got.second.map(({ model }) => model.reason),
      [
        '"pour" cannot happen in "open": it needs [litres + event.amount <= 3], and litres is 2',
        '"pour" cannot happen in "open": it has no amount, and litres is 2',
      ],
    );
    assert.deepEqual([got.out[1].amount, got.out[1].test.emitted], [2, ['valve']]);
  });

  it('follows each device by itself, and resets one or all', async () => {
    const got = await start({ key: 'topic' });
    const open = (topic) => ({ topic, payload: 'open' });
    send(open('a'), open('b'), { topic: 'a', reset: true }, open('a'), open('b'), { reset: true }, open('b'));
    await until(() => got.out.length + got.second.length === 5);
    assert.deepEqual(
      [got.out, got.second].map((messages) => messages.map(({ topic }) => topic).join('')),
      ['abab', 'b'],
    );
  });

  it('begins a new sequence after a final state only if told to', async () => {
    const got = await start({ restart: true });
    send('open', 'open', 'cancel', 'open');
    await until(() => got.out.length + got.second.length === 4);
    assert.deepEqual(
      got.out.map(({ model }) => model.from),
      ['[', 'open', '['],
    );
  });

  it('sends tests that cover its own model, in the property that it reads', async () => {
    const got = await start({ interval: '', property: 'payload.action', negative: true });
    send({ cover: true });
    await until(() => got.out.length + got.second.length === 22 && statusOf('g').text === '[ · 100%');
    assert.deepEqual(got.out[0].test, { name: 'cover-1', step: 1, legal: true, output: undefined });
    assert.ok(got.out.every(({ test }) => test.legal) && got.second.every(({ test }) => !test.legal));
  });

  it('tells Catch of a message with no event, and of a faulty model', async () => {
    let got = await start();
    send({}, { payload: { action: 'open' } });
    await until(() => got.errors.length === 2);
    assert.match(got.errors.join('\n'), /no msg\.payload.*\n.*msg\.payload is an object/);
    await helper.unload();
    got = await start({ model: '{"arcs": [["[", "a"], ["a", "]"], ["b", "a"]]}' });
    send('a');
    await until(() => got.errors.length === 1);
    assert.match(loggedErrors()[0], /model:1:35: the node "b" cannot be reached/);
  });

  it('keeps states and coverage by name, through an edit of the model', () => {
    const before = new Follower(modelOf(SHOP));
    for (const [device, event] of [
      ['a', 'open'],
      ['a', 'pay'],
      ['b', 'open'],
      ['b', 'cancel'],
    ])
      before.take(device, event);
    const after = new Follower(
      modelOf({ arcs: SHOP.arcs.filter((arc) => !arc.includes('cancel')).toReversed() }),
    );
    after.restore(JSON.parse(JSON.stringify(before.save())));
    assert.deepEqual(
      [after.model.states[after.stateOf('a')].name, after.stateOf('b'), after.arcs],
      ['pay', 0, 2],
    );
  });
});
