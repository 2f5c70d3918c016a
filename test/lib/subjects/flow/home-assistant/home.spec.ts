import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../../support/flows';
import { entities, entityConfig, ha, input, SERVER, sets, states } from '../../../../support/home-assistant';

const OUT = [['yes'], ['no']];
const act = (id, action, settings = {}) => ha(id, 'api-call-service', { action, ...settings }, ['yes']);
const changed = (id, settings = {}, wires = OUT) =>
  ha(id, 'server-state-changed', { ...entities(`sensor.${id}`), ...settings }, ...wires);
const heard = (id, eventType, target = 'yes') => ha(id, 'server-events', { eventType }, [target]);
const own = (id, type, settings, wires = OUT) =>
  ha(id, type, { server: undefined, entityConfig: `my ${id}`, ...settings }, ...wires);
const rule = (property, value, condition = 'state_object') => ({
  condition,
  property,
  logic: 'is',
  value,
  valueType: 'str',
});

const FLOW = flowOf(
  SERVER,
  act('call', 'light.turn_on', { entityId: ['light.a', 'light.b'] }),
  act('any', 'a.b'),
  act('indexed', 'a.b', { data: '{"m":"{{states.sensor.a.attributes.list[1]}}"}' }),
  act('forecast', 'weather.get_forecasts', sets({ payload: 'results' })),
  ha('read', 'api-current-state', { entity_id: '{{topic}}', ...sets({ payload: 'entity' }) }, ...OUT),
  ha(
    'compare',
    'api-current-state',
    { entity_id: 'sensor.a', halt_if: 'attributes.list[1]', halt_if_type: 'entity' },
    ...OUT,
  ),
  ha('lit', 'api-current-state', { entity_id: 'light.t', halt_if: 'on' }, ['off'], ['on']),
  ...['on', 'off'].map((id) =>
    ha(id, 'api-call-service', { action: `light.turn_${id}`, entityId: ['light.t'] }, []),
  ),
  changed('lamp', entities('light.t'), [['lamp is']]),
  changed('whole', sets({ payload: 'entity' })),
  changed('aged', { for: '2', ...sets({ payload: 'entity' }) }),
  changed('truthy', { for: '2', ifStateType: 'habool', ifStateOperator: 'includes' }),
  heard('client', 'home_assistant_client', 'start'),
  heard('bell', 'door_front'),
  heard('timer', 'timer.finished', 'no'),
  ha('fire', 'ha-fire-event', { event: 'door_{{payload}}', data: '{"n":1}' }, []),
  ha('count', 'ha-get-entities', { rules: [rule('state', 'on')] }, ['yes']),
  ha('in hall', 'ha-get-entities', { rules: [rule('name', 'Hall', 'area_registry')] }, ['yes']),
  ha(
    'constrained',
    'trigger-state',
    {
      ...entities('sensor.constrained'),
      constraints: [
        {
          targetType: 'this_entity',
          propertyType: 'property',
          propertyValue: 'new_state.attributes.list[0]',
          comparatorType: 'is',
          comparatorValue: 'x',
          comparatorValueDatatype: 'str',
        },
      ],
    },
    ...OUT,
  ),
  ha('wait', 'ha-wait-until', { ...entities('sensor.{{topic}}'), timeout: '5' }, ...OUT),
  node('waited', 'complete', { scope: ['wait'] }, ['complete']),
  ha('render', 'api-render-template', {}, ['yes']),
  ha(
    'history',
    'api-get-history',
    {
      ...{
        entityId: 'sensor.a',
        entityIdType: 'equals',
        useRelativeTime: true,
        relativeTime: '10s',
        flatten: true,
      },
      ...{
        startDate: '',
        endDate: '',
        outputType: 'array',
        outputLocationType: 'msg',
        outputLocation: 'payload',
      },
    },
    ['yes'],
  ),
  ha(
    'api',
    'ha-api',
    {
      protocol: 'http',
      method: 'get',
      path: '{{{topic}}}',
      data: '',
      dataType: 'json',
      responseType: 'json',
      ...sets({ payload: 'results' }),
    },
    ['yes'],
  ),
  ha(
    'alarm',
    'ha-time',
    {
      entityId: 'input_datetime.alarm',
      property: '',
      offset: '0',
      offsetType: 'num',
      offsetUnits: 'minutes',
      ...sets({ payload: 'entityState' }),
    },
    ['yes'],
  ),
  ha('hook', 'ha-webhook', { webhookId: 'h', ...sets({ payload: 'data' }) }, ['yes']),
  ha('tag', 'ha-tag', { tags: ['t'], devices: [], ...sets({ payload: 'triggerId' }) }, ['yes']),
  ha(
    'calendar',
    'ha-events-calendar',
    {
      entityId: 'calendar.a',
      eventType: 'start',
      offset: '0',
      offsetType: 'num',
      offsetUnits: 'minutes',
      ...sets({ payload: 'calendarItem' }),
    },
    ['yes'],
  ),
  ['sensor', 'switch', 'button'].map((type) => entityConfig(`my ${type}`, type)),
  own(
    'sensor',
    'ha-sensor',
    { state: 'payload * 2', stateType: 'jsonata', attributes: [], inputOverride: 'block' },
    [[]],
  ),
  own('switch', 'ha-switch', { inputs: 1, enableInput: true }),
  own('button', 'ha-button', sets({ payload: 'triggerId' })),
  { id: 'room', type: 'subflow', name: 'Room', in: [], out: [] },
  { ...ha('inner', 'api-call-service', { action: 'a.b' }, []), z: 'room' },
  ['one', 'two'].map((id) => node(id, 'subflow:room')),
  node('errors', 'catch', {}, ['reason']),
  fn('reason', 'return { payload: msg.error.message };', ['caught']),
  ['yes', 'no', 'caught', 'start', 'complete', 'lamp is'].map((id) => node(id, 'debug')),
);

