import assert from 'node:assert/strict';
import path from 'node:path';
import { launchBrowser } from '../support/browser';
import { startLiveRed } from '../support/live-red';

describe('the smart bin in the editor', () => {
  let red, browser, page;

  before(async () => {
    [red, browser] = await Promise.all([startLiveRed(), launchBrowser()]);
    page = await browser.newPage({ viewport: { width: 1860, height: 900 } });
    page.setDefaultTimeout(150_000);
    await page.goto(red.url);
    await page.waitForSelector('.red-ui-palette-node[data-palette-type="shakedown-epl"]');
    await page.waitForSelector('#red-ui-loading-progress', { state: 'hidden' });
  });
  after(async () => {
    await browser?.close();
    await red?.script.stop();
  });

  const invoke = (action) => page.evaluate((name) => RED.actions.invoke(name), action);
  const nodeNamed = (name) =>
    page.locator('.red-ui-flow-node-group').filter({ has: page.getByText(name, { exact: true }) });
  const status = (name, hasText) =>
    nodeNamed(name).locator('.red-ui-flow-node-status-label', { hasText }).waitFor();
  const press = (name) =>
    nodeNamed(name)
      .locator('.red-ui-flow-node-button-button')
      .click({ position: { x: 4, y: 8 } });

  it('is valid as imported, and calls the services once it is deployed', async () => {
    await invoke('core:show-examples-import-dialog');
    const dialog = page.locator('#red-ui-clipboard-dialog-import-tab-examples');
    await dialog.getByText('@shakedown/node-red-shakedown').click();
    await dialog.getByText('Smart bin', { exact: true }).click();
    await page.click('#red-ui-clipboard-dialog-ok');
    await page.locator('#red-ui-workspace-tabs').getByText('Smart bin').click();
    await invoke('core:deploy-flows');
    await invoke('core:show-debug-tab');
    await status('route planner', 'L1 Market');
    await press('Harbour bin');
    await status('fire brigade', 'L4 Harbour 88');
    await status('fire', '2 ok');
    assert.deepEqual(
      await page.evaluate(() =>
        RED.nodes
          .filterNodes({})
          .filter(({ valid }) => !valid)
          .map(({ name }) => name),
      ),
      [],
    );
  });

  it('runs the EMT loop on the scenarios of the mutate node', async () => {
    await press('evolve');
    await page.locator('.red-ui-debug-msg', { hasText: /score: \d+/ }).waitFor();
    if (process.env.SCREENSHOTS)
      await page.screenshot({ path: path.join(process.env.SCREENSHOTS, 'smart bin.png') });
    assert.doesNotMatch(red.script.output, /\[error\]/);
  });
});
