import assert from 'node:assert/strict';
import { useEditor } from '../support/editor';
import { flowOf, node } from '../support/flows';

const flows = flowOf(
  { id: 'monitor', type: 'shakedown-monitor', language: 'specification', specification: 'Main = any*;' },
  node('epl', 'shakedown-epl', { query: 'select * from A', x: 200, y: 300 }, []),
  node(
    'replay',
    'shakedown-replay',
    { source: 'text', scenario: '{"time": 0}', speed: 1, x: 200, y: 360 },
    [],
    [],
  ),
  node(
    'generator',
    'shakedown-generator',
    { definition: '{"const": 1}', interval: '1s', x: 200, y: 420 },
    [],
    [],
  ),
);

/** For each form: a text with one mistake, where that is, and what some of its words are. */
const CASES = {
  epl: {
    text: "/* a\nnote */ @name('x') SELECT e.count, 'select' from A#length(3) as e // why\nwhere a == 1",
    fault: { line: 3, marked: '==' },
    kinds: {
      note: 'comment',
      '@name': 'type',
      SELECT: 'keyword',
      count: 'identifier',
      "'select'": 'string',
      '#length': 'type',
      3: 'number',
      why: 'comment',
    },
  },
  monitor: {
    text: "// why\nhot matches {event:'with'};\nMain = (hot within 5s) cold;",
    fault: { line: 3, marked: 'cold' },
    severity: 'warning',
    kinds: {
      why: 'comment',
      matches: 'keyword',
      "'with'": 'string',
      Main: 'type',
      within: 'keyword',
      '5s': 'number',
    },
  },
  replay: {
    text: '{"time": 7, "data": true}\n{"time": 8}\n  nonsense',
    fault: { line: 3, marked: 'nonsense' },
    kinds: { '"time"': 'string', 7: 'number', true: 'keyword' },
  },
  generator: {
    text: '<event_type name="E"><block name="b" repeat="1">\n<field name="a" type="Flaot"/>\n</block></event_type>',
    fault: { line: 2, marked: '<field name="a" type="Flaot"/>' },
    kinds: { block: 'tag' },
  },
};

/** Runs `check` on each form, with its case's text typed in. */
function inEachForm(editor, title, check) {
  for (const [name, wanted] of Object.entries(CASES)) {
    it(`${title} in the ${name} node`, async () => {
      if (name !== 'monitor') await editor.open(name);
      else await editor.page.evaluate(() => RED.editor.editConfig('', 'shakedown-monitor', 'monitor'));
      await editor.typeCode(`shakedown-${name}-editor`, wanted.text);
      await editor.page
        .locator('.red-ui-tray [role=status]', { hasText: `Line ${wanted.fault.line}` })
        .waitFor();
      await check(wanted, name);
      await editor.page.click('#node-dialog-cancel, #node-config-dialog-cancel');
      await editor.trays(0);
    });
  }
}

describe('Monaco', () => {
  const editor = useEditor({ files: { 'flows.json': flows } });

  inEachForm(
    editor,
    'colours the text and underlines a mistake',
    async ({ fault, kinds, severity = 'error' }, name) => {
      await editor.page.waitForSelector(`.red-ui-tray .squiggly-${severity}`);
      await editor.snap(`code ${name}`, '.red-ui-tray');
      const seen = await editor.page.evaluate((words) => {
        const [marker, ...others] = monaco.editor.getModelMarkers({});
        const model = monaco.editor.getModel(marker.resource);
        const tokens = monaco.editor.tokenize(model.getValue(), model.getLanguageId());
        const kindOf = (word) => {
          const line = model.getLinesContent().findIndex((text) => text.includes(word));
          const column = model.getLineContent(line + 1).indexOf(word);
          return tokens[line].findLast(({ offset }) => offset <= column).type.split('.')[0];
        };
        return {
          fault: { line: marker.startLineNumber, marked: model.getValueInRange(marker) },
          kinds: Object.fromEntries(words.map((word) => [word, kindOf(word)])),
          others,
        };
      }, Object.keys(kinds));
      assert.deepEqual(seen, { fault, kinds, others: [] });
    },
  );
});

describe('a node whose flow file leaves settings out', () => {
  const sensor = node('sensor', 'shakedown-sensor', { values: '[1]', interval: '1h', x: 200, y: 480 }, []);
  const editor = useEditor({ files: { 'flows.json': [...flows, sensor] } });

  it('shows their defaults in its form', async () => {
    await editor.open('sensor');
    assert.ok(await editor.page.isChecked('#node-input-loop'));
    await editor.close('cancel');
    await editor.open('generator');
    assert.equal(await editor.page.inputValue('#node-input-pace'), 'rate');
  });
});

describe('Ace', () => {
  const settings = { editorTheme: { codeEditor: { lib: 'ace' } } };
  const editor = useEditor({ files: { 'flows.json': flows }, settings });

  inEachForm(editor, "marks a mistake's line", async ({ fault, severity = 'error' }) => {
    assert.equal(await editor.page.innerText(`.ace_gutter-cell.ace_${severity}`), String(fault.line));
  });
});
