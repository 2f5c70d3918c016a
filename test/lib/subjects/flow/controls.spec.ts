import assert from 'node:assert/strict';
import path from 'node:path';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';
import { folderWith } from '../../../support/paths';

const HOUR = 3_600_000;
const send = (channel, time = 0, payload = 0) => ({ time, channel, data: { payload } });
const control = (body, time = 0, channel = undefined) => ({ time, channel, control: body });

describe('context and restarts', () => {
  const run = runnerFor(
    flowOf(
      node('out', 'debug'),
      fn(
        'count',
        `
        flow.set('lost', (flow.get('lost') ?? 0) + 1);
        flow.set('kept', (flow.get('kept', 'file') ?? 0) + 1, 'file');
        return { payload: [flow.get('lost'), flow.get('kept', 'file')] };`,
        ['out'],
      ),
      fn(
        'stamp',
        "const was = context.get('at', 'file'); context.set('at', new Date(), 'file'); return { payload: typeof was };",
        ['out'],
      ),
      {
        ...fn('boot', 'return { payload: [context.get("seen"), context.get("own")] };', ['out']),
        initialize: 'context.set("seen", global.get("mode"));',
      },
      node('wait', 'delay', { pauseType: 'delay', timeout: '5', timeoutUnits: 'seconds' }, ['out']),
    ),
  );

  it('loses memory context and messages on their way at a restart, and keeps persistent stores', async () => {
    const lines = [
      send('count'),
      send('count'),
      send('wait', 0, 'lost'),
      control({ restart: true }, 1000),
      send('count', 9000),
    ];
    const expected = [
      [1, 1],
      [2, 2],
      [1, 3],
    ];
    assert.deepEqual((await run(lines)).payloads, expected);
    assert.deepEqual((await run(lines)).payloads, expected);
  });

  it('brings a Date back from a persistent store as text, as the file store does', async () => {
    const { payloads } = await run([send('stamp'), send('stamp'), control({ restart: true }), send('stamp')]);
    assert.deepEqual(payloads, ['undefined', 'object', 'string']);
  });

  it('sets initial context before start-up code runs', async () => {
    const { payloads } = await run([
      control({ context: { global: { mode: 'away' }, flow: { lost: 10 } } }),
      control({ context: { flow: { kept: 20 } }, store: 'file' }),
      control({ context: { node: { own: 7 } } }, 0, 'boot'),
      send('boot'),
      send('count'),
    ]);
    assert.deepEqual(payloads, [
      ['away', 7],
      [11, 21],
    ]);
  });

  for (const [body, message] of [
    ['restart', /scenario:2:1: "control" must be an object/],
    [{ context: { flows: {} } }, /scenario:2:1: unknown property "flows"/],
    [{ context: { global: { a: 1 } }, store: 'redis' }, /scenario:2:1: .*no context store "redis"/],
    [{ settings: { seed: 2 } }, /scenario:2:1: settings belong on the first line/],
    [{ fault: { drop: 50 } }, /scenario:2:1: "fault.drop" must be <= 1/],
  ]) {
    it(`refuses the control ${JSON.stringify(body)}`, () =>
      assert.rejects(run([send('out'), control(body)]), message));
  }
});

