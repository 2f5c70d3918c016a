import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { parse } from 'yaml';
import { typed } from '../support/cli';
import { useEditor } from '../support/editor';
import { flowOf, fn, node } from '../support/flows';
import { sidebarOf } from '../support/sidebar';

const MARKUP = '<img id="made" src="data:," onerror="window.ran=1"> $t(back)';
const timer = {
  op1: 'on',
  op1type: 'str',
  op2: 'off',
  op2type: 'str',
  duration: '2',
  units: 'min',
  extend: true,
  outputs: 1,
};
const broker = {
  id: 'broker',
  type: 'mqtt-broker',
  broker: '127.0.0.1',
  keepalive: '60',
  cleansession: true,
};
const flow = flowOf(
  broker,
  node(
    'a1',
    'mqtt in',
    { name: '', x: 110, y: 80, topic: 'hall/motion', broker: 'broker', datatype: 'utf8' },
    ['timer'],
  ),
  node('timer', 'trigger', { ...timer, x: 300, y: 80 }, ['b2']),
  node('b2', 'mqtt out', { name: '', x: 490, y: 80, topic: 'hall/lamp', broker: 'broker' }),
  node(
    'bell',
    'inject',
    { x: 130, y: 180, props: [{ p: 'payload' }], payload: '1', payloadType: 'num', repeat: '' },
    ['count'],
  ),
  {
    ...fn(
      'count',
      "flow.set('rings', (flow.get('rings') ?? 0) + 1);\nreturn { payload: flow.get('rings') };",
      ['c3'],
    ),
    x: 300,
    y: 180,
  },
  node('c3', 'debug', { name: '', x: 490, y: 180, active: true, tosidebar: true, complete: 'payload' }),
);
const web = [
  node('route', 'http in', { x: 110, y: 80, url: '/price', method: 'get' }, ['ask']),
  node(
    'ask',
    'http request',
    { x: 260, y: 80, url: 'http://127.0.0.1/prices', method: 'GET', ret: 'txt', paytoqs: 'ignore' },
    ['add'],
  ),
  {
    ...fn('add', 'msg.payload = `${msg.payload} at ${new Date().getHours()}`;\nreturn msg;', ['answer']),
    x: 410,
    y: 80,
  },
  node('answer', 'http response', { x: 560, y: 80 }),
].map((each) => ({ ...each, z: 'other' }));
const BY_HAND = `# The hall.

# Keep me.
- name: rings from <start>
  given:
    seed: 7
    context: { flow: { rings: <start> } }
  steps:
    - press: bell # and me
    - expect: { name: c3, payload: <next> }
    - send: { node: timer, payload: 1, id: 5149013120456789001 }
  table:
    - { start: 1, next: 2 }
    - { start: 5, next: 6 }

- name:   two rings
  steps:
    - press: bell
    - press: bell
`;

