import assert from 'node:assert/strict';
import { startMonitor } from '../../monitor';
import { BURST, MOST_KEPT } from '../../nodes/sidebar/live/board';
import { useEditor } from '../support/editor';
import { fn, node } from '../support/flows';
import { until } from '../support/processes';

const MARKUP = '<img id="made" src="data:," onerror="window.ran=1"> $t(back) __count__';
const DOORS = `open(d) matches {event: 'open', value: d};
close(d) matches {event: 'close', value: d};
Main = {let d; open(d) (close(d) within 300ms) Main}?;`;
const PUMP = "safe matches {event: 'dose', value: v} with v < 100;\nMain = safe*;";

const press = (id, y, payload, target, z = 'tab') =>
  node(
    id,
    'inject',
    {
      z,
      x: 140,
      y,
      props: [{ p: 'payload' }],
      payload: JSON.stringify(payload),
      payloadType: 'json',
      repeat: '',
    },
    [target],
  );
const probe = (id, y, monitor, event, z = 'tab') =>
  node(
    id,
    'shakedown-probe',
    { z, x: 520, y, monitor, event, eventType: 'str', value: 'payload', valueType: 'msg' },
    [],
    [],
  );

const flowWith = (url) => [
  { id: 'tab', type: 'tab', label: 'Pump' },
  { id: 'yard', type: 'tab', label: 'Yard' },
  { id: 'inside', type: 'shakedown-monitor', mode: 'embedded', specification: PUMP },
  { id: 'outside', type: 'shakedown-monitor', mode: 'external', url },
  press('small', 80, 5, 'dose'),
  press('large', 140, 250, 'dose'),
  press('markup', 200, MARKUP, 'dose'),
  press('flood', 260, 0, 'many'),
  {
    ...fn('many', 'return [Array.from({ length: 5000 }, () => ({ payload: 999 }))];', ['dose']),
    x: 330,
    y: 260,
  },
  probe('dose', 140, 'inside', 'dose'),
  press('open', 80, 'gate', 'door opens', 'yard'),
  probe('door opens', 80, 'outside', 'open', 'yard'),
];

describe("the sidebar's live verdicts", () => {
  const editor = useEditor({ viewport: { width: 1300, height: 900 } });
  let service;
  const panel = (who = editor) => who.page.locator('#shakedown-live');
  const violations = (hasText, who) => panel(who).locator('.shakedown-violation', { hasText });
  const probeSays = (name, text) =>
    panel().locator('.shakedown-probe', { hasText: name }).filter({ hasText: text }).waitFor();
  const inject = (id) => editor.red.post(`/inject/${id}`);
  const clear = () => panel().getByRole('button', { name: 'Clear' }).click();

  before(
    async () => (service = await startMonitor({ specifications: [{ name: 'doors', text: DOORS }], port: 0 })),
  );
  after(() => service?.close());

  it('says what to do when there is no probe, and lists the probes once they are deployed', async () => {
    await editor.invoke('shakedown:show-tab');
    await panel().getByText('No probe is running').waitFor();
    await editor.page.evaluate((flow) => void RED.view.importNodes(flow), flowWith(service.url));
    await editor.deploy();
    await editor.showTab('Pump');
    await probeSays('door opens', 'no events yet');
    await editor.press('small');
    await probeSays('dose', '1 ok');
  });

  it('says why an event was refused', async () => {
    await editor.press('large');
    await probeSays('dose', 'violations: 1');
    await violations('refused event').locator('summary').click();
    const text = await violations('refused event').innerText();
    assert.match(
      text,
      /The event\s+\{"event": "dose", "value": 250\}\s+Expected\s+safe\s+Specification, line \d/,
    );
    assert.match(await panel().locator('.shakedown-summary').innerText(), /^1 violation$/);
    await editor.snap('live refused');
  });

  it("stands still while an explanation is open, and shows an event's markup as text", async () => {
    await inject('markup');
    const newer = panel().getByRole('button', { name: 'Show newer' });
    await newer.waitFor();
    assert.equal(await violations().count(), 1);
    await newer.click();
    await violations().first().locator('summary').click();
    assert.ok((await violations().first().innerText()).includes(JSON.stringify(MARKUP)));
    assert.equal(await editor.page.evaluate('window.ran ?? document.getElementById("made")'), null);
  });

  it('counts what it lists, through Clear, a deploy and a reload', async () => {
    const agreeOn = (count) =>
      until(async () => {
        const counted = await panel().locator('.shakedown-summary').innerText();
        return counted.startsWith(`${count} violation`) && (await violations().count()) === count;
      });
    const deployAndReload = async () => {
      await editor.restart();
      await editor.reload();
      await editor.invoke('shakedown:show-tab');
    };
    await agreeOn(2);
    await deployAndReload();
    await agreeOn(2);
    await clear();
    await agreeOn(0);
    await deployAndReload();
    await agreeOn(0);
  });

  it('explains a deadline that an external monitor saw missed, and jumps to the probe on its tab', async () => {
    await inject('open');
    const missed = violations('missed deadline');
    await missed.locator('summary').click();
    assert.match(
      await missed.innerText(),
      /door opens.*close\(.gate.\).*What led here\s+300 ms before\s+\{"event": "open"/s,
    );
    // The highlight blinks for two seconds, and Node-RED 4 and 5 draw it on different elements.
    await Promise.all([
      editor.page.waitForFunction(() => RED.nodes.node('door opens').highlighted),
      missed.getByRole('button', { name: 'Show the probe' }).click(),
    ]);
    await editor.node('door opens').waitFor();
    await editor.snap('live deadline');
    await missed.locator('summary').click();
  });

  it('counts a flood, lists a little of it, and keeps what other probes said', async () => {
    await inject('flood');
    await probeSays('dose', 'violations: 5000');
    const listed = await violations('999').count();
    assert.ok(listed >= BURST - 2 && listed < MOST_KEPT, `${listed} are listed`);
    assert.equal(await violations('missed deadline').count(), 1);
    await panel().getByText('5001 violations').waitFor();
    await panel()
      .getByText(`${5000 - listed} more are not listed`)
      .waitFor();
    await editor.snap('live flood');
  });

  it('shows them to a read-only user, and not to a stranger', async () => {
    const viewer = await editor.as('viewer');
    await viewer.invoke('shakedown:show-tab');
    await violations('missed deadline', viewer).waitFor();
    assert.ok(await panel(viewer).getByRole('button', { name: 'Clear' }).isDisabled());
    await viewer.page.close();
    assert.equal(
      (await editor.red.request('GET', '/shakedown/sidebar/live', { user: 'stranger' })).status,
      401,
    );
  });

  it('says when an external monitor is away', async () => {
    await service.close();
    service = undefined;
    await inject('open');
    await probeSays('door opens', 'away: 1 waiting');
  });

  it('asks nothing while the sidebar shows something else', async () => {
    let asked = 0;
    editor.page.on('request', (request) => (asked += Number(request.url().includes('sidebar/live'))));
    await until(() => asked > 0);
    await editor.invoke('core:show-help-tab');
    await panel().waitFor({ state: 'hidden' });
    const before = asked;
    await editor.page.waitForTimeout(2500);
    assert.equal(asked, before);
  });
});
