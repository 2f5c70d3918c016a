import assert from 'node:assert/strict';
import path from 'node:path';
import { launchBrowser } from './browser';
import { startLiveRed } from './live-red';
import { until } from './processes';

const TIMEOUT_MS = 60_000;
const CAMPAIGN_TIMEOUT_MS = 150_000;

/** Only Node-RED 5 and later have a dark theme. */
export const RED_MAJOR = parseInt(require('node-red/package.json').version);

/**
 * One Node-RED (see `startLiveRed`) and one browser for a whole `describe`, logged in as "admin". A test fails if
 * a page logs an error or asks for anything outside that Node-RED. `page` and `red` are there once tests run.
 */
export function useEditor({ files, env, settings, viewport = { width: 1860, height: 900 } } = {}) {
  const editor = new Editor({ viewport, errors: [] });
  before(async () => {
    editor.browser = await launchBrowser();
    editor.red = await startLiveRed(files, env, settings);
    await editor.logIn('admin');
  });
  afterEach(async function () {
    const test = this.currentTest;
    if (test.state === 'failed') {
      await editor.snap(`failed ${test.title.replace(/\W+/g, ' ')}`);
      // A form left open would fail the tests that follow.
      await editor.page.evaluate(() => $('#node-config-dialog-cancel, #node-dialog-cancel').trigger('click'));
    }
    const errors = editor.takeErrors();
    // Fails this test alone. Throwing would skip the rest.
    if (errors.length > 0) this.test.error(new Error(`the page had errors:\n${errors.join('\n')}`));
  });
  after(async () => {
    await editor.browser?.close();
    await editor.red?.script.stop();
  });
  return editor;
}

class Editor {
  constructor(shared) {
    Object.assign(this, shared);
  }

  async logIn(user) {
    const page = (this.page = await this.browser.newPage({ viewport: this.viewport }));
    page.setDefaultTimeout(TIMEOUT_MS);
    await page.addInitScript(() => location.host && localStorage.setItem('view-dark-theme', 'auto'));
    const { origin } = this.red;
    page.on('pageerror', ({ message, stack }) => {
      // Monaco's own background work can outlive a form that is closed at once.
      const frames = stack.split('\n').filter((line) => /^\s+at /.test(line));
      const isMonacos = frames.every((frame) => /vendor\/monaco|\(<anonymous>\)/.test(frame));
      if (!(isMonacos && message.startsWith('Model is disposed'))) this.errors.push(stack);
    });
    page.on('request', (request) => {
      const url = request.url();
      if (/^https?:/.test(url) && new URL(url).origin !== origin) this.errors.push(`asked for ${url}`);
    });
    await page.goto(`${this.red.url}/`);
    for (const field of ['username', 'password']) await page.fill(`#node-dialog-login-${field}`, user);
    // Not before, as the editor learns that it needs a login from a refused request.
    page.on('console', (entry) => {
      if (entry.type() === 'error') this.errors.push(`${entry.text()} (${entry.location().url})`);
    });
    await page.click('#node-dialog-login-submit');
    await this.#loaded();
  }

