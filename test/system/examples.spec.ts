import assert from 'node:assert/strict';
import { useEditor } from '../support/editor';
import { exampleNames } from '../support/node-pack';

/** What a newcomer does with each example once it is deployed, and what they then see. */
const TOURS = {
  async 'Mock devices'(editor) {
    await editor.status('water valve', 'open');
    for (const command of ['#1 on', '#2 off']) {
      await editor.press('wall switch');
      await editor.status('lamp', command);
    }
  },
  async 'Simulate a room'(editor) {
    await editor.status('room', /^temperature 1\d\S*, heating 1$/);
    await editor.status('room', /^temperature 2\d[\d.]*$/);
    await editor.press('jam the sensor');
    await editor.status('room', /^stuck: temperature/);
    await editor.open('room');
    const findings = (hasText) => editor.page.locator('#shakedown-device-findings', { hasText }).waitFor();
    await findings('Inputs: heater, cooler');
    await editor.snap('device form');
    await editor.typeCode('shakedown-device-definition', 'type: tnk');
    await findings('did you mean "tank"?');
    await editor.close('cancel');
  },
  async 'DiaMH with a patient'(editor) {
    await editor.status('patient', /^glucose 15\d\S*, insulin 0\.\d/);
  },
  async 'Smart bin that fills'(editor) {
    await editor.status('refuse truck', /^#\d/);
    await editor.status('bin', /^level \d\d?(\.\d)?, emptied 1$/);
  },
  async 'Check a rule'(editor) {
    await editor.status('level', /^\d+ ok$/);
    await editor.press('overflow');
    await editor.status('level', 'violations: 1');
    await editor.status('siren', '#1 120');
    await editor.debugged(/why.*120/s);
  },
  async 'Replay a morning'(editor) {
    await editor.press('one morning');
    await editor.status('one morning', 'played 9');
    await editor.status('heater', '#9 off');
    await editor.status('display', '#9 20.2');
  },
  async 'Generate events'(editor) {
    await editor.press('freezer');
    await editor.status('freezer', 'sent 20');
    await editor.status('too warm', /^#\d+ -/);
    for (const near of [/celsius: -18\.1/, /celsius: -18(?!\.)/, /celsius: -17\.9/])
      await editor.debugged(near);
  },
  async 'Query a stream'(editor) {
    await editor.status('fan', /^#\d+ 2[23]/);
    await editor.press('open the oven');
    await editor.debugged(/mean: (2[5-9]|3\d)/);
  },
  async 'Follow a model'(editor) {
    await editor.press('open');
    await editor.status('door', 'opened · 16%');
    await editor.press('lock');
    await editor.status('door', 'illegal: lock');
    await editor.debugged('"lock" cannot happen in "opened"');
    await editor.press('door');
    await editor.status('door', 'closed · 100%');
  },
  async 'Guard a bin fleet'(editor) {
    await editor.press('level 85');
    await editor.status('route planner', '#1 market');
    await editor.press('level 130');
    await editor.debugged(/Bin::inRange is broken by market/);
  },
  async 'Record a test'(editor) {
    await editor.press('record this tab');
    await editor.status('record this tab', /recording: ([4-9]|\d\d)/);
    await editor.press('record this tab');
    await editor.status('record this tab', 'saved; reproduces');
    await editor.debugged('main.js test');
  },
  async 'Find what tests miss'(editor) {
    await editor.press('mutate this tab');
    await editor.debugged(/Not noticed: .*`<= 20`/);
    await editor.status('mutate this tab', /^\d\d% /);
    await editor.snap('example Find what tests miss, at first');
    // As its last comment advises.
    await editor.open('mutate this tab');
    const line = (payload) => JSON.stringify({ time: 0, channel: 'temperature', data: { payload } });
    await editor.typeCode('shakedown-mutate-editor', [15, 25, 19, 20].map(line).join('\n'));
    await editor.close();
    await editor.deploy();
    await editor.press('mutate this tab');
    await editor.status('mutate this tab', /^100% /);
    await editor.debugged('Not noticed: nothing');
  },
  async 'EMT loop'(editor) {
    await editor.press('search');
    await editor.status('EMT loop', /^\d+ strong of \d+$/);
    await editor.debugged(/survivors : array\[[1-9]/);
  },
  async DiaMH(editor) {
    await editor.status('insulin pump', '#1 inject');
    await editor.status('dose', '1 ok');
    await editor.press('stray dose');
    await editor.status('dose', 'violations: 1');
    await editor.debugged(/expected/);
  },
  async 'Remote data mirroring'(editor) {
    await editor.press('run with a fault');
    await editor.status('adaptations', /^#\d+ /);
    await editor.status('mirroring tests', /faults: \d{3}/);
  },
  async 'Smart vacuum'(editor) {
    await editor.press('run with a fault');
    await editor.status('adaptations', /^#\d+ /);
    await editor.status('vacuum tests', /faults: \d{3}/);
  },
  async 'Smart bin'(editor) {
    await editor.status('route planner', 'L1 Market');
    await editor.press('Harbour bin');
    await editor.status('fire brigade', 'L4 Harbour 88');
    await editor.status('fire', '2 ok');
    await editor.press('evolve');
    await editor.status('EMT loop', /^gen\. /);
    await editor.open('EMT loop');
    await editor.snap('emt form');
    await editor.page.click('#shakedown-emt-cancel');
    await editor.close('cancel');
    await editor.status('EMT loop', 'cancelled');
    await editor.press('evolve');
    await editor.debugged(/\{ summary: "\d+ of the \d+ mutants tried/);
    await editor.open('EMT loop');
    assert.match(await editor.page.innerText('#dialog-form'), /miss or nearly miss/);
    const [report] = await Promise.all([
      editor.page.waitForEvent('popup'),
      editor.page.click('#shakedown-emt-report'),
    ]);
    assert.equal(await report.innerText('h1'), 'Smart bin');
    assert.ok((await report.innerText('header time')).includes(`${new Date().getFullYear()}`));
    await report.close();
    await editor.close('cancel');
  },
};

describe('each example, imported from the menu and deployed', () => {
  const editor = useEditor();

  afterEach(async () => {
    await editor.page.evaluate(() => RED.nodes.dirty(false));
    await editor.red.post('/flows', []);
    await editor.reload();
  });

  for (const name of exampleNames) {
    it(`${name} is valid, and shows what its comments promise`, async () => {
      const logged = editor.red.script.output.length;
      await editor.importExample(name);
      await editor.invoke('core:show-debug-tab');
      await editor.deploy();
      await TOURS[name](editor);
      await editor.snap(`example ${name}`);
      const invalid = () => RED.nodes.filterNodes({}).flatMap(({ valid, name }) => (valid ? [] : name));
      assert.deepEqual(await editor.page.evaluate(invalid), []);
      assert.doesNotMatch(editor.red.script.output.slice(logged), /\[error\]/);
    });
  }
});
