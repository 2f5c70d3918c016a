import assert from 'node:assert/strict';
import path from 'node:path';
import replay from '../../nodes/replay/replay';
import { deploy, helper, payloads, until } from '../support/live-nodes';
import { folderWith, jsonLines } from '../support/paths';

describe('the replay node with recordings and settings', () => {
  afterEach(() => helper.unload());
  const file = path.join(
    folderWith({ 'log.csv': 'date;air temp\n01/02/2024 08:01;21,5\n01/02/2024 08:00;20\n' }),
    'log.csv',
  );
  const recording = {
    source: 'file',
    file,
    fields: 'air temp',
    importFlags: '--date-order dmy --topic "a b"',
  };

  async function played(settings, messages = [{}]) {
    const got = await deploy(
      [replay],
      [{ id: 'n', type: 'shakedown-replay', speed: 1e6, wires: [['out'], ['second']], ...settings }],
    );
    for (const msg of messages) helper.getNode('n').receive(msg);
    await until(() => got.second.length + got.errors.length > 0);
    return got;
  }

  it('plays a CSV file in order of time, once if started twice', async () => {
    const got = await played(recording, [{}, {}]);
    assert.deepEqual(got.errors, []);
    assert.deepEqual(
      got.out.map(({ topic, payload }) => [topic, payload]),
      [
        ['a b', 20],
        ['a b', 21.5],
      ],
    );
  });

  it('names an ambiguity', async () => {
    assert.match(
      (await played({ ...recording, importFlags: '' })).errors[0],
      /log.csv:2:1: .*--date-order.*the field "Options"/,
    );
  });

  it('names its own fields in errors, and not their flags', async () => {
    for (const [settings, label] of [
      [{ timeField: 'hour' }, 'Time'],
      [{ fields: 'wind' }, 'Fields'],
      [{ timezone: 'Mars' }, 'Time zone'],
    ]) {
      const [error] = (await played({ ...recording, ...settings })).errors;
      assert.ok(error.includes(`the field "${label}"`) && !error.includes('--'), error);
      await helper.unload();
    }
  });

  it('names a wrong option', async () => {
    assert.match(
      (await played({ ...recording, importFlags: '--help' })).errors[0],
      /unknown option '--help'/,
    );
  });

  it("keeps to a scenario's own zone and length", async () => {
    // Rome's clocks skip an hour that night, so 03:30 is one hour after 01:30.
    const scenario = jsonLines([
      { time: '2024-03-31T01:30', control: { settings: { timezone: 'Europe/Rome', until: '1h' } } },
      { time: '2024-03-31T03:30', data: 1 },
      { time: '2024-03-31T03:31', data: 2 },
    ]);
    assert.deepEqual(payloads((await played({ scenario })).out), [1]);
  });
});
