import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { launchBrowser } from '../support/browser';
import { folderWith, ROOT } from '../support/paths';
import { childrenOf, freePort, isRunning, startScript, until } from '../support/processes';

// A stock Node-RED, behind a login and under a path of its own. A user's password is their name.
const settings = (port) => `
const permissions = { admin: '*', viewer: 'read' };
const user = async (username) => (username in permissions ? { username, permissions: permissions[username] } : null);
module.exports = {
  uiHost: '127.0.0.1', uiPort: ${port}, httpAdminRoot: '/red', flowFile: 'flows.json', credentialSecret: false,
  nodesDir: [${JSON.stringify(ROOT)}],
  adminAuth: { type: 'credentials', users: user, authenticate: async (name, word) => (name === word ? user(name) : null) },
  telemetry: { enabled: false, updateNotification: false },
  externalModules: { palette: { allowInstall: false } },
  editorTheme: { tours: false, palette: { catalogues: [] } },
};`;

describe('the nodes in the editor', () => {
  let nodeRed, browser, page, base;
  const consoleErrors = [];

  before(async () => {
    const port = await freePort();
    const folder = folderWith({ 'settings.js': settings(port), 'package.json': {} });
    nodeRed = startScript([require.resolve('node-red/red.js'), '--userDir', folder]);
    base = `http://127.0.0.1:${port}/red/`;
    browser = await launchBrowser();
    await nodeRed.printed(/Started flows/);
    page = await browser.newPage({ viewport: { width: 1860, height: 900 } });
    await page.goto(base);
    for (const field of ['username', 'password']) await page.fill(`#node-dialog-login-${field}`, 'admin');
    await page.click('#node-dialog-login-submit');
    await page.waitForSelector('.red-ui-palette-node[data-palette-type="shakedown-probe"]');
    await page.waitForSelector('#red-ui-loading-progress', { state: 'hidden' });
    page.on('pageerror', (error) => consoleErrors.push(error.stack));
    page.on('console', (entry) => entry.type() === 'error' && consoleErrors.push(entry.text()));
  });
  afterEach(() => assert.deepEqual(consoleErrors.splice(0), []));
  after(async () => {
    await browser?.close();
    await nodeRed?.stop();
  });

  const nodeNamed = (name) =>
    page.locator('.red-ui-flow-node-group').filter({ has: page.getByText(name, { exact: true }) });
  const status = (name, text) =>
    nodeNamed(name)
      .locator('.red-ui-flow-node-status-label', { hasText: text })
      .waitFor({ timeout: 150_000 });
  const press = (name) =>
    nodeNamed(name)
      .locator('.red-ui-flow-node-button-button')
      .click({ position: { x: 4, y: 8 } });
  const isValid = (name) =>
    page.evaluate((wanted) => RED.nodes.filterNodes({}).find((node) => node.name === wanted).valid, name);
  const flagged = (selector) => page.waitForSelector(`${selector}.input-error`);
  const trays = (count) => page.waitForFunction((wanted) => $('.red-ui-tray').length === wanted, count);

  /** Set SCREENSHOTS to a folder to see what the tests see. */
  async function snap(name) {
    if (!process.env.SCREENSHOTS) return;
    await page.waitForTimeout(700);
    await page.screenshot({ path: path.join(process.env.SCREENSHOTS, `${name}.png`) });
  }
  async function open(name) {
    await nodeNamed(name).locator('.red-ui-flow-node').dblclick();
    await page.waitForFunction((wanted) => $('#node-input-name').val() === wanted, name);
    assert.doesNotMatch(await page.innerText('#dialog-form'), /\b(label|tip|error)\.\w/);
  }
  async function close(button) {
    await page.click(`#node-dialog-${button}`);
    await trays(0);
  }
  async function type(selector, text) {
    await page.fill(selector, text);
    await page.dispatchEvent(selector, 'change');
  }
  async function typeCode(id, text) {
    await page.click(`#${id} .view-lines`);
    await page.keyboard.press('ControlOrMeta+A');
    await page.keyboard.press('Delete');
    await page.keyboard.insertText(text);
  }
  // The editor's request is answered before the flows have started again.
  async function deploy(action = 'core:deploy-flows') {
    const starts = () => nodeRed.output.split('Started flows').length;
    const before = starts();
    await page.evaluate((name) => RED.actions.invoke(name), action);
    await until(() => starts() > before);
    await page.waitForSelector('#red-ui-header-shade', { state: 'hidden' });
  }
  const restart = () => deploy('core:restart-flows');

  it('imports DiaMH from the menu, and shows a dose once it is deployed', async () => {
    await page.evaluate(() => RED.actions.invoke('core:show-examples-import-dialog'));
    const dialog = page.locator('#red-ui-clipboard-dialog-import-tab-examples');
    await dialog.getByText('@shakedown/node-red-shakedown').click();
    await dialog.getByText('DiaMH', { exact: true }).click();
    await page.click('#red-ui-clipboard-dialog-ok');
    await page.locator('#red-ui-workspace-tabs').getByText('DiaMH').click();
    await deploy();
    await status('insulin pump', '#1 inject');
    await status('dose', '1 ok');
  });

  it('shows a violation, and its reason, when the stray dose is pressed', async () => {
    await page.evaluate(() => RED.actions.invoke('core:show-debug-tab'));
    await press('stray dose');
    await status('dose', 'violations: 1');
    await page.locator('.red-ui-debug-msg', { hasText: 'inject' }).waitFor();
  });

  it('opens every form, and closes it with nothing changed', async () => {
    for (const name of ['glucose sensor', 'reading', 'dose', 'insulin pump', 'stray dose', 'mutate DiaMH']) {
      await open(name);
      await snap(name);
      await close('ok');
      assert.deepEqual(
        [name, await isValid(name), await page.evaluate(() => RED.nodes.dirty())],
        [name, true, false],
      );
    }
  });

  it('flags wrong settings as they are typed', async () => {
    for (const [name, field, text] of [
      ['glucose sensor', 'interval', 'often'],
      ['stray dose', 'speed', '0'],
      ['mutate DiaMH', 'timezone', 'Mars/Olympus'],
      ['mutate DiaMH', 'until', 'soon'],
    ]) {
      await open(name);
      await type(`#node-input-${field}`, text);
      await flagged(`#node-input-${field}`);
      await close('cancel');
    }
    await open('insulin pump');
    await page.fill('#dialog-form .red-ui-typedInput-input', 'a..b');
    await flagged('.red-ui-typedInput-container');
    await close('cancel');
  });

  it('says where a specification is wrong, and wants a URL for a service', async () => {
    await open('reading');
    await page.click('#node-input-btn-monitor-edit');
    const findings = (hasText) => page.locator('#shakedown-monitor-findings', { hasText }).waitFor();
    await findings('is valid');
    await snap('monitor');
    await typeCode('shakedown-monitor-editor', 'Main = ;');
    await findings('Line 1, column 8');
    await page.selectOption('#node-config-input-mode', 'external');
    await flagged('#node-config-input-url');
    await snap('monitor wrong');
    await page.click('#node-config-dialog-cancel');
    await trays(1);
    await close('cancel');
  });

  it('lets a probe watch nodes picked from a list, and block', async () => {
    const saved = () =>
      page.evaluate(() => {
        const { inputs, scope, block, valid } = RED.nodes
          .filterNodes({})
          .find((node) => node.name === 'alarm');
        return { inputs, watched: scope.map((id) => RED.nodes.node(id).name).sort(), block, valid };
      });
    await open('alarm');
    await page.selectOption('#node-input-watch', 'received');
    await page.locator('#shakedown-probe-filter').pressSequentially('insulin p');
    await page.locator('#shakedown-probe-nodes').getByText('glucose sensor').waitFor({ state: 'hidden' });
    await page.locator('#shakedown-probe-nodes').getByText('insulin pump', { exact: true }).click();
    await page.click('#shakedown-probe-select');
    await nodeNamed('glucose sensor').locator('.red-ui-flow-node').click();
    await page.locator('.red-ui-notification').getByRole('button', { name: 'Done' }).click();
    await page.check('#node-input-block');
    await snap('probe watching');
    await close('ok');
    const watched = ['glucose sensor', 'insulin pump'];
    assert.deepEqual(await saved(), { inputs: 0, watched, block: true, valid: true });
    await page.evaluate(() => RED.actions.invoke('core:undo'));
    assert.deepEqual(await saved(), { inputs: 1, watched: [], block: false, valid: true });
  });

  it('saves an added scenario, and marks the node while that is broken', async () => {
    await open('mutate DiaMH');
    await page.click('#shakedown-mutate-add');
    await typeCode('shakedown-mutate-editor', 'nonsense');
    await page.locator('#shakedown-mutate-fault', { hasText: 'Line 1' }).waitFor();
    await close('ok');
    assert.equal(await isValid('mutate DiaMH'), false);
    await open('mutate DiaMH');
    await page.selectOption('#shakedown-mutate-picker', { label: 'scenario 11' });
    await page.click('#shakedown-mutate-remove');
    await close('ok');
    assert.equal(await isValid('mutate DiaMH'), true);
    await deploy();
  });

  it('cancels a campaign from its form, and by a deploy, and leaves no process', async () => {
    const fromForm = async () => {
      await open('mutate DiaMH');
      await page.click('#shakedown-mutate-cancel');
      await close('cancel');
      await status('mutate DiaMH', 'cancelled');
    };
    for (const cancel of [fromForm, restart]) {
      await press('mutate DiaMH');
      let workers;
      await until(() => (workers = childrenOf(nodeRed.pid)).length > 0);
      await cancel();
      await until(() => !workers.some(isRunning));
      assert.doesNotMatch(await nodeNamed('mutate DiaMH').textContent(), /\d%/);
    }
  });

  it('runs a campaign with progress, sends its survivors and keeps its report past a restart', async () => {
    await press('mutate DiaMH');
    await status('mutate DiaMH', /^\d+ of \d+$/);
    await status('mutate DiaMH', /^\d+% \(\d+\/\d+\)$/);
    await page.locator('.red-ui-debug-msg', { hasText: /score: \d+/ }).waitFor();
    await page.evaluate(() => $('#red-ui-workspace-chart').scrollTop(0).scrollLeft(0).length);
    await snap('canvas');
    await restart();
    await open('mutate DiaMH');
    const [report] = await Promise.all([page.waitForEvent('popup'), page.click('#shakedown-mutate-report')]);
    await report.getByText('count high readings').first().waitFor();
    await report.close();
    await close('cancel');
  });

  it('checks a query as it is typed, and keeps wires with their statements', async () => {
    const example = JSON.parse(fs.readFileSync(path.join(ROOT, 'examples/Query a stream.json'), 'utf8'));
    const broken = {
      id: 'broken',
      type: 'shakedown-epl',
      z: example[0].id,
      name: 'broken',
      query: 'select',
      x: 330,
      y: 220,
    };
    await page.evaluate((nodes) => void RED.view.importNodes(nodes), [...example, broken]);
    await page.locator('#red-ui-workspace-tabs').getByText('Query a stream').click();
    await page.waitForFunction(() => RED.nodes.node('broken').valid === false);
    const findings = (hasText) => page.locator('#shakedown-epl-findings', { hasText }).waitFor();
    const saved = () =>
      page.evaluate(() => {
        const node = RED.nodes.filterNodes({}).find(({ name }) => name === 'too warm?');
        const wired = RED.nodes.filterLinks({ source: node }).map(({ sourcePort }) => +sourcePort);
        return [node.statements, node.outputs, wired, node.valid];
      });
    const retype = async (name, text) => {
      await open(name);
      await findings(/./);
      await typeCode('shakedown-epl-editor', text);
    };

    await retype('broken', 'select * from A');
    await close('ok');
    assert.equal(await isValid('broken'), true);
    await deploy();
    await status('too warm?', /^\d+ in, [1-9]\d* out$/);
    await open('too warm?');
    await findings('is valid. It reads Reading.');
    await snap('epl');
    await close('ok');
    assert.equal(await page.evaluate(() => RED.nodes.dirty()), false);

    // Done is pressed before the pause in typing has passed.
    await retype(
      'too warm?',
      "@name('cold') select * from A; insert into B select * from A; @name('warm') select * from B",
    );
    await close('ok');
    assert.deepEqual(await saved(), [['cold', 'warm'], 2, [1], true]);

    await retype(
      'too warm?',
      "@name('cold') select * from A; insert into B select * from A; @name('hot') select * from B",
    );
    await page.locator('#shakedown-epl-outputs').getByText('2. hot').waitFor();
    await page.locator('#shakedown-epl-outputs').getByText('1. cold').click();
    await close('ok');
    assert.deepEqual(await saved(), [['hot'], 1, [0], true]);

    await retype('too warm?', 'select *\nfrom A where a == 1');
    await findings('Line 2, column 16: EPL compares with "="');
    await page.waitForSelector('#shakedown-epl-editor .squiggly-error');
    await page.selectOption('#node-input-clock', 'event');
    await type('#node-input-maxRetained', 'lots');
    await flagged('#node-input-maxRetained');
    await type('#node-input-maxRetained', '500');
    await page.selectOption('#node-input-late', 'drop');
    await snap('epl wrong');
    await close('ok');
    assert.deepEqual(await saved(), [['hot'], 1, [0], false]);
  });

  it('lets a stranger use no route, and a read-only user start nothing', async () => {
    const login = { client_id: 'node-red-admin', grant_type: 'password', scope: 'read', username: 'viewer' };
    const body = new URLSearchParams({ ...login, password: 'viewer' });
    const { access_token } = await (await fetch(`${base}auth/token`, { method: 'POST', body })).json();
    const ids = await page.evaluate(() =>
      Object.fromEntries(RED.nodes.filterNodes({}).map((n) => [n.type, n.id])),
    );
    for (const [method, name, action, forViewer] of [
      ['GET', 'mutate', 'report', 200],
      ['POST', 'mutate', 'run', 401],
      ['POST', 'mutate', 'cancel', 401],
      ['POST', 'replay', 'play', 401],
      ['POST', 'replay', 'cancel', 401],
      ['POST', 'sensor', 'read', 401],
    ]) {
      const url = `${base}shakedown/${name}/${ids[`shakedown-${name}`]}/${action}`;
      const viewer = await fetch(url, { method, headers: { authorization: `Bearer ${access_token}` } });
      assert.deepEqual(
        [action, (await fetch(url, { method })).status, viewer.status],
        [action, 401, forViewer],
      );
    }
    for (const name of ['monitor', 'epl']) {
      assert.equal((await fetch(`${base}shakedown/${name}/check`, { method: 'POST' })).status, 401);
    }
  });
});
