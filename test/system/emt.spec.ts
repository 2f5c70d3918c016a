import assert from 'node:assert/strict';
import { useEditor } from '../support/editor';

describe('the EMT loop in the editor', () => {
  const editor = useEditor();
  let page, red;
  before(() => ({ page, red } = editor));

  async function saveForm(type, fill) {
    await page.evaluate((wanted) => RED.editor.edit(RED.nodes.filterNodes({ type: wanted })[0]), type);
    await editor.formShown();
    await fill?.();
    await editor.snap(`${type}-form`);
    await editor.close();
  }
  const finished = (count) =>
    page
      .locator('.red-ui-flow-node-status-label', { hasText: /\d+ strong of \d+/ })
      .nth(count - 1)
      .waitFor();

  it('imports from the menu, with steps that open and save', async () => {
    await editor.importExample('EMT loop');
    await page.evaluate(() => RED.nodes.eachSubflow(({ id }) => RED.workspaces.show(id)));
    await editor.snap('emt-steps');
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
    await editor.deploy();
    await editor.press('search');
    await finished(2);
    await editor.snap('emt-example');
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

  it("leaves a mutate node's saved defaults to the config file, until the user types them", async () => {
    await page.evaluate(() => Object.assign(RED.nodes.node('old'), { timezone: 'UTC', seed: 1 }).id);
    await saveForm('shakedown-mutate', async () => {
      assert.equal(await page.inputValue('#node-input-timezone'), '');
      await page.fill('#node-input-timezone', 'UTC');
    });
    const saved = await page.evaluate(() => {
      const { timezone, seed, chosen } = RED.nodes.node('old');
      return [timezone, String(seed), chosen];
    });
    assert.deepEqual(saved, ['UTC', '1', ['budget', 'timezone']]);
  });
});
