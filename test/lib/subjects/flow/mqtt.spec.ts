import assert from 'node:assert/strict';
import { topicMatches } from '../../../../lib/base/mqtt/topic';
import { flowOf, node, runnerFor } from '../../../support/flows';

const mqttIn = (id, topic, settings, target = 'out') =>
  node(id, 'mqtt in', { topic, broker: 'home', datatype: 'auto-detect', ...settings }, [target]);
const publish = (topic, payload, more = {}) => ({ time: 0, data: { topic, payload, ...more } });

describe('the mock MQTT broker', () => {
  const run = runnerFor(
    flowOf(
      { id: 'home', type: 'mqtt-broker', broker: 'home.invalid', port: '1883' },
      { id: 'cloud', type: 'mqtt-broker', broker: 'cloud.invalid', port: '1883' },
      node('out', 'debug'),
      mqttIn('rooms', 'room/+/temp'),
      mqttIn('strict', 'json', { datatype: 'json' }),
      mqttIn('dynamic', '', { inputs: 1 }),
      mqttIn('bridged', 'bridge/#', {}, 'bridge'),
      mqttIn('orphan', 'orphan', { broker: 'left behind' }),
      node('bridge', 'mqtt out', { broker: 'cloud' }),
      node('publish', 'mqtt out', { broker: 'home' }),
    ),
  );

  it("carries the flow's own messages back to it, and traces the payload as given", async () => {
    const data = { topic: 'room/hall/temp', payload: { celsius: 20 } };
    const { trace } = await run([{ time: 0, channel: 'publish', data: { ...data, ignored: true } }]);
    assert.deepEqual(trace, [
      { time: 0, channel: 'publish', data },
      { time: 0, channel: 'out', data },
    ]);
  });

  it('hands a late subscriber the last retained message, unless it was cleared', async () => {
    const { payloads } = await run([
      publish('kept/a', 'old', { retain: true }),
      publish('kept/a', 'new', { retain: true }),
      publish('kept/b', 'gone', { retain: true }),
      publish('kept/b', '', { retain: true }),
      publish('kept/c', 'passing'),
      { time: 1, channel: 'dynamic', data: { action: 'subscribe', topic: 'kept/#' } },
    ]);
    assert.deepEqual(payloads, ['new']);
  });

  it('keeps two brokers apart', async () => {
    const { trace, failures } = await run([publish('bridge/x', 1)]);
    assert.deepEqual([trace.map(({ channel }) => channel), failures], [['bridge'], []]);
  });

  it("raises the real node's error for a payload that it cannot convert", async () => {
    const { trace, errors } = await run([publish('json', '{oops')]);
    assert.deepEqual(trace, []);
    assert.match(errors[0].message, /parse JSON/);
  });

  it('publishes nothing without a valid topic', async () => {
    const { trace, warnings } = await run([{ time: 0, channel: 'publish', data: { payload: 1 } }]);
    assert.deepEqual(trace, []);
    assert.match(warnings.join(), /Tab › publish: Invalid topic/);
  });

  it('supplies a broker that an export left behind', async () => {
    assert.deepEqual((await run([publish('orphan', '5')])).payloads, [5]);
  });

  it('warns of a message that nobody hears', async () => {
    assert.deepEqual((await run([publish('typo', 1)])).warnings, ['no MQTT node is subscribed to "typo"']);
  });

  it('matches topics as the examples of the MQTT 5 standard say', () => {
    const matching = [
      ['sport/#', 'sport'],
      ['sport/tennis/+', 'sport/tennis/player1'],
      ['sport/+', 'sport/'],
      ['+/+', '/finance'],
      ['$SYS/#', '$SYS/x'],
    ];
    const others = [
      ['sport/+', 'sport'],
      ['+', '/finance'],
      ['#', '$SYS/x'],
      ['sport/tennis/+', 'sport/tennis/player1/ranking'],
    ];
    for (const [filter, topic] of matching) assert.ok(topicMatches(filter, topic), filter);
    for (const [filter, topic] of others) assert.ok(!topicMatches(filter, topic), filter);
  });
});