describe("the sidebar's tests in YAML", () => {
  // The live flow needs something to connect to. No test goes through it.
  let aedes, server;
  before(async () => {
    aedes = await (await import('aedes')).Aedes.createBroker();
    server = net.createServer(aedes.handle);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    broker.port = String(server.address().port);
  });
  const editor = useEditor({
    viewport: { width: 1400, height: 900 },
    files: {
      'flows.json': [...flow, { id: 'other', type: 'tab', label: 'Other' }, ...web],
      'shakedown.config.yaml': 'concurrency: 1\nimprove: { tries: 60 }\n',
      'scenarios/tab/hand.test.yaml': BY_HAND,
      'scenarios/tab/old.jsonl': [
        { time: 0, data: { topic: 'hall/motion', payload: 'ON' } },
        { time: 300_000 },
      ],
      'scenarios/tab/old.expected.jsonl': [
        { time: 0, channel: 'b2', data: { topic: 'hall/lamp', payload: 'on' } },
        { time: 120_000, channel: 'b2', data: { topic: 'hall/lamp', payload: 'off' } },
      ],
    },
  });
  after(() => {
    aedes.close();
    server.close();
  });
  const { sidebar, find, button, see, gone, idle, rowIs, open, finish, turnTo, change } = sidebarOf(editor);
  const field = (name) => sidebar().getByRole('textbox', { name, exact: true }).filter({ visible: true });
  const sentences = () => find('.shakedown-sentence').allInnerTexts();
  const saved = (name, file = 'tab') =>
    parse(editor.red.read(`scenarios/tab/${file}.test.yaml`)).find((test) => test.name === name);
  const add = (label) => sidebar().getByLabel('Other step…').selectOption({ label });
  async function pick(name, id) {
    await button(name).click();
    await editor.page.locator(`[id="${id}"] .red-ui-flow-node`).click();
  }
  async function setType(name, type) {
    await sidebar().getByRole('group', { name }).locator('.red-ui-typedInput-type-select').click();
    await editor.page.locator('.red-ui-typedInput-options:visible a', { hasText: type }).click();
  }
  async function save(verdict = /^Passed$/) {
    await button('Save').click();
    await see(verdict);
    await idle();
  }
  beforeEach(() => turnTo('Tab'));

  it('are written in a form, with nodes picked on the canvas, and pass in a terminal too', async () => {
    await button('New test').click();
    await field('Name').fill('the lamp goes off');
    await editor.snap('form empty');
    await pick('When', 'a1');
    await field('Payload').fill('ON');
    await pick('Then', 'timer');
    await editor.page.getByText('Nothing comes out at "timer"').waitFor();
    await pick('Then', 'b2');
    await field('Payload').fill('on');
    await editor.snap('form step');
    await add('Forbid an output');
    await field('Topic').fill('hall/lamp');
    await field('For').fill('119');
    await button('Try').click();
    await see('Step 3: 119 needs a unit');
    assert.match(editor.takeErrors().join(), /400/);
    await field('For').fill('119s');
    await add('Wait');
    await button('Try').click();
    await see('It passes.');
    await editor.snap('form tried');
    await button('Expect this').click();
    await find('[data-result=added]').waitFor();
    await editor.snap('form added');
    await save();
    assert.deepEqual(saved('the lamp goes off').steps, [
      { publish: { topic: 'hall/motion', payload: 'ON' } },
      { expect: { topic: 'hall/lamp', payload: 'on' } },
      { never: { topic: 'hall/lamp', for: '119s' } },
      { expect: { topic: 'hall/lamp', payload: 'off', within: '1s' } },
      { wait: '59s' },
    ]);
    assert.equal((await sentences())[1], 'Expect "on" on hall/lamp.');
    assert.equal(await editor.isDirty(), false);
    await editor.snap('test passed');
    const command = await sidebar().locator('.shakedown-command').textContent();
    assert.match((await typed(command, editor.red.userDir)).stdout, /✓ the lamp goes off/);
  });

  it('set the clock, answer requests and put steps in order, from the form', async () => {
    await turnTo('Other');
    await button('New test').click();
    await field('Name').fill('the price');
    await find('summary', 'At the start').click();
    await field('Clock').fill('2025-01-10 22:00');
    await pick('When', 'route');
    await pick('When', 'ask');
    await field('Payload').fill('7 cents');
    await button('Move up').click();
    await editor.snap('form reply');
    await find('.shakedown-sentence', 'Request GET /price').click();
    await add('Restart Node-RED');
    await button('Remove this step').click();
    await pick('Then', 'answer');
    await setType('Payload', 'contains');
    await field('Payload').fill('cents at 22');
    await save();
    assert.deepEqual(parse(editor.red.read('scenarios/other/other.test.yaml')), [
      {
        name: 'the price',
        given: { time: '2025-01-10 22:00' },
        steps: [
          { reply: { node: 'ask', payload: '7 cents' } },
          { request: { method: 'GET', url: '/price' } },
          { expect: { name: 'answer', payload: { contains: 'cents at 22' } } },
        ],
      },
    ]);
  });

  it('show the step that fails, and what came out instead', async () => {
    await change('timer', { duration: '1' });
    await finish('Run all');
    await rowIs(/the lamp goes off.*Step 3: But there came "off"/, 'failed');
    await editor.snap('tests listed');
    await open('the lamp goes off');
    await see('Failed at step 3');
    assert.match(
      await find('[data-result=failed]').innerText(),
      /never be.*\n+But there came "off" on hall\/lamp .* at 1 min/,
    );
    assert.equal(await find('[data-result=held]').count(), 1);
    await editor.snap('test failed');
    await change('timer', { duration: '2' });
  });

  it('keep their table, comments and long numbers through an edit, and their neighbours as they are', async () => {
    await open('rings from 5');
    await see('Expect 6 from "msg.payload".');
    await button('Edit').click();
    await add('Check context or a state');
    await button('Flow context').click();
    await field('Flow context').fill('rings');
    await setType('Value', 'between');
    await field('Value').fill('2 to six');
    await see('"six" is not a number');
    await field('Value').fill('2 to 6');
    await editor.snap('form check');
    await find('.shakedown-sentence', 'Send 1').click();
    await field('Payload').fill('2');
    await save();
    const text = editor.red.read('scenarios/tab/hand.test.yaml');
    for (const kept of [
      '# The hall.',
      '# Keep me.',
      '# and me',
      'seed: 7',
      'payload: 2, id: 5149013120456789001 }',
      '- name:   two rings',
    ])
      assert.ok(text.includes(kept), kept);
    const { steps, table } = saved('rings from <start>', 'hand');
    assert.deepEqual(
      [steps.at(-1), table.length],
      [{ check: { context: { flow: { rings: { min: 2, max: 6 } } } } }, 2],
    );
  });

  it("take a replay's output as an expectation, after the input that caused it", async () => {
    await open('two rings');
    await button('Replay').click();
    await find('.shakedown-step-output', /^msg.payload puts out.*payload: 1/).click();
    await editor.snap('replay expect');
    await button('Expect this').click();
    await save();
    assert.deepEqual(saved('two rings', 'hand').steps, [
      { press: 'bell' },
      { expect: { name: 'c3', payload: 1 } },
      { press: 'bell' },
    ]);
    await button('Replay').click();
    await find('.shakedown-step-output', 'payload: 1').click();
    await button('Expect this').click();
    await editor.page.getByText('expects that output already').waitFor();
    assert.match(editor.takeErrors().join(), /400/);
  });

  it('tell a recording in sentences, and make a test of one of its outputs', async () => {
    await open('old');
    await see('Publish "ON" to hall/motion.');
    assert.match((await sentences())[2], /^Expect "off" on hall\/lamp, after exactly 2 min/);
    await editor.snap('scenario told');
    await button('Replay').click();
    await find('.shakedown-step-output', '"off"').click();
    await button('Expect this').click();
    await button('Save').click();
    await see('Give the test a name');
    await field('Name').fill('old');
    await button('Save').click();
    await see('There is a test "old" already');
    assert.equal(editor.takeErrors().length, 2);
    await field('Name').fill(MARKUP);
    await save();
    assert.equal(saved(MARKUP).steps[1].expect.within, '2min');
    assert.equal(await editor.page.evaluate('window.ran ?? document.getElementById("made")'), null);
    await button('Delete').click();
    await button('Delete it').click();
    await button('Run all').waitFor();
    assert.deepEqual([saved(MARKUP), saved('the lamp goes off').steps.length], [undefined, 5]);
  });

  it('can be typed as YAML, and outlast a look at another tab', async () => {
    await button('New test').click();
    await field('Name').fill('typed');
    await button('YAML').click();
    const text = '- name: typed\n  steps:\n    - press: bell\n    - expcet: { name: c3 }\n';
    await field('YAML').fill(text);
    await turnTo('Other');
    await turnTo('Tab');
    await see('Not saved: typed');
    await editor.snap('tests unsaved');
    await button('Go on').click();
    await button('Form').click();
    await see(/YAML:4:.*did you mean "expect"/);
    assert.match(editor.takeErrors().join(), /400/);
    await editor.snap('form yaml');
    await field('YAML').fill(text.replace('expcet', 'expect'));
    await button('Form').click();
    await see('Press "bell".');
    await save();
    await button('Back').click();
    await gone('Not saved');
  });

  it('are what Write tests gives, to be reviewed, and renewed after a change that was meant', async () => {
    fs.rmSync(path.join(editor.red.userDir, 'scenarios/tab'), { recursive: true });
    await finish('Write tests');
    const files = fs
      .readdirSync(path.join(editor.red.userDir, 'scenarios/tab'))
      .filter((name) => !name.startsWith('.'));
    assert.ok(files.length > 0 && files.every((name) => name.endsWith('.test.yaml')), files.join());
    await editor.snap('tests written');
    await find('.shakedown-written a').first().click();
    await see(/^Publish .* to hall\/motion/);
    await editor.snap('test to review');
    await button('Looks right').click();
    await gone('Looks right');
    await see(/^Passed$/);

    await change('timer', { op2: 'dim' });
    await finish('Run');
    await editor.snap('test to renew');
    await button('Expect what comes out now').click();
    await see('Expect "dim" on hall/lamp');
    await save();
  });
});