  async #loaded() {
    await this.page.waitForSelector('[data-palette-type="shakedown-probe"]', { state: 'attached' });
    await this.page.waitForSelector('#red-ui-loading-progress', { state: 'hidden' });
  }

  async reload() {
    await this.page.reload();
    await this.#loaded();
  }

  /** Stops Node-RED's process, starts another, and opens the editor again. */
  async restartProcess() {
    const address = this.page.url();
    await this.page.goto('about:blank');
    await this.red.restart();
    await this.page.goto(address);
    await this.#loaded();
  }

  /** The same Node-RED in a window of another user, such as the read-only "viewer". Close its `page` when done. */
  async as(user) {
    const other = new Editor({ ...this });
    await other.logIn(user);
    return other;
  }

  /** The errors so far, for a test that expects some. */
  takeErrors() {
    return this.errors.splice(0);
  }

  /** If SCREENSHOTS names a folder, saves the page, or a part of it, there: light, and dark where there is one. */
  async snap(name, selector) {
    if (!process.env.SCREENSHOTS) return;
    const style = '#red-ui-notifications { display: none }';
    for (const colorScheme of RED_MAJOR >= 5 ? ['dark', 'light'] : ['light']) {
      await this.page.emulateMedia({ colorScheme });
      await this.page.waitForTimeout(600);
      const file = path.join(process.env.SCREENSHOTS, `${name}.${RED_MAJOR}.${colorScheme}.png`);
      await (selector ? this.page.locator(selector).last() : this.page).screenshot({ path: file, style });
    }
  }

  invoke(action, ...args) {
    return this.page.evaluate((call) => void RED.actions.invoke(...call), [action, ...args]);
  }

  /** Imports one of the pack's examples from the menu, and shows its tab. */
  async importExample(name, tab = name) {
    await this.invoke('core:show-examples-import-dialog');
    const dialog = this.page.locator('#red-ui-clipboard-dialog-import-tab-examples');
    await dialog.getByText('@shakedown/node-red-shakedown').click();
    await dialog.getByText(name, { exact: true }).click();
    await this.page.click('#red-ui-clipboard-dialog-ok');
    await this.showTab(tab);
  }

  async showTab(label) {
    await this.page.waitForFunction((wanted) => {
      const id = RED.nodes.getWorkspaceOrder().find((tab) => RED.nodes.workspace(tab).label === wanted);
      if (id) RED.workspaces.show(id);
      return id;
    }, label);
  }

  /** Waits for the flows to start, which is after the editor's request is answered. */
  async deploy(action = 'core:deploy-flows', ...args) {
    const starts = () => this.red.script.output.match(/Started (modified )?(flows|nodes)/g).length;
    const before = starts();
    await this.invoke(action, ...args);
    await until(() => starts() > before);
    await this.page.waitForSelector('#red-ui-header-shade', { state: 'hidden' });
  }

  restart() {
    return this.deploy('core:restart-flows');
  }

  /** The node with this label on the canvas. */
  node(label) {
    const has = this.page.locator('.red-ui-flow-node-label').getByText(label, { exact: true });
    return this.page.locator('.red-ui-flow-node-group').filter({ has });
  }

  /** Waits for a node's status to hold this text or pattern. */
  status(label, hasText, timeout = CAMPAIGN_TIMEOUT_MS) {
    return this.node(label).locator('.red-ui-flow-node-status-label', { hasText }).waitFor({ timeout });
  }

  /** Waits for the debug sidebar, which must be shown, to hold this text or pattern. */
  debugged(hasText, timeout = CAMPAIGN_TIMEOUT_MS) {
    return this.page.locator('.red-ui-debug-msg', { hasText }).first().waitFor({ timeout });
  }

  press(label) {
    return this.node(label)
      .locator('.red-ui-flow-node-button-button')
      .click({ position: { x: 4, y: 8 } });
  }

  /** These settings of the node with this name, as the editor holds them. */
  saved(name, ...settings) {
    return this.page.evaluate(
      ([wanted, keys]) => {
        const node = RED.nodes.filterNodes({}).find((each) => each.name === wanted);
        return Object.fromEntries(keys.map((key) => [key, node[key]]));
      },
      [name, settings],
    );
  }

  async isValid(name) {
    return (await this.saved(name, 'valid')).valid;
  }

  isDirty() {
    return this.page.evaluate(() => RED.nodes.dirty());
  }

  /** Opens a node's form, and checks that no catalogue key shows in place of its text. */
  async open(label) {
    // Not a double click: Node-RED ignores one whose presses are under 1 ms or over 650 ms apart.
    await this.node(label).locator('.red-ui-flow-node').hover();
    await this.node(label).evaluate(({ id }) => RED.editor.edit(RED.nodes.node(id)));
    await this.formShown();
  }

  async formShown() {
    await this.page.waitForSelector('#node-input-name');
    await this.trays(1);
    assert.doesNotMatch(await this.page.innerText('#dialog-form'), /\b(label|tip|error)\.\w/);
  }

  /** Closes a node's form with "ok" or "cancel". */
  async close(button = 'ok') {
    await this.page.click(`#node-dialog-${button}`);
    await this.trays(0);
  }

  /** Waits until this many forms are open and at rest. */
  trays(count) {
    return this.page.waitForFunction((wanted) => {
      const trays = $('.red-ui-tray').toArray();
      return trays.length === wanted && trays.every((tray) => tray.getAnimations().length === 0);
    }, count);
  }

  async type(selector, text) {
    await this.page.fill(selector, text);
    await this.page.dispatchEvent(selector, 'change');
  }

  /** Replaces the text of the code editor with this id. */
  async typeCode(id, text) {
    await this.page.waitForSelector(`#${id} .view-lines, #${id} .ace_content`);
    await this.page.click(`#${id}`);
    await this.page.keyboard.press('ControlOrMeta+A');
    await this.page.keyboard.press('Delete');
    await this.page.keyboard.insertText(text);
  }

  /** Waits for a field to be marked as wrong. */
  flagged(selector) {
    return this.page.waitForSelector(`${selector}.input-error`);
  }
}
