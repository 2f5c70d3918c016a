import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { shakedown } from '../support/cli';
import { flowOf, fn, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { folderWith } from '../support/paths';
import { until } from '../support/processes';
import { deskOf, RECORDING_TAB } from '../support/recording';

const input = (...targets) => node('in', 'link in', { links: ['out'] }, targets);
const shown = node('shown', 'debug', { complete: 'payload', console: true });

describe('a recording of a live tab', () => {
  let red, desk, flow;
  before(async () => {
    const reportFile = path.join(folderWith(), 'report');
    red = await startLiveRed({}, { REPORT_FILE: reportFile });
    desk = deskOf(red, reportFile);
  });
  after(() => red?.script.stop());

  async function deploy(...nodes) {
    flow = [...flowOf(...nodes, shown), ...RECORDING_TAB];
    await red.deploy(flow);
    await red.settle();
  }

  /** Sends a message, and waits for its outputs. */
  async function send(message, outputs = 1) {
    const shownSoFar = () => red.script.output.split('[debug:shown]').length;
    const before = shownSoFar();
    await desk.send(message);
    await until(() => shownSoFar() >= before + outputs);
    await red.settle();
  }

  /** The exit codes of `test` on the flow as it was recorded, and with one edit. */
  function exitCodes(before, after) {
    const text = JSON.stringify(flow);
    assert.ok(text.includes(before));
    return Promise.all(
      [text, text.replace(before, after)].map(async (content, index) => {
        fs.writeFileSync(path.join(red.userDir, `${index}.json`), content);
        return (
          await shakedown(
            ['test', `${index}.json`, '--scenario', 'tests', '--tab', 'Tab', '--concurrency', '1'],
            red.userDir,
          )
        ).code;
      }),
    );
  }

  const own = (type, settings) => node('logic', `shakedown-${type}`, settings, ['shown']);
  const OWN_NODES = {
    epl: [
      own('epl', { query: 'select value from R where value > 1' }),
      { payload: 5 },
      { payload: 2 },
      'value > 1',
      'value > 999',
    ],
    graph: [
      own('graph', {
        model: JSON.stringify({ initial: 'a', states: { a: { on: { go: 'b' } }, b: { on: { back: 'a' } } } }),
      }),
      { payload: 'go' },
      { payload: 'back' },
      'back',
      'away',
    ],
    'adaptive-test': [
      own('adaptive-test', { tests: 'tests: [{measure: a, upper: 5, invariant: true}]' }),
      { payload: { a: 2 } },
      { payload: { a: 1 } },
      'upper: 5',
      'upper: 0',
    ],
    'class-model': [
      own('class-model', { keep: true, model: 'model M class Bin attributes a: Integer end' }),
      { topic: 'Bin.create', payload: { new: 'b', a: 1 } },
      { topic: 'Bin.create', payload: { new: 'c', a: 2 } },
      'a: Integer',
      'a: String',
    ],
  };
  for (const [type, [logic, earlier, message, before, after]] of Object.entries(OWN_NODES)) {
    it(`tests our ${type} node, from the state that it had`, async () => {
      await deploy(input('logic'), logic);
      await send(earlier);
      const report = await desk.record(() => send(message));
      assert.deepEqual([report.difference, report.warnings, report.outputs], [undefined, [], 1]);
      assert.deepEqual(await exitCodes(before, after), [0, 1]);
    });
  }

  it('plays back what a device node said, in place of the device', async () => {
    await deploy(input('logic'), own('device', { definition: 'type: tasmota\ntopic: plug\non: true' }));
    await send({ payload: 'OFF' }, 2);
    const report = await desk.record(() => send({ payload: 'TOGGLE' }, 2));
    assert.deepEqual([report.difference, report.warnings, report.outputs], [undefined, [], 3]);
    assert.match(red.read(report.trace), /"payload":"ON"/);
  });

  it('tests a query whose window was not empty, in a second scenario', async () => {
    await deploy(input('logic'), own('epl', { query: 'select count(*) as n from R#time(1 hour)' }));
    await send({ payload: 1 });
    const report = await desk.record(() => send({ payload: 2 }));
    assert.equal(report.reproduces, true);
    assert.match(red.read(report.trace), /"n":2/);
    assert.match(red.read(report.trace.replace('.expected', '-fresh.expected')), /"n":1/);
    assert.deepEqual(await exitCodes('count(*)', 'count(*) + 1'), [0, 1]);
  });

  it('keeps a Set and a Map in context', async () => {
    const code = `const seen = context.get('seen') instanceof Set ? context.get('seen') : new Set();
      const last = flow.get('last') ?? new Map();
      context.set('seen', seen.add(msg.payload));
      flow.set('last', last.set(msg.payload, true));
      return { payload: [seen.size, last.has(1), seen] };`;
    await deploy(input('count'), fn('count', code, ['shown']));
    await send({ payload: 1 });
    const report = await desk.record(() => send({ payload: 2 }));
    assert.deepEqual([report.difference, report.warnings], [undefined, []]);
    assert.match(red.read(report.trace), /"payload":\[2,true,\[1,2\]\]/);
  });

  it('presses an inject node, and knows its nodes after a renaming', async () => {
    await deploy(node('button', 'inject', { props: [{ p: 'payload', v: 'on', vt: 'str' }] }, ['shown']));
    const report = await desk.record(() => red.post('/inject/button'));
    assert.equal(report.reproduces, true);
    assert.deepEqual(await exitCodes('"v":"on"', '"v":"off"'), [0, 1]);
    assert.deepEqual(await exitCodes('"name":"button"', '"name":"switch"'), [0, 0]);
  });

  it('approves an error that happened live, and says so', async () => {
    await deploy(input('parse', 'shown'), fn('parse', 'throw new Error("no reading");'));
    const report = await desk.record(() => send({ payload: 1 }));
    assert.equal(report.reproduces, true);
    assert.match(report.text, /approves an error that happened live: Tab › parse.*no reading/);
    assert.deepEqual(await exitCodes('no reading', 'no sensor'), [0, 1]);
  });

  it('does not reproduce with an error that only the replay has', async () => {
    // A recording cannot keep code, nor see a variable whose name is worked out.
    const initialize = 'if (env.get("REPORT" + "_FILE")) context.set("probe", { read() {} });';
    await deploy(input('read', 'shown'), { ...fn('read', 'context.get("probe").read();'), initialize });
    const report = await desk.record(() => send({ payload: 1 }));
    assert.match(report.difference, /Tab › read: uncaught error/);
  });
});
