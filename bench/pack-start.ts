// What the node pack adds to Node-RED's start when no flow uses it.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { withScratchFolder } from '../lib/base/input/scratch';
import { benchmark, median, printTable } from './support/measure';

const ROUNDS = Number(process.argv[2] ?? 21);
const ROOT = path.resolve(__dirname, '../..');

/** Starts Node-RED with its editor's routes, and prints the time that took once the flows run. */
const START = `
  const RED = require(${JSON.stringify(require.resolve('node-red'))});
  const settings = { userDir: process.cwd(), flowFile: 'flows.json', telemetry: { enabled: false } };
  settings.nodesExcludes = ['node-red-contrib-home-assistant-websocket'];
  RED.init(require('node:http').createServer(), { ...settings, logging: { console: { level: 'off' } } });
  RED.events.on('flows:started', () => {
    const { user, system } = process.cpuUsage();
    const loaded = Boolean(RED.nodes.getType('shakedown-probe'));
    console.log(JSON.stringify({ real: performance.now(), processor: (user + system) / 1000, loaded }));
    process.exit();
  });
  RED.start();`;

type Start = { real: number; processor: number; loaded: boolean };

function start(cwd: string, withPack: boolean): Start {
  const times = JSON.parse(execFileSync(process.execPath, ['-e', START], { cwd, encoding: 'utf8' })) as Start;
  if (times.loaded !== withPack) throw new Error(`the pack is ${times.loaded ? '' : 'not '}loaded in ${cwd}`);
  return times;
}

benchmark(() =>
  withScratchFolder(async (folder) => {
    const [bare, packed] = [path.join(folder, 'bare'), path.join(folder, 'packed')];
    const scope = path.join(packed, 'node_modules', '@shakedown');
    for (const userDir of [bare, scope]) fs.mkdirSync(userDir, { recursive: true });
    fs.symlinkSync(ROOT, path.join(scope, 'node-red-shakedown'), 'junction');
    // They take turns, so that other load on the machine hits both alike.
    const pairs = Array.from({ length: ROUNDS }, () => [start(bare, false), start(packed, true)] as const);
    const row = (label: string, clock: 'real' | 'processor'): string[] => [
      label,
      median(pairs.map(([without]) => without[clock])).toFixed(0),
      median(pairs.map(([without, loaded]) => loaded[clock] - without[clock])).toFixed(0),
      median(pairs.map(([without, loaded]) => loaded[clock] / without[clock])).toFixed(2),
    ];
    printTable([
      ['Medians', 'Without the pack, ms', 'Added, ms', 'Ratio'],
      row('Real time', 'real'),
      row('Processor time', 'processor'),
    ]);
  }),
);
