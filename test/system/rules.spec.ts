import assert from 'node:assert/strict';
import { useEditor } from '../support/editor';
import { until } from '../support/processes';

const SAVED = [
  { type: 'range', name: '<img src=x onerror=alert(1)>', event: 'home/+/temp', min: -5, max: 0 },
  {
    type: 'response',
    per: 'id',
    after: { topic: 'pump/+id/set', value: '1' },
    expect: { topic: 'pump/+id/state', where: { 'payload.on': true } },
    within: '5s',
  },
  {
    type: 'heartbeat',
    per: 'payload.id',
    event: { channel: 'meter', where: { a: 1, b: [2, 3] } },
    every: '1h',
    devices: ['a, b', 7, '8'],
  },
];
const flows = [
  { id: 'tab', type: 'tab' },
  { id: 'm1', type: 'shakedown-monitor', mode: 'embedded', language: 'rules', rules: SAVED },
  { id: 'start', z: 'tab', type: 'inject', once: true, x: 100, y: 60, wires: [['probe']] },
  {
    id: 'probe',
    z: 'tab',
    type: 'shakedown-probe',
    monitor: 'm1',
    event: 'heat',
    x: 300,
    y: 60,
    wires: [],
  },
];

describe("rules in the monitor node's form", () => {
  const editor = useEditor({ files: { 'flows.json': flows }, viewport: { width: 1500, height: 1050 } });
  let page;
  before(() => ({ page } = editor));

  const shows = (id, hasText) => page.locator(`#shakedown-${id}`, { hasText }).waitFor();
  const input = (setting) => page.locator(`#shakedown-rules-list li:last-child [data-setting="${setting}"]`);
  const saved = (setting) => page.evaluate((name) => RED.nodes.node('m1')[name], setting);
  async function open(id = 'm1') {
    await page.evaluate((which) => RED.editor.editConfig('', 'shakedown-monitor', which), id);
    await shows('rules-expansion', 'Main =');
  }
  async function close(button = 'ok') {
    await page.click(`#node-config-dialog-${button}`);
    await page.waitForSelector('.red-ui-tray', { state: 'detached' });
  }

  it('starts a new monitor with a rule that expands', async () => {
    await open('_ADD_');
    await shows('rules-expansion', 'number(value) <= 100');
    await close('cancel');
  });

  it('shows saved rules as text, and saves them as they were', async () => {
    await open();
    await shows('rules-expansion', SAVED[0].name);
    assert.equal(await page.locator('.red-ui-tray img').count(), 0);
    assert.doesNotMatch(await page.innerHTML('#node-config-dialog-edit-form'), /rules\.(label|hint|type)/);
    await editor.snap('rules');
    await close();
    assert.deepEqual(await saved('rules'), SAVED);
  });

  it('says what is wrong with a rule, and marks the node', async () => {
    await open();
    await page.click('.red-ui-tray .red-ui-editableList-addButton');
    await input('type').selectOption('order');
    await input('never').fill('heat');
    await shows('rules-fault', 'rule 4: this needs the property "before"');
    assert.ok(await page.isDisabled('#shakedown-rules-edit'));
    await close();
    assert.equal(await saved('valid'), false);
  });

  it('marks the node again after a reload', async () => {
    await editor.deploy('core:deploy-flows', true);
    await editor.reload();
    await page.waitForFunction(() => ['m1', 'probe'].every((id) => RED.nodes.node(id).valid === false));
  });

  it('asks for the value of a field under "with", and keeps the field', async () => {
    const edit = () => page.evaluate(() => RED.editor.editConfig('', 'shakedown-monitor', 'm1'));
    await edit();
    await input('before').fill('tank');
    await input('before.field').fill('payload.level');
    await shows('rules-fault', 'give the value that "payload.level" must have');
    await close();
    await edit();
    assert.equal(await input('before.field').inputValue(), 'payload.level');
    await input('before.field').fill('');
    await close();
  });

  it('judges by a rule once it is mended and deployed', async () => {
    await page.evaluate(() => RED.editor.editConfig('', 'shakedown-monitor', 'm1'));
    await input('before').fill('tank');
    await input('before.value').fill('full');
    await shows('rules-expansion', 'never heat before tank full');
    await close();
    assert.equal(await saved('valid'), true);
    await page.evaluate(() => RED.actions.invoke('core:deploy-flows', true));
    await until(() => /is broken: heat came before tank with "full"/.test(editor.red.script.output));
  });

  it('turns the rules into a specification to edit', async () => {
    await open();
    const expansion = await page.textContent('#shakedown-rules-expansion');
    await page.click('#shakedown-rules-edit');
    await shows('monitor-findings', 'is valid');
    await page.locator('#shakedown-monitor-editor', { hasText: 'homeTempInRange' }).waitFor();
    await editor.snap('rules as a specification');
    await close();
    assert.deepEqual([await saved('language'), await saved('specification')], ['specification', expansion]);
  });
});
