import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { CLI, shakedown } from '../support/cli';
import { useEditor } from '../support/editor';
import { flowOf, fn, node } from '../support/flows';
import { heating, reading } from '../support/heating';
import { childrenOf, until } from '../support/processes';

// Its campaign outlasts every test: each mutant that survives sees a day of ticks.
const slow = flowOf(
  node('tick', 'inject', { x: 120, y: 80, repeat: '0.1', props: [{ p: 'payload' }], payloadType: 'date' }, [
    'count',
  ]),
  {
    ...fn(
      'count',
      `${'msg.spare = msg.payload > 1 ? 2 + 3 : 4;\n'.repeat(30)}global.set('ticks', (global.get('ticks') ?? 0) + 1);`,
      [],
    ),
    x: 320,
    y: 80,
  },
);

describe('the sidebar, for a new user', () => {
  const editor = useEditor({
    viewport: { width: 1400, height: 820 },
    files: {
      'flows.json': [...heating, reading('mild', 220, 19), ...slow],
      'scenarios/tab/long.jsonl': [{ time: 600_000 }],
      'scenarios/tab/long.expected.jsonl': '',
    },
  });
  const sidebar = (who = editor) => who.page.locator('.shakedown-sidebar');
  const button = (name, who) => sidebar(who).getByRole('button', { name, exact: true });
  const see = (text, who) => sidebar(who).getByText(text).filter({ visible: true }).first().waitFor();
  const row = (name) => sidebar().locator('.shakedown-row', { hasText: name });
  const rowIs = (name, status) =>
    row(name)
      .and(editor.page.locator(`[data-status=${status}]`))
      .waitFor();
  const badge = (name) => editor.node(name).locator('.shakedown-badge');
  const idle = () => sidebar().locator('.shakedown-activity').waitFor({ state: 'hidden' });
  const score = async () =>
    parseFloat(await sidebar().locator('.shakedown-score-number:visible').innerText());
  const files = () =>
    fs
      .readdirSync(path.join(editor.red.userDir, 'scenarios/heating'))
      .filter((name) => !name.startsWith('.'));
  const workers = () => childrenOf(editor.red.script.pid);
  const inTerminal = (command, ...more) =>
    shakedown(
      [command, 'flows.json', '--scenario', 'scenarios/heating', '--tab', 'Heating', ...more],
      editor.red.userDir,
    );

  async function openSurvivor(nodeName, hasText) {
    await badge(nodeName).click();
    await sidebar().locator('.shakedown-survivor:visible', { hasText }).first().click();
    await sidebar().locator('.shakedown-diff').waitFor();
  }
  async function editThermostat(from, to) {
    await editor.page.evaluate(
      ([old, replacement]) => {
        const thermostat = RED.nodes.node('thermostat');
        Object.assign(thermostat, {
          func: thermostat.func.replace(old, replacement),
          changed: true,
          dirty: true,
        });
        RED.nodes.dirty(true);
        RED.view.redraw();
      },
      [from, to],
    );
  }

  it('records the tab, and keeps the scenario under a name', async () => {
    await editor.invoke('shakedown:show-tab');
    await see('A scenario is a test of this tab');
    await editor.snap('sidebar empty');
    await button('Record').click();
    await see('Recording: 0 events');
    await editor.press('cold');
    await see('Recording: 2 events');
    await editor.press('warm');
    await see('Recording: 4 events');
    await editor.snap('sidebar recording');
    await button('Stop').click();
    await see(/Recorded 2 inputs and 2 outputs .* A replay gives the same/);
    await sidebar().getByLabel('Name').fill('../cold');
    await button('Keep').click();
    await see('A name has up to 80 letters');
    assert.match(editor.takeErrors().join(), /400/);
    await editor.snap('sidebar recorded');
    await sidebar().getByLabel('Name').fill('cold then warm');
    await editor.page.keyboard.press('Enter');
    await rowIs('cold then warm', 'passed');
    assert.deepEqual(files(), ['cold then warm.expected.jsonl', 'cold then warm.jsonl']);
    assert.equal(await editor.isDirty(), false);
  });

  it('names a command that gives the same result', async () => {
    await sidebar().getByText('From a terminal').click();
    await see(`node ${CLI} test flows.json --scenario scenarios/heating --tab Heating`);
    assert.match((await inTerminal('test')).stdout, /✓ cold then warm\n[^]*1 passed, 0 failed/);
  });

  it('runs a campaign, and puts its survivors on the canvas', async () => {
    await button('Run campaign').click();
    await see(/\d+ of \d+ detected/);
    await idle();
    const listed = sidebar().locator('.shakedown-group[data-key=thermostat] .shakedown-count');
    assert.equal(await badge('thermostat').textContent(), (await listed.allInnerTexts()).join(''));
    assert.match(await badge('sensor fault').textContent(), /^unreached/);
    assert.equal(await editor.page.locator('.shakedown-unreached-node').count(), 3);
    await badge('thermostat').click();
    await editor.snap('sidebar campaign');
    assert.deepEqual(workers(), []);
  });

  it('opens a survivor, writes its test, and shows the score rise', async () => {
    const before = await score();
    await openSurvivor('thermostat', '<= 19');
    await editor.node('thermostat').and(editor.page.locator('.shakedown-outlined-node')).waitFor();
    const line = (kind) => sidebar().locator(`[data-kind=${kind}] .shakedown-diff-text`).innerText();
    assert.equal(await line('removed'), 'if (celsius < 19) on = true;');
    assert.equal(await line('added'), 'if (celsius <= 19) on = true;');
    await editor.snap('sidebar survivor');
    await button('Write a test for this').click();
    await sidebar().locator('.shakedown-verdict', { hasText: 'Killed' }).waitFor();
    await idle();
    assert.ok((await score()) > before);
    await see(`from ${before}%`);
    await editor.snap('sidebar killed');

    // Only a reading of exactly 19 tells "<" from "<=", and an inject node sends only its own.
    await sidebar().locator('.shakedown-written a:visible').click();
    await see('Press "mild".');
    await editor.snap('sidebar written test');
    await button('Looks right').click();
    await button('Looks right').waitFor({ state: 'detached' });
    await button('Back').click();
    await button('Back').click();
    assert.equal(
      await sidebar()
        .getByText(/out of date|to review$/i)
        .count(),
      0,
    );
    assert.doesNotMatch((await inTerminal('test')).stderr, /not reviewed/);
  });

  it('marks a survivor as equivalent, as the command line then agrees, and takes the mark away', async () => {
    const before = await score();
    await openSurvivor('thermostat', '>= 21');
    await button('Mark as equivalent').click();
    await sidebar().getByLabel('Why can').fill('<b>never</b> exactly 21');
    await editor.snap('sidebar marking');
    await button('Mark').click();
    await see('Equivalent, and out of the score');
    await see('<b>never</b> exactly 21');
    const marked = await score();
    assert.ok(marked > before);
    const { score: printed, counts } = JSON.parse((await inTerminal('mutate', '--json')).stdout);
    assert.equal(Number(printed.toFixed(1)), marked);
    await button('Back').click();
    await see(`${counts.Ignored} equivalent`);
    await sidebar().getByText('Marked as equivalent').click();
    await editor.snap('sidebar marked');
    await sidebar().locator('.shakedown-survivor:visible', { hasText: '>= 21' }).click();
    await button('Remove the mark').click();
    await button('Write a test for this').waitFor();
    assert.equal(await score(), before);
    await button('Back').click();
  });

  it('shows a read-only user the results, and lets them start or save nothing', async () => {
    const viewer = await editor.as('viewer');
    await viewer.invoke('shakedown:show-tab');
    await see(/\d+ of \d+ detected/, viewer);
    for (const name of ['Record', 'Run all', 'Run campaign', 'Write tests'])
      assert.ok(await button(name, viewer).isDisabled(), name);
    await viewer.node('thermostat').locator('.shakedown-badge').click();
    await sidebar(viewer).locator('.shakedown-survivor:visible').first().click();
    for (const name of ['Write a test for this', 'Mark as equivalent'])
      assert.ok(await button(name, viewer).isDisabled(), name);
    await viewer.snap('sidebar read-only');
    await viewer.page.close();
  });

  it('says when the tab is not as deployed, explains a failure, and approves the new trace', async () => {
    await editThermostat('payload: on', "payload: on ? 'ON' : 'OFF'");
    await see('This tab has undeployed changes');
    await editor.deploy();
    await see('Out of date: the flow has changed');
    await sidebar().getByText('undeployed changes').waitFor({ state: 'detached' });
    await rowIs('cold then warm', 'stale');
    await editor.snap('sidebar stale');
    await button('Run campaign').click();
    await see('No score: the original fails');
    await rowIs('cold then warm', 'failed');
    assert.match(await row('cold then warm').innerText(), /boiler.*expected true \(boolean\), got "ON"/);
    assert.equal((await inTerminal('test')).code, 1);
    await editor.snap('sidebar failed');
    await button('Dismiss').click();
    await row('cold then warm').getByText('cold then warm').click();
    await sidebar().locator('[data-change=added]', { hasText: '"OFF"' }).waitFor();
    await editor.snap('sidebar failure');
    await button('Approve this trace').click();
    await see(/^Passed$/);
    await idle();
    assert.match(editor.red.read('scenarios/heating/cold then warm.expected.jsonl'), /"ON"[^]*"OFF"/);
  });

  it('renames and deletes a scenario with its trace', async () => {
    await button('Rename').click();
    await sidebar().getByLabel('Name', { exact: true }).fill('Küche 1');
    await editor.page.keyboard.press('Enter');
    await sidebar().getByRole('heading', { name: 'Küche 1' }).waitFor();
    assert.deepEqual(
      files().filter((name) => /^(Küche|cold)/.test(name)),
      ['Küche 1.expected.jsonl', 'Küche 1.jsonl'],
    );
    assert.match(editor.red.read('scenarios/heating/.approvals.json'), /Küche 1\.jsonl/);
    await button('Delete').click();
    await editor.snap('sidebar delete');
    await button('Delete both').click();
    await button('Run all').waitFor();
    assert.equal(await row('Küche').count(), 0);
    assert.equal(files().length, 1);
  });

  async function startSlowCampaign() {
    await button('Run campaign').click();
    await see(/Running mutants: \d+ of/);
    assert.notDeepEqual(workers(), []);
  }

  it('leaves live flows running during a campaign, and no process after a cancel', async () => {
    await editor.showTab('Tab');
    await row('long').waitFor();
    await startSlowCampaign();
    const ticks = async () => Number((await (await editor.red.get('/context/global/ticks')).json()).msg);
    const before = await ticks();
    await until(async () => (await ticks()) >= before + 10);
    await editor.open('tick ↻');
    await editor.close('cancel');
    await see(/Running mutants: \d+ of/);
    await editor.snap('sidebar progress');
    await button('Cancel').click();
    await see('Cancelled.');
    assert.deepEqual(workers(), []);
  });

  it('leaves no process after a deploy', async () => {
    await startSlowCampaign();
    await editor.restart();
    await see('Stopped, because the flows were deployed');
    assert.deepEqual(workers(), []);
  });

  it('asks for a new tab to be deployed', async () => {
    await editor.invoke('core:add-flow');
    await see('This tab is not deployed yet');
    assert.ok(await button('Record').isDisabled());
    await editor.deploy();
    await see('A scenario is a test of this tab');
  });
});