describe("the user's settings", () => {
  const settings = path.join(
    folderWith({
      'settings.js': `module.exports = {
        contextStorage: { default: 'disk', disk: { module: 'localfilesystem' }, fast: { module: 'memory' } },
        functionGlobalContext: { limits: { calls: 0 }, os: require('os'), path: require('path') },
      };`,
    }),
    'settings.js',
  );
  const run = runnerFor(
    flowOf(
      node('out', 'debug'),
      fn(
        'globals',
        "return { payload: [++global.get('limits').calls, typeof global.get('os'), typeof global.get('path')] };",
        ['out'],
      ),
      fn(
        'stores',
        "const was = [global.get('x'), global.get('x', 'fast')]; global.set('x', 1); global.set('x', 2, 'fast'); return { payload: was };",
        ['out'],
      ),
      fn('site', "return { payload: env.get('SITE') ?? 'unset' };", ['out']),
      node('night', 'inject', { crontab: '30 3 * * *', payload: 'tick', payloadType: 'str' }, ['out']),
    ),
    { subject: { settings, allowModules: ['path'] } },
  );

  it('give each run a fresh functionGlobalContext, with code only by consent', async () => {
    for (let round = 0; round < 2; round += 1) {
      const { payloads, warnings } = await run([send('globals')]);
      assert.deepEqual(payloads, [[1, 'undefined', 'object']]);
      assert.match(warnings.join(), /--allow-module os/);
    }
  });

  it('say which stores outlive a restart', async () => {
    const { payloads } = await run([
      send('stores'),
      send('stores'),
      control({ restart: true }),
      send('stores'),
    ]);
    assert.deepEqual(payloads, [
      [null, null],
      [1, 2],
      [1, null],
    ]);
  });

  it("yield to a scenario's own variables, for that run only", async () => {
    const own = await run([control({ settings: { env: { SITE: 'barn' } } }), send('site')], {
      env: { SITE: 'house' },
    });
    assert.deepEqual([own.payloads, (await run([send('site')])).payloads], [['barn'], ['unset']]);
  });

  it('follow daylight saving: the night on which clocks go forward has 23 hours', async () => {
    const { trace } = await run([
      control({ settings: { timezone: 'europe/rome', start: '2024-03-30T03:00', until: '48h' } }),
    ]);
    assert.deepEqual(
      trace.map(({ time }) => time / HOUR),
      [0.5, 23.5, 47.5],
    );
  });
});

describe('faults', () => {
  const run = runnerFor(
    flowOf(
      node('out', 'debug'),
      node('sensor', 'mqtt in', { topic: 'room/#', datatype: 'auto-detect' }, ['out']),
    ),
  );
  const values = Array.from({ length: 400 }, (_, index) => index);
  const readings = (count) =>
    values.slice(0, count).map((value) => ({ time: value * 10, data: { topic: 'room/a', payload: value } }));
  const under = (fault, count = 400, seed = 1) =>
    run([control({ fault }, 0, 'sensor'), ...readings(count)], { seed, until: 9000 });

  it('drops and duplicates about the share given, the same for the same seed', async () => {
    const { payloads } = await under({ drop: 0.25 });
    assert.ok(Math.abs(payloads.length - 300) < 35, `${payloads.length} left`);
    assert.deepEqual((await under({ drop: 0.25 })).payloads, payloads);
    assert.notDeepEqual((await under({ drop: 0.25 }, 400, 2)).payloads, payloads);
    assert.deepEqual((await under({ duplicate: 1 }, 2)).payloads, [0, 0, 1, 1]);
  });

  it('delays within the range', async () => {
    const delays = (await under({ delay: ['100ms', '200ms'] })).trace.map(
      ({ time, data }) => time - data.payload * 10,
    );
    assert.deepEqual([delays.length, delays.every((delay) => delay >= 100 && delay <= 200)], [400, true]);
    assert.ok(new Set(delays).size > 50);
  });

  it('reorders and loses nothing', async () => {
    assert.deepEqual((await under({ reorder: 1 }, 5)).payloads, [1, 0, 3, 2, 4]);
  });

  it('sticks at a value until the fault ends', async () => {
    const [first, second, third, fourth] = readings(4);
    const lines = [
      first,
      control({ fault: { stuck: true } }, 5, 'sensor'),
      second,
      third,
      control({ fault: null }, 25, 'sensor'),
      fourth,
    ];
    assert.deepEqual((await run(lines)).payloads, [0, 1, 1, 3]);
    assert.deepEqual((await under({ stuckAt: -127 }, 2)).payloads, [-127, -127]);
  });

  it('adds noise of the deviation given', async () => {
    const errors = (await under({ noise: 2 })).payloads.map((payload, index) => payload - index);
    const deviation = Math.sqrt(errors.reduce((sum, error) => sum + error ** 2, 0) / errors.length);
    assert.ok(Math.abs(deviation - 2) < 0.3, `${deviation}`);
  });

  it('applies to one topic, to what a node receives, and across a restart', async () => {
    const other = { time: 20, data: { topic: 'room/b', payload: 9 } };
    assert.deepEqual(
      (await run([control({ fault: { drop: 1 }, topic: '+/a' }), ...readings(2), other])).payloads,
      [9],
    );
    assert.deepEqual(
      (await run([control({ fault: { duplicate: 1 } }, 0, 'out'), control({ restart: true }), other]))
        .payloads,
      [9, 9],
    );
  });
});
