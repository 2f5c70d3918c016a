import assert from 'node:assert/strict';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { typed } from '../support/cli';
import { folderWith, fromRoot } from '../support/paths';
import { childrenOf, freePort, isRunning, startScript, until } from '../support/processes';

describe('npm start', () => {
  let demo;
  const start = (PORT, folder = folderWith()) =>
    (demo = startScript([fromRoot('dist/demo/start.js')], { PORT, SHAKEDOWN_DEMO_DIR: folder }));
  afterEach(() => demo.stop());

  it("serves the examples, prints the greenhouse's bugs, DiaMH's score and links, and keeps edits for the next start", async () => {
    const [port, folder] = [await freePort(), folderWith()];
    start(port, folder);
    const [, editor, report, monitor] = await demo.printed(
      /Editor: +(\S+)\nReport: +(\S+)\nMonitor: (\S+)\n/,
    );
    assert.equal(editor, `http://127.0.0.1:${port}/`);
    assert.match(demo.output, /pump stays at "ON"[^]*\d errors/);
    assert.match(demo.output, /score.*\d%/i);
    assert.match(demo.output, /DiaMH › count high readings: `> 160` became/);
    assert.doesNotMatch(demo.output, /\[(warn|error)\]/);
    assert.match(await (await fetch(report)).text(), /count high readings/);

    // The refusal's index counts the events that the probes have posted.
    const stranger = () => fetch(`${monitor}/check-event`, { method: 'POST', body: '{"event": "stranger"}' });
    let own = 0;
    await until(async () => (await (await stranger()).json()).index > own++);

    const sets = await (await fetch(`${editor}nodes`, { headers: { accept: 'application/json' } })).json();
    assert.deepEqual(
      sets.filter(({ err }) => err),
      [],
    );

    const flows = await (await fetch(`${editor}flows`)).json();
    const tabs = flows.filter(({ type }) => type === 'tab').map(({ label }) => label);
    assert.deepEqual(tabs, ['Greenhouse', 'DiaMH', 'Smart bin']);
    const { id } = flows.find(({ label }) => label === 'DiaMH');
    const { command } = await (await fetch(`${editor}shakedown/sidebar/tabs/${id}`)).json();
    assert.match((await typed(command, folder)).stdout, /10 passed, 0 failed/);
    const greenhouse = flows.find(({ label }) => label === 'Greenhouse').id;
    const edited = flows.filter(
      (node) => node.type !== 'shakedown-mutate' && ![node.id, node.z].includes(greenhouse),
    );
    const headers = { 'content-type': 'application/json' };
    await fetch(`${editor}flows`, { method: 'POST', headers, body: JSON.stringify(edited) });
    assert.equal(await demo.stop(), 0);
    await assert.rejects(fetch(`${monitor}/health`));

    start(port, folder);
    await demo.printed(/Keeping your edits[^]*no scan of the greenhouse[^]*No mutate node[^]*Ctrl-C/);
    assert.deepEqual(await (await fetch(`${editor}flows`)).json(), edited);
  });

  it('leaves no process behind when stopped in the middle of its work', async () => {
    start(await freePort());
    await demo.printed(/Looking for bugs/);
    let workers;
    await until(() => (workers = childrenOf(demo.pid)).length > 0);
    assert.equal(await demo.stop(), 0);
    assert.deepEqual(workers.filter(isRunning), []);
  });

  it('says so when the port is in use', async () => {
    const taken = net.createServer().listen(0, '127.0.0.1');
    await once(taken, 'listening');
    const code = await start(taken.address().port).exited;
    taken.close();
    assert.equal(code, 2);
    assert.match(demo.output, /^Port \d+ is in use.*PORT=\d+ npm start\n$/);
  });

  it('names a broken flow file, and leaves it as it is', async () => {
    const folder = folderWith({ 'flows.json': '[{' });
    assert.equal(await start(await freePort(), folder).exited, 2);
    assert.match(demo.output, /flows\.json:1:3: not valid JSON/);
    assert.equal(fs.readFileSync(path.join(folder, 'flows.json'), 'utf8'), '[{');
  });
});
