import assert from 'node:assert/strict';
import fs from 'node:fs';
import classModel from '../../nodes/class-model/class-model';
import { flowOf, node, runnerFor } from '../support/flows';
import { deploy, helper, loggedErrors, statusOf, until } from '../support/live-nodes';
import { fromRoot } from '../support/paths';

const MODEL = `model M
class Bin attributes level : Integer init = 0
operations
  report(level : Integer) begin self.level := level end pre neverSinks: level >= self.level
  room() : Integer = 100 - level
  jam() begin while true do self.level := 1 - self.level end end
constraints inv inRange: level <= 100 end`;

const start = (settings = {}, module = classModel) =>
  deploy(
    [module],
    [
      {
        id: 'model',
        type: 'shakedown-class-model',
        model: MODEL,
        setup: '!create a : Bin',
        wires: [['out'], ['second']],
        ...settings,
      },
    ],
  );
const send = (...messages) => messages.forEach((msg) => helper.getNode('model').receive(msg));
const report = (level) => ({ topic: 'Bin.report', payload: { self: 'a', level } });

describe('the class-model node', () => {
  afterEach(() => helper.unload());

  it('rejects a message that would break a constraint, names that, and leaves the state as it was', async () => {
    const got = await start();
    send(
      { ...report(40), kept: 1 },
      report(130),
      report(10),
      { topic: 'Bin.room', payload: '{"self": "a"}' },
      report('much'),
    );
    await until(() => got.second.length === 3);
    assert.deepEqual(
      got.out.map(({ model }) => model),
      [
        { object: 'a', class: 'Bin', attributes: { level: 40 } },
        { object: 'a', class: 'Bin', attributes: { level: 40 }, result: 60 },
      ],
    );
    assert.deepEqual([got.out[0].kept, got.out[0].payload], [1, report(40).payload]);
    assert.deepEqual(
      got.second.map(({ rejection }) => rejection.constraint),
      ['Bin::inRange', 'Bin::report::neverSinks', undefined],
    );
    assert.equal(got.second[0].rejection.reason, 'the invariant Bin::inRange is broken by a');
    assert.deepEqual(got.errors, []);
  });

  it("takes bare values from devices' own topics, up to its limit, and starts again on reset", async () => {
    const got = await start({
      setup: '',
      operation: 'Bin.report',
      operationType: 'str',
      object: 'topic',
      objectType: 'msg',
      createMissing: true,
      maxObjects: 2,
    });
    const reading = (topic, payload) => ({ topic, payload });
    send(
      reading('bins/1', 101),
      reading('bins/2', '5'),
      reading('bins/3', Buffer.from('7')),
      reading('bins/4', 1),
      { reset: true },
      reading('bins/2', 0),
    );
    await until(() => got.out.length === 3);
    assert.deepEqual(
      got.out.map(({ model }) => [model.object, model.attributes.level]),
      [
        ['bins/2', 5],
        ['bins/3', 7],
        ['bins/2', 0],
      ],
    );
    assert.match(got.second[1].rejection.reason, /2 objects, which is the limit/);
    await until(() => statusOf('model').fill === 'green');
  });

  it('sends an unknown or endless operation to Catch, and goes on unchanged', async () => {
    const got = await start();
    send({ topic: 'Bin.jam' }, { topic: 'Bin.report(1); destroy a' }, { payload: 1 }, { topic: 'Bin.get' });
    await until(() => got.out.length === 1 && got.errors.length === 3);
    assert.deepEqual(got.out[0].model.attributes, { level: 0 });
    for (const [at, message] of [
      /Bin\.jam was stopped and undone/,
      /Bin has no operation/,
      /msg\.topic must name an operation/,
    ].entries())
      assert.match(got.errors[at], message);
  });

  it('does what the example in its help says', async () => {
    const help = fs.readFileSync(fromRoot('nodes/class-model/locales/en-US/class-model.html'), 'utf8');
    const [, model, topic, payload] =
      /```\n([^`]+)```\s+With this model, the topic `(.+?)` and the payload `(.+?)`/.exec(help);
    const got = await start({ model, setup: '' });
    send(
      { topic, payload },
      { topic, payload: payload.replace('120', '60') },
      { topic, payload: { self: 'market', level: 70 } },
    );
    await until(() => got.out.length === 2);
    assert.deepEqual(
      got.second.map(({ rejection }) => rejection.constraint),
      ['Bin::inRange'],
    );
  });

  it('refuses a first state that breaks the model', async () => {
    await start({ setup: '!create a : Bin\n!a.level := 101' });
    assert.match(
      loggedErrors().join(),
      /first state:2: at the end, the invariant Bin::inRange is broken by a/,
    );
  });
});

describe('the class-model node, keeping its objects', () => {
  afterEach(() => helper.unload());
  const room = { topic: 'Bin.room', payload: { self: 'a' } };

  describe('in a headless run', () => {
    const bins = (id, settings) =>
      node(id, 'shakedown-class-model', { model: MODEL, ...settings }, ['results'], []);
    const crowd = '!create a : Bin\n!for i in Sequence{1..2500} do new Bin end';
    const run = runnerFor(
      flowOf(
        bins('keeps', { setup: crowd }),
        bins('forgets', { setup: '!create a : Bin', keep: false }),
        node('results', 'debug', { complete: 'true' }),
      ),
    );
    const roomAfter = async (channel, ...messages) => {
      const { trace, errors } = await run([
        ...messages.map((data) => ({ time: 0, channel, data })),
        { time: 10, control: { restart: true } },
        { time: 20, channel, data: room },
      ]);
      assert.deepEqual(errors, []);
      return trace.at(-1).data.model.result;
    };

    it('has them after a restart unless "keep" is off, and not after a reset', async () => {
      assert.equal(await roomAfter('keeps', report(40), report(130)), 60);
      assert.equal(await roomAfter('keeps', report(40), { reset: true }), 100);
      assert.equal(await roomAfter('forgets', report(40)), 100);
    });
  });
});
