import assert from 'node:assert/strict';
import fs from 'node:fs';
import { useEditor } from '../support/editor';
import { fromRoot } from '../support/paths';
import { until } from '../support/processes';

describe('the generator node in the editor', () => {
  const editor = useEditor({
    files: { 'flows.json': fs.readFileSync(fromRoot('examples/Generate events.json'), 'utf8') },
  });
  let page;
  before(() => ({ page } = editor));

  const previewed = (text) => page.locator('#shakedown-generator-preview', { hasText: text }).waitFor();
  const isValid = () => editor.isValid('freezer');
  const open = () => editor.open('freezer');
  const retype = (text) => editor.typeCode('shakedown-generator-editor', text);

  it('previews the first events, and closes with nothing changed', async () => {
    await page.evaluate(() => RED.actions.invoke('core:show-help-tab'));
    await open();
    await previewed('{"id":5,"tag":"FZ-');
    assert.match(await page.innerText('#dialog-form'), /the first 5 of 20 payloads/);
    await editor.snap('generator');
    await editor.close();
    assert.deepEqual([await isValid(), await page.evaluate(() => RED.nodes.dirty())], [true, false]);
  });

  it('shows the line of a mistake and marks the node, until it is mended', async () => {
    await open();
    await retype(
      '<event_type name="E">\n<block name="b" repeat="1">\n<field name="a" type="Flaot"/></block></event_type>',
    );
    await previewed('Line 3: type="Flaot" is not a type');
    await page.selectOption('#node-input-pace', 'all');
    assert.equal(await page.isVisible('#node-input-interval'), false);
    await editor.snap('generator wrong');
    await editor.close();
    assert.equal(await isValid(), false);

    await open();
    await retype('{"const": "<b>text</b>"}');
    await previewed('"<b>text</b>"');
    await editor.close();
    assert.equal(await isValid(), true);
  });

  it('marks a block that makes no events, also after a reload, until it has a count', async () => {
    await open();
    await page.fill('#node-input-count', '');
    await retype(
      '<event_type name="E"><block name="b"><field name="a" type="Integer" begin="1"/></block></event_type>',
    );
    await previewed('give one a count');
    await editor.close();
    assert.equal(await isValid(), false);
    await editor.deploy('core:deploy-flows', true);
    await editor.reload();
    await until(async () => !(await isValid()));

    await open();
    await page.fill('#node-input-count', '3');
    await previewed('{"a":3}');
    await editor.close();
    assert.equal(await isValid(), true);
  });
});
