import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shakedown } from '../support/cli';
import { folderWith, parseLines } from '../support/paths';

describe('shakedown import', () => {
  const flow = [
    { id: 'in', type: 'inject', name: 'sensor', wires: [['out']] },
    { id: 'out', type: 'debug', complete: 'payload' },
  ];
  const folder = folderWith({
    'log.csv': 'Date;Temp\n01/02/2024 08:01;21,5\n01/02/2024 08:00;20\n',
    'flow.json': flow,
  });

  it('prints a scenario that a flow runs', async () => {
    const flags = [
      '--date-order',
      'DMY',
      '--timezone',
      'europe/rome',
      '--fields',
      'temp',
      '--channel',
      'sensor',
    ];
    const { stdout, stderr } = await shakedown(['import', 'log.csv', ...flags], folder);
    assert.match(
      stderr,
      /day first, in Europe\/Rome[^]*2 events over 1 min, from 2024-02-01T08:00:00\.000\+01:00/,
    );
    fs.writeFileSync(path.join(folder, 'log.jsonl'), stdout);
    const run = await shakedown(['run', 'flow.json', '--scenario', 'log.jsonl'], folder);
    assert.deepEqual(
      parseLines(run.stdout).map(({ time, data }) => [time, data.payload]),
      [
        [0, 20],
        [60_000, 21.5],
      ],
    );
  });

  it("drives a Home Assistant flow through its own filters, from the history's first states", async () => {
    const inTab = { z: 'tab', server: 'ha', x: 0, y: 0 };
    const home = folderWith({
      'history.csv': `entity_id,state,last_changed\n${['on', 'unavailable', 'on', 'off']
        .map((state, minute) => `binary_sensor.wall,${state},2025-02-03T07:0${minute}:00.000Z\n`)
        .join('')}sensor.other,1,2025-02-03T07:02:30.000Z`,
      'flow.json': [
        { id: 'tab', type: 'tab' },
        { id: 'ha', type: 'server', version: 5 },
        {
          ...{ ...inTab, id: 'wall', type: 'server-state-changed', version: 6, wires: [['out']] },
          ...{ ignorePrevStateUnavailable: true, ignoreCurrentStateUnavailable: true },
          entities: { entity: ['binary_sensor.wall'], substring: [], regex: [] },
          outputProperties: [{ property: 'payload', propertyType: 'msg', valueType: 'entityState' }],
        },
        { ...inTab, id: 'out', type: 'debug', complete: 'payload' },
      ],
    });
    const { stdout } = await shakedown(['import', 'history.csv', '--as', 'states'], home);
    fs.writeFileSync(path.join(home, 'week.jsonl'), stdout);
    const run = await shakedown(['run', 'flow.json', '--scenario', 'week.jsonl'], home);
    assert.deepEqual(parseLines(run.stdout), [{ time: 180_000, channel: 'out', data: { payload: 'off' } }]);
  });

  it('takes its flags from the config file, where a typed flag displaces one that it excludes', async () => {
    const section =
      'date-order: DMY, time-field: date, fields: {celsius: temp}, text-fields: [temp], topic: hall';
    const project = folderWith({ 'shakedown.config.yaml': `import: {${section}}` });
    const firstLine = async (...flags) =>
      parseLines((await shakedown(['import', path.join(folder, 'log.csv'), ...flags], project)).stdout)[0];
    assert.deepEqual(await Promise.all([firstLine(), firstLine('--interval', '1s')]), [
      { time: '2024-02-01T08:00:00.000Z', data: { topic: 'hall', payload: { celsius: '20' } } },
      { time: 0, data: { topic: 'hall', payload: { celsius: '21,5' } } },
    ]);
  });

  it('prints only a message for an ambiguous file', async () => {
    const { code, stdout, stderr } = await shakedown(['import', 'log.csv'], folder);
    assert.deepEqual([code, stdout], [2, '']);
    assert.match(stderr, /^log.csv:2:1: .*--date-order/);
  });
});
