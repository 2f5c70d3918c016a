// The processor time of one run of a Home Assistant flow in a warm worker, beside that of another built checkout.
import { execFileSync } from 'node:child_process';
import path from 'node:path';
import { benchmark, median, printTable } from './support/measure';

const [other, rounds = '5'] = process.argv.slice(2);
const ROOT = path.resolve(__dirname, '../..');

const output = (property: string, valueType: string): object => ({
  property,
  propertyType: 'msg',
  value: '',
  valueType,
});
const node = (id: string, type: string, settings: object, ...wires: string[][]): object => ({
  ...{ id, name: id, type, z: 'tab', x: 0, y: 0, server: 'ha' },
  ...settings,
  wires,
});
const action = (id: string, service: string, room: number): object =>
  node(
    id,
    'api-call-service',
    { version: 7, action: service, entityId: [`light.l${room}`], data: '', queue: 'none' },
    [],
  );

/** In each room, motion in the dark turns a light on, and its end turns it off. */
const flowOf = (rooms: number): object[] => [
  { id: 'tab', type: 'tab', label: 'Home' },
  {
    id: 'ha',
    type: 'server',
    name: 'Home Assistant',
    version: 5,
    ha_boolean: 'on',
    enableGlobalContextStore: true,
  },
  ...Array.from({ length: rooms }, (_, room) => {
    const outputProperties = [output('payload', 'entityState'), output('data', 'eventData')];
    const entities = { entity: [`binary_sensor.m${room}`], substring: [], regex: [] };
    const dark = {
      entity_id: 'sensor.lux',
      state_type: 'num',
      halt_if: '100',
      halt_if_type: 'num',
      halt_if_compare: 'lt',
    };
    return [
      node(
        `motion ${room}`,
        'server-state-changed',
        { version: 6, entities, ifState: 'on', outputProperties },
        [`dark ${room}`],
        [`off ${room}`],
      ),
      node(`dark ${room}`, 'api-current-state', { version: 3, ...dark }, [`on ${room}`], []),
      action(`on ${room}`, 'light.turn_on', room),
      action(`off ${room}`, 'light.turn_off', room),
    ];
  }).flat(),
];

function scenarioOf(rooms: number, others: number, changes: number): object[] {
  const many = (count: number, prefix: string): [string, string][] =>
    Array.from({ length: count }, (_, n) => [`${prefix}${n}`, 'off']);
  const states = [...many(rooms, 'binary_sensor.m'), ...many(rooms, 'light.l'), ...many(others, 'switch.s')];
  return [
    { time: 0, control: { states: { ...Object.fromEntries(states), 'sensor.lux': 12 } } },
    ...Array.from({ length: changes }, (_, n) => ({
      time: 1000 * (n + 1),
      control: { states: { [`binary_sensor.m${(n >> 1) % rooms}`]: n % 2 ? 'off' : 'on' } },
    })),
  ];
}

const MEASURE = `
  const { root, flow, lines, runs } = JSON.parse(require('node:fs').readFileSync(0, 'utf8'));
  const fs = require('node:fs');
  const { describeFlow, openPool } = require(root + (fs.existsSync(root + '/app') ? '/dist/app/subjects' : '/dist/composition'));
  const settings = { seed: 1, start: Date.UTC(2024, 0, 1), timezone: 'UTC' };
  const worker = () => fs.readFileSync('/proc/self/task/' + process.pid + '/children', 'utf8').trim();
  const used = () => fs.readdirSync('/proc/' + worker() + '/task').reduce(
    (sum, task) => sum + parseInt(fs.readFileSync('/proc/' + worker() + '/task/' + task + '/schedstat', 'utf8')), 0) / 1e6;
  (async () => {
    const pool = openPool({ subject: describeFlow({ name: 'flow.json', text: JSON.stringify(flow) }, {}), concurrency: 1 });
    const scenario = { name: 'scenario', text: lines.map((line) => JSON.stringify(line)).join('\\n') };
    let result;
    const play = async () => { for (let n = 0; n < runs; n++) result = await pool.run({ scenario, settings }); };
    await play();
    const before = used();
    await play();
    console.log(JSON.stringify({ time: (used() - before) / runs, outputs: result.outputs }));
    await pool.close();
  })();`;

const CASES = [
  { rooms: 1, others: 0, changes: 10, runs: 500 },
  { rooms: 10, others: 500, changes: 100, runs: 50 },
  { rooms: 10, others: 50, changes: 2000, runs: 4 },
];

benchmark(async () => {
  if (!other) throw new Error('usage: home-assistant.js OTHER_CHECKOUT [ROUNDS]; it needs Linux');
  const rows = CASES.map(({ rooms, others, changes, runs }) => {
    const measure = (root: string): number => {
      const input = JSON.stringify({
        root,
        flow: flowOf(rooms),
        lines: scenarioOf(rooms, others, changes),
        runs,
      });
      const printed = execFileSync(process.execPath, ['-e', MEASURE], { input, encoding: 'utf8' });
      const { time, outputs } = JSON.parse(printed) as { time: number; outputs: number };
      if (outputs !== changes) throw new Error(`${root} made ${outputs} calls, and not ${changes}`);
      return time;
    };
    // They take turns, so that other load on the machine hits both alike.
    const pairs = Array.from(
      { length: Number(rounds) },
      () => [measure(path.resolve(other)), measure(ROOT)] as const,
    );
    return [
      `${4 * rooms} nodes, ${2 * rooms + others + 1} entities, ${changes} changes`,
      median(pairs.map(([before]) => before)).toFixed(1),
      median(pairs.map(([, now]) => now)).toFixed(1),
      median(pairs.map(([before, now]) => now / before)).toFixed(2),
    ];
  });
  printTable([['Medians', 'The other, ms', 'This, ms', 'Ratio'], ...rows]);
});
