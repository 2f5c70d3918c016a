import assert from 'node:assert/strict';
import fs from 'node:fs';
import path from 'node:path';
import { startBroker } from '../../demo/broker';
import { shakedown } from '../support/cli';
import { useEditor } from '../support/editor';
import { fromRoot } from '../support/paths';
import { until } from '../support/processes';
import { sidebarOf } from '../support/sidebar';

const MARKUP = '<img src=x onerror=alert(1)>';
const example = JSON.parse(fs.readFileSync(fromRoot('examples/greenhouse/flows.json'), 'utf8'));
const idOf = (wanted) => example.find(({ name, label }) => (name ?? label) === wanted).id;
const TAB = `/shakedown/sidebar/tabs/${idOf('Greenhouse')}`;
const SHED = [
  { id: 'shed', type: 'tab', label: 'Shed' },
  {
    id: 'sub',
    type: 'subflow',
    name: 'Sort',
    in: [{ x: 40, y: 60, wires: [{ id: 'sort' }] }],
    out: [{ x: 400, y: 60, wires: [{ id: 'sort', port: 0 }] }],
  },
  {
    id: 'sort',
    type: 'function',
    z: 'sub',
    name: MARKUP,
    x: 200,
    y: 60,
    func: 'return { payload: msg.payload.box.size };',
    outputs: 1,
    wires: [[]],
  },
  {
    id: 'go',
    type: 'inject',
    z: 'shed',
    name: 'go',
    x: 100,
    y: 60,
    props: [{ p: 'payload' }],
    payload: '7',
    payloadType: 'num',
    repeat: '',
    wires: [['sorter']],
  },
  { id: 'sorter', type: 'subflow:sub', z: 'shed', name: 'sorter', x: 260, y: 60, wires: [['shown']] },
  {
    id: 'shown',
    type: 'debug',
    z: 'shed',
    name: 'shown',
    x: 420,
    y: 60,
    active: true,
    complete: 'payload',
    wires: [],
  },
];

describe('finding bugs in the sidebar', () => {
  const env = {};
  before(async () => (env.BROKER_PORT = String(await startBroker())));
  const own = { broker: '127.0.0.1', port: '${BROKER_PORT}' };
  const flow = example.map((node) => (node.type === 'mqtt-broker' ? { ...node, ...own } : node));
  const editor = useEditor({
    viewport: { width: 1500, height: 900 },
    env,
    files: {
      'flows.json': [...flow, ...SHED],
      'shakedown.config.yaml': 'concurrency: 1\nscan: { tries: 1500 }\n',
    },
  });
  const { sidebar, find, button, see, idle, rowIs, finish, turnTo, change } = sidebarOf(editor);
  const badge = (label) => editor.node(label).locator('.shakedown-bug-badge');
  const rows = () => find('.shakedown-bug-row');
  const read = (name) => fs.readFileSync(path.join(editor.red.userDir, name), 'utf8');

  it('lists the findings as sentences, and marks the nodes at fault', async () => {
    await turnTo('Greenhouse');
    const invalid = await editor.page.evaluate(() =>
      RED.nodes.filterNodes({}).flatMap(({ id, valid }) => (valid === false ? id : [])),
    );
    assert.deepEqual(invalid, []);
    await editor.snap('bugs before');
    await button('Find bugs').click();
    await see(/Searching: \d+/);
    await editor.snap('bugs running');
    await idle();
    await find('.shakedown-bug-row', /^pump stays at "ON"/).waitFor();
    assert.equal(await rows().count(), 4);
    for (const label of ['smooth', 'how warm?', 'water for 10 min', 'show what?'])
      await badge(label).waitFor();
    assert.equal(await editor.page.locator('.shakedown-bug-badge').count(), 4);
    await editor.snap('bugs');
  });

  it('tells a finding with its rough step and cure, and replays it', async () => {
    await badge('smooth').click();
    await see(/display gets NaN/);
    assert.match(
      await find('.shakedown-bug').innerText(),
      /rough step\s+greenhouse\/temperature sends[^]*Number\.isFinite[^]*Publish/i,
    );
    await editor.snap('bugs finding');
    await button('Replay').click();
    await find('.shakedown-step', /NaN/).first().waitFor();
    await editor.snap('bugs replay');
  });

  it('accepts a finding with a note, which a scan in the terminal heeds, and takes that back', async () => {
    await turnTo('Greenhouse');
    await badge('how warm?').click();
    await button('Accept').click();
    await button('Keep the note').click();
    await see('Say in a note why');
    assert.match(editor.takeErrors().join(), /status of 400/);
    await sidebar().getByLabel('Why is').fill(MARKUP);
    await button('Keep the note').click();
    await find('.shakedown-note', MARKUP).waitFor();
    await badge('how warm?').waitFor({ state: 'hidden' });
    await editor.snap('bugs accepted');
    const { stdout } = await shakedown(
      ['scan', '--tab', 'Greenhouse', '--tries', '20', '--json'],
      editor.red.userDir,
    );
    assert.equal(JSON.parse(stdout).findings.find(({ kind }) => kind === 'dead').accepted, MARKUP);

    await button('Take back').click();
    await badge('how warm?').waitFor();
    assert.doesNotMatch(read('shakedown.accepted.yaml'), /note:/);
  });

  it('keeps the findings over a restart, and lets a read-only user only look', async () => {
    await editor.restartProcess();
    const viewer = await editor.as('viewer');
    const other = sidebarOf(viewer);
    await other.turnTo('Greenhouse');
    await other.find('.shakedown-bug-row', 'pump stays').click();
    for (const name of ['Replay', 'Save as test', 'Accept'])
      assert.ok(await other.button(name).isDisabled(), name);
    const [report] = await Promise.all([
      viewer.page.waitForEvent('popup'),
      other
        .button('Back')
        .click()
        .then(() => other.button('Open the report of the scan').click()),
    ]);
    await report.getByText('pump stays').last().waitFor();
    await Promise.all([report.close(), viewer.page.close()]);
    for (const action of ['accept', 'unaccept', 'saveFinding', 'replayFinding'])
      assert.equal((await editor.red.post(`${TAB}/${action}`, { finding: '../x', note: 'n' })).status, 404);
  });

  it('saves a finding as a test that fails until the bug is mended', async () => {
    await turnTo('Greenhouse');
    await badge('smooth').click();
    await button('Save as test').click();
    await see('Saved as a test');
    await editor.snap('bugs saved');
    await button('Back').click();
    await rowIs('bad-value', 'failed');

    const { func } = example.find(({ name }) => name === 'smooth');
    await change(idOf('smooth'), { func: `if (!Number.isFinite(msg.payload)) return null;\n${func}` });
    await see('the flow has changed. Find bugs again');
    await until(async () => (await badge('smooth').getAttribute('data-grade')) === 'stale');
    await editor.snap('bugs stale');
    await finish('Run all');
    await rowIs('bad-value', 'passed');
  });

  it("marks the instance of a subflow that is at fault, and keeps a node's name as text", async () => {
    await turnTo('Shed');
    assert.equal(await rows().count(), 0);
    await button('Find bugs').click();
    await badge('sorter').click();
    await find('.shakedown-bug-message', MARKUP).waitFor();
    assert.equal(await sidebar().locator('img').count(), 0);
  });
});
