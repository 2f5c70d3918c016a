import assert from 'node:assert/strict';
import path from 'node:path';
import { launchBrowser } from '../support/browser';
import { startLiveRed } from '../support/live-red';
import { until } from '../support/processes';

describe('the EMT loop in the editor', () => {
  let red, browser, page;
  const pageErrors = [];

  before(async () => {
    [red, browser] = await Promise.all([startLiveRed(), launchBrowser()]);
    page = await browser.newPage({ viewport: { width: 1600, height: 900 } });
    page.setDefaultTimeout(60_000);
    page.on('pageerror', (error) => pageErrors.push(error.stack));
    await page.goto(red.url);
    await page.waitForSelector('.red-ui-palette-node[data-palette-type="shakedown-emt"]');
    await page.waitForSelector('#red-ui-loading-progress', { state: 'hidden' });
  });
  afterEach(() => assert.deepEqual(pageErrors.splice(0), []));
  after(async () => {
    await browser?.close();
    await red?.script.stop();
  });

  /** Set SCREENSHOTS to a folder to see what the tests see. */
  async function snap(name) {
    if (!process.env.SCREENSHOTS) return;
    await page.waitForTimeout(700);
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  }
  async function saveForm(type, fill) {
    await page.evaluate((wanted) => RED.editor.edit(RED.nodes.filterNodes({ type: wanted })[0]), type);
    await page.waitForSelector('#node-input-name');
    assert.doesNotMatch(await page.innerText('#dialog-form'), /\blabel\.\w/);
    await fill?.();
    await snap(`${type}-form`);
    await page.click('#node-dialog-ok');
    await page.waitForFunction(() => $('.red-ui-tray').length === 0);
  }
  async function search() {
    const starts = () => red.script.output.split('Started flows').length;
    const before = starts();
    await page.evaluate(() => RED.actions.invoke('core:deploy-flows'));
    await until(() => starts() > before);
    await page.waitForSelector('#red-ui-header-shade', { state: 'hidden' });
    await page
      .locator('.red-ui-flow-node-group', { hasText: 'search' })
      .locator('.red-ui-flow-node-button-button')
      .click({ position: { x: 4, y: 8 } });
  }
  const finished = (count) =>
    page
      .locator('.red-ui-flow-node-status-label', { hasText: /\d+ strong of \d+ tried/ })
      .nth(count - 1)
      .waitFor();

  it('imports from the menu, with steps that open and save', async () => {
    await page.evaluate(() => RED.actions.invoke('core:show-examples-import-dialog'));
    const dialog = page.locator('#red-ui-clipboard-dialog-import-tab-examples');
    await dialog.getByText('@shakedown/node-red-shakedown').click();
    await dialog.getByText('EMT loop', { exact: true }).click();
    await page.click('#red-ui-clipboard-dialog-ok');
    await page.evaluate(() => RED.nodes.eachSubflow(({ id }) => RED.workspaces.show(id)));
    await snap('emt-steps');
    for (const step of ['seed', 'breed', 'stop']) await saveForm(`shakedown-emt-${step}`);
  });

  it("runs the example, and beside it a palette node with its form's settings", async () => {
    await page.evaluate(() => {
      const [queries] = RED.nodes.filterNodes({ type: 'template' });
      RED.workspaces.show(queries.z);
      const { node } = RED.view.createNode('shakedown-emt', 500, 260, queries.z);
      const added = RED.nodes.add(Object.assign(node, { x: 500, y: 260 }));
      const [{ target: copy }] = RED.nodes.filterLinks({ source: queries });
      added.scenarios = { type: 'json', value: copy.env.find(({ name }) => name === 'scenarios').value };
      RED.nodes.addLink({ source: queries, sourcePort: 0, target: added });
      RED.view.redraw(true);
    });
    await saveForm('shakedown-emt', () =>
      page.evaluate(() => void $('#node-input-subflow-env-out').typedInput('value', 'found')),
    );
    await search();
    await finished(2);
    await snap('emt-example');
    assert.equal(JSON.parse(red.read('found/mutation.json')).analysis.search.strategy, 'emt');
  });

  it('shows the default strategy for a mutate node that was saved with none', async () => {
    await page.evaluate(() => {
      const z = RED.workspaces.active();
      RED.nodes.import([
        { id: 'old', type: 'shakedown-mutate', z, path: 'tests', x: 200, y: 360, wires: [[]] },
      ]);
    });
    await saveForm('shakedown-mutate', () => page.fill('#node-input-budget', '30%'));
    const { strategy, budget, valid } = await page.evaluate(() => {
      const { strategy, budget, valid } = RED.nodes.node('old');
      return { strategy, budget, valid };
    });
    assert.deepEqual([strategy, budget, valid], ['all', '30%', true]);
  });
});
