import assert from 'node:assert/strict';
import adaptiveTest from '../../nodes/adaptive-test/adaptive-test';
import { DIFFUSION } from '../support/adaptive';
import { flowOf, node, runnerFor } from '../support/flows';
import { deploy, helper, payloads, statusOf, until } from '../support/live-nodes';

const TYPE = 'shakedown-adaptive-test';
const tests = JSON.stringify([DIFFUSION]);
const reading = (seconds, utility = 1) => ({ topic: 'rdm', site: 'north', payload: { seconds, utility } });

describe('the adaptive-test node', () => {
  afterEach(() => helper.unload());

  async function start(settings = {}, module = adaptiveTest) {
    const got = await deploy(
      [module],
      [
        { id: 'it', type: TYPE, tests, ...settings, wires: [['out'], ['second'], ['third']] },
        { id: 'third', type: 'helper' },
      ],
    );
    got.third = [];
    helper.getNode('third').on('input', (msg) => got.third.push(msg));
    return { got, send: (...messages) => messages.forEach((msg) => helper.getNode('it').receive(msg)) };
  }

  it('sends results, faults and adaptations, each with its cause', async () => {
    const { got, send } = await start();
    send(reading(12), reading(12), reading(4, 0));
    await until(() => got.second.length === 1);
    assert.deepEqual(
      got.out.map(({ topic, site, payload }) => [topic, site, payload.passed]),
      [false, true, false].map((passed) => ['diffusion', 'north', passed]),
    );
    assert.match(
      got.second[0].reason,
      /^diffusion: the test failed and its utility is violated \(4; bounds /,
    );
    assert.deepEqual(got.second[0].reading, { topic: 'rdm', payload: { seconds: 4, utility: 0 } });
    assert.deepEqual(
      payloads(got.third).map(({ cause, measured, from }) => [cause, measured, from.upper]),
      [['false-alarm', 12, 10]],
    );
    await until(() => statusOf('it').fill === 'red');
    send(reading(10));
    await until(() => statusOf('it').fill !== 'red');
    assert.deepEqual([statusOf('it').fill, statusOf('it').text], ['yellow', 'status.faults']);
  });

  it('freezes, resumes and resets by message, in order with the readings', async () => {
    const { got, send } = await start();
    send(
      { freeze: true },
      reading(12),
      reading(12),
      { freeze: 'false' },
      reading(12),
      reading(12),
      { reset: 'diffusion' },
      reading(12, 0),
    );
    send({ reset: 'other' }, { freeze: 'a bit' });
    await until(() => got.errors.length === 2);
    assert.deepEqual(
      payloads(got.out).map(({ passed }) => passed),
      [false, false, false, true, false],
    );
    assert.deepEqual(
      payloads(got.third).map(({ cause }) => cause),
      ['false-alarm', 'reset'],
    );
    assert.deepEqual(
      got.errors.map((text) => text.replace(/^Error: /, '')),
      ['no test is called "other"', 'msg.freeze must be true or false'],
    );
  });

  it('says where its tests are wrong, and fails each message', async () => {
    const { got, send } = await start({ tests: 'tests:\n  - { measure: a, lower: x }' });
    send(reading(8));
    await until(() => got.errors.length === 1);
    assert.match(got.errors[0], /tests:2:19: "lower" must be a number/);
  });

  it('goes on judging, and writes nothing over stored state that it cannot read', async () => {
    const withNewerState = (RED) => {
      const createNode = (it, saved) => {
        RED.nodes.createNode(it, saved);
        it.context().flow.set('adaptive_it', { version: 2 });
      };
      adaptiveTest({ ...RED, nodes: { ...RED.nodes, createNode } });
    };
    const { got, send } = await start({}, withNewerState);
    send(reading(12));
    await until(() => got.out.length === 1);
    assert.match(got.errors.join(), /newer Shakedown.*until it is reset/);
    await helper.getNode('it').close();
    assert.deepEqual(helper.getNode('it').context().flow.get('adaptive_it'), { version: 2 });
  });

  it('reads a payload of JSON text or bytes, as MQTT gives it', async () => {
    const { got, send } = await start();
    const text = '{"seconds": 8, "utility": 1}';
    send({ payload: text }, { payload: Buffer.from(text) });
    await until(() => got.out.length === 2);
    assert.deepEqual(
      payloads(got.out).map(({ measured, passed }) => [measured, passed]),
      [
        [8, true],
        [8, true],
      ],
    );
  });
});

describe('the adaptive-test node in a headless run', () => {
  const run = runnerFor(flowOf(node('it', TYPE, { tests }, ['results'], [], []), node('results', 'debug')));

  it('keeps its bounds over a restart, and not from one run to the next', async () => {
    const at = (time) => ({ time, channel: 'it', data: reading(12) });
    for (let repeat = 0; repeat < 2; repeat++) {
      const { payloads: results, errors } = await run([
        at(0),
        { time: 10, control: { restart: true } },
        at(20),
      ]);
      assert.deepEqual([results.map(({ passed }) => passed), errors], [[false, true], []]);
    }
  });
});
