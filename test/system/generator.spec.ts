import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { launchBrowser } from '../support/browser';
import { startLiveRed } from '../support/live-red';
import { fromRoot } from '../support/paths';

describe('the generator node in the editor', () => {
  let red, browser, page;
  const consoleErrors = [];

  before(async () => {
    red = await startLiveRed({
      'flows.json': fs.readFileSync(fromRoot('examples/Generate events.json'), 'utf8'),
    });
    browser = await launchBrowser();
    page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
    page.setDefaultTimeout(90_000);
    await page.goto(red.url);
    await page.waitForSelector('#red-ui-loading-progress', { state: 'hidden' });
    await node().waitFor();
    page.on('pageerror', (error) => consoleErrors.push(error.stack));
    page.on('console', (entry) => entry.type() === 'error' && consoleErrors.push(entry.text()));
  });
  afterEach(() => assert.deepEqual(consoleErrors.splice(0), []));
  after(async () => {
    await browser?.close();
    await red?.script.stop();
  });

  const node = () =>
    page.locator('.red-ui-flow-node-group').filter({ has: page.getByText('freezer', { exact: true }) });
  const previewed = (text) => page.locator('#shakedown-generator-preview', { hasText: text }).waitFor();
  const isValid = () => page.evaluate(() => RED.nodes.filterNodes({ type: 'shakedown-generator' })[0].valid);

  /** Set SCREENSHOTS to a folder to see what the tests see. */
  async function snap(name) {
    if (!process.env.SCREENSHOTS) return;
    await page.waitForTimeout(700);
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  }
  async function open() {
    await node().locator('.red-ui-flow-node').dblclick();
    await page.waitForSelector('#shakedown-generator-editor .view-lines');
  }
  async function close() {
    await page.click('#node-dialog-ok');
    await page.waitForFunction(() => $('.red-ui-tray').length === 0);
  }
  async function retype(text) {
    await page.click('#shakedown-generator-editor .view-lines');
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.press('Delete');
    await page.keyboard.insertText(text);
  }

  it("sends events aimed at the tab's switch when its button is pressed", async () => {
    await page.evaluate(() => RED.actions.invoke('core:show-debug-tab'));
    await node()
      .locator('.red-ui-flow-node-button-button')
      .click({ position: { x: 4, y: 8 } });
    await node().locator('.red-ui-flow-node-status-label', { hasText: 'sent 20' }).waitFor();
    await page.waitForFunction(() => $('.red-ui-debug-msg').length === 20);
    await snap('generator sent');
    const shown = (await page.locator('.red-ui-debug-msg').allTextContents()).join();
    for (const near of [/celsius: -18\.1/, /celsius: -18(?!\.)/, /celsius: -17\.9/])
      assert.match(shown, near);
  });

  it('previews the first events, and closes with nothing changed', async () => {
    await page.evaluate(() => RED.actions.invoke('core:show-help-tab'));
    await open();
    await previewed('{"id":5,"tag":"FZ-');
    assert.match(await page.innerText('#dialog-form'), /the first 5 of 20 payloads/);
    await snap('generator');
    await close();
    assert.deepEqual([await isValid(), await page.evaluate(() => RED.nodes.dirty())], [true, false]);
  });

  it('shows the line of a mistake and marks the node, until it is mended', async () => {
    await open();
    await retype(
      '<event_type name="E">\n<block name="b" repeat="1">\n<field name="a" type="Flaot"/></block></event_type>',
    );
    await previewed('Line 3: type="Flaot" is not a type');
    await page.selectOption('#node-input-pace', 'all');
    assert.equal(await page.isVisible('#node-input-interval'), false);
    await snap('generator wrong');
    await close();
    assert.equal(await isValid(), false);

    await open();
    await retype('{"const": "<b>text</b>"}');
    await previewed('"<b>text</b>"');
    await close();
    assert.equal(await isValid(), true);
  });
});
