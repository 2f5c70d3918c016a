import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { useEditor } from '../support/editor';
import { ROOT } from '../support/paths';
import { childrenOf, isRunning, until } from '../support/processes';

describe('the nodes in the editor', () => {
  const editor = useEditor();
  let page, red;
  before(async () => {
    ({ page, red } = editor);
    await editor.importExample('DiaMH');
    await editor.invoke('core:show-debug-tab');
    await editor.deploy();
  });

  it('opens every form, and closes it with nothing changed', async () => {
    for (const name of ['glucose sensor', 'reading', 'dose', 'insulin pump', 'stray dose', 'mutate DiaMH']) {
      await editor.open(name);
      await editor.close('ok');
      assert.deepEqual(
        [name, await editor.isValid(name), await page.evaluate(() => RED.nodes.dirty())],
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
      await editor.open(name);
      await editor.type(`#node-input-${field}`, text);
      await editor.flagged(`#node-input-${field}`);
      await editor.close('cancel');
    }
    await editor.open('insulin pump');
    await page.fill('#dialog-form .red-ui-typedInput-input', 'a..b');
    await page.keyboard.press('Tab');
    await editor.flagged('.red-ui-typedInput-container');
    await editor.close('cancel');
  });

  it('says where a specification is wrong, and wants a URL for a service', async () => {
    await editor.open('reading');
    await page.click('#node-input-btn-monitor-edit');
    const findings = (hasText) => page.locator('#shakedown-monitor-findings', { hasText }).waitFor();
    await findings('is valid');
    await editor.snap('monitor');
    await editor.typeCode('shakedown-monitor-editor', 'Main = ;');
    await findings('Line 1, column 8');
    await page.selectOption('#node-config-input-mode', 'external');
    await editor.flagged('#node-config-input-url');
    await editor.snap('monitor wrong');
    await page.click('#node-config-dialog-cancel');
    await editor.trays(1);
    await editor.close('cancel');
  });

  it('lets a probe watch nodes picked from a list, and block', async () => {
    const saved = () =>
      page.evaluate(() => {
        const { inputs, scope, block, valid } = RED.nodes
          .filterNodes({})
          .find((node) => node.name === 'alarm');
        return { inputs, watched: scope.map((id) => RED.nodes.node(id).name).sort(), block, valid };
      });
    await editor.open('alarm');
    await page.selectOption('#node-input-watch', 'received');
    await page.locator('#shakedown-probe-filter').pressSequentially('insulin p');
    await page.locator('#shakedown-probe-nodes').getByText('glucose sensor').waitFor({ state: 'hidden' });
    await page.locator('#shakedown-probe-nodes').getByText('insulin pump', { exact: true }).click();
    await page.click('#shakedown-probe-select');
    await editor.node('glucose sensor').locator('.red-ui-flow-node').click();
    await page.locator('.red-ui-notification').getByRole('button', { name: 'Done' }).click();
    await page.check('#node-input-block');
    await editor.snap('probe watching');
    await editor.close('ok');
    const watched = ['glucose sensor', 'insulin pump'];
    assert.deepEqual(await saved(), { inputs: 0, watched, block: true, valid: true });
    await page.evaluate(() => RED.actions.invoke('core:undo'));
    assert.deepEqual(await saved(), { inputs: 1, watched: [], block: false, valid: true });
  });

  it('saves an added scenario, and marks the node while that is broken', async () => {
    await editor.open('mutate DiaMH');
    await page.click('#shakedown-mutate-add');
    await editor.typeCode('shakedown-mutate-editor', 'nonsense');
    await page.locator('#shakedown-mutate-fault', { hasText: 'Line 1' }).waitFor();
    await editor.close('ok');
    assert.equal(await editor.isValid('mutate DiaMH'), false);
    await editor.open('mutate DiaMH');
    await page.selectOption('#shakedown-mutate-picker', { label: 'scenario 11' });
    await page.click('#shakedown-mutate-remove');
    await editor.close('ok');
    assert.equal(await editor.isValid('mutate DiaMH'), true);
    await editor.deploy();
  });

  it('cancels a campaign from its form, and by a deploy, and leaves no process', async () => {
    const fromForm = async () => {
      await editor.open('mutate DiaMH');
      await page.click('#shakedown-mutate-cancel');
      await editor.close('cancel');
      await editor.status('mutate DiaMH', 'cancelled');
    };
    for (const cancel of [fromForm, () => editor.restart()]) {
      await editor.press('mutate DiaMH');
      let workers;
      await until(() => (workers = childrenOf(red.script.pid)).length > 0);
      await cancel();
      await until(() => !workers.some(isRunning));
      assert.doesNotMatch(await editor.node('mutate DiaMH').textContent(), /\d%/);
    }
  });

  it('runs a campaign with progress, sends its survivors and keeps its report past a restart', async () => {
    await editor.press('mutate DiaMH');
    await editor.status('mutate DiaMH', /^\d+ of \d+$/);
    await editor.status('mutate DiaMH', /^\d+% \(\d+\/\d+\)$/);
    await page.locator('.red-ui-debug-msg', { hasText: /score: \d+/ }).waitFor();
    await page.evaluate(() => $('#red-ui-workspace-chart').scrollTop(0).scrollLeft(0).length);
    await editor.snap('canvas');
    await editor.restart();
    await editor.open('mutate DiaMH');
    const [report] = await Promise.all([page.waitForEvent('popup'), page.click('#shakedown-mutate-report')]);
    await report.getByText('count high readings').first().waitFor();
    await report.close();
    await editor.close('cancel');
  });

  it('searches on for a time, and then offers killing scenarios in its report', async () => {
    await editor.open('mutate DiaMH');
    assert.equal(await page.isChecked('#node-input-cache'), true);
    await editor.type('#node-input-search', '25s');
    await editor.snap('mutate form');
    await editor.close();
    await editor.deploy();
    await editor.press('mutate DiaMH');
    await editor.status('mutate DiaMH', /^searching/);
    await editor.status('mutate DiaMH', /^\d+% \(\d+\/\d+\)$/);
    await editor.open('mutate DiaMH');
    const [report] = await Promise.all([page.waitForEvent('popup'), page.click('#shakedown-mutate-report')]);
    await report.getByText('A scenario that kills it').first().waitFor({ state: 'attached' });
    await report.close();
    await editor.close('cancel');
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
    await editor.showTab('Query a stream');
    await page.waitForFunction(() => RED.nodes.node('broken').valid === false);
    const findings = (hasText) => page.locator('#shakedown-epl-findings', { hasText }).waitFor();
    const saved = () =>
      page.evaluate(() => {
        const node = RED.nodes.filterNodes({}).find(({ name }) => name === 'too warm?');
        const wired = RED.nodes.filterLinks({ source: node }).map(({ sourcePort }) => +sourcePort);
        return [node.statements, node.outputs, wired, node.valid];
      });
    const retype = async (name, text) => {
      await editor.open(name);
      await findings(/./);
      await editor.typeCode('shakedown-epl-editor', text);
    };

    await retype('broken', 'select * from A');
    await editor.close('ok');
    assert.equal(await editor.isValid('broken'), true);
    await editor.deploy();
    await editor.status('too warm?', /^\d+ in, [1-9]\d* out$/);
    await editor.open('too warm?');
    await findings('is valid. It reads Reading.');
    await editor.snap('epl');
    await editor.close('ok');
    assert.equal(await page.evaluate(() => RED.nodes.dirty()), false);

    // Done is pressed before the pause in typing has passed.
    await retype(
      'too warm?',
      "@name('cold') select * from A; insert into B select * from A; @name('warm') select * from B",
    );
    await editor.close('ok');
    assert.deepEqual(await saved(), [['cold', 'warm'], 2, [1, 1], true]);

    await retype(
      'too warm?',
      "@name('cold') select * from A; insert into B select * from A; @name('hot') select * from B",
    );
    await page.locator('#shakedown-epl-outputs').getByText('2. hot').waitFor();
    await page.locator('#shakedown-epl-outputs').getByText('1. cold').click();
    await editor.close('ok');
    assert.deepEqual(await saved(), [['hot'], 1, [0, 0], true]);

    await retype('too warm?', 'select *\nfrom A where a == 1');
    await findings('Line 2, column 16: EPL compares with "="');
    await page.waitForSelector('#shakedown-epl-editor .squiggly-error');
    await page.selectOption('#node-input-clock', 'event');
    await editor.type('#node-input-maxRetained', 'lots');
    await editor.flagged('#node-input-maxRetained');
    await editor.type('#node-input-maxRetained', '500');
    await page.selectOption('#node-input-late', 'drop');
    await editor.snap('epl wrong');
    await editor.close('ok');
    assert.deepEqual(await saved(), [['hot'], 1, [0, 0], false]);
  });
});
