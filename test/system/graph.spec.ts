import assert from 'node:assert/strict';
import fs from 'node:fs';
import { useEditor } from '../support/editor';
import { fromRoot } from '../support/paths';

describe('the graph node in the editor', () => {
  const editor = useEditor({
    files: { 'flows.json': fs.readFileSync(fromRoot('examples/Follow a model.json'), 'utf8') },
  });
  const verdict = (hasText) => editor.page.locator('#shakedown-graph-verdict', { hasText }).waitFor();
  const picture = () =>
    editor.page.$eval('#shakedown-graph-picture img', async (image) => {
      await image.decode();
      return decodeURIComponent(image.src);
    });

  it('draws the deployed model with its coverage, and closes with nothing changed', async () => {
    await editor.press('open');
    await editor.status('door', 'opened · 16%');
    await editor.invoke('core:show-help-tab');
    await editor.open('door');
    await verdict('A sound Moore machine with 4 states, 6 transitions and 5 events');
    assert.equal((await picture()).match(/class="link +unreached"/g).length, 5);
    await editor.snap('graph');
    await editor.close();
    assert.deepEqual([await editor.isValid('door'), await editor.isDirty()], [true, false]);
  });

  it('keeps its state when the flows restart, until it is reset', async () => {
    await editor.restart();
    await editor.press('close');
    await editor.status('door', 'closed · 33%');
    await editor.open('door');
    await editor.page.click('#shakedown-graph-reset');
    await editor.close('cancel');
    await editor.status('door', 'closed · 0%');
  });

  it('names a faulty node and marks itself, until the model is mended', async () => {
    await editor.open('door');
    await editor.typeCode(
      'shakedown-graph-editor',
      '{"arcs": [["[", "a"], ["a", "]"],\n["a", "<b>stuck</b>"]]}',
    );
    await verdict('Line 2: the node "<b>stuck</b>" cannot reach "]"');
    await editor.snap('graph wrong');
    await editor.close();
    assert.equal(await editor.isValid('door'), false);

    await editor.open('door');
    await editor.typeCode('shakedown-graph-editor', '{"arcs": [["[", "a"], ["a", "]"]]}');
    await verdict('A sound event sequence graph with 3 nodes');
    await editor.close();
    assert.equal(await editor.isValid('door'), true);
  });
});
