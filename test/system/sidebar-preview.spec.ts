import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { useEditor } from '../support/editor';
import { heating } from '../support/heating';
import { childrenOf, until } from '../support/processes';

const MARKUP = '<img id="made" src="data:," onerror="window.ran=1">';

describe("the sidebar's preview", () => {
  const editor = useEditor({
    viewport: { width: 1400, height: 760 },
    files: { 'flows.json': heating, 'shakedown.config.yaml': 'diff: { tries: 30 }\n' },
  });
  const sidebar = (who = editor) => who.page.locator('.shakedown-sidebar');
  const button = (name, who?) =>
    sidebar(who).getByRole('button', { name, exact: true }).locator('visible=true');
  const headline = () => sidebar().locator('.shakedown-preview [role=status]').innerText();
  const savedFlows = () => fs.readFileSync(path.join(editor.red.userDir, 'flows.json'), 'utf8');
  const edit = (id, settings) =>
    editor.page.evaluate(
      ([wanted, given]) => {
        const node = Object.assign(RED.nodes.node(wanted), given, { changed: true, dirty: true });
        RED.events.emit('nodes:change', node);
        RED.nodes.dirty(true);
        RED.view.redraw();
      },
      [id, settings],
    );
  const back = async () => {
    while (await button('Back').count()) await button('Back').click();
  };

  // So that the file has the settings which the editor fills in.
  before(async () => {
    await editor.invoke('shakedown:show-tab');
    await edit('alert', {});
    await editor.deploy();
  });
  afterEach(back);

  it('has nothing to compare until the canvas is edited, and proves that a move changes nothing', async () => {
    assert.equal(await button('Preview changes').isDisabled(), true);
    await edit('alert', { y: 240 });
    await button('Preview changes').click();
    assert.match(await headline(), /^No difference in behaviour/);
  });

  it('says what an edit would change and replays it side by side, with nothing deployed', async () => {
    const [flows, log] = [savedFlows(), editor.red.script.output];
    const { func } = await editor.saved('thermostat', 'func');
    await edit('thermostat', { func: func.replace('< 19', '< 14') });
    await button('Preview changes').click();
    const item = sidebar().locator('.shakedown-preview-item').first();
    assert.match(
      await item.innerText(),
      /boiler[^]*When cold is triggered, it sends no payload, and sent true/,
    );
    await editor.snap('preview');

    await item.getByRole('button', { name: 'Replay' }).click();
    const step = sidebar().locator('[aria-current=step]');
    assert.match(await step.innerText(), /running[^]*boiler[^]*true[^]*canvas[^]*boiler/i);
    await editor.snap('preview replay');
    assert.deepEqual([savedFlows(), editor.red.script.output, await editor.isDirty()], [flows, log, true]);
    await until(() => childrenOf(editor.red.script.pid).length === 0);
  });

  it("keeps the user's text as text, and says when the canvas has moved on", async () => {
    await edit('boiler', { name: MARKUP });
    await button('Preview changes').click();
    await sidebar().locator('.shakedown-preview-item', { hasText: MARKUP }).waitFor();
    assert.equal(await sidebar().locator('#made').count(), 0);
    await edit('boiler', { name: 'boiler' });
    await sidebar().getByText('You have edited the canvas').waitFor();
  });

  it('ends its processes when the user goes back', async () => {
    await button('Preview changes').click();
    await until(() => childrenOf(editor.red.script.pid).length > 0);
    await back();
    await until(() => childrenOf(editor.red.script.pid).length === 0);
  });

  it('runs no code for a user who may not deploy', async () => {
    for (const route of ['preview', 'preview/replay']) {
      const asked = { user: 'tester', body: { flows: [] } };
      assert.equal((await editor.red.request('POST', `/shakedown/sidebar/${route}`, asked)).status, 401);
    }
  });
});
