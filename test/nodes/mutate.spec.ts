import assert from 'node:assert/strict';
import actuator from '../../nodes/actuator/actuator';
import monitor from '../../nodes/monitor/monitor';
import mutate from '../../nodes/mutate/mutate';
import { deploy, helper, statusOf, until } from '../support/live-nodes';

// Whole campaigns need the real runtime around the node: see test/system/editor.spec.ts.
describe('the mutate node', () => {
  afterEach(() => helper.unload());
  const one = { name: 'one', text: '{"time": 0}' };
  const start = (settings) =>
    deploy(
      [mutate, monitor, actuator],
      [{ id: 'it', type: 'shakedown-mutate', wires: [['out']], ...settings }],
    );

  for (const [settings, cause] of [
    [{}, /there is no scenario/],
    [{ scenarios: [one, one] }, /two scenarios are called "one"/],
    [{ path: 'no-such-folder' }, /no-such-folder: no such file or folder/],
    [{ scenarios: [one], oracle: 'specification' }, /choose a monitor/],
    [{ scenarios: [one], until: 'soon' }, /"soon" is not a duration/],
    [{ scenarios: [one], time: 'later' }, /the time limit.*"later"/],
    [{ scenarios: [one], timezone: 'Mars/Olympus' }, /is not a time zone/],
    [{ scenarios: [one], concurrency: 0 }, /processes must be a whole number from 1/],
    [{ scenarios: [one], strategy: 'best' }, /"best" is not a strategy/],
    [{ scenarios: [one], budget: '120%' }, /from 0% to 100%/],
    [{ scenarios: [one], tab: 'Attic' }, /Attic/],
  ]) {
    it(`tells Catch ${cause.source}`, async () => {
      const got = await start(settings);
      helper.getNode('it').receive({});
      await until(() => got.errors.length === 1 && statusOf('it').fill === 'red');
      assert.match(got.errors[0], cause);
    });
  }

  it('refuses a second campaign, and cancels the first on msg.cancel', async () => {
    const got = await start({ scenarios: [one] });
    for (const msg of [{}, {}, { cancel: true }]) helper.getNode('it').receive(msg);
    await until(() => statusOf('it').text === 'status.cancelled');
    assert.deepEqual(got.out, []);
    assert.deepEqual(got.errors, ['Error: a campaign is already running; send msg.cancel to end it']);
  });
});
