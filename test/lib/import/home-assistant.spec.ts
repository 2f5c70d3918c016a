import assert from 'node:assert/strict';
import { jsonLines } from '../../support/paths';
import { imported, linesOf } from './support';

const at = (clock) => `2025-02-03T${clock}.000Z`;
const stamp = (clock) => `2025-02-03T${clock}.000000+00:00`;
const line = (clock, states) => ({ time: at(clock), control: { states } });
const statesOf = (content, options = {}) =>
  linesOf(typeof content === 'string' ? content : JSON.stringify(content), { as: 'states', ...options });

describe("importing Home Assistant's history", () => {
  const download = `entity_id,state,last_changed
sensor.hall,19.40,${at('07:00:00')}
sensor.hall,unavailable,${at('07:10:00')}
binary_sensor.door,off,${at('07:00:00')}
binary_sensor.door,on,${at('07:05:00')}
`;
  const expected = [
    line('07:00:00', { 'sensor.hall': '19.40', 'binary_sensor.door': 'off' }),
    line('07:05:00', { 'binary_sensor.door': 'on' }),
    line('07:10:00', { 'sensor.hall': 'unavailable' }),
  ];
  const seconds = (clock) => Date.parse(at(clock)) / 1000;
  const full = (entity_id, state, clock) => ({
    entity_id,
    state,
    attributes: {},
    last_changed: stamp(clock),
    last_updated: stamp(clock),
  });

  for (const [form, content] of Object.entries({
    'the download': download,
    'the download as a spreadsheet saves it': download.replaceAll(',', ';').replace('19.40', '19,40'),
    'the API with minimal_response': [
      [full('sensor.hall', '19.40', '07:00:00'), { state: 'unavailable', last_changed: stamp('07:10:00') }],
      [],
      [full('binary_sensor.door', 'off', '07:00:00'), { state: 'on', last_changed: stamp('07:05:00') }],
    ],
    'the WebSocket API': {
      id: 3,
      type: 'result',
      result: {
        'sensor.hall': [
          { s: '19.40', a: {}, lu: seconds('07:00:00') },
          { s: 'unavailable', lu: seconds('07:10:00') },
        ],
        'light.never_seen': [],
        'binary_sensor.door': [
          { s: 'off', lu: seconds('07:00:00') },
          { s: 'on', lu: seconds('07:05:00') },
        ],
      },
    },
    "the recorder's table": `entity_id|state|last_changed_ts|last_updated_ts
sensor.hall|19.40||${seconds('07:00:00')}.0\nbinary_sensor.door|off||${seconds('07:00:00')}.0
binary_sensor.door|on||${seconds('07:05:00')}.0\nsensor.hall|unavailable||${seconds('07:10:00')}.0`,
  })) {
    it(`reads ${form}`, () => assert.deepEqual(statesOf(content), expected));
  }

  it('gives plain messages unless asked, and says so', () => {
    const { lines, warnings } = imported(download);
    assert.deepEqual(lines[0].data, { payload: { entity_id: 'sensor.hall', state: 19.4 } });
    assert.match(warnings, /--as states/);
    assert.doesNotMatch(imported(download, { as: 'events' }).warnings, /--as states/);
  });

  it("takes a download's further columns as attributes, though two kinds of entity share a name", () => {
    const { lines, warnings } = imported(
      `entity_id,state,last_changed,current_temperature,hvac_action,temperature,current_temperature,operation_mode,temperature
climate.hall,heat,${at('07:00:00')},19.5,idle,21
climate.hall,heat,${at('07:01:00')},19,heating,21
water_heater.tank,eco,${at('07:00:00')},,,,48,eco,55
input_text.note,,${at('07:00:00')}
input_text.colour,"255,128",${at('07:00:00')}`,
      { as: 'states' },
    );
    assert.deepEqual(lines, [
      line('07:00:00', {
        'climate.hall': {
          state: 'heat',
          attributes: { current_temperature: 19.5, hvac_action: 'idle', temperature: 21 },
        },
        'water_heater.tank': {
          state: 'eco',
          attributes: { current_temperature: 48, operation_mode: 'eco', temperature: 55 },
        },
        'input_text.note': '',
        'input_text.colour': '255,128',
      }),
      line('07:01:00', {
        'climate.hall': { state: 'heat', attributes: { current_temperature: 19, hvac_action: 'heating' } },
      }),
    ]);
    assert.equal(warnings, '');
  });

  it('times a change of attributes by last_updated, and writes only what changed', () => {
    const on = {
      ...full('light.desk', 'on', '07:00:00'),
      attributes: { name: 'Desk', brightness: 10, rgb: [1, 2, 3] },
    };
    const dimmed = {
      ...on,
      attributes: { ...on.attributes, brightness: 5 },
      last_updated: stamp('07:02:00'),
    };
    const off = { ...full('light.desk', 'off', '07:03:00'), attributes: { name: 'Desk' } };
    assert.deepEqual(statesOf([[on, dimmed, off]]), [
      line('07:00:00', { 'light.desk': { state: 'on', attributes: on.attributes } }),
      line('07:02:00', { 'light.desk': { state: 'on', attributes: { brightness: 5 } } }),
      line('07:03:00', { 'light.desk': { state: 'off', attributes: { brightness: null, rgb: null } } }),
    ]);
  });

  it('keeps two states of one entity and one instant apart', () => {
    const text = `entity_id,state,last_changed\na.b,on,${at('07:00:00')}\na.b,off,${at('07:00:00')}`;
    assert.deepEqual(statesOf(text), [line('07:00:00', { 'a.b': 'on' }), line('07:00:00', { 'a.b': 'off' })]);
  });

  it('makes one line of /api/states, with no token in it', () => {
    const token = '9f8e7d6c5b4a39281706f5e4d3c2b1a09f8e7d6c5b4a39281706f5e4d3c2b1a0';
    const dump = [
      { ...full('light.desk', 'on', '06:00:00'), context: { id: '1', parent_id: null, user_id: 'ann' } },
      {
        ...full('camera.door', 'idle', '07:00:00'),
        attributes: { access_token: token, entity_picture: `/api/x?token=${token}` },
      },
    ];
    const [only, ...others] = statesOf(dump);
    assert.deepEqual([only.time, others], [at('07:00:00'), []]);
    assert.deepEqual(only.control.states['light.desk'], {
      state: 'on',
      last_changed: stamp('06:00:00'),
      context: { user_id: 'ann', parent_id: null },
    });
    assert.deepEqual(Object.keys(only.control.states['camera.door'].attributes), [
      'access_token',
      'entity_picture',
    ]);
    assert.ok(!jsonLines([only]).includes(token));
    assert.deepEqual(
      statesOf({ ...full('zone.home', '1', '06:00:00'), attributes: { persons: ['a'] } }, { relative: true }),
      [{ time: 0, control: { states: { 'zone.home': { state: '1', attributes: { persons: ['a'] } } } } }],
    );
  });

  it("lets only one of InfluxDB's fields be an entity's state", () => {
    const text = `,result,table,_time,_value,_field,room\n,,0,${at('07:00:00')},19.5,temp,hall\n,,1,${at('07:00:00')},50,rh,hall`;
    assert.throws(
      () => statesOf(text, { entity: 'sensor.{room}' }),
      /:3:1: sensor.hall has the fields "temp" and "rh"/,
    );
    assert.deepEqual(statesOf(text, { entity: 'sensor.{room}_{_field}' }), [
      line('07:00:00', { 'sensor.hall_temp': '19.5', 'sensor.hall_rh': '50' }),
    ]);
  });

  it('makes states of any table', () => {
    const text = `time,room,temp,battery\n${at('07:00:00')},hall,19.0,80\n`;
    assert.deepEqual(statesOf(text, { entity: 'sensor.{room}', fields: ['temp', 'battery'] }), [
      line('07:00:00', { 'sensor.hall': { state: '19.0', attributes: { battery: 80 } } }),
    ]);
    assert.throws(() => statesOf(text), /no column "entity_id".*--entity/);
    assert.throws(
      () => statesOf(text, { entity: '{room}', fields: ['temp'] }),
      /:2:1: "hall" is no entity id/,
    );
    assert.throws(() => statesOf(download, { channel: 'door' }), /no channel or topic/);
  });
});
