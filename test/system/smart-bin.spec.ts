import assert from 'node:assert/strict';
import { useEditor } from '../support/editor';

describe('the smart bin in the editor', () => {
  const editor = useEditor();

  it('is valid as imported, and calls the services once it is deployed', async () => {
    await editor.importExample('Smart bin');
    await editor.deploy();
    await editor.invoke('core:show-debug-tab');
    await editor.status('route planner', 'L1 Market');
    await editor.press('Harbour bin');
    await editor.status('fire brigade', 'L4 Harbour 88');
    await editor.status('fire', '2 ok');
    assert.deepEqual(
      await editor.page.evaluate(() =>
        RED.nodes
          .filterNodes({})
          .filter(({ valid }) => !valid)
          .map(({ name }) => name),
      ),
      [],
    );
  });

  it('runs the EMT loop on the scenarios of the mutate node', async () => {
    await editor.press('evolve');
    await editor.debugged(/score: \d+/);
    await editor.snap('smart bin');
    assert.doesNotMatch(editor.red.script.output, /\[error\]/);
  });
});
