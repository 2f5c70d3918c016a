import assert from 'node:assert/strict';
import { jsonLines } from '../../support/paths';
import { imported, linesOf, payloadsOf, timesOf } from './support';

const AT_7 = '2025-02-03T07:00:00.000Z';
const dataOf = (text, options = {}) => linesOf(text, { interval: 1000, ...options }).map(({ data }) => data);

describe('importing the output of mosquitto_sub', () => {
  it('gives each line its topic and payload, as text where a number would be spelt anew', () => {
    const text = `home/temp 21.5\nhome/temp 22.0\nhome/door ON\nz/plug {"state": "ON", "power": 12.5}\nhome/gone (null)\nlux 7\n`;
    assert.deepEqual(dataOf(text), [
      { topic: 'home/temp', payload: 21.5 },
      { topic: 'home/temp', payload: '22.0' },
      { topic: 'home/door', payload: 'ON' },
      { topic: 'z/plug', payload: { state: 'ON', power: 12.5 } },
      { topic: 'home/gone', payload: '' },
      { topic: 'lux', payload: 7 },
    ]);
    assert.equal(dataOf(text, { channel: 'in' })[1].payload, 22);
    assert.equal(dataOf(text, { textFields: ['payload'] })[3].payload, '{"state": "ON", "power": 12.5}');
    assert.throws(() => linesOf(text), /no times.*--interval/);
  });

  it('finds the end of a topic with spaces, and warns where it cannot be sure', () => {
    const text =
      'z/Back door {"open":true}\nz/Back door ajar\nhome/Living room/temp 21\nhome/wind 12 km/h\nhome/say good morning\n';
    const { lines, warnings } = imported(text, { interval: 1 });
    assert.deepEqual(
      lines.map(({ data }) => Object.values(data)),
      [
        ['z/Back door', { open: true }],
        ['z/Back door', 'ajar'],
        ['home/Living room/temp', 21],
        ['home/wind', '12 km/h'],
        ['home/say', 'good morning'],
      ],
    );
    assert.match(warnings, /^log.csv:5:1: .*"home\/say"; in 1 line /);
  });

  it('joins JSON that is spread over lines, and refuses a line that is no message', () => {
    assert.deepEqual(dataOf('a/b {\n  "url": "x/y",\n  "n": [\n    1\n  ]\n}\na/c 1\n'), [
      { topic: 'a/b', payload: { url: 'x/y', n: [1] } },
      { topic: 'a/c', payload: 1 },
    ]);
    assert.throws(() => dataOf('a/b 1\na/b 2\nError: Connection refused\n'), /:3:1: .*--skip-bad-rows/);
  });

  for (const line of [
    '2025-02-03T08:00:00+0100 a/b 1',
    '2025-02-03T08:00:00+0100 : a/b : 1',
    '1738566000.000000000 a/b 1',
    '[2025-02-03 07:00:00] a/b 1',
    '2025-02-03 07:00:00: a/b 1',
    'Mon Feb  3 08:00:00 CET 2025 a/b 1',
    'Feb 03 07:00:00 a/b 1',
    '03.02.2025 07:00:00 | a/b | 1',
  ]) {
    it(`reads ${line}`, () => {
      const [{ time, data }] = linesOf(line, { year: 2025, dateOrder: 'dmy' });
      assert.deepEqual([Date.parse(String(time)), data], [Date.parse(AT_7), { topic: 'a/b', payload: 1 }]);
    });
  }

  it("reads a table's separators where the payloads are JSON, unless columns are named", () => {
    const text = (separator) => [AT_7, 'a/b', '{"c": 1, "d": 2}'].join(separator);
    for (const separator of ',;\t|')
      assert.deepEqual(linesOf(text(separator))[0].data, { topic: 'a/b', payload: { c: 1, d: 2 } });
    assert.deepEqual(payloadsOf(text('\t'), { fields: ['column2'] }), ['a/b']);
    assert.deepEqual(payloadsOf(`${AT_7},km/h,5`), [{ column2: 'km/h', column3: 5 }]);
  });

  it('takes the time from a payload, and a payload like a field of InfluxDB as text', () => {
    assert.deepEqual(timesOf(`a/b {"Time":"${AT_7}"}`, { timeField: 'payload.time' }), [AT_7]);
    assert.deepEqual(dataOf('a/b temp=1'), [{ topic: 'a/b', payload: 'temp=1' }]);
  });

  it('asks for a year that the dates lack, and counts on from it', () => {
    const text = 'Dec 31 23:00:00 a/b 1\nJan  1 01:00:00 a/b 2\n';
    assert.throws(() => linesOf(text), /:1:1: "Dec 31 23:00:00" has no year.*--year/);
    assert.deepEqual(timesOf(text, { year: 2024 }), ['2024-12-31T23:00:00.000Z', '2025-01-01T01:00:00.000Z']);
  });

  it('takes no table for such a log, and names the log that is read as a table', () => {
    assert.deepEqual(payloadsOf('time,unit\n13/Mar/2024 08:00,km/h\n14/Mar/2024 08:00,m/s\n'), [
      { unit: 'km/h' },
      { unit: 'm/s' },
    ]);
    assert.throws(
      () => linesOf(`${AT_7} a/b {"a": "b c}`, { delimiter: ' ', headerLine: 0 }),
      /looks like the format mosquitto/,
    );
  });
});

