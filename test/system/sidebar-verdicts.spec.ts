import assert from 'node:assert/strict';
import { typed } from '../support/cli';
import { useEditor } from '../support/editor';
import { flowOf, fn, node } from '../support/flows';

const rule = '{ type: response, after: buton, expect: lamp, within: 1s }';

describe('the sidebar, on a suite that checks too little', () => {
  const editor = useEditor({
    viewport: { width: 1400, height: 820 },
    files: {
      'flows.json': flowOf(
        node('button', 'inject', { x: 120, y: 80 }, ['decide']),
        { ...fn('decide', 'return mgs;', ['lamp']), x: 280, y: 80 },
        node('lamp', 'debug', { x: 440, y: 80 }),
      ),
      'tests/press.jsonl': [{ time: 0, channel: 'button' }],
      'shakedown.config.yaml': `subject: flows.json\nscenario: tests\nrules: [${rule}]\n`,
    },
  });
  const sidebar = () => editor.page.locator('.shakedown-sidebar');
  const press = (name) => sidebar().getByRole('button', { name, exact: true }).click();
  const see = (text) => sidebar().getByText(text).filter({ visible: true }).first().waitFor();

  it('fails an idle rule as its command does, and approves an error only by its own button', async () => {
    await editor.page.evaluate(() => RED.sidebar.show('shakedown'));
    await press('Run all');
    await see(/mgs is not defined/);
    await see(/buton/);
    await editor.snap('sidebar untriggered');
    const command = await sidebar().locator('.shakedown-command').textContent();
    const { code, stdout } = await typed(command, editor.red.userDir);
    assert.equal(code, 1);
    assert.match(stdout, /buton/);

    await sidebar().locator('.shakedown-row-main').click();
    await see('Approve this trace with its errors');
    await see('Press "button".');
    await editor.snap('sidebar errors');
    await press('Approve this trace with its errors');
    await see(/^Passed$/);
    assert.match(editor.red.read('tests/press.expected.jsonl'), /"channel":"decide","error":"ReferenceError/);
  });
});
