import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { WebSocketServer } from 'ws';
import { run } from '../../app';
import { shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { entities, entityConfig, ha, SERVER, sets, states } from '../support/home-assistant';
import { startLiveRed } from '../support/live-red';
import { folderWith } from '../support/paths';
import { until } from '../support/processes';
import { deskOf, RECORDING_TAB } from '../support/recording';

const SENSORS = ['sensor.a', 'sensor.b', 'sensor.c'];
const VALUES = ['on', 'off', '5', '12.5', 'unavailable'];
const INITIAL = Object.fromEntries(SENSORS.map((id) => [id, 'off']));

/** Just enough of Home Assistant's WebSocket API, on loopback. */
async function startHome() {
  const server = new WebSocketServer({ host: '127.0.0.1', port: 0 });
  await once(server, 'listening');
  const [calls, now] = [[], { ...INITIAL }];
  const short = (id) => ({ [id]: { s: now[id], a: {}, c: 'c', lc: 1 } });
  const whole = (id) => ({ entity_id: id, state: now[id], attributes: {}, last_changed: new Date() });
  const subscriptions = {};
  let send;
  server.on('connection', (socket) => {
    send = (message) => socket.send(JSON.stringify(message));
    socket.on('message', (text) => {
      const { id, type, event_type, domain, service, target, service_data } = JSON.parse(text);
      if (type === 'auth') return send({ type: 'auth_ok', ha_version: '2025.6.0' });
      const results = {
        'auth/current_user': { is_admin: true },
        get_config: { components: ['nodered'], state: 'RUNNING' },
        get_services: { light: {} },
        'nodered/version': '4.1.0',
      };
      send({ id, type: 'result', success: true, result: results[type] ?? [] });
      subscriptions[type === 'subscribe_events' ? event_type : type] = id;
      if (type === 'subscribe_entities')
        send({ id, type: 'event', event: { a: Object.assign({}, ...SENSORS.map(short)) } });
      if (type === 'call_service') calls.push({ domain, service, target, data: service_data });
    });
  });
  function set(id, state) {
    if (now[id] === state) return;
    const old_state = whole(id);
    now[id] = state;
    const data = { entity_id: id, old_state, new_state: whole(id) };
    send({ id: subscriptions.state_changed, type: 'event', event: { event_type: 'state_changed', data } });
  }
  return { server, calls, set, subscriptions };
}

const condition = fc.tuple(
  fc.constantFrom('is', 'is_not', 'lt', 'gte', 'includes', 'cont'),
  fc.constantFrom(['on', 'str'], ['5', 'num'], ['on,5', 'str'], ['^o', 're'], ['$entity().state', 'jsonata']),
  fc.constantFrom('str', 'num', 'habool'),
  fc.constantFrom(...SENSORS),
);

/** A change of state, a look at another, and a call that tells which way the message came. */
const chainOf = ([first, second, isOld], n) => {
  const [[operator, [value, type], stateType, id], [compare, [halt, haltType], state_type, other]] = [
    first,
    second,
  ];
  const data = `{"chain": ${n}, "payload": "{{payload}}", "c": "{{states.sensor.c}}"}`;
  const settings = isOld
    ? {
        version: 1,
        entityidfilter: id,
        entityidfiltertype: 'exact',
        haltifstate: value,
        halt_if_type: type,
        halt_if_compare: operator,
        state_type: stateType,
      }
    : { ...entities(id), ifState: value, ifStateType: type, ifStateOperator: operator, stateType };
  return [
    ha(`changed ${n}`, 'server-state-changed', settings, [`look ${n}`], [`off ${n}`]),
    ha(
      `look ${n}`,
      'api-current-state',
      { entity_id: other, halt_if: halt, halt_if_type: haltType, halt_if_compare: compare, state_type },
      [`on ${n}`],
      [`off ${n}`],
    ),
    ...['on', 'off'].map((way) =>
      ha(`${way} ${n}`, 'api-call-service', { action: `light.turn_${way}`, entityId: ['light.a'], data }, []),
    ),
  ];
};

describe("the Home Assistant package, live and in Shakedown's runs", () => {
  let home, red, desk;
  before(async () => {
    home = await startHome();
    const reportFile = path.join(folderWith(), 'report');
    red = await startLiveRed({}, { REPORT_FILE: reportFile }, { nodesExcludes: [] });
    desk = deskOf(red, reportFile);
  });
  after(async () => {
    await red?.script.stop();
    home?.server.close();
  });

  async function deploy(flow) {
    const credentials = { host: `http://127.0.0.1:${home.server.address().port}`, access_token: 'made-up' };
    delete home.subscriptions['config/label_registry/list'];
    await red.deploy([
      ...flow.map((each) => (each === SERVER ? { ...each, credentials } : each)),
      ...RECORDING_TAB,
    ]);
    await until(() => home.subscriptions['config/label_registry/list']);
    await red.wait(1000);
  }

  it('makes the same calls, on random settings and states', async () => {
    const chains = fc.sample(fc.tuple(condition, condition, fc.boolean()), { seed: 18, numRuns: 40 });
    const changes = fc.sample(fc.tuple(fc.constantFrom(...SENSORS), fc.constantFrom(...VALUES)), {
      seed: 18,
      numRuns: 40,
    });
    const flow = flowOf(SERVER, ...chains.map(chainOf));
    const lines = changes.map(([id, state], n) => states(n + 1, { [id]: state }));
    const { trace } = await run(flow, [states(0, INITIAL), ...lines]);
    assert.ok(trace.length > 200);
    await deploy(flow);
    const sorted = (calls) => calls.toSorted((a, b) => a.data.chain - b.data.chain);
    for (const [n, [id, state]] of changes.entries()) {
      const expected = trace.filter(({ time }) => time === n + 1).map(({ data }) => data);
      home.set(id, state);
      await until(() => home.calls.length >= expected.length);
      await red.wait(30);
      assert.deepEqual(sorted(home.calls.splice(0)), sorted(expected));
    }
  });

  it('shows each state and call once to a probe that watches the tab', async () => {
    const rules = [
      { name: 'low', type: 'range', event: { entity: 'sensor.b' }, max: 50 },
      { name: 'steady', type: 'rate', event: { entity: 'sensor.b' }, max: 2, within: '1h' },
      {
        name: 'dark',
        type: 'rate',
        event: { service: 'light.turn_on', entity: 'light.a' },
        max: 3,
        within: '1h',
      },
    ];
    const withEvent = { ...entities('sensor.b'), ...sets({ payload: 'entityState', data: 'eventData' }) };
    await deploy(
      flowOf(
        SERVER,
        { id: 'checker', type: 'shakedown-monitor', language: 'rules', rules },
        ha('changed', 'server-state-changed', withEvent, ['call']),
        ha('as a number', 'server-state-changed', { ...withEvent, stateType: 'num' }, ['nothing']),
        fn('nothing', ''),
        ha('call', 'api-call-service', { action: 'light.turn_on', entityId: ['light.a'] }, []),
        node('watch', 'shakedown-probe', { monitor: 'checker', watch: 'tab' }, [], ['alarm']),
        fn('alarm', 'node.log(`broken: ${msg.payload.rule.name} at ${msg.payload.index}`);'),
      ),
    );
    for (const [count, state] of ['21', '99', '22', '23'].entries()) {
      home.set('sensor.b', state);
      await until(() => home.calls.length > count);
    }
    await red.script.printed(/broken: dark/);
    home.calls.length = 0;
    // States and calls take turns, from 0.
    assert.deepEqual(red.script.output.match(/(?<=broken: )\w+ at \d+/g), [
      'low at 2',
      'steady at 6',
      'dark at 7',
    ]);
  });

  it('is recorded, and the recording passes until the flow changes', async () => {
    const flow = flowOf(
      SERVER,
      entityConfig('level', 'sensor'),
      ha('changed', 'server-state-changed', entities('sensor.a'), ['look']),
      ha('look', 'api-current-state', { entity_id: 'sensor.a', halt_if: '1' }, ['call'], ['fire', 'sensor']),
      ha(
        'call',
        'api-call-service',
        {
          action: 'light.turn_on',
          entityId: ['light.a'],
          data: '{"brightness": {{payload}}0}',
          ...sets({ sent: 'data' }),
        },
        ['shown'],
      ),
      ha('fire', 'ha-fire-event', { event: 'seen_{{payload}}' }, []),
      ha(
        'sensor',
        'ha-sensor',
        {
          version: 0,
          entityConfig: 'level',
          state: 'payload',
          stateType: 'msg',
          attributes: [],
          inputOverride: 'block',
          outputProperties: [],
        },
        ['shown'],
      ),
      node('shown', 'debug', { complete: 'payload' }),
    );
    await deploy(flow);
    const report = await desk.record(async () => {
      for (const state of ['1', '2', '1']) {
        home.set('sensor.a', state);
        await red.wait(500);
      }
    });
    assert.equal(report.difference, undefined);
    const trace = red.read(path.join('tests', path.basename(report.trace)));
    for (const part of [/"brightness":10/, /"event":"seen_2"/, /"state":"2"/]) assert.match(trace, part);
    for (const [service, code] of [
      ['turn_on', 0],
      ['turn_off', 1],
    ]) {
      fs.writeFileSync(
        path.join(red.userDir, 'edited.json'),
        JSON.stringify(flow).replace('turn_on', service),
      );
      const result = await shakedown(
        ['test', 'edited.json', '--scenario', 'tests', '--tab', 'Tab'],
        red.userDir,
      );
      assert.equal(result.code, code, result.stdout);
    }
  });
});