describe('importing the log of Zigbee2MQTT', () => {
  const publish = `MQTT publish: topic 'z/Ann's door', payload '{"open":true,"by":"it's me"}'`;
  for (const [form, line] of Object.entries({
    'version 2': `[2025-02-03 07:00:00] \x1b[32minfo\x1b[39m: \tz2m:mqtt: ${publish}`,
    'version 1': `info  2025-02-03 07:00:00: ${publish}`,
    'its first versions': `zigbee2mqtt:info 2025-2-3 07:00:00 ${publish.replace(': topic', ', topic:').replace('payload', 'payload:')}`,
    journalctl: `Feb 03 07:00:01 pi npm[677]: Zigbee2MQTT:info  2025-02-03 07:00:00: ${publish}`,
    'JSON on the console': JSON.stringify({
      level: 'info',
      message: `z2m:mqtt: ${publish}`,
      timestamp: '2025-02-03 07:00:00',
    }),
  })) {
    it(`reads ${form}`, () => {
      const text = `[2025-02-03 06:59:00] debug: \tz2m:mqtt: Received MQTT message on 'z/a/set' with data 'ON'\n${line}\n`;
      assert.deepEqual(linesOf(text), [
        { time: AT_7, data: { topic: "z/Ann's door", payload: { open: true, by: "it's me" } } },
      ]);
    });
  }

  it('says how to get messages into a log that has none', () =>
    assert.throws(
      () => linesOf('[2025-02-03 07:00:00] info: \tz2m: Zigbee2MQTT started!'),
      /log_level to debug/,
    ));

  it("leaves a broker's copy of its lines to the broker's log", () => {
    const message = { message: publish, level: 'info' };
    assert.deepEqual(dataOf(`z/bridge/logging ${JSON.stringify(message)}`), [
      { topic: 'z/bridge/logging', payload: message },
    ]);
  });
});

describe('importing the log of Tasmota', () => {
  it('dates each line by its neighbours, across midnight and a restart', () => {
    const lines = linesOf(`23:59:50.100 MQT: stat/plug/POWER = ON
00:00:10.200 MQT: tele/plug/SENSOR = {"Time":"2025-02-03T00:00:10","Power":48}
07:00:00.000 CMD: restart 1
07:00:00.010 RSL: RESULT = {"Restart":"Restarting"}
00:00:00.001 HDW: ESP8266EX
00:00:04.500 MQT: Connected
00:00:04.600 MQT: tele/plug/LWT = Online (beibehalten)
07:00:09.000 MQT: cmnd/plug/POWER =
06:00:00.000 MQT: tele/plug/STATE = {"Time":"2025-02-05T06:00:00"} (retained)`);
    assert.deepEqual(
      lines.map(({ time, data }) => [time, ...Object.values(data)]),
      [
        ['2025-02-02T23:59:50.100Z', 'stat/plug/POWER', 'ON'],
        ['2025-02-03T00:00:10.200Z', 'tele/plug/SENSOR', { Time: '2025-02-03T00:00:10', Power: 48 }],
        ['2025-02-03T07:00:09.000Z', 'tele/plug/LWT', 'Online', true],
        ['2025-02-03T07:00:09.000Z', 'cmnd/plug/POWER', ''],
        ['2025-02-05T06:00:00.000Z', 'tele/plug/STATE', { Time: '2025-02-05T06:00:00' }, true],
      ],
    );
  });

  it("counts from midnight where no payload has a date, and takes the system log's own", () => {
    assert.deepEqual(timesOf('23:00:00 MQT: a/b = 1\n01:00:00 MQT: a/b = 2'), [
      23 * 3_600_000,
      25 * 3_600_000,
    ]);
    assert.deepEqual(
      timesOf('<13>1 2025-02-03T08:00:00.000139+01:00 plug-5572 ESP-MQT - - - ESP-MQT: a/b = 1'),
      ['2025-02-03T08:00:00.000+01:00'],
    );
  });
});

describe('importing messages of The Things Stack', () => {
  const uplink = (device_id, received_at, more = {}) => ({
    end_device_ids: { device_id, application_ids: { application_id: 'bins' } },
    received_at,
    uplink_message: {
      decoded_payload: { fill: 40 },
      rx_metadata: [{ time: '2020-01-01T00:00:00Z' }],
      ...more,
    },
  });
  const messages = [
    uplink('one', AT_7, { network_ids: { tenant_id: 'ttn' } }),
    uplink('two', '2025-02-03T07:10:00.000Z'),
  ];
  const expected = messages.map((payload) => ({
    time: payload.received_at,
    data: { topic: `v3/bins@ttn/devices/${payload.end_device_ids.device_id}/up`, payload },
  }));
  const stored = jsonLines(messages.map((result) => ({ result })));

  it("publishes each as its MQTT server would, from the storage, a webhook or the console's export", () => {
    const live = messages.map((message) => ({
      name: 'as.up.data.forward',
      time: AT_7,
      data: { '@type': 'x', ...message },
    }));
    const others = [{ name: 'ns.up.data.receive', time: AT_7, data: {} }];
    for (const text of [stored, jsonLines(messages), JSON.stringify([...others, ...live])])
      assert.deepEqual(linesOf(text), expected);
    assert.deepEqual(linesOf(JSON.stringify({ result: messages[0] })), expected.slice(0, 1));
  });

  it('builds a topic and a payload from fields, by their path or its end', () => {
    for (const topic of ['bins/{device_id}', 'bins/{{result.end_device_ids.device_id}}'])
      assert.deepEqual(linesOf(stored, { topic, fields: ['fill'] })[1].data, {
        topic: 'bins/two',
        payload: 40,
      });
    assert.throws(() => linesOf(stored, { topic: '{devise_id}' }), /--topic: there is no column "devise_id"/);
  });

  it('finds a nested time in any JSON', () =>
    assert.deepEqual(timesOf(jsonLines([{ reading: { at: AT_7, v: 1 } }, { reading: { at: AT_7, v: 2 } }])), [
      AT_7,
      AT_7,
    ]));
});
