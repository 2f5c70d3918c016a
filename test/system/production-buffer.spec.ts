import assert from 'node:assert/strict';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { startMonitor } from '../../monitor';
import { folderWith } from '../support/paths';
import { freePort, until } from '../support/processes';
import { onTab, startProductionRed } from '../support/production-red';

// Refuses a number that is repeated, early or comes after a gap.
const COUNTING = `number(n) matches {event:'reading', value:n};
  Count<n> = (number(n) Count<n + 1>)?; Main = Count<0>;`;
const numbers = (from, to) => Array.from({ length: to - from }, (_, index) => ({ payload: from + index }));

describe('events that wait for a monitor service', () => {
  let red, service, port, data;
  const serve = async (text = COUNTING) =>
    (service = await startMonitor({ specifications: [{ name: 'main', text }], port, data }));
  const flows = (url = `http://127.0.0.1:${port}`) =>
    onTab(
      { id: 'monitor', type: 'shakedown-monitor', mode: 'external', url },
      { id: 'other', type: 'shakedown-probe', monitor: 'monitor', event: 'reading', wires: [[], ['out']] },
      { id: 'probe', type: 'shakedown-probe', monitor: 'monitor', event: 'reading', wires: [[], ['second']] },
    );
  const refused = () => red.got.second.map(({ payload }) => payload.event.value);
  const verdict = async () =>
    (await fetch(`http://127.0.0.1:${port}/verdict`)).json() as Promise<{ events: number }>;
  beforeEach(async () => {
    [port, data] = [await freePort(), folderWith()];
    red = await startProductionRed(flows());
  });
  afterEach(async () => {
    await red.kill();
    await service?.close();
    service = undefined;
  });

  it('outlast a restart, in order, and their violations come out of their own probe', async () => {
    await red.send('probe', ...numbers(0, 50), { payload: -1, topic: 'kept' });
    await red.deploy();
    await red.restart();
    await red.send('probe', ...numbers(50, 60), { payload: -2 });
    await serve();
    await until(() => refused().includes(-2));
    assert.deepEqual([refused(), red.got.second[0].topic, red.got.out], [[-1, -2], 'kept', []]);
    assert.match(red.got.warnings.join(), /51 events still wait for .*; they are kept/);
  });

  it('outlast kill -9, and neither count twice nor hide new events if they were delivered before it', async () => {
    await red.saving('monitor', () => red.send('probe', ...numbers(0, 20)));
    await red.saving('monitor', () => red.send('probe', ...numbers(20, 30)));
    const stale = fs.readFileSync(red.stateFile('monitor'));
    await serve();
    await red.send('probe', ...numbers(30, 40), { payload: -1 });
    await until(() => refused().includes(-1));
    await red.kill();
    fs.writeFileSync(red.stateFile('monitor'), stale);
    await red.start();
    await red.send('probe', ...numbers(40, 50), { payload: -2 });
    await until(() => refused().includes(-2));
    assert.deepEqual([refused(), (await verdict()).events], [[-1, -2], 52]);
  });

  it('are dropped with one warning when the URL changes', async () => {
    await red.send('probe', ...numbers(0, 3));
    await red.deploy(flows(`http://127.0.0.1:${port}/specifications/main`));
    await serve();
    await red.send('probe', { payload: 0 }, { payload: -1 });
    await until(() => refused().includes(-1));
    assert.deepEqual(refused(), [-1]);
    assert.equal(red.got.warnings.filter((text) => /dropped 3 events that waited for/.test(text)).length, 1);
  });

  it('are joined by a deadline that was missed while Node-RED was down', async () => {
    await red.saving('monitor', () =>
      serve("a matches {value:'ask'}; b matches {value:'answer'}; Main = (a (b within 2s))*;"),
    );
    await red.send('probe', { payload: 'ask' });
    await red.stop();
    await sleep(2500);
    await red.start();
    await until(() => red.got.second.length + red.got.out.length > 0);
    assert.deepEqual(
      [...red.got.second, ...red.got.out].map(({ payload }) => payload.kind),
      ['deadline'],
    );
  });

  it('cannot fill a heap of 256 MB, whether they are many or large', async () => {
    await red.deploy(flows().map((node) => (node.id === 'monitor' ? { ...node, buffer: 1e6 } : node)));
    const small = await red.load('probe', { count: 250_000 }, (index) => ({ payload: index }));
    assert.match(red.got.warnings.join(), /the buffer is full/);
    await red.deploy(flows(`http://127.0.0.1:${port}/specifications/main`));
    const large = await red.load('probe', { count: 3000, burst: 5 }, (index) => ({
      payload: `${index}€`.padEnd(100_000, 'x'),
    }));
    await red.restart();
    const restored = await red.load('probe', { count: 1 }, () => ({ payload: 1 }));
    for (const { heap } of [small, large, restored]) assert.ok(heap < 170, `${heap} MB`);
  });
});
