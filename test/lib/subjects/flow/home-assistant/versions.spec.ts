import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../../support/flows';

const show = (id) => node(id, 'debug', { complete: 'true' });
const on = (result, channel) =>
  result.trace.filter((event) => event.channel === channel).map(({ data }) => data);
const event = (channel, data = {}, time = 0) => ({ time, channel, data });

describe('Home Assistant nodes of old and new versions', () => {
  const states = (time, states) => ({ time, control: { states } });
  const payload = [{ property: 'payload', propertyType: 'msg', value: '', valueType: 'entityState' }];
  const sink = (id) => node(id, 'debug');
  const seen = ({ trace }) => trace.map(({ time, channel, data }) => `${time} ${channel} ${data.payload}`);
  const branches = [['yes'], ['no']];
  const ha = (id, type, settings, wires = branches) =>
    node(id, type, { server: 'ha', version: 1, ...settings }, ...wires);
  const run = runnerFor(
    flowOf(
      { id: 'ha', type: 'server', name: 'My Home' },
      ha('door', 'server-state-changed', {
        version: 6,
        entities: { entity: ['cover.door'], substring: [], regex: [] },
        ifState: 'open',
        for: '2',
        forUnits: 'seconds',
        outputProperties: payload,
      }),
      ha('old', 'server-state-changed', {
        entityidfilter: 'sensor.temp',
        entityidfiltertype: 'substring',
        state_type: 'num',
        haltifstate: '20',
        halt_if_type: 'num',
        halt_if_compare: 'gt',
      }),
      ha('dark', 'api-current-state', {
        entity_id: 'sun.{{topic}}',
        version: 3,
        halt_if: 'down',
        for: 1,
        forUnits: 'seconds',
      }),
      ha('wait', 'ha-wait-until', {
        entityId: 'lock.a',
        entityIdFilterType: 'exact',
        checkCurrentState: false,
        entityLocationType: 'none',
        property: 'state',
        comparator: 'is',
        value: 'locked',
        valueType: 'str',
        timeout: 5,
        timeoutUnits: 'seconds',
      }),
      ha('rule', 'trigger-state', {
        entityid: 'switch.a',
        entityidfiltertype: 'exact',
        constraints: [
          {
            targetType: 'entity_id',
            targetValue: 'person.b',
            propertyType: 'current_state',
            propertyValue: 'new_state.state',
            comparatorType: 'is',
            comparatorValue: 'home',
            comparatorValueDatatype: 'str',
          },
        ],
      }),
      ha('poll', 'poll-state', {
        entity_id: 'sensor.p',
        updateinterval: '60',
        updateIntervalUnits: 'seconds',
      }),
      ha('tap', 'server-events', { version: 3, eventType: 'tap', eventData: '{"n":2}' }, [['out']]),
      ha(
        'call',
        'api-call-service',
        {
          version: 7,
          action: 'light.turn_{{topic}}',
          entityId: ['light.a'],
          data: '{"level": $number($entities("sensor.lux").state) * 2}',
          dataType: 'jsonata',
        },
        [['yes']],
      ),
      ha(
        'old call',
        'api-call-service',
        {
          version: undefined,
          service_domain: 'notify',
          service: 'me',
          output_location_type: 'none',
          data: '{"entity_id":"a.b","message":"{{states.sensor.lux}}"}',
        },
        [],
      ),
      fn('read', 'return {payload: global.get("homeassistant").myHome.states["sensor.lux"].state}', ['yes']),
      sink('yes'),
      sink('no'),
      show('out'),
    ),
  );

  it('fires on changes after the start, branches, and waits out "for"', async () => {
    const result = await run([
      states(0, { 'cover.door': 'closed', 'sensor.temp_1': 30 }),
      states(1000, { 'cover.door': 'open', 'sensor.temp_1': 21 }),
      states(2000, { 'cover.door': 'closed', 'sensor.temp_1': 20 }),
      states(4000, { 'cover.door': 'open', 'sensor.temp_1': 20 }),
      { time: 9000 },
    ]);
    assert.deepEqual(seen(result).sort(), ['1000 yes 21', '2000 no 20', '2000 no closed', '6000 yes open']);
  });

  it('reads the current state, with its age, and warns of an entity that was never set', async () => {
    const ask = (time, topic) => event('dark', { topic }, time);
    const result = await run([
      states(0, { 'sun.a': 'down' }),
      ask(1000, 'a'),
      ask(1001, 'a'),
      ask(1002, 'b'),
    ]);
    assert.deepEqual(seen(result), ['1000 no down', '1001 yes down']);
    assert.match(result.warnings.join(), /sun\.b has no state/);
  });

  it('waits until a state comes, or the time is up', async () => {
    const result = await run([
      event('wait', { payload: 1 }),
      states(3000, { 'lock.a': 'locked' }),
      event('wait', { payload: 2 }, 4000),
      { time: 20_000 },
    ]);
    assert.deepEqual(seen(result), ['3000 yes 1', '9000 no 2']);
  });

  it('checks constraints on other entities, and polls', async () => {
    const result = await run([
      states(0, { 'person.b': 'away', 'sensor.p': 5 }),
      states(1, { 'switch.a': 'on' }),
      states(2, { 'person.b': 'home', 'switch.a': 'off' }),
      { time: 120_000 },
    ]);
    assert.deepEqual(seen(result), ['1 no on', '2 yes off', '60000 yes 5', '120000 yes 5']);
  });

  it('hears events that fit its filter', async () => {
    const result = await run([1, 2].map((n) => ({ time: 0, control: { event: 'tap', data: { n } } })));
    assert.deepEqual(
      result.payloads.map(({ event }) => event),
      [{ n: 2 }],
    );
  });

  it('traces service calls as they would be sent, and keeps the global up to date', async () => {
    const result = await run([
      states(0, { 'sensor.lux': 1 }),
      states(1, { 'sensor.lux': 4 }),
      event('call', { topic: 'on', payload: { data: { fade: 1 } } }, 1),
      event('old call', {}, 1),
      event('read', {}, 1),
    ]);
    assert.deepEqual(on(result, 'call'), [
      { domain: 'light', service: 'turn_on', target: { entity_id: 'light.a' }, data: { level: 8, fade: 1 } },
    ]);
    assert.deepEqual(on(result, 'old call'), [
      { domain: 'notify', service: 'me', target: { entity_id: 'a.b' }, data: { message: '4' } },
    ]);
    assert.deepEqual(
      on(result, 'yes').map((data) => data.payload),
      [{ data: { fade: 1 } }, '4'],
    );
  });

  it('refuses what is no entity id', () =>
    assert.rejects(run([states(0, { Hall: 'on' })]), /"Hall" is not an entity id/));
});
