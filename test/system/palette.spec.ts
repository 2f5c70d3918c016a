import assert from 'node:assert/strict';
import { useEditor } from '../support/editor';
import { registered } from '../support/node-pack';

const HELP_SECTIONS = ['Inputs', 'Outputs', 'Details', 'References'];
/** It is not valid until the user has chosen a monitor. */
const INCOMPLETE = ['shakedown-probe'];

describe('the nodes in the palette', () => {
  const editor = useEditor({ files: { 'flows.json': [{ id: 'tab', type: 'tab', label: 'Mine' }] } });
  let page;
  before(() => ({ page } = editor));

  const centreOf = async (locator) => {
    const { x, y, width, height } = await locator.boundingBox();
    return [x + width / 2, y + height / 2];
  };
  async function drag(from, to) {
    await page.mouse.move(...from);
    await page.mouse.down();
    await page.mouse.move(...to, { steps: 4 });
    await page.mouse.up();
  }
  /** Drags a node onto the canvas, and gives its label. */
  async function drop(type, x, y) {
    const item = page.locator(`.red-ui-palette-node[data-palette-type="${type}"]`);
    await item.scrollIntoViewIfNeeded();
    const canvas = await page.locator('#red-ui-workspace-chart').boundingBox();
    await drag(await centreOf(item), [canvas.x + x, canvas.y + y]);
    const label = type.replace('shakedown-', '').replace('probe', 'reading');
    await editor.node(label).waitFor();
    return label;
  }
  async function wire(from, to) {
    const port = (label, side) => editor.node(label).locator(`.red-ui-flow-port-${side} .red-ui-flow-port`);
    await drag(await centreOf(port(from, 'output').first()), await centreOf(port(to, 'input')));
  }
  const clear = () =>
    page.evaluate(() =>
      ['select-all-nodes', 'delete-selection'].forEach((name) => RED.actions.invoke(`core:${name}`)),
    );

  const helpOf = (type) =>
    page.evaluate((wanted) => {
      const help = $('<div>').html(RED.nodes.getNodeHelp(wanted));
      const sections = help.find('h3').toArray();
      return {
        summary: help.children().first().filter('p').text(),
        sections: sections.map((heading) => heading.textContent),
        properties: help.find('dt .property-type').length,
        ports: help.find('ol > li dl').length,
        text: help.text(),
      };
    }, type);

  for (const type of registered().types) {
    it(`${type} has help, an icon, a form and a version`, async () => {
      const { summary, sections, properties, ports, text } = await helpOf(type);
      const { settings, category, inputs, outputs } = await page.evaluate((wanted) => {
        const { defaults, category, inputs = 0, outputs = 0 } = RED.nodes.getType(wanted);
        return { settings: Object.keys(defaults), category, inputs, outputs };
      }, type);
      assert.match(summary, /^[A-Z].{20,180}\.$/);
      assert.deepEqual(
        sections,
        HELP_SECTIONS.filter((name) => sections.includes(name)),
      );
      assert.deepEqual(
        [sections.includes('Inputs'), sections.includes('Outputs')],
        [inputs > 0, outputs > 0],
      );
      assert.ok(properties >= inputs + outputs);
      assert.equal(ports, outputs > 1 ? outputs : 0);
      assert.doesNotMatch(text, /^\s*: /m, 'a property is shown as Markdown');
      assert.deepEqual(
        settings.filter((name) => /^(\w|id|type|wires)$/.test(name)),
        [],
      );
      assert.ok(settings.includes('version'));
      if (category === 'config') return;

      const label = await drop(type, 200, 300);
      const icon = await editor.node(label).locator('.red-ui-flow-node-icon').getAttribute('href');
      assert.match(icon, /shakedown-[\w-]+\.svg$/);
      await editor.open(label);
      assert.doesNotMatch(await page.innerText('#dialog-form'), /version/i);
      await editor.invoke('core:show-help-tab');
      await editor.snap(`form ${label}`);
      await editor.type('#node-input-name', 'mine');
      await editor.close();
      const saved = await page.evaluate(() =>
        RED.nodes.createCompleteNodeSet().find(({ name }) => name === 'mine'),
      );
      assert.deepEqual([saved.version, await editor.isValid('mine')], [1, !INCOMPLETE.includes(type)]);
      await clear();
    });
  }

  it('checks the settings of the EMT loop and its steps, and lets an environment variable stand for one', async () => {
    await clear();
    await editor.open(await drop('shakedown-emt-breed', 200, 300));
    await editor.type('#node-input-crossover', '120%');
    await editor.flagged('#node-input-crossover');
    await editor.type('#node-input-crossover', '${CROSSOVER}');
    await page.waitForSelector('#node-input-crossover:not(.input-error)');
    await editor.close('cancel');

    await editor.open(await drop('shakedown-emt', 200, 400));
    await editor.type('#node-input-name', 'loop');
    await page
      .locator('#node-input-subflow-env-budget + .red-ui-typedInput-container input')
      .first()
      .fill('lots');
    await editor.close();
    const { validationErrors } = await editor.saved('loop', 'validationErrors');
    assert.deepEqual(validationErrors, ['Write a share from 0% to 100%.']);
  });

  it('lets a newcomer wire a sensor, a probe and an actuator, and see a rule broken', async () => {
    await clear();
    for (const [index, name] of ['sensor', 'probe', 'actuator'].entries())
      await drop(`shakedown-${name}`, 150 + 200 * index, 300);
    await wire('sensor', 'reading');
    await wire('reading', 'actuator');

    await editor.open('sensor');
    await page.fill('#dialog-form .red-ui-typedInput-input', '[40, 140]');
    await editor.type('#node-input-interval', '');
    await editor.close();
    await editor.open('reading');
    await page.click('#node-input-btn-monitor-add');
    await page.locator('#shakedown-rules-expansion', { hasText: '<= 100' }).waitFor();
    await editor.snap('form monitor');
    await page.click('#node-config-dialog-ok');
    await editor.trays(1);
    await editor.close();
    await editor.deploy();

    await editor.invoke('core:show-debug-tab');
    await editor.press('sensor');
    await editor.status('reading', '1 ok');
    await editor.press('sensor');
    await editor.status('actuator', '#2 140');
    await editor.status('reading', 'violations: 1');
    await editor.debugged(/reading is 140, but must be/);
    const ours = JSON.parse(editor.red.read('flows.json')).filter(({ type }) =>
      type.startsWith('shakedown-'),
    );
    assert.deepEqual(
      ours.map(({ version }) => version),
      [1, 1, 1, 1],
    );
  });
});