describe('the Home Assistant in memory', () => {
  const run = runnerFor(FLOW);
  const on = ({ trace }, name) => trace.filter(({ channel }) => channel === name).map(({ data }) => data);
  const payloads = (result, name = 'yes') => on(result, name).map(({ payload }) => payload);
  const timed = ({ trace }, ...names) =>
    trace.filter(({ channel }) => names.includes(channel)).map(({ time, channel }) => `${time} ${channel}`);
  const call = (time, action, entity_id, data = {}) =>
    input(time, 'any', { payload: { action, target: { entity_id }, data } });
  const list = states(0, { 'sensor.a': { state: 7, attributes: { list: ['x', '7'] } } });

  describe('runs the real nodes, which', () => {
    it('take an index in templates, operands and constraints', async () => {
      const change = states(3, { 'sensor.constrained': { state: 'on', attributes: { list: ['x'] } } });
      const result = await run([list, input(1, 'indexed'), input(2, 'compare'), change]);
      assert.deepEqual(on(result, 'indexed')[0].data, { m: '7' });
      assert.deepEqual(timed(result, 'yes', 'no'), ['1 yes', '2 yes', '3 yes']);
    });

    it('merge target lists by item, and refuse a bad action or target', async () => {
      const overrides = [{ target: { entity_id: ['light.x'] } }, { action: null }, { target: 21.5 }];
      const result = await run(overrides.map((payload) => input(0, 'call', { payload })));
      assert.deepEqual(
        on(result, 'call').map(({ target }) => target.entity_id),
        [['light.x', 'light.b']],
      );
      assert.equal(on(result, 'caught').length, 2);
    });

    it('tell of the connection at start-up', async () => {
      assert.deepEqual(payloads(await run([]), 'start'), [
        'states_loaded',
        'running',
        'services_loaded',
        'ready',
      ]);
    });

    it('hear their own events, whose names are templates', async () => {
      const result = await run([input(500, 'fire', { payload: 'front' })]);
      assert.deepEqual(on(result, 'fire'), [{ event: 'door_front', data: { n: 1 } }]);
      const [{ event, origin, time_fired, context }] = payloads(result);
      assert.deepEqual(
        [event, origin, time_fired, context.user_id],
        [{ n: 1 }, 'LOCAL', '2024-01-01T00:00:00.500Z', null],
      );
    });

    it('pass entities on whole, with their context and age', async () => {
      const byAnn = { state: 'on', context: { user_id: 'ann' } };
      const result = await run([
        states(1000, { 'sensor.whole': byAnn, 'sensor.aged': 'on' }),
        { time: 4000 },
      ]);
      const [whole, aged] = payloads(result);
      assert.deepEqual(
        [whole.context.user_id, whole.last_reported, aged.timeSinceChangedMs],
        ['ann', '2024-01-01T00:00:01.000Z', 2000],
      );
    });

    it('wait before the false output of a boolean list too', async () => {
      assert.deepEqual(timed(await run([states(1000, { 'sensor.truthy': 'off' }), { time: 4000 }]), 'no'), [
        '3000 no',
      ]);
    });

    it('complete when a wait ends, and keep the first rendering of its entity', async () => {
      const result = await run([
        input(1, 'wait', { topic: 'a' }),
        states(2, { 'sensor.a': 'on' }),
        input(3, 'wait', { topic: 'b' }),
        states(4, { 'sensor.a': 'off' }),
        states(5, { 'sensor.a': 'on' }),
      ]);
      assert.deepEqual(timed(result, 'yes', 'complete'), ['2 yes', '2 complete', '5 yes', '5 complete']);
    });

    it('raise a missing entity to Catch nodes, unless a recording sends in their place', async () => {
      const ask = input(1, 'read', { topic: 'sensor.none' });
      for (const before of [[], [list]]) {
        const result = await run([...before, ask]);
        assert.match(payloads(result, 'caught').join(), /not be found.*sensor\.none/);
        assert.match(result.warnings.join(), /sensor\.none has no state/);
      }
      const recorded = await run([ask, { time: 1, channel: 'read', control: { send: { payload: 'on' } } }]);
      assert.deepEqual([payloads(recorded), payloads(recorded, 'caught')], [['on'], []]);
    });

    it('count entities, by state and by area', async () => {
      const given = { 'light.a': { state: 'on', area: 'Hall' }, 'light.b': 'on', 'switch.my_switch': 'off' };
      assert.deepEqual(
        payloads(await run([states(0, given), input(1, 'count'), input(2, 'in hall')])),
        [2, 1],
      );
    });

    it('get history, templates and REST answers from the states', async () => {
      const result = await run([
        ...[0, 5, 15].map((second) => states(1000 * second, { 'sensor.a': second })),
        input(20_000, 'history'),
        input(20_000, 'render', { template: '{{ states("sensor.a") | int + 1 }}' }),
        input(20_000, 'api', { topic: '/api/states/sensor.a' }),
      ]);
      const [history, text, entity] = payloads(result);
      assert.deepEqual(
        history.map(({ state, last_changed }) => `${state} ${last_changed.slice(17)}`),
        ['5 10.000Z', '15 15.000Z'],
      );
      assert.deepEqual([text, entity.state], ['16', '15']);
    });

    it('fail the test where only the scenario can answer', async () => {
      for (const ask of [
        input(1, 'render', { template: '{{ distance("a.b") }}' }),
        input(1, 'api', { topic: 'logbook' }),
      ]) {
        assert.match((await run([ask])).unchecked.join(), /cannot answer this request/);
        const reply = { time: 0, channel: ask.channel, control: { reply: { payload: 3 } } };
        assert.deepEqual(payloads(await run([reply, ask])), [3]);
      }
    });

    it("take a service's scripted response or error", async () => {
      const script = (control) => ({ time: 0, channel: 'forecast', control: { ...control, once: true } });
      const ask = input(1, 'forecast');
      const result = await run([
        script({ reply: { results: { rain: 4 } } }),
        script({ error: 'down' }),
        ask,
        ask,
      ]);
      assert.deepEqual(
        [payloads(result), payloads(result, 'caught')],
        [[{ rain: 4 }], ['HomeAssistantError: down']],
      );
    });

    it('start at times, calendar events, webhooks and tags', async () => {
      const meeting = { message: 'Bins', start_time: '2024-01-01 00:02:00', end_time: '2024-01-01 00:03:00' };
      const result = await run([
        states(0, {
          'input_datetime.alarm': '00:01:00',
          'calendar.a': { state: 'off', attributes: meeting },
        }),
        { time: 1, control: { event: 'webhook', data: { webhook_id: 'h', payload: 'hello' } } },
        { time: 2, control: { event: 'tag_scanned', data: { tag_id: 't' } } },
        { time: 200_000 },
      ]);
      assert.deepEqual(timed(result, 'yes'), ['1 yes', '2 yes', '60000 yes', '120000 yes']);
      assert.deepEqual(
        payloads(result).map((payload) => payload.summary ?? payload),
        ['hello', 't', '00:01:00', 'Bins'],
      );
    });

    it('make entities of their own', async () => {
      const result = await run([
        states(0, { 'switch.my_switch': 'off' }),
        input(1, 'sensor', { payload: 4 }),
        input(2, 'read', { topic: 'sensor.my_sensor' }),
        input(3, 'switch'),
        states(4, { 'switch.my_switch': 'on', 'button.my_button': 'pressed' }),
        input(5, 'switch'),
      ]);
      assert.deepEqual(on(result, 'sensor'), [{ state: 8, attributes: {} }]);
      assert.equal(payloads(result)[0].state, '8');
      assert.deepEqual(timed(result, 'yes', 'no', 'switch'), ['2 yes', '3 no', '4 yes', '5 yes']);
    });

    it('call once for each instance of a subflow', async () => {
      assert.equal(on(await run([input(1, 'inner')]), 'inner').length, 2);
    });
  });

  describe('closes the loop:', () => {
    const presses = [input(1, 'lit'), input(2, 'lit')];

    it('a light follows its calls, and the flow hears that', async () => {
      const result = await run([states(0, { 'light.t': 'off' }), ...presses]);
      assert.deepEqual(timed(result, 'on', 'off'), ['1 on', '2 off']);
      assert.deepEqual(payloads(result, 'lamp is'), ['on', 'off']);
    });

    it("the scenario's later states win", async () => {
      const result = await run([
        states(0, { 'light.t': 'off' }),
        ...presses,
        states(3, { 'light.t': 'on' }),
        input(4, 'lit'),
      ]);
      assert.deepEqual(timed(result, 'on', 'off', 'lamp is'), ['1 on', '2 on', '3 lamp is', '4 off']);
    });

    const options = { options: ['a', 'b'] };
    for (const [action, before, data, state, attributes] of [
      ['light.turn_on', {}, { brightness_pct: 40 }, 'on', { brightness: 102 }],
      ['light.turn_on', { state: 'on' }, { brightness: 0 }, 'off', {}],
      ['switch.toggle', { state: 'on' }, {}, 'off', {}],
      ['switch.turn_on', { state: 'unavailable' }, {}, 'unavailable', {}],
      ['cover.set_cover_position', {}, { position: 30 }, 'open', { current_position: 30 }],
      ['lock.unlock', {}, {}, 'unlocked', {}],
      ['fan.set_percentage', {}, { percentage: 0 }, 'off', { percentage: 0 }],
      ['climate.set_temperature', {}, { temperature: 21, hvac_mode: 'heat' }, 'heat', { temperature: 21 }],
      ['input_number.increment', { state: '9.5', attributes: { max: 10 } }, {}, '10.0', { max: 10 }],
      ['counter.increment', { state: 1 }, {}, '2', {}],
      ['input_select.select_next', { state: 'b', attributes: options }, {}, 'a', options],
      ['input_select.select_option', { state: 'b', attributes: options }, { option: 'c' }, 'b', options],
      ['input_datetime.set_datetime', {}, { time: '07:30' }, '07:30:00', {}],
    ])
      it(`${action} with ${JSON.stringify(data)} leaves "${state}"`, async () => {
        const id = `${action.split('.')[0]}.x`;
        const result = await run([
          states(0, { [id]: before }),
          call(1, action, id, data),
          input(2, 'read', { topic: id }),
        ]);
        const entity = payloads(result).at(-1);
        assert.deepEqual([entity.state, entity.attributes], [state, attributes]);
        assert.equal(on(result, 'caught').length, data.option ? 1 : 0);
      });

    it('a call reaches areas and groups, and scripted attributes leave the state free', async () => {
      const result = await run([
        states(0, {
          'light.a': { state: 'off', area: 'Front hall' },
          'group.g': { attributes: { entity_id: ['light.b'] } },
        }),
        input(1, 'any', {
          payload: { action: 'light.turn_on', target: { area_id: 'front_hall', entity_id: 'group.g' } },
        }),
        states(2, { 'light.a': { attributes: { power: 5 } } }),
        states(2, { 'switch.my_switch': 'off' }),
        input(3, 'count'),
      ]);
      assert.equal(payloads(result).at(-1), 2);
    });

    it('a timer ends, even after a restart of Node-RED', async () => {
      const start = (time) => call(time, 'timer.start', 'timer.t', { duration: '00:00:10' });
      const result = await run([
        start(0),
        start(5000),
        { time: 7000, control: { restart: true } },
        { time: 30_000 },
      ]);
      assert.deepEqual(timed(result, 'no'), ['15000 no']);
    });
  });

  describe('renders templates as Python does:', () => {
    const home = states(0, {
      'sensor.t': { state: '20.25', attributes: { friendly_name: 'Hall' } },
      'light.a': 'on',
      'light.b': 'off',
    });
    for (const [template, expected] of [
      [
        "{{ is_state('light.a', 'on') }} {{ state_attr('light.a', 'x') }} {{ states('a.b') }}",
        'True None unknown',
      ],
      [
        "{{ states('sensor.t') | float * 4 }} {{ states.sensor.t.state | round(1) }} {{ 2.5 | round }}",
        '81.0 20.2 2',
      ],
      ["{{ 4 / 2 }} {{ -7 // 2 }} {{ -7 % 3 }} {{ '5' == 5 }} {{ 'x' | int(3) }}", '2.0 -4 2 False 3'],
      [
        "{{ states.light | selectattr('state', 'eq', 'on') | map(attribute='entity_id') | list }}",
        "['light.a']",
      ],
      [
        '{% for s in states.sensor if s.state != "unknown" %}{{ loop.index }}: {{ s.name.upper() }}{% endfor %}',
        '1: HALL',
      ],
      [
        "{% set t = now() + timedelta(hours=7) %}{% if t.hour > 6 %}{{ t.strftime('%a %H:%M') }}{% endif %}",
        'Mon 07:00',
      ],
      [
        '{{ (now() - states.light.a.last_changed).total_seconds() }} {{ as_timestamp(now()) }}',
        '2.0 1704067202.0',
      ],
    ])
      it(expected, async () =>
        assert.deepEqual(payloads(await run([home, input(2000, 'render', { template })])), [expected]),
      );

    it('and refuses what is no number', async () => {
      const result = await run([input(0, 'render', { template: "{{ states('a.b') | float }}" })]);
      assert.match(payloads(result, 'caught').join(), /float got invalid input 'unknown'/);
    });
  });
});
