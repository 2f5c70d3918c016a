import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import * as shakedown from '../../app';
import { runReplay } from '../../app/jobs/replay';
import { load } from '../../app/library/inputs';
import { withPool } from '../../app/subjects';
import { DEFAULT_SETTINGS } from '../../lib/base/events/event';
import { flowOf, fn, node, scenarioOf, subjectOf } from '../support/flows';
import { folderWith, fromRoot } from '../support/paths';
import { incrementally } from '../support/reuse';

const HOUR = 3_600_000;

function thermostat() {
  const folder = folderWith();
  fs.cpSync(fromRoot('examples/thermostat'), folder, { recursive: true });
  const inside = (name) => path.join(folder, name);
  const options = { config: inside('shakedown.config.yaml'), concurrency: 1 };
  return { flow: inside('flow.json'), scenarios: inside('scenarios'), options, inside };
}

const edit = (file, from, to) => fs.writeFileSync(file, fs.readFileSync(file, 'utf8').replaceAll(from, to));

describe('the thermostat example', () => {
  it("holds its room for a week, and the room's rules kill each mutant that moves the band by over 0.1", async () => {
    const { flow, scenarios, options } = thermostat();
    const { results } = await shakedown.mutate(flow, scenarios, {
      ...options,
      oracle: 'specification',
      cache: false,
    });
    const survivors = results
      .filter(({ status }) => status !== 'Killed')
      .map(({ mutant }) => mutant.description);
    assert.ok(results.length > 20);
    // These keep the room within the rule's 19.3 to 20.7.
    for (const survivor of survivors)
      assert.match(survivor, /became `(margin = 0\.[46]|msg.payload [<>]= target)/);
  });

  it('is left out of a scenario that gives the readings, unless that names it', async () => {
    const { flow, options } = thermostat();
    const cold = { time: 1000, data: { topic: 'room/temperature', payload: 5 } };
    const commands = async (...lines) =>
      (await shakedown.run(flow, [...lines, { time: HOUR }], options)).trace.map(({ data }) => data.payload);
    assert.deepEqual(await commands(cold), ['ON']);
    assert.deepEqual((await commands({ time: 0, control: { devices: { room: {} } } }, cold)).slice(0, 2), [
      'ON',
      'OFF',
    ]);
  });

  it('gets tests from improve, which blames the flow for no made-up reading', async () => {
    const { flow, options } = thermostat();
    const afternoon = [{ time: 0, control: { devices: { room: { outside: 5 } } } }, { time: 3 * HOUR }];
    const { scenarios, bugs } = await shakedown.improve(flow, [afternoon], { ...options, tries: 150 });
    assert.deepEqual(bugs, []);
    assert.ok(scenarios.length > 0);
  });

  it("plots the room's temperature in a replay", async () => {
    const { flow, options } = thermostat();
    const [project] = load('test', flow, options);
    const { plots } = await runReplay({ ...project, scenario: scenarioOf([{ time: 3 * HOUR }]) });
    const plot = plots.find(({ place, field }) => place === 'the device "room"' && field === 'temperature');
    assert.deepEqual(plot.original[0], [0, 20]);
    assert.ok(plot.original.length >= 37);
  });

  it('follows the nodes that a device names when they are renamed, also after the next approval', async () => {
    const { flow, options, inside } = thermostat();
    edit(options.config, 'plug.on\n', 'heater\n');
    edit(options.config, 'room/temperature', 'thermometer');
    fs.writeFileSync(inside('hours.jsonl'), `{"time": ${3 * HOUR}}`);
    const passes = async (update) =>
      (await shakedown.test(flow, inside('hours.jsonl'), { ...options, update })).passed;
    assert.ok(await passes(true));
    edit(flow, '"heater"', '"radiator"');
    edit(flow, '"thermometer"', '"probe"');
    assert.match(fs.readFileSync(flow, 'utf8'), /radiator/);
    for (const update of [false, true, false]) assert.ok(await passes(update));
  });
});

describe("the papers' systems with the loop closed", () => {
  const example = (name) => fromRoot('examples', name);
  const glucose = (min, max) => [{ type: 'range', event: 'patient.glucose', min, max }];
  const timesOf = ({ trace }, name) => trace.flatMap(({ channel, time }) => (channel === name ? time : []));

  it('DiaMH doses its patient, and rings the phones after the meal only', async () => {
    const [flow, scenario] = [example('DiaMH.json'), example('diamh/closed-loop/ten-hours.jsonl')];
    const run = await shakedown.run(flow, scenario);
    // From 120 at 1 a second, the fourth reading above 160 is 164.
    assert.equal(timesOf(run, 'insulin pump')[0], 44_000);
    assert.ok(timesOf(run, "doctor's phone")[0] > 300_000);
    assert.ok((await shakedown.test(flow, scenario, { rules: glucose(70, 330) })).passed);
  });

  it('the smart bin, as a module, is emptied each time that it reaches 85%', async () => {
    const modules = [example('smart-bin/street-bin.mjs')];
    const run = await shakedown.run(
      example('Smart bin.json'),
      example('smart-bin/closed-loop/two-days.jsonl'),
      { modules },
    );
    // At 5% an hour that takes 17 hours. It is empty at 17.5, and first read above 85% at 35.
    assert.deepEqual(timesOf(run, 'refuse truck'), [17 * HOUR, 35 * HOUR]);
  });

  it('a device node runs headless, where rules see it and a scenario can jam it', async () => {
    const session = shakedown.open(example('Simulate a room.json'), {
      rules: [{ type: 'range', event: 'room.temperature', min: 18, max: 21.5 }],
    });
    try {
      const jam = { time: 1500, channel: 'jam the sensor' };
      const replayed = { time: 1, channel: 'room', data: { payload: 30 } };
      const { scenarios } = await session.test([[{ time: 100_000 }], [jam, { time: 100_000 }]]);
      assert.deepEqual(
        scenarios.map(({ passed }) => passed),
        [true, false],
      );
      assert.deepEqual(timesOf(await session.run([replayed, { time: 9000 }]), 'room'), [1]);
    } finally {
      await session.close();
    }
  });
});

describe('a room joined to contributed nodes', () => {
  const CONTROL = 'const t = Number(READING); if (t < 19.5) return ON; if (t > 20.5) return OFF;';
  const control = (reading, command) =>
    fn(
      'control',
      CONTROL.replace('READING', reading)
        .replace('ON;', `${command(true)};`)
        .replace('OFF;', `${command(false)};`),
      ['heater'],
    );
  async function holds(flow, joins) {
    const { scenarios } = await shakedown.test(flow, [[{ time: 12 * HOUR }]], {
      devices: { room: { type: 'room', every: '5min', ...joins } },
      rules: [{ type: 'range', event: 'room.temperature', min: 19.2, max: 20.8 }],
    });
    assert.deepEqual([scenarios[0].failures, scenarios[0].passed], [[], true]);
  }

  it('is held by service calls and a sensor entity', () =>
    holds(
      flowOf(
        node(
          'sensor',
          'server-state-changed',
          { entityidfilter: 'sensor.hall', entityidfiltertype: 'exact' },
          ['control'],
        ),
        control('msg.payload', (on) => `{ payload: '${on ? 'turn_on' : 'turn_off'}' }`),
        node(
          'heater',
          'api-call-service',
          { service_domain: 'switch', service: '{{payload}}', data: '{"entity_id": "switch.boiler"}' },
          [],
        ),
      ),
      { heater: 'switch.boiler', sensor: 'sensor.hall' },
    ));

  it('is held by a Modbus coil and a polled register', () =>
    holds(
      flowOf(
        { id: 'plc', type: 'modbus-client', unit_id: 1 },
        node(
          'register',
          'modbus-read',
          { server: 'plc', dataType: 'HoldingRegister', adr: '0', quantity: '1', rate: '5', rateUnit: 'm' },
          ['control'],
          [],
        ),
        control('msg.payload[0] / 100', (on) => `{ payload: ${on} }`),
        node('heater', 'modbus-write', { server: 'plc', dataType: 'Coil', adr: '0', quantity: '1' }, [], []),
      ),
      { heater: 'heater', sensor: { node: 'register', field: 'payload[0]', scale: 100 } },
    ));
});

describe('reuse and narrowing with devices', () => {
  // No wire joins the two chains: only the device does.
  const flow = (command = 3) =>
    flowOf(
      node('button', 'shakedown-sensor', {}, ['guard']),
      fn('guard', `if (msg.payload > 5) return { payload: ${command} };`, ['valve']),
      node('valve', 'shakedown-actuator'),
      node('state', 'mqtt in', { topic: 'relay/state', datatype: 'auto-detect' }, ['word']),
      fn('word', "if (msg.payload === 6) throw new Error('six');", []),
      [1, 2, 3, 4].flatMap((n) => [
        node(`in ${n}`, 'mqtt in', { topic: `other/${n}`, datatype: 'utf8' }, [`out ${n}`]),
        node(`out ${n}`, 'shakedown-actuator'),
      ]),
    );
  const module = (factor) => ({
    name: 'relay.js',
    text: `require('@shakedown/node-red-shakedown').defineDevice({ type: 'relay', state: {}, inputs: ['coil'],
      outputs: ['status'], hear: ({ say }, { value }) => say('status', value * ${factor}) });`,
  });
  const devices = { relay: { type: 'relay', coil: 'valve', status: 'relay/state' } };
  const press = (payload) => ({ time: 1, channel: 'button', data: { payload } });
  const other = { time: 2, data: { topic: 'other/1', payload: 'x' } };
  const campaign = (nodes, factor, lines) => ({
    subject: subjectOf(nodes, { devices, modules: [module(factor)] }),
    settings: DEFAULT_SETTINGS,
    scenarios: [scenarioOf(lines)],
  });

  it('reuse nothing after an edit of a module, and nothing stale after an edit beyond the device', async () => {
    const mutate = incrementally();
    const lines = [press(9), other];
    await mutate(campaign(flow(1), 2, lines));
    const again = await mutate(campaign(flow(1), 2, lines));
    assert.equal(again.reuse.reused, again.reuse.total);
    // The relay now says 6, so the mutants of the other chain have other results.
    await mutate(campaign(flow(3), 2, lines));
    assert.equal((await mutate(campaign(flow(3), 1, lines))).reuse.reused, 0);
  });

  it('give each mutant the verdict of a whole run', async () => {
    const shown = flow().map((each) =>
      each.id === 'state' ? { ...each, wires: [['word', 'out 4']] } : each,
    );
    for (const lines of [
      [press(5), other],
      [press(9), other],
    ]) {
      const options = campaign(shown, 1, lines);
      await withPool({ ...options, concurrency: 1 }, async (pool) => {
        const request = { scenario: options.scenarios[0], settings: DEFAULT_SETTINGS };
        const traceFile = path.join(folderWith(), 'trace');
        const { footprint, work } = await pool.run({ ...request, saveTrace: traceFile, footprint: true });
        const original = { traceFile, errorKeys: [], pending: false, work, footprint };
        for (const variant of (await pool.mutants()).mutants) {
          const judged = { ...request, variant, expectedTrace: traceFile, knownErrors: [] };
          const [whole, narrow] = [await pool.run(judged), await pool.run({ ...judged, original })];
          assert.deepEqual(narrow.failures, whole.failures, variant.description);
        }
      });
    }
  });
});
