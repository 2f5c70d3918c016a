import assert from 'node:assert/strict';
import { jsonLines } from '../../support/paths';
import { imported, linesOf, payloadsOf, timesOf } from './support';

const AT_8 = '2024-03-13T08:00:00.000Z';
const AT_9 = '2024-03-13T09:00:00.000Z';
const dated = (...times) => `time;v\n${times.map((time) => `${time};1\n`).join('')}`;
const valued = (...values) => `ms;v\n${values.map((value, row) => `${row};${value}\n`).join('')}`;
const valuesOf = (values, options = {}) => payloadsOf(valued(...values), { fields: ['v'], ...options });

describe('importing a table', () => {
  it('sorts a ThingSpeak export with line breaks in its values, and drops its empty columns', () => {
    const { lines, notes } = imported(
      'created_at,entry_id,field1,status\n2024-03-13T14:30:00+05:30,1,"7.50\r\n\r\n",\n2024-03-13 08:00:00 UTC,2,"8\n",\n',
    );
    assert.deepEqual(lines, [
      { time: AT_8, data: { payload: { entry_id: 2, field1: 8 } } },
      { time: '2024-03-13T14:30:00.000+05:30', data: { payload: { entry_id: 1, field1: 7.5 } } },
    ]);
    assert.match(notes, /empty: "status"[^]*sorted/);
  });

  const clean = [
    { time: AT_8, data: { payload: { lux: 1200.5 } } },
    { time: AT_9, data: { payload: { lux: 3 } } },
  ];
  for (const [trait, text] of Object.entries({
    'a header one column short': `"date","lux"\n"7","${AT_8}",1200.5\n"9","${AT_9}",3\n`,
    'a short header over an empty last column': `date,lux,x\n7.0,${AT_8},1200.5,\n9.0,${AT_9},3,\n`,
    'a row of units': `time,lux\n,lx\n${AT_8},1200.5\n${AT_9},3\n`,
    'an unnamed index': `,date,lux\n0,${AT_8},1200.5\n1,${AT_9},3\n`,
    'titles and empty rows': `Hall, floor 2, east\nExported,2024-04-01\n,\n\ndate,lux\n\n${AT_8},1200.5\n,\n${AT_9},3`,
    'a sep line and decimal commas':
      'sep=;\r\nZeit;lux\r\n13.03.2024 08:00;1.200,5\r\n13.03.2024 09:00;3\r\n',
    'tabs, padding and an empty cell': `x\tTIME \t lux\n\t ${AT_8} \t 1,200.5\n\t${AT_9}\t "3" \n`,
    'a date and a time column': 'Date,Time,lux\n3/13/2024,8:00 AM,1200.5\n3/13/2024,9:00 am,3\n',
    'a repeated header and a comment': `ts,lux\n1710316800,1200.5\n# restart\nts,lux\n1710320400,3\n`,
    JSON: `{"ok":true,"result":{"rows":[{"ts":1710320400000,"lux":3},{"ts":1710316800000,"lux":1200.5}]}}`,
    'JSON Lines': `{"at":"${AT_8}","lux":1200.5}\n\n{"at":"${AT_9}","lux":3}\n`,
  })) {
    it(`reads ${trait}`, () => assert.deepEqual(linesOf(text), clean));
  }

  it("knows a ThingSpeak field by the channel's name for it", () => {
    const feeds = [
      { created_at: AT_8, entry_id: 1, field1: '7.5\r\n', field2: null },
      { created_at: AT_9, entry_id: 2, field1: null, field2: '1' },
    ];
    const text = JSON.stringify({ channel: { field1: 'Wind', tags: [{ id: 1 }] }, feeds });
    assert.deepEqual(payloadsOf(text, { fields: ['wind'] }), [7.5]);
  });

  it('shapes and addresses events as asked', () => {
    const eventOf = (options) => linesOf('elapsed_s,Room,temp\n1.1,hall,20\n', options)[0];
    assert.deepEqual(eventOf({ channelField: 'room', flat: true }), {
      time: 1100,
      channel: 'hall',
      data: { temp: 20 },
    });
    assert.deepEqual(eventOf({ topicField: 'room', fields: ['temp'] }).data, { topic: 'hall', payload: 20 });
    assert.deepEqual(eventOf({ fields: ['c=temp'] }).data, { payload: { c: 20 } });
    assert.deepEqual(linesOf('ms,topic,payload,qos\n0,a/b,ON,1\n')[0].data, {
      topic: 'a/b',
      payload: 'ON',
      qos: 1,
    });
    assert.deepEqual(payloadsOf('[{"a":{"ms":5,"b":"1"}}]', { timeField: 'a.ms', fields: ['a.b'] }), ['1']);
    assert.deepEqual(timesOf('v\n4\n5\n', { interval: 250 }), [0, 250]);
  });

  it('keeps a scenario as it is, sorted, with its settings first', () => {
    const settings = { time: 0, control: { settings: { seed: 3 } } };
    const lines = [{ time: 9, data: { payload: '1' }, comment: 'c' }, { time: 0, channel: 'a' }, { time: 5 }];
    assert.deepEqual(linesOf(jsonLines([...lines, settings])), [settings, lines[1], lines[2], lines[0]]);
    const local = { time: '2024-03-13T08:00', data: {} };
    assert.deepEqual(linesOf(jsonLines([local])), [local]);
  });

  it('counts the rows that it was told to skip', () => {
    const { lines, warnings } = imported(`${dated(AT_8, AT_9, 'Total')}${AT_9};1;2\n`, { skipBadRows: true });
    assert.equal(lines.length, 2);
    assert.match(warnings, /left out 2 bad rows/);
  });
});

