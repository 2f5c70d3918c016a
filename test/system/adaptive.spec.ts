import assert from 'node:assert/strict';
import { DIFFUSION, ramp, steady } from '../support/adaptive';
import { useEditor } from '../support/editor';
import { flowOf, fn, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { until } from '../support/processes';

const TYPE = 'shakedown-adaptive-test';
const TESTS = `tests:
  - { name: diffusion, measure: seconds, utility: utility, lower: 6, expected: 8, upper: 10, safety: [3, 13] }
  - { name: <b>never late</b>, measure: seconds, invariant: true, upper: 20 }
`;

/** An inject node's button sends the history of its name, a reading at a time. */
function flowWith(histories, settings) {
  const button = ([name, history], at) =>
    node(
      name,
      'inject',
      {
        props: [{ p: 'payload' }],
        payload: JSON.stringify(history),
        payloadType: 'json',
        x: 150,
        y: 100 + 60 * at,
      },
      ['each'],
    );
  return flowOf(
    Object.entries(histories).map(button),
    {
      ...fn(
        'each',
        'return [msg.payload.map(([seconds, utility]) => ({ payload: { seconds, utility } }))];',
        ['tests'],
      ),
      x: 330,
      y: 100,
    },
    node('tests', TYPE, { version: 1, keep: true, store: '', ...settings, x: 500, y: 100 }, [], [], []),
  );
}

describe('the adaptive-test node in the editor', () => {
  const histories = {
    drift: [...steady(40, 8), ...ramp(120, 8, 11.8), ...ramp(60, 11.8, 9)],
    fault: steady(25, 4.5, 0),
  };
  const editor = useEditor({ files: { 'flows.json': flowWith(histories, { tests: TESTS }) } });
  const part = (name, hasText) => editor.page.locator(`#shakedown-adaptive-${name}`, { hasText });

  async function openLive(window = editor) {
    await window.open('tests');
    await window.page.click('#shakedown-adaptive-tabs a:has-text("Live")');
  }

  it('says where tests are wrong as they are typed, and marks the node', async () => {
    await editor.open('tests');
    await part('findings', 'Valid tests: 2.').waitFor();
    await editor.snap('adaptive form', '.red-ui-tray');
    await editor.close();
    assert.equal(await editor.isDirty(), false);

    await editor.open('tests');
    await editor.typeCode('shakedown-adaptive-editor', '- { measure: a, lower: 6, uper: 10 }');
    await part('findings', /Line 1, column 27: .*did you mean "upper"/).waitFor();
    await editor.snap('adaptive form wrong', '.red-ui-tray');
    await editor.close();
    assert.equal(await editor.isValid('tests'), false);
    await editor.invoke('core:undo');
  });

  it('plots readings inside their bounds, and lists each change with its cause', async () => {
    await editor.press('drift');
    await editor.status('tests', /^adapted: [1-9]/);
    await editor.press('fault');
    await editor.status('tests', 'faults: 25');
    await openLive();
    await part('summary', '245 readings, 25 faults').waitFor();
    await editor.snap('adaptive live', '.red-ui-tray');
    assert.equal(await part('plot').locator('g:not(.key) > .fault').count(), 25);
    assert.match(
      await part('history').locator('tr').last().innerText(),
      /6 to 10\s.*failed with its utility satisfied/,
    );
    assert.ok(await part('volatile').isHidden());

    await part('picker').selectOption({ label: '<b>never late</b>' });
    await part('bounds', 'up to 20').waitFor();
    await editor.snap('adaptive invariant', '.red-ui-tray');
    await editor.close('cancel');
  });

  it('writes the learnt bounds into the form, for review', async () => {
    await openLive();
    await part('bounds', 'in force').waitFor();
    const [, upper] = / to ([\d.]+)\.$/.exec(await part('bounds').innerText());
    await editor.snap('adaptive write', '.red-ui-tray');
    await part('write').click();
    await part('editor', 'maxWidth').waitFor();
    await editor.close();
    const { tests } = await editor.saved('tests', 'tests');
    assert.ok(Math.abs(/upper: ([\d.]+)/.exec(tests)[1] - upper) < 0.06 && upper !== '10', tests);
    await editor.invoke('core:undo');
  });

  it('lets a read-only user look, and no more', async () => {
    const viewer = await editor.as('viewer');
    await openLive(viewer);
    await viewer.page.waitForSelector('#shakedown-adaptive-plot svg');
    for (const button of ['freeze', 'reset'])
      assert.ok(await viewer.page.isDisabled(`#shakedown-adaptive-${button}`));
    await viewer.page.close();
  });

  it('stays frozen and keeps its bounds over a deploy, and resets once that is confirmed', async () => {
    await openLive();
    await part('freeze').click();
    await part('bounds', 'frozen').waitFor();
    const learnt = await part('bounds').innerText();
    assert.doesNotMatch(learnt, / 6 to 10\./);
    await editor.close('cancel');
    await editor.restart();
    await editor.status('tests', 'frozen');

    await openLive();
    const answer = async (name) => {
      await part('reset').click();
      const question = editor.page.locator('.red-ui-notification', { hasText: 'written bounds?' });
      await question.getByRole('button', { name }).click();
      await question.waitFor({ state: 'detached' });
    };
    await answer('Cancel');
    await part('thaw').click();
    await part('bounds', learnt.replace('frozen at', 'in force')).waitFor();
    await answer('Reset');
    await part('bounds', 'in force: 6 to 10.').waitFor();
    assert.match(await part('history').locator('tr').nth(1).innerText(), /reset$/);
    await editor.close('cancel');
  });

  it('starts with tests that are valid, and says that a new node is not deployed', async () => {
    await editor.page.evaluate((type) => {
      const { defaults } = RED.nodes.getType(type);
      RED.nodes.import([
        { id: 'new', type, z: 'tab', name: 'new', tests: defaults.tests.value, x: 500, y: 200, wires: [] },
      ]);
      RED.view.redraw(true);
    }, TYPE);
    await editor.open('new');
    await part('findings', 'Valid tests: 1.').waitFor();
    await editor.page.click('#shakedown-adaptive-tabs a:has-text("Live")');
    await part('summary', 'Deploy').waitFor();
    assert.match(editor.takeErrors().join(), /404/);
    await editor.close('cancel');
  });
});

describe('the adaptive-test node with a file store', () => {
  for (const cache of [true, false]) {
    it(`has its bounds after Node-RED restarts, ${cache ? 'with' : 'without'} the store's cache`, async () => {
      const flows = flowWith(
        { drift: steady(3, 12.5) },
        { tests: JSON.stringify([DIFFUSION]), store: 'disk' },
      );
      const reportOf = async (red) => (await red.get('/shakedown/adaptive-test/tests/report')).json();
      const start = (config) =>
        startLiveRed(
          { 'flows.json': flows },
          {},
          { contextStorage: { memory: { module: 'memory' }, disk: { module: 'localfilesystem', config } } },
        );
      const first = await start({ cache });
      let before;
      try {
        await first.post('/inject/drift');
        await until(async () => (before = await reportOf(first)).shown.points.length === 3);
      } finally {
        await first.script.stop();
      }
      const second = await start({ cache, dir: first.userDir });
      try {
        const { persistent, shown } = await reportOf(second);
        assert.ok(persistent && shown.contexts[0].bounds.upper > 12.5);
        assert.deepEqual([shown.contexts, shown.history], [before.shown.contexts, before.shown.history]);
      } finally {
        await second.script.stop();
      }
    });
  }
});
