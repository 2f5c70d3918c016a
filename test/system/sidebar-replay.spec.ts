import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { useEditor } from '../support/editor';
import { heating } from '../support/heating';
import { jsonLines } from '../support/paths';
import { childrenOf, until } from '../support/processes';

const MARKUP = '<img id="made" src="data:," onerror="window.ran=1"> $t(back)';
const LONG = 3000;

const readings = (values, gap) =>
  values.map((payload, index) => ({ time: gap * index, channel: 'cold', data: { payload } }));
const wave = Array.from({ length: LONG }, (_, index) => Math.round(200 + 40 * Math.sin(index / 150)) / 10);
const endless = [
  { id: 'busy', type: 'tab', label: 'Busy' },
  { id: 'tick', type: 'inject', z: 'busy', x: 120, y: 80, repeat: '1', props: [], wires: [[]] },
];

describe("the sidebar's replay", () => {
  const editor = useEditor({
    viewport: { width: 1400, height: 900 },
    files: {
      'flows.json': [...heating, ...endless],
      'scenarios/heating/evening.jsonl': readings([22, 20, 18, 17, 20, 22, 24, 20], 60_000),
      'scenarios/heating/markup.jsonl': [{ time: 0, channel: 'cold', data: { payload: 22, topic: MARKUP } }],
      'scenarios/busy/years.jsonl': [{ time: 1e11 }],
    },
  });
  const sidebar = (who = editor) => who.page.locator('.shakedown-sidebar');
  const find = (name) => sidebar().locator(`.shakedown-replay .shakedown-${name}`);
  const button = (name, who) => sidebar(who).getByRole('button', { name, exact: true });
  const current = () => sidebar().locator('[aria-current=step]');
  const stepIs = (hasText) => current().filter({ hasText }).waitFor();
  const clockIs = (hasText) => find('clock').filter({ hasText }).waitFor();
  const lit = () => editor.page.$$eval('.shakedown-lit', (nodes) => nodes.map(({ id }) => id));
  const replayOf = (name, who) =>
    sidebar(who).locator('.shakedown-row', { hasText: name }).getByRole('button', { name: 'Replay' });
  const write = (file, lines) => fs.writeFileSync(path.join(editor.red.userDir, file), jsonLines(lines));
  const workers = () => childrenOf(editor.red.script.pid);

  async function replayMutant(hasText) {
    await editor.node('thermostat').locator('.shakedown-badge').click();
    await sidebar().locator('.shakedown-survivor:visible', { hasText }).first().click();
    await sidebar().locator('.shakedown-mutant').getByRole('button', { name: 'Replay' }).click();
    await current().waitFor();
  }

  before(() => editor.invoke('shakedown:show-tab'));
  afterEach(async () => {
    while (await button('Back').count()) await button('Back').click();
  });

  it('steps and plays through a scenario, lighting each node and plotting its numbers', async () => {
    await replayOf('evening').click();
    await stepIs(/cold from the scenario.*payload: 22/);
    assert.deepEqual(await lit(), ['cold']);
    for (const name of ['plausible?', 'thermostat', 'boiler']) {
      await button('Step forward').click();
      await stepIs(name);
      assert.deepEqual(await lit(), [name]);
    }
    await button('Step back').click();
    await stepIs('thermostat receives');
    const plots = await find('plot').allTextContents();
    assert.deepEqual(plots, ['cold17 … 24', 'boiler0 … 1']);
    await editor.snap('replay original');

    await find('speed').selectOption('16');
    await button('Play').click();
    await clockIs('7 min');
    await button('Play').waitFor();
    assert.equal(await button('Step forward').isDisabled(), true);
    await find('steps').press('Home');
    await clockIs(/^0 ms$/);
    await button('Back').click();
    assert.deepEqual(await lit(), []);
  });

  it('steps with all four arrow keys, wherever the focus is in its page', async () => {
    await replayOf('evening').click();
    await stepIs('cold from the scenario');
    const press = async (key, step) => {
      await editor.page.keyboard.press(key);
      await stepIs(step);
    };
    await press('ArrowRight', 'plausible?');
    await press('ArrowDown', 'thermostat');
    await find('clock').click();
    await press('ArrowLeft', 'plausible?');
    // This disables the button that has the focus.
    await button('Step back').click();
    await stepIs('cold from the scenario');
    await press('ArrowRight', 'plausible?');
    await press('ArrowUp', 'cold from the scenario');
  });

  it("shows an event's markup as text", async () => {
    await replayOf('markup').click();
    await stepIs(JSON.stringify(MARKUP));
    assert.ok((await find('plot').first().textContent()).includes(MARKUP));
    assert.equal(await editor.page.evaluate('window.ran ?? document.getElementById("made")'), null);
  });

  it('says why a survivor went unnoticed, and opens at the first difference where there is one', async () => {
    await button('Run campaign').click();
    await replayMutant('<= 19');
    await find('finding').filter({ hasText: 'No difference' }).waitFor();
    await editor.snap('replay survivor');

    // A scenario that was written after the campaign: only the mutant heats at 19 degrees.
    await button('Back').click();
    write('scenarios/heating/evening.jsonl', readings([22, 20, 19, 17, 20, 22, 24, 20], 60_000));
    await sidebar().locator('.shakedown-mutant').getByRole('button', { name: 'Replay' }).click();
    await stepIs(
      /^First difference inside the flow.*in the output.*original.*boiler puts out.*false.*mutant.*boiler puts out.*true/,
    );
    await clockIs('2 min');
    assert.deepEqual(await lit(), ['boiler']);
    assert.match(await find('mark-output').first().innerText(), /expected false.*got true/);
    await editor.snap('replay mutant');
  });

  it('holds a part of a long scenario, and fetches the others', async () => {
    write('scenarios/heating/evening.jsonl', readings(wave, 60_000));
    await replayOf('evening').click();
    await current().waitFor();
    assert.ok((await find('row-of-steps').count()) <= 2000);
    const { width } = await find('track').boundingBox();
    await find('track').click({ position: { x: width * 0.75, y: 10 } });
    await clockIs(/^1 d 13 h/);
    await editor.snap('replay long');

    await find('row-of-steps').last().click();
    const minutes = async () =>
      (await find('clock').innerText())
        .match(/(\d+) h(?: (\d+) min)?/)
        .slice(1)
        .reduce((hours, rest = 0) => 60 * hours + Number(rest));
    const before = await minutes();
    await button('Step forward').click();
    await stepIs('cold from the scenario');
    assert.equal(await minutes(), before + 1);
    await find('steps').press('End');
    await clockIs('2 d 1 h 59 min');
  });

  it('ends its process when the user leaves', async () => {
    await editor.showTab('Busy');
    await replayOf('years').click();
    await until(() => workers().length === 1);
    await button('Back').click();
    await until(() => workers().length === 0);
  });

  it('says what is wrong with a scenario', async () => {
    write('scenarios/busy/years.jsonl', [{ time: 0, channel: 'nobody', data: {} }]);
    await replayOf('years').click();
    assert.match(
      await sidebar().getByRole('alert').last().innerText(),
      /years\.jsonl:1:1.*no node with the name or id "nobody"/,
    );
    assert.match(editor.takeErrors().join(), /400/);
  });

  it('cannot be started by a read-only user, or on a file that is no scenario of the tab', async () => {
    const viewer = await editor.as('viewer');
    await viewer.showTab('Heating');
    await viewer.invoke('shakedown:show-tab');
    assert.equal(await replayOf('markup', viewer).isDisabled(), true);
    await viewer.page.close();
    const status = async (user, body) =>
      (await editor.red.request('POST', '/shakedown/sidebar/tabs/heating/replay', { user, body })).status;
    assert.equal(await status('viewer', { scenario: 'markup' }), 401);
    assert.equal(await status('admin', { scenario: '../busy/years' }), 404);
    assert.equal(await status('admin', { scenario: 'markup', around: 'soon' }), 400);
    assert.deepEqual(workers(), []);
  });
});
