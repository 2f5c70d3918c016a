// What one monitor costs for each device and each event, and what that gives for a million devices.
import { fork } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { withScratchFolder } from '../lib/base/input/scratch';
import { benchmark, printTable, whole } from './support/measure';

const DEVICES = [10_000, 100_000];
const FLEET = 1_000_000;
const BATCH = 100;
const TIMED_EVENTS = 200_000;
const CLI = path.join(__dirname, '../cli/main.js');
/** Each device reports every hour, which no run here lasts. */
const HEARTBEAT = `
  beat(d) matches {device:d};
  Main = {let d; beat(d) (beat(d) >> (beat(d) within 1h)* : Main)}?;`;
/** Loaded into the monitor, to answer for it. */
const METER = 'process.on("message", () => process.send(process.resourceUsage())).channel.unref()';

async function measure(folder: string, devices: number): Promise<(string | number)[]> {
  const [specification, meter] = [path.join(folder, 'heartbeat.rml'), path.join(folder, 'meter.js')];
  fs.writeFileSync(specification, HEARTBEAT);
  fs.writeFileSync(meter, METER);
  const args = ['monitor', specification, '--port', '0', '--data', path.join(folder, 'data')];
  const monitor = fork(CLI, args, { cwd: folder, silent: true, execArgv: ['--require', meter] });
  const exit = once(monitor, 'exit');
  try {
    const address = await new Promise<string>((resolve, reject) => {
      monitor.stderr?.on('data', (text) => /http:\S+/.exec(String(text))?.forEach(resolve));
      void exit.then(() => reject(new Error('the monitor did not start')));
    });
    let sequence = 0;
    const send = async (count: number): Promise<NodeJS.ResourceUsage> => {
      for (let first = 0; first < count; first += BATCH) {
        const events = Array.from({ length: BATCH }, (_, at) => ({
          device: `d${(first + at) % devices}`,
          celsius: 21,
        }));
        const body = JSON.stringify({ sender: 'bench', sequence: (sequence += BATCH), events });
        const post = async (): Promise<string> =>
          (await fetch(`${address}/check-events`, { method: 'POST', body })).text();
        // After a pause for a snapshot, the monitor may close the connection as idle. A numbered batch is safe to repeat.
        const reply = await post().catch(post);
        if (!reply.includes('"error":false')) throw new Error(`refused: ${reply.slice(0, 300)}`);
      }
      monitor.send('usage');
      return ((await once(monitor, 'message')) as [NodeJS.ResourceUsage])[0];
    };
    // By its sixth event, a device has as much history as is kept.
    const [before, after] = [await send(6 * devices), await send(TIMED_EVENTS)];
    const micros =
      (after.userCPUTime + after.systemCPUTime - before.userCPUTime - before.systemCPUTime) / TIMED_EVENTS;
    const [megabytes, instances] = [after.maxRSS / 1024, FLEET / devices];
    const cores = (FLEET / 60) * (micros / 1e6);
    return [
      whole(devices),
      whole(megabytes),
      micros.toFixed(0),
      instances,
      ((instances * megabytes) / 1024).toFixed(1),
      cores.toFixed(1),
    ];
  } finally {
    monitor.kill('SIGKILL');
    await exit;
  }
}

benchmark(async () => {
  const rows: (string | number)[][] = [
    [
      'Devices',
      'Peak, MB',
      'Processor µs an event',
      'Instances for a million',
      'Their GB',
      'Their cores, at an event a minute',
    ],
  ];
  for (const devices of DEVICES) rows.push(await withScratchFolder((folder) => measure(folder, devices)));
  printTable(rows);
});
