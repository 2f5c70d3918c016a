import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { useEditor } from '../support/editor';
import { flowOf, node } from '../support/flows';
import { registered } from '../support/node-pack';
import { folderWith } from '../support/paths';
import { childrenOf, until } from '../support/processes';

const LINES = [{ time: 0, data: { payload: 'private' } }];
const outside = folderWith({ 'day.jsonl': LINES, 'query.epl': 'select * from A', 'rules.xml': '<private/>' });
const allowed = folderWith({ 'day.jsonl': LINES });
const scenarios = [{ name: 'one', text: '{"time": 0}' }];

const WITH_BUTTONS = {
  sensor: { values: '[1]', interval: '' },
  replay: { source: 'text', scenario: '{"time": 0, "data": 1}', speed: 1 },
  generator: { definition: '{"const": 1}', interval: '1s' },
  graph: { model: '{"arcs": [["[", "a"], ["a", "]"]]}' },
  record: { maxEvents: 10, maxMegabytes: 1, maxTime: '1h' },
  mutate: { scenarios },
};
const flows = flowOf(
  Object.entries(WITH_BUTTONS).map(([name, settings], index) =>
    node(name, `shakedown-${name}`, { ...settings, x: 200, y: 300 + 60 * index }),
  ),
);

describe("the nodes' permissions", () => {
  const editor = useEditor({ files: { 'flows.json': flows }, settings: { shakedownFolders: [allowed] } });
  let red;
  before(() => ({ red } = editor));

  it('let a stranger use no route, and a read-only user none that starts something', async () => {
    for (const { method, path: route } of registered().routes) {
      const refuses = async (user) =>
        (await red.request(method, route.replace(':id', route.split('/')[2]), { user })).status === 401;
      const onlyReads = /\/(report|learnt|check|compare|expand|preview)$/.test(route);
      assert.deepEqual(
        [route, await refuses('stranger'), await refuses('viewer')],
        [route, true, !onlyReads],
      );
    }
  });

  it('let a read-only user open the forms, with every button off', async () => {
    const viewer = await editor.as('viewer');
    const posted = [];
    viewer.page.on('request', (request) => request.method() === 'POST' && posted.push(request.url()));
    for (const name of Object.keys(WITH_BUTTONS)) {
      await viewer.node(name).locator('.red-ui-flow-node-button-disabled').waitFor();
      await viewer.press(name);
    }
    await viewer.page.locator('.red-ui-notification', { hasText: 'Not authorized' }).first().waitFor();
    assert.deepEqual(
      posted.filter((url) => url.includes('/shakedown/')),
      [],
    );
    for (const [name, button] of Object.entries({ replay: 'stop', generator: 'stop', mutate: 'cancel' })) {
      await viewer.open(name);
      assert.ok(await viewer.page.isDisabled(`#shakedown-${name}-${button}`));
      if (name === 'generator')
        await viewer.page.locator('#shakedown-generator-preview', { hasText: /^1/ }).waitFor();
      await viewer.close('cancel');
    }
    await viewer.page.close();
    assert.deepEqual(childrenOf(red.script.pid), []);
  });

  it('start nothing from the button of a node whose changes are not deployed', async () => {
    await editor.open('sensor');
    await editor.type('#node-input-topic', 'changed');
    await editor.close();
    await editor.press('sensor');
    await editor.page.locator('.red-ui-notification', { hasText: 'undeployed changes' }).waitFor();
    await editor.deploy();
    await editor.press('sensor');
    await editor.status('sensor', /^1$/);
  });

  describe('on files', () => {
    const seed = (settings) => ['emt-seed', { scenarios: JSON.stringify(scenarios), ...settings }];
    const replay = (file) => ['replay', { source: 'file', file }];
    before(() => {
      fs.mkdirSync(path.join(red.userDir, 'tests'));
      fs.symlinkSync(path.join(outside, 'day.jsonl'), path.join(red.userDir, 'tests', 'link.jsonl'));
      return editor.page.close();
    });

    /** Deploys a node that is started at once, and gives what it then sends or tells Catch. */
    async function outcomeOf([name, settings]) {
      const from = red.script.output.length;
      const told = () => /told (.*)\n/.exec(red.script.output.slice(from))?.[1];
      await red.post(
        '/flows',
        flowOf(
          node('start', 'inject', { once: true, props: [] }, ['it']),
          node('it', `shakedown-${name}`, settings, ['log']),
          node('errors', 'catch', {}, ['log']),
          node('log', 'function', { func: 'node.warn(`told ${msg.error?.message ?? msg.payload}`);' }),
        ),
      );
      await until(told);
      return told();
    }

    for (const [title, subject] of Object.entries({
      'a replay by a full path': replay(path.join(outside, 'day.jsonl')),
      'a replay by a path that climbs': replay(`../${path.basename(outside)}/day.jsonl`),
      'a replay of a link': replay('tests/link.jsonl'),
      "a campaign's folder": ['mutate', { path: outside }],
      "a link in a campaign's folder": ['mutate', { path: 'tests' }],
      "a search's query": seed({ epl: path.join(outside, 'query.epl') }),
      'a recording': ['record', { folder: outside }],
    })) {
      it(`keep ${title} inside the user directory`, async () => {
        assert.match(await outcomeOf(subject), /outside Node-RED's user directory/);
      });
    }

    it('reach a folder that settings.js allows', async () => {
      assert.equal(await outcomeOf(replay(path.join(allowed, 'day.jsonl'))), 'private');
    });

    it("read none for a generator's preview", async () => {
      const field = `<field name="a" type="Float" custom_behaviour="${path.join(outside, 'rules.xml')}"/>`;
      const definition = `<event_type name="E"><block name="b" repeat="1">${field}</block></event_type>`;
      const { error } = await (await red.post('/shakedown/generator/preview', { definition })).json();
      assert.match(error, /behaviour/);
      assert.doesNotMatch(error, /private/);
    });
  });
});