describe('importing times', () => {
  for (const spelling of [
    '2024/03/13 8:00',
    '13-Mar-24 08:00',
    'March 13th, 2024 at 8:00 a.m.',
    '13. März 2024, 08:00 Uhr',
    '03/13/24 08:00',
    'Wed, 13 Mar 2024 03:00:00 -0500',
    'Wed Mar 13 2024 09:00:00 GMT+0100 (CET)',
    'Wed Mar 13 08:00:00 2024',
    '20240313T080000Z',
    '20240313080000',
    '2024-03-13 09:00:00 CET',
    '2024-03-13T10:00:00,000000+02',
    '13/Mar/2024:08:00:00 +0000',
    '1710316800000000000',
  ]) {
    it(`reads ${spelling}`, () =>
      assert.deepEqual(timesOf(dated(spelling)).map(String).map(Date.parse), [Date.parse(AT_8)]));
  }

  it('lets one row settle the order of day and month', () => {
    assert.equal(timesOf(dated('01/02/2024', '13/02/2024'))[0], '2024-02-01T00:00:00.000Z');
    assert.equal(timesOf(dated('01/02/2024'), { dateOrder: 'mdy' })[0], '2024-01-02T00:00:00.000Z');
  });

  it('tells apart the hour that happens twice', () => {
    const night = ['01:30', '02:00', '02:30', '02:00', '02:30', '03:00'].map((time) => `2024-10-27 ${time}`);
    for (const rows of [night, [...night, '2024-10-27 03:30'].reverse()]) {
      const times = timesOf(dated(...rows), { timezone: 'Europe/Rome', relative: true });
      assert.deepEqual(
        times,
        rows.map((_, row) => row * 1_800_000),
      );
    }
  });

  it('takes the unit from a row of units', () => assert.deepEqual(timesOf('time,v\ns,V\n2,1\n'), [2000]));

  it('reads a clock across midnight, and day numbers', () => {
    assert.deepEqual(timesOf(dated('23:59:59', '00:00:01'), { relative: true }), [0, 2000]);
    assert.deepEqual(timesOf('date,v\n45364.375,1\n'), [AT_9]);
  });
});

describe('importing values', () => {
  it('decides by column', () => {
    assert.deepEqual(valuesOf(['12', '007']), ['12', '007']);
    assert.deepEqual(valuesOf(['12', 'A12']), ['12', 'A12']);
    assert.deepEqual(valuesOf(['1', '9007199254740993']), ['1', '9007199254740993']);
    assert.deepEqual(valuesOf(['1.234', '2,5']), [1234, 2.5]);
    assert.deepEqual(valuesOf(['1.234', '2.5e 3', "1'000"]), [1.234, 2500, 1000]);
    assert.deepEqual(valuesOf(['1.234'], { decimal: 'comma' }), [1234]);
    assert.deepEqual(valuesOf(['1'], { textFields: ['v'] }), ['1']);
    assert.deepEqual(valuesOf(['TRUE', 'false']), [true, false]);
    assert.deepEqual(valuesOf(['1', 'NA', 'nan', 'offline']), [1, { $number: 'NaN' }, 'offline']);
  });
});

describe('what an import refuses', () => {
  for (const [text, message, options] of [
    [dated('01/02/2024'), /^log.csv:2:1: "01\/02\/2024".*--date-order/],
    [dated('24/02/13'), /:2:1: .*year.*--date-order/],
    [dated('13/02/2024', '02/14/2024'), /:3:1: .*other way round/],
    [dated(AT_8, '2024-02-30 08:00'), /:3:1: "2024-02-30 08:00".*--skip-bad-rows/],
    [dated('2024-03-13 08:00 IST'), /:2:1: .*IST.*--timezone/],
    [dated('2024-03-31 02:30'), /:2:1: .*skipped/, { timezone: 'Europe/Rome' }],
    [dated(1710316800, 1710316801, 1710316802000), /:4:1: "1710316802000"/],
    [valued('1', '1.234'), /:3:1: "1.234".*1.234 or 1234.*--decimal/],
    [valued('1.5', '1,5'), /:3:1: "1,5".*line 2/],
    ['elapsed,v\n5,1\n', /:2:1: "5".*--time-unit/],
    ['a,b\n5,1\n', /--time-field.*--interval.*"a", "b"/],
    ['ms,v\n1,2\n', /no column "w".*"ms", "v"/, { fields: ['w'] }],
    ['ms,v\n1,"a\nb"\n\n2,3,4\n5,6\n', /:5:1: this row has 3 values/],
    ['ms,v\n0,21,5\n300,21,6\n', /:2:1: this row has 3 values/],
    ['ms,v\n1,2\n2,"a\n3,b\n', /:3:1: a quote opens/],
    ['ms,v\n1,2\n2,"a\n3,"b"\n', /:3:1: a quote opens/],
    ['[\n{"ms": 1, "v": 1},\n{"v": 2}]', /:3:1: "ms" is empty/],
    ['{"a":[{}],"b":[{}]}', /several lists.*--list/],
    ['{"time":0,"data":1}\n{"time":1,"dta":1}', /:2:1: a line of a scenario/],
    ['ms,v\n', /no rows/],
    ['', /no rows/],
    [`${'a,'.repeat(10_001)}\n1,2\n`, /limit of 10,000 columns/, { headerLine: 1 }],
  ]) {
    it(String(message), () => assert.throws(() => imported(text, options), { name: 'InputError', message }));
  }
});
