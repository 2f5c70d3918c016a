import assert from 'node:assert/strict';
import { startMonitor } from '../../monitor';
import { flowOf, fn, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { until } from '../support/processes';

describe('a watching probe in a stock Node-RED', () => {
  const token = 'a-token-that-is-long-enough';
  let red, service;
  before(async () => {
    const text = "safe matches {value:v, node:'pump'} with v < 100; Main = safe*;";
    service = await startMonitor({ specifications: [{ name: 'main', text }], port: 0, token });
    red = await startLiveRed();
  });
  after(async () => {
    await red?.script.stop();
    await service?.close();
  });

  async function deploy(pumpName, type) {
    const guard = { monitor: 'm', event: 'command', watch: 'received', scope: ['p', 'spare'], block: true };
    const flow = flowOf(
      { id: 'm', type: 'shakedown-monitor', mode: 'external', url: service.url, credentials: { token } },
      node('press', 'inject', { props: [] }, ['commands']),
      fn('commands', 'return [[1, 250, 2].map((payload) => ({ payload }))];', ['p']),
      { ...fn('p', 'node.log(`pumped ${msg.payload}`);'), name: pumpName },
      fn('spare', ''),
      node('guard', 'shakedown-probe', guard, [], ['alarm']),
      fn('alarm', 'node.log(`refused ${msg.payload.event.value} at ${msg.payload.event.node}`);'),
    );
    const starts = () => red.script.output.split('Started ').length;
    const before = starts();
    await red.post('/flows', flow, { 'node-red-deployment-type': type });
    await until(() => starts() > before);
  }
  const said = () => red.script.output.match(/(?<=\] )(pumped|refused) .*/g) ?? [];

  it('guards a node by a service with a token, and follows a deploy of that node alone', async () => {
    await deploy('pump', 'full');
    await red.post('/inject/press');
    await until(() => said().length === 3);
    assert.deepEqual(said().sort(), ['pumped 1', 'pumped 2', 'refused 250 at pump']);
    assert.ok(!red.read('flows.json').includes(token));

    await deploy('valve', 'nodes');
    await red.post('/inject/press');
    await until(() => said().length === 6);
    assert.deepEqual(said().slice(3), ['refused 1 at valve', 'refused 250 at valve', 'refused 2 at valve']);
  });
});
