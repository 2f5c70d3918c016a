import assert from 'node:assert/strict';
import { useEditor } from '../support/editor';
import { parseLines } from '../support/paths';
import { sidebarOf } from '../support/sidebar';

/** A tab whose nodes are wired in a row. */
const row = (z, y, ...nodes) =>
  nodes.map(([id, type, settings], at) => {
    const next = nodes[at + 1]?.[0];
    return { id, type, z, name: id, x: 130 + 170 * at, y, wires: next ? [[next]] : [], ...settings };
  });
const tab = (label) => ({ id: label.toLowerCase(), type: 'tab', label });
const inject = (payload) => ({ props: [{ p: 'payload' }], payload, payloadType: 'num', repeat: '' });
const code = (func) => ({ func, outputs: 1 });
const DEBUG = { active: true, tosidebar: true, complete: 'payload' };
const burst = (last) =>
  `return [Array.from({ length: 150 }, (_, at) => ({ payload: at < 147 ? at : ${last} }))];`;

const flow = [
  ...['Main', 'Library', 'Lamp', 'Burst'].map(tab),
  ...row(
    'main',
    80,
    ['ask', 'inject', inject('20')],
    ['call', 'link call', { links: ['entry'], timeout: '30' }],
    ['answer', 'debug', DEBUG],
  ),
  ...row(
    'library',
    80,
    ['entry', 'link in', { links: [] }],
    ['convert', 'function', code('msg.payload = msg.payload < 0 ? 0 : msg.payload * 2;\nreturn msg;')],
    ['back', 'link out', { mode: 'return', links: [] }],
  ),
  ...row(
    'library',
    160,
    ['try', 'inject', inject('1')],
    ['own call', 'link call', { links: ['entry'], timeout: '30' }],
    ['tried', 'debug', DEBUG],
  ),
  ...row(
    'lamp',
    80,
    ['a1f3', 'inject', { ...inject('70'), name: '' }],
    ['dimmer', 'subflow:dim'],
    ['b2e4', 'debug', { ...DEBUG, name: '' }],
  ),
  {
    id: 'dim',
    type: 'subflow',
    name: 'Dim',
    in: [{ x: 50, y: 80, wires: [{ id: 'half' }] }],
    out: [{ x: 400, y: 80, wires: [{ id: 'half', port: 0 }] }],
  },
  ...row('dim', 80, [
    'half',
    'function',
    { ...code('return { payload: msg.payload / 2 };'), x: 220, wires: [[]] },
  ]),
  { id: 'spare', type: 'subflow', name: 'Spare', in: [], out: [] },
  ...row(
    'burst',
    80,
    ['go', 'inject', inject('1')],
    ['many', 'function', code(burst('at'))],
    ['each', 'debug', DEBUG],
  ),
];

describe('the sidebar, on tabs as users draw them', () => {
  const editor = useEditor({
    viewport: { width: 1400, height: 820 },
    files: { 'flows.json': flow, 'shakedown.config.yaml': 'concurrency: 1\nimprove: { tries: 150 }\n' },
  });
  const { find, button, see, gone, rowIs, open, finish, turnTo, isAbout, record, change } = sidebarOf(editor);
  const press = (id) => editor.red.post(`/inject/${id}`);
  const showCanvas = (id) => editor.page.evaluate((wanted) => RED.workspaces.show(wanted), id);

  it('takes what a subroutine returns to another tab as its output, and writes tests for it', async () => {
    await turnTo('Library');
    await record('twice', 4, async () => {
      await press('ask');
      await see('Recording: 2 events');
      await press('try');
    });
    const trace = parseLines(editor.red.read('scenarios/library/twice.expected.jsonl'));
    assert.deepEqual(
      trace.map(({ channel, data }) => [channel, data.payload]),
      [
        ['back', 40],
        ['tried', 2],
      ],
    );
    await open('twice');
    await see(/^Passed$/);
    assert.equal(await find('.shakedown-notice').count(), 0);
    await button('Back').click();
    await finish('Run campaign');
    const detected = async () => parseInt(await find('.shakedown-score-words').innerText());
    const before = await detected();
    await finish('Write tests');
    assert.ok(before > 0 && (await detected()) > before);
  });

  it('follows the canvas back from a survivor on another tab', async () => {
    await turnTo('Main');
    await record('call', 2, () => press('ask'));
    await finish('Run campaign');
    await find('summary', 'Library › convert').click();
    await find('.shakedown-survivor').first().click();
    await editor.node('convert').waitFor();
    await find('.shakedown-diff').waitFor();
    await isAbout('Main');
    await button('Back').click();
    await isAbout('Library');
  });

  it('turns to a tab that uses the subflow on the canvas', async () => {
    await showCanvas('dim');
    await isAbout('Lamp');
    await see('The subflow "Dim" is tested as a part of this tab');
    await editor.snap('sidebar subflow');
    await showCanvas('spare');
    await see('No tab uses this subflow');
    assert.ok(await button('Record').isDisabled());
    await turnTo('Lamp');
    await gone('subflow');
  });

  it("calls nodes with no name as the canvas does, and tests an inject node's value", async () => {
    await turnTo('Lamp');
    await record('dimmed', 2, () => press('a1f3'));
    await open('dimmed');
    await see('Press "70".');
    await see(/^Expect 35 from "msg.payload"/);
    await find('summary', 'The lines of its files').click();
    assert.deepEqual(await find('.shakedown-event-channel').allInnerTexts(), ['70', 'msg.payload']);
    await button('Back').click();
    await finish('Run campaign');
    const { campaign } = await (await editor.red.get('/shakedown/sidebar/tabs/lamp')).json();
    // Only the same number as text gives the same half.
    const left = campaign.mutants.map(({ description }) => description).filter((text) => text.includes('70'));
    assert.deepEqual(left, ['`msg.payload = 70` became `msg.payload = "70"`']);

    await change('a1f3', { payload: '80' });
    await finish('Run all');
    await rowIs('expected 35', 'failed');
  });

  it('shows the changed lines of a long trace, wherever they are', async () => {
    await turnTo('Burst');
    await record('long', 151, () => press('go'));
    await change('many', { func: burst('-at') });
    await finish('Run all');
    await open('long');
    await see('146 lines are the same');
    const changed = (change) => find(`[data-change=${change}] code`).allInnerTexts();
    assert.deepEqual(await changed('removed'), ['payload: 147', 'payload: 148', 'payload: 149']);
    assert.deepEqual(await changed('added'), ['payload: -147', 'payload: -148', 'payload: -149']);
    await editor.snap('sidebar changes');
  });
});
