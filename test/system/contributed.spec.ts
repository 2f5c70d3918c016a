import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { withPool } from '../../app/subjects';
import { withoutPaths, withPaths } from '../../app/subjects/portable';
import { flowOf, node, runnerFor, subjectOf } from '../support/flows';
import { installPackage } from '../support/made-packages';
import { userDirWith } from '../support/packages';
import { folderWith } from '../support/paths';

const MINUTE = 60_000;
const HOUR = 60 * MINUTE;
const userDir = userDirWith({
  'node-red-contrib-bigtimer': '2.8.6',
  'node-red-contrib-cron-plus': '1.5.7',
  'node-red-contrib-moment': '4.0.0',
  'node-red-contrib-stoptimer': '0.0.7',
  'node-red-contrib-sun-position': '3.0.0-alpha2',
  'node-red-contrib-traffic': '0.2.1',
  'node-red-node-smooth': '0.1.2',
});

const DAYS = 'sun mon tue wed thu fri sat jan feb mar apr may jun jul aug sep oct nov dec'.split(' ');
const SETTINGS = {
  smooth: { property: 'payload', action: 'mean', count: '2', round: '', mult: 'single' },
  stoptimer: { duration: '5', units: 'Minute', payloadtype: 'num', payloadval: '0' },
  traffic: { property_allow: 'payload', filter_allow: 'go', property_stop: 'payload', filter_stop: 'halt' },
  moment: {
    ...{ input: 'payload', inputType: 'msg', inTz: 'UTC', output: 'payload', outputType: 'msg' },
    ...{ adjAmount: 1, adjType: 'days', adjDir: 'add', format: 'YYYY-MM-DD HH:mm', outTz: 'Europe/Rome' },
  },
  cronplus: {
    ...{ outputField: 'payload', commandResponseMsgOutput: 'output1', outputs: 1 },
    options: [
      { name: 'a', payloadType: 'str', payload: 'tick', expressionType: 'cron', expression: '0 0 */8 * * *' },
    ],
  },
  bigtimer: {
    ...{ lat: 45, lon: 9, starttime: 360, endtime: 480, starttime2: 0, endtime2: 0, timeout: 1440 },
    ...{ startoff: 0, endoff: 0, startoff2: 0, endoff2: 0, offs: 0, outpayload1: 'on', outpayload2: 'off' },
    ...Object.fromEntries(DAYS.map((name) => [name, true])),
    atstart: true,
  },
  'sun-position': { positionConfig: 'place', rules: [], startType: 'none', endType: 'none', outputs: 1 },
};
const flow = flowOf(
  {
    id: 'place',
    type: 'position-config',
    longitude: '0',
    latitude: '0',
    angleType: 'deg',
    timeZoneOffset: 99,
    timeZoneDST: 0,
    sunPositions: [],
    predefAngles: [],
  },
  Object.entries(SETTINGS).flatMap(([type, settings]) => [
    node(type, type, settings, [`after ${type}`]),
    node(`after ${type}`, 'debug', { complete: type === 'sun-position' ? 'payload.altitude' : 'payload' }),
  ]),
);

