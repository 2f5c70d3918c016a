// Fills an epl node to its limit in a heap of 256 MB, and measures the longest pause of Node-RED on the way.
import fs from 'node:fs';
import path from 'node:path';
import { withScratchFolder } from '../lib/base/input/scratch';
import { HostedRed, onTab } from './live-nodes/hosted-red';
import { benchmark, printTable, whole } from './support/measure';

const QUERIES = {
  'A time window': 'select id, max(level) from E#time(1 hour)',
  'A sorted window': 'select * from E#sort(1000000, level)',
  Groups: 'select id, avg(level), count(*) from E group by id',
  'A window for each group': 'select id, avg(level) from E#groupwin(id)#length(3) group by id',
  'A join': 'select * from E#keepall e, E(level < 0)#keepall f where e.id = f.id',
  'A named window with an index': `create window W#keepall as (id string, level double);
    insert into W select id, level from E; on E(level < 0) as e select W.level from W where W.id = e.id`,
  'A pattern': 'select a.id from pattern [every a=E -> (timer:interval(1 hour) and not E(id = a.id))]',
  'A context': 'create context C partition by id from E; context C select id, avg(level) from E#length(3)',
};
/** The node warns at 80% of its limit. So many more events bring it near the limit, and then past it. */
const [NEAR, PAST] = [1.1, 2];
const STEP = 500;

const event = (index: number): object => ({
  payload: { id: `device ${index}`, level: ((index * 37) % 1000) + 0.5 },
});

async function measure(folder: string, query: string): Promise<string[]> {
  const flows = onTab({ id: 'it', type: 'shakedown-epl', query });
  fs.writeFileSync(path.join(folder, 'flows.json'), JSON.stringify(flows));
  const red = new HostedRed(folder, flows);
  await red.start();
  try {
    let sent = 0;
    const loadTo = async (total: number): Promise<number> => {
      const from = sent;
      sent = Math.round(total);
      return (await red.load('it', { from, count: sent - from }, event)).longestPause;
    };
    const isFilling = (): boolean => !/are retained/.test(red.got.warnings.join());
    let filling = 0;
    while (isFilling()) filling = Math.max(filling, await loadTo(sent * 1.03 + STEP));
    filling = Math.max(filling, await loadTo(sent * NEAR));
    if (red.got.errors.length > 0) throw new Error(red.got.errors.join());
    const kept = sent;
    const deploying = await red.pauseOfDeploy('it', event(sent++));
    const stopping = await loadTo(sent * PAST);
    if (!/was stopped/.test(red.got.errors.join())) throw new Error(`${query} did not reach its limit`);
    return [kept, filling, deploying, stopping].map((figure) => whole(figure));
  } finally {
    await red.kill();
  }
}

benchmark(async () => {
  const rows = [['State', 'Events', 'Filling and saving, ms', 'A deploy, ms', 'Passing the limit, ms']];
  for (const [name, query] of Object.entries(QUERIES))
    if (name.includes(process.argv[2] ?? ''))
      rows.push([name, ...(await withScratchFolder((folder) => measure(folder, query)))]);
  printTable(rows);
});
