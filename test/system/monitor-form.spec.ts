import assert from 'node:assert/strict';
import { readSpecification } from '../../lib/spec/templates';
import { startMonitor } from '../../monitor';
import { rulesOf } from '../monitor/support';
import { useEditor } from '../support/editor';
import { flowOf, fn, node } from '../support/flows';
import { folderWith } from '../support/paths';
import { freePort, until } from '../support/processes';

const LEVEL = { name: 'level', type: 'range', event: 'tank/level', min: 0, max: 80 };
const ALIVE = {
  name: 'alive',
  type: 'heartbeat',
  event: 'dev/+',
  every: '3s',
  per: 'topic',
  devices: ['dev/a', 'dev/b'],
};
const WET = { name: 'wet', type: 'order', never: 'tank/heat', before: 'tank/full' };
const press = (id, y, topic, payload = '1', more = {}) =>
  node(
    id,
    'inject',
    {
      x: 140,
      y,
      props: [{ p: 'payload' }, { p: 'topic', vt: 'str' }],
      topic,
      payload,
      payloadType: 'num',
      repeat: '',
      ...more,
    },
    ['probe'],
  );
const flowsOf = (monitor) =>
  flowOf(
    { id: 'm', type: 'shakedown-monitor', language: 'rules', ...monitor },
    press('beat', 60, 'dev/b', '1', { repeat: '0.1' }),
    press('overflow', 120, 'tank/level', '95'),
    press('full', 180, 'tank/full'),
    press('heat', 240, 'tank/heat'),
    node(
      'probe',
      'shakedown-probe',
      {
        x: 360,
        y: 120,
        monitor: 'm',
        event: 'reading',
        eventType: 'str',
        value: 'payload',
        valueType: 'msg',
      },
      [],
      ['alarm'],
    ),
    {
      ...fn('alarm', 'node.log(`blamed ${msg.topic} after ${msg.payload.history.length} events`);'),
      x: 560,
      y: 120,
    },
  );

describe('a monitor node in the editor', () => {
  const editor = useEditor({ viewport: { width: 1500, height: 1050 } });
  let service;
  afterEach(() => service?.close());
  const shows = (selector, hasText, page = editor.page) =>
    page.locator(selector, { hasText }).first().waitFor();
  async function deploy(monitor) {
    await editor.red.deploy(flowsOf(monitor));
    await editor.reload();
  }
  async function open() {
    await editor.page.evaluate(() => RED.editor.editConfig('', 'shakedown-monitor', 'm'));
    await shows('#shakedown-rules-expansion', 'Main =');
    await editor.trays(1);
  }
  async function cancel() {
    await editor.page.click('#node-config-dialog-cancel');
    await editor.trays(0);
  }

  it('blames the silent device, and words a broken rule, on output 2, in the sidebar and on the live page', async () => {
    service = await startMonitor({ specifications: [rulesOf(LEVEL, ALIVE)], port: 0 });
    await deploy({ mode: 'external', url: service.url, rules: [LEVEL, ALIVE] });
    await editor.red.script.printed(/blamed dev\/a after 0 events/);
    await editor.press('overflow');
    await editor.invoke('shakedown:show-tab');
    const reasons = [
      'the rule "alive" is broken: dev/a was silent for more than 3 s',
      'the rule "level" is broken: tank/level is 95, but must be from 0 to 80',
    ];
    for (const reason of reasons)
      await editor.page.locator('.shakedown-violation summary', { hasText: reason }).click();
    const explained = await editor.page.locator('.shakedown-violation', { hasText: reasons[0] }).innerText();
    assert.doesNotMatch(explained, /dev\/b/);
    await editor.snap('blamed in the sidebar');

    const { violations } = await (await fetch(`${service.url}/live/overview`)).json();
    assert.equal(violations.items.find(({ reason }) => reason === reasons[0]).channel, 'dev/a');
    const page = await editor.browser.newPage();
    await page.goto(service.url);
    for (const reason of reasons) await page.getByText(reason).first().waitFor();
    await page.close();
  });

  it('shows that the service has other rules, until it is started with the file from the form', async () => {
    const port = await freePort();
    service = await startMonitor({ specifications: [rulesOf({ ...LEVEL, max: 99 }, WET)], port });
    await deploy({ mode: 'external', url: service.url, rules: [LEVEL, WET] });
    await editor.status('probe', 'other rules in use');
    await editor.red.script.printed(/the service does not check the rule "level" as typed in this node/);
    await open();
    await shows('#shakedown-monitor-service', 'The service does not check the rule "level"');
    assert.equal(await editor.page.getAttribute('#shakedown-monitor-page', 'href'), `${service.url}/`);
    await editor.snap('other rules');
    const [download] = await Promise.all([
      editor.page.waitForEvent('download'),
      editor.page.click('#shakedown-monitor-download'),
    ]);
    const file = `${folderWith()}/${download.suggestedFilename()}`;
    await download.saveAs(file);
    await cancel();

    await service.close();
    service = await startMonitor({ specifications: [readSpecification(file)], port });
    await editor.status('probe', /^\d+ ok$/);
    await open();
    await shows('#shakedown-monitor-service', 'checks just what is typed');
    await editor.page.fill('#shakedown-rules-list [data-setting="max"]', '70');
    await shows('#shakedown-monitor-service', 'does not check the rule "level"');
    await cancel();
  });

  it('starts afresh at the press of a button, which a viewer may not use', async () => {
    await deploy({ mode: 'embedded', rules: [WET] });
    await editor.press('full');
    await editor.red.settle();
    await open();
    assert.ok(await editor.page.isChecked('#node-config-input-keep'));
    await editor.snap('keep');
    assert.equal(
      (await editor.red.request('POST', '/shakedown/monitor/m/reset', { user: 'viewer' })).status,
      401,
    );
    await editor.page.click('#shakedown-monitor-reset');
    await shows('.red-ui-notification', 'has started afresh');
    await cancel();
    await editor.press('heat');
    await until(() => editor.red.script.output.includes('blamed tank/heat'));
  });

  it("lets a probe's form choose the whole tab", async () => {
    await editor.open('probe');
    await editor.page.selectOption('#node-input-watch', 'tab');
    assert.ok(await editor.page.isHidden('#node-input-block'));
    await editor.snap('whole tab');
    await editor.close();
    assert.deepEqual(await editor.saved('probe', 'watch', 'inputs', 'valid'), {
      watch: 'tab',
      inputs: 0,
      valid: true,
    });
  });
});