describe('real packages that only compute, with no option', () => {
  const credentials = { place: { posLatitude: 45, posLongitude: 9 } };
  const run = runnerFor(flow, { subject: { userDir, credentials } });
  const settings = { start: Date.UTC(2024, 5, 1), timezone: 'UTC' };
  async function after(type, events, until = MINUTE) {
    const lines = events.map(([time, payload]) => ({ time, channel: type, data: { payload } }));
    const result = await run([...lines, { time: until }], settings);
    assert.deepEqual([result.errors, result.unchecked], [[], []]);
    assert.doesNotMatch(result.warnings.join(), /stand-in/);
    assert.deepEqual((await run([...lines, { time: until }], settings)).trace, result.trace);
    return result.trace
      .filter(({ channel }) => channel === `after ${type}`)
      .map(({ time, data }) => [time, data.payload ?? data['payload.altitude']]);
  }

  it('smooth averages', async () => {
    assert.deepEqual(
      await after('smooth', [
        [0, 2],
        [1, 4],
        [2, 10],
      ]),
      [
        [0, 2],
        [1, 3],
        [2, 7],
      ],
    );
  });

  it('stoptimer starts again with each message', async () => {
    assert.deepEqual(
      await after(
        'stoptimer',
        [
          [0, 'a'],
          [MINUTE, 'b'],
        ],
        HOUR,
      ),
      [[6 * MINUTE, 'b']],
    );
  });

  it('traffic lets messages through between its signals', async () => {
    const sent = await after(
      'traffic',
      ['a', 'go', 'b', 'halt', 'c'].map((payload, time) => [time, payload]),
    );
    assert.deepEqual(sent, [[2, 'b']]);
  });

  it('moment converts to another zone', async () => {
    assert.deepEqual(await after('moment', [[0, '2024-06-01T10:00:00Z']]), [[0, '2024-06-02 12:00']]);
  });

  it('cron-plus keeps its schedule', async () => {
    assert.deepEqual(await after('cronplus', [], 20 * HOUR), [
      [8 * HOUR, 'tick'],
      [16 * HOUR, 'tick'],
    ]);
  });

  it('bigtimer is on from 6 to 8', async () => {
    const changes = (await after('bigtimer', [], 12 * HOUR)).map(([time, state]) => [
      Math.round(time / HOUR),
      state,
    ]);
    assert.deepEqual(changes, [
      [0, 'off'],
      [6, 'on'],
      [8, 'off'],
    ]);
  });

  it('sun-position works from the position in its credentials', async () => {
    // At 45 N, 9 E, the declination is 22.1 degrees and the hour angle 35.5, which gives an altitude of 53.0.
    const [[, altitude]] = await after('sun-position', [[9 * HOUR, 1]], 9 * HOUR);
    assert.ok(Math.abs(altitude - 53) < 0.2, String(altitude));
  });

  it('sun-position does not run without it, and the first scenario says what to give', async () => {
    const starter = await withPool({ subject: subjectOf(flow, { userDir }) }, (pool) => pool.ask('starter'));
    assert.deepEqual(starter.undecidedTypes, ['sun-position']);
    const fed = starter.lines.flatMap(({ channel }) => channel ?? []);
    assert.deepEqual(fed, ['sun-position']);
    assert.match(starter.reasons.join(), /credentials: \{"place":\{"posLatitude"/);
  });
});

describe('installed nodes on another machine', () => {
  const userDir = folderWith();
  installPackage(userDir, 'kit', { place: { credentials: { latitude: { type: 'text' } } }, sun: '' });
  const wired = (id, type, settings = {}) => node(id, type, settings, []);

  it("get the entries that they use of a plain credentials file, and the same platform's key", async () => {
    const flow = flowOf(
      { id: 'home', type: 'place' },
      wired('sun', 'sun', { place: 'home' }),
      wired('db', 'mysql'),
    );
    const saved = folderWith({
      'f_cred.json': '{"home": {"latitude": "45"}, "db": {"password": "opensesame"}}',
    });
    const here = subjectOf(flow, { userDir });
    here.source.name = path.join(saved, 'f.json');
    const ask = (subject) =>
      withPool({ subject, concurrency: 1 }, async (pool) => ({
        found: await pool.ask('portableOptions'),
        platform: (await pool.ask('dependencies')).platform,
      }));
    const { found, platform } = await ask(here);
    assert.deepEqual(found, { realPackages: ['kit@1.0.0'], credentials: { home: { latitude: '45' } } });
    fs.rmSync(path.join(saved, 'f_cred.json'));
    const on = (folder) => ask(withPaths(withoutPaths(here, found), { userDir: folder }));
    const [there] = await Promise.all([
      on(userDir),
      assert.rejects(on(folderWith()), /npm install kit@1\.0\.0/),
    ]);
    assert.equal(there.platform, platform);
  });
});
