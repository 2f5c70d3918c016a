import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { useEditor } from '../support/editor';
import { heating } from '../support/heating';
import { sidebarOf } from '../support/sidebar';

const press = (channel) => [{ time: 0, channel }];
const boiler = (payload) => [{ time: 0, channel: 'boiler', data: { payload } }];
const IMPORTED = [
  { id: 'sub', type: 'subflow', name: 'Other', in: [], out: [] },
  { id: 'inner', type: 'function', z: 'sub', x: 100, y: 60, func: 'return msg;', outputs: 1, wires: [[]] },
  { id: 'garden', type: 'tab', label: 'Garden' },
  { id: 'instance', type: 'subflow:sub', z: 'garden', x: 100, y: 60, wires: [] },
  { id: 'tls', type: 'tls-config', name: 'unused' },
];

describe("the sidebar's results", () => {
  const editor = useEditor({
    viewport: { width: 1400, height: 820 },
    files: {
      'flows.json': heating,
      'shakedown.config.yaml': 'concurrency: 1\nimprove: { time: 10min }\n',
      'scenarios/heating/.tab': 'heating\n',
      'scenarios/heating/chill.jsonl': press('cold'),
      'scenarios/heating/chill.expected.jsonl': boiler(true),
      'scenarios/heating/heat.jsonl': press('warm'),
      'scenarios/heating/heat.expected.jsonl': boiler(false),
    },
  });
  const { sidebar, find, button, see, gone, idle, rowIs, open, finish, turnTo, change } = sidebarOf(editor);
  const badge = () => editor.node('thermostat').locator('.shakedown-badge');
  const state = async () => (await editor.red.get('/shakedown/sidebar/tabs/heating')).json();
  async function openSurvivor(hasText) {
    await badge().click();
    await find('.shakedown-survivor', hasText).first().click();
    await find('.shakedown-diff').waitFor();
  }

  it('are behind a flask that shows at the default width', async () => {
    await editor.snap('sidebar flask');
    await editor.page.locator('.fa-flask').filter({ visible: true }).click();
    await see('What the tests miss');
  });

  it('outlast a restart, with their badges and marks', async () => {
    await turnTo('Heating');
    await finish('Run campaign');
    await openSurvivor('>= 21');
    await button('Mark as equivalent').click();
    await sidebar().getByLabel('Why can').fill('never exactly 21');
    await button('Mark').click();
    await see('Equivalent, and out of the score');
    await button('Back').click();
    const shown = async () => [await find('.shakedown-score').innerText(), await badge().textContent()];
    const before = await shown();
    assert.match(before[0], /1 equivalent/);

    await editor.restartProcess();
    await turnTo('Heating');
    await rowIs('chill', 'passed');
    assert.deepEqual(await shown(), before);
    await gone(/out of date/i);
    await find('summary', 'Marked as equivalent').click();
    await find('.shakedown-survivor', '>= 21').click();
    await see('never exactly 21');
    assert.equal(editor.red.read('.shakedown-sidebar/.gitignore'), '*\n');
  });

  it('have a report with the name of the tab and the date', async () => {
    await button('Back').click();
    const [report] = await Promise.all([
      editor.page.waitForEvent('popup'),
      button('Open the full report').click(),
    ]);
    assert.equal(await report.innerText('h1'), 'Heating');
    assert.ok(Date.parse(await report.getAttribute('header time', 'datetime')) <= Date.now());
    await report.close();
  });

  it('stay current when other tabs come, with subflows and configuration nodes of their own', async () => {
    await editor.page.evaluate((nodes) => void RED.view.importNodes(nodes), IMPORTED);
    await turnTo('Heating');
    await editor.deploy();
    const { campaign, scenarios } = await state();
    assert.deepEqual([campaign.stale, scenarios[0].verdict.stale], [undefined, false]);
    await gone(/out of date|undeployed/i);
  });

  it("forget a deleted scenario on a survivor's page, after a double click that shows no error", async () => {
    await openSurvivor('<= 19');
    await find('.shakedown-link', 'heat').click();
    await button('Delete').click();
    await button('Delete both').dblclick();
    await see('This scenario reaches the fault');
    assert.deepEqual(await find('.shakedown-link').allInnerTexts(), ['chill']);
    assert.equal(await editor.page.locator('.red-ui-notification-error').count(), 0);
  });

  it('let a mark go whose mutant is gone, and list marks before any campaign', async () => {
    await turnTo('Heating');
    const { func } = heating.find(({ id }) => id === 'thermostat');
    await change('thermostat', { func: func.replace('if (celsius > 21) on = false;', '') });
    await finish('Run campaign');
    await see('Marked, but the mutant is gone');
    await find('.shakedown-mark').scrollIntoViewIfNeeded();
    await editor.snap('sidebar stale mark');

    fs.rmSync(path.join(editor.red.userDir, '.shakedown-sidebar'), { recursive: true });
    await editor.restartProcess();
    await turnTo('Heating');
    await find('.shakedown-mark', /Marked as equivalent.*never exactly 21/).waitFor();
    await button('Remove the mark').click();
    await gone('never exactly 21');
    assert.doesNotMatch(editor.red.read('shakedown.marks.yaml'), /never exactly/);
  });

  it('keep what Write tests has found when it is cancelled, and ask for each review once', async () => {
    await button('Write tests').click();
    await see(/Searching: \d+ scenarios tried/);
    const refusal = await editor.red.post('/shakedown/sidebar/tabs/garden/test');
    assert.match((await refusal.json()).message, /busy with the tab "Heating"/);
    await button('Cancel').click();
    await see('What was found until then is kept');
    await idle();
    await editor.snap('sidebar cancelled');
    const names = await find('.shakedown-written a').allInnerTexts();
    assert.ok(names.length > 0);
    for (const name of names) {
      await open(name);
      await button('Looks right').click();
      await gone('Looks right');
      await button('Back').click();
    }
    await gone(/for you to review|No test was found/);
    await finish('Run all');
    await see(`${names.length + 1} of ${names.length + 1} pass`);
  });

  it('are not those of a deleted tab of the same name, unless the user asks', async () => {
    const again = heating.map((node) => ({ ...node, ...(node.z ? { z: 'again' } : { id: 'again' }) }));
    await editor.page.evaluate(() => RED.workspaces.delete(RED.nodes.workspace('heating')));
    await editor.page.evaluate((nodes) => void RED.view.importNodes(nodes), again);
    await editor.deploy();
    await turnTo('Heating');
    await see('A deleted tab had this name');
    assert.equal(await find('.shakedown-row').count(), 0);
    await editor.snap('sidebar orphans');
    await button('Use them for this tab').click();
    await rowIs('chill', 'notRun');
  });
});
