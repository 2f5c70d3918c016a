// What a message costs in a live Node-RED: through a grouped window in the `epl` node, and through a function node
// that only passes it on. Both include the way to the next node.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import RED from 'node-red';
import { withScratchFolder } from '../lib/base/input/scratch';
import { ringOf, RING_SIZE } from './epl/workload-events';
import { benchmark, median, printTable } from './support/measure';

const ROUNDS = Number(process.argv[2] ?? 9);
const MESSAGES = 10_000;
const ROOT = path.resolve(__dirname, '../..');
const QUERY = 'select id, avg(v) as a from A#time(1 hour) group by id';

const node = (id: string, type: string, more: object): object => ({
  id,
  type,
  z: 'tab',
  x: 0,
  y: 0,
  ...more,
});
const FLOW = [
  { id: 'tab', type: 'tab' },
  node('function', 'function', { func: 'return msg;', outputs: 1, wires: [['end']] }),
  node('epl', 'shakedown-epl', { query: QUERY, maxRetained: 1e6, wires: [['end']] }),
  node('end', 'junction', { wires: [[]] }),
];

interface Receiver {
  receive(msg: object): void;
}

const nodeOf = (id: string): Receiver =>
  (RED.nodes as unknown as { getNode(id: string): Receiver }).getNode(id);
const events = ringOf({ name: 'node', statements: [] });
let next = 0;

/** Microseconds of processor time for each message. A burst is sent when the one before has come out. */
async function cost(id: string, burst: number): Promise<number> {
  const before = process.cpuUsage();
  await new Promise<void>((resolve) => {
    let arrived = 0;
    const send = (): void => {
      for (let count = 0; count < burst; count++)
        nodeOf(id).receive({ topic: 'A', payload: { ...events[next++ % RING_SIZE]?.data } });
    };
    nodeOf('end').receive = () => {
      if (++arrived === MESSAGES) resolve();
      else if (arrived % burst === 0) setImmediate(send);
    };
    send();
  });
  const { user, system } = process.cpuUsage(before);
  return (user + system) / MESSAGES;
}

async function start(userDir: string): Promise<void> {
  const scope = path.join(userDir, 'node_modules', '@shakedown');
  fs.mkdirSync(scope, { recursive: true });
  fs.symlinkSync(ROOT, path.join(scope, 'node-red-shakedown'), 'junction');
  fs.writeFileSync(path.join(userDir, 'flows.json'), JSON.stringify(FLOW));
  const settings = {
    userDir,
    flowFile: 'flows.json',
    uiPort: 0,
    uiHost: '127.0.0.1',
    telemetry: { enabled: false },
    nodesExcludes: ['node-red-contrib-home-assistant-websocket'],
    logging: { console: { level: 'error' as const, metrics: false, audit: false } },
  };
  RED.init(http.createServer(), settings);
  const started = new Promise((resolve) => RED.events.once('flows:started', resolve));
  await RED.start();
  await started;
}

benchmark(() =>
  withScratchFolder(async (folder) => {
    await start(folder);
    const table = [['Microseconds for each message', 'Function node', 'EPL node', 'Ratio']];
    for (const burst of [1000, 10, 1]) {
      const pairs: [number, number][] = [];
      // They take turns, and the first rounds are a warm-up.
      while (pairs.length < ROUNDS + 3) pairs.push([await cost('function', burst), await cost('epl', burst)]);
      const [plain, ours] = [0, 1].map((side) =>
        median(pairs.slice(3).map((pair) => pair[side] as number)),
      ) as [number, number];
      table.push([`${burst} at a time`, plain.toFixed(1), ours.toFixed(1), (ours / plain).toFixed(2)]);
    }
    printTable(table);
    await RED.stop();
  }),
);
