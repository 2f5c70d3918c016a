// The peak memory and the time of importing Home Assistant's history, and of replaying it through a flow. It needs GNU time.
//   node dist/bench/import.js [ROWS=1000000] [OTHER_CHECKOUT]
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { readLines } from '../lib/base/input/files';
import { withScratchFolder } from '../lib/base/input/scratch';
import { seededRandom } from '../lib/base/random/seeded';
import { chunked } from '../lib/base/text/chunks';
import { benchmark, megabytes, printTable, whole } from './support/measure';

const [rows = '1000000', other] = process.argv.slice(2);
const ROOT = path.resolve(__dirname, '../..');
const ENTITIES = 200;
/** The first entities are motion sensors, each with a light that follows it. */
const ROOMS = 10;
const START = Date.UTC(2025, 1, 3);
/** So that a million rows are a week. */
const MEAN_GAP = (7 * 86_400_000 * ENTITIES) / 1e6;
const PER_ENTITY = Math.round(Number(rows) / ENTITIES);

const idOf = (entity: number): string =>
  entity < ROOMS ? `binary_sensor.room_${entity}_motion` : `sensor.meter_${entity}_power`;

function* statesOf(entity: number): Generator<{ state: string; time: string }> {
  const random = seededRandom(entity);
  for (let index = 0, time = START; index < PER_ENTITY; index += 1) {
    const state = entity < ROOMS ? (index % 2 ? 'on' : 'off') : (3000 * random()).toFixed(2);
    yield { state, time: new Date(time).toISOString() };
    time += 1 + Math.round(2 * MEAN_GAP * random());
  }
}

/** As the history panel downloads it: one entity after the other. */
function* csv(): Generator<string> {
  yield 'entity_id,state,last_changed\n';
  for (let entity = 0; entity < ENTITIES; entity += 1)
    for (const { state, time } of statesOf(entity)) yield `${idOf(entity)},${state},${time}\n`;
}

/** As /api/history/period answers: one line, with the attributes in every state. */
function* json(): Generator<string> {
  for (let entity = 0; entity < ENTITIES; entity += 1) {
    const attributes = {
      state_class: 'measurement',
      unit_of_measurement: 'W',
      friendly_name: `Meter ${entity}`,
    };
    let before = entity === 0 ? '[[' : '],[';
    for (const { state, time } of statesOf(entity)) {
      const at = time.replace('Z', '000+00:00');
      yield (
        before +
        JSON.stringify({ entity_id: idOf(entity), state, attributes, last_changed: at, last_updated: at })
      );
      before = ',';
    }
  }
  yield ']]';
}

function flow(): object[] {
  const inTab = { z: 'tab', x: 0, y: 0, server: 'ha' };
  const light = (room: number, action: string): object => ({
    ...{
      ...inTab,
      id: `${action} ${room}`,
      type: 'api-call-service',
      version: 7,
      queue: 'none',
      wires: [[]],
    },
    ...{ action: `light.${action}`, entityId: [`light.room_${room}`], data: '' },
  });
  const rooms = Array.from({ length: ROOMS }, (_, room) => [
    {
      ...{ ...inTab, id: `motion ${room}`, type: 'server-state-changed', version: 6, ifState: 'on' },
      entities: { entity: [idOf(room)], substring: [], regex: [] },
      outputProperties: [],
      wires: [[`turn_on ${room}`], [`turn_off ${room}`]],
    },
    light(room, 'turn_on'),
    light(room, 'turn_off'),
  ]);
  return [
    { id: 'tab', type: 'tab' },
    { id: 'ha', type: 'server', version: 5, ha_boolean: 'on' },
    ...rooms.flat(),
  ];
}

/** Runs the command with its output in a file. The memory is that of its largest process. */
function measure(root: string, args: string[], output: string): (string | number)[] {
  const [figures, descriptor] = [`${output}.time`, fs.openSync(output, 'w')];
  const command = [
    '-o',
    figures,
    '-f',
    '%M %U %S %e',
    process.execPath,
    path.join(root, 'dist/cli/main.js'),
    ...args,
  ];
  const { status, stderr, error } = spawnSync('/usr/bin/time', command, {
    stdio: ['ignore', descriptor, 'pipe'],
  });
  fs.closeSync(descriptor);
  if (status !== 0) throw error ?? new Error(String(stderr));
  const [kilobytes = 0, user = 0, system = 0, wall = 0] = fs
    .readFileSync(figures, 'utf8')
    .split(' ')
    .map(Number);
  let lines = 0;
  for (const { number } of readLines(output)) lines = number;
  return [
    megabytes(fs.statSync(args.at(-1) as string).size),
    whole(lines),
    whole(kilobytes / 1024),
    (user + system).toFixed(1),
    wall.toFixed(1),
  ];
}

benchmark(() =>
  withScratchFolder(async (folder) => {
    const written = (name: string, pieces: Iterable<string>): string => {
      for (const chunk of chunked(pieces)) fs.appendFileSync(path.join(folder, name), chunk);
      return path.join(folder, name);
    };
    const [download, answer] = [written('history.csv', csv()), written('history.json', json())];
    const [scenario, output] = [path.join(folder, 'history.jsonl'), path.join(folder, 'output')];
    const replay = ['run', written('flow.json', [JSON.stringify(flow())]), '--scenario', scenario];
    console.log(`${whole(PER_ENTITY * ENTITIES)} states of ${ENTITIES} entities\n`);
    printTable([
      ['', 'File, MB', 'Lines out', 'Peak memory, MB', 'Processor, s', 'Wall, s'],
      ['CSV as states', ...measure(ROOT, ['import', '--as', 'states', download], scenario)],
      ['API answer as states', ...measure(ROOT, ['import', '--as', 'states', answer], output)],
      ['CSV as events', ...measure(ROOT, ['import', download], output)],
      ...(other ? [['CSV as events, other build', ...measure(other, ['import', download], output)]] : []),
      [`Replay through ${3 * ROOMS} nodes`, ...measure(ROOT, replay, output)],
    ]);
  }),
);
