// A process that plays messages on a live Node-RED with real packages, whose libraries talk to fakes.
// It reads a job from the file in its first argument, and saves what the start and each step led to.
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import RED from 'node-red';
import { fromTagged, toTagged } from '../../../lib/base/events/tagged';
import { installFakes } from './fakes';

const PATIENCE = 30_000;

async function main({ packages, userDir, flow, credentials, steps }) {
  let seen = [];
  const note = (channel, data) => seen.push({ channel, data: toTagged(data) });
  const fakes = await installFakes(createRequire(path.join(packages, 'package.json')), (data) =>
    note('wire', data),
  );
  fs.symlinkSync(path.join(packages, 'node_modules'), path.join(userDir, 'node_modules'));
  fs.writeFileSync(
    path.join(userDir, 'flows.json'),
    JSON.stringify(flow).replace(/\b(\w+)_PORT\b/g, (_, name) => fakes.ports[name]),
  );
  fs.writeFileSync(path.join(userDir, 'flows_cred.json'), JSON.stringify(credentials));
  const handler = () => (entry) =>
    note('logged', { id: entry.id, message: String(entry.msg?.message ?? entry.msg) });
  RED.init(http.createServer(), {
    userDir,
    flowFile: 'flows.json',
    credentialSecret: false,
    disableEditor: true,
    telemetry: { enabled: false, updateNotification: false },
    externalModules: { autoInstall: false, palette: { allowInstall: false } },
    logging: { errors: { level: 'error', handler } },
  } as never);
  RED.hooks.add('onReceive', ({ msg, destination }) => {
    if (destination.node.type === 'debug') note(destination.id, msg);
  });
  const started = new Promise((resolve) => RED.events.once('flows:started', resolve));
  await RED.start();
  await started;
  const until = async (isMet, patience) => {
    for (const end = Date.now() + patience; !isMet() && Date.now() < end;) await sleep(2);
  };
  await until(() => fakes.isReady(RED, flow), PATIENCE);
  const results = [seen];
  for (const { channel, data, expected } of steps) {
    seen = [];
    const live = RED.nodes.getNode(channel);
    const config = flow.find(({ id }) => id === channel);
    if (!fakes.play(config, fromTagged(data), flow, RED)) live.receive(fromTagged(data));
    // How much to wait for comes from the mock, so that a slow machine fails nothing.
    await until(() => seen.filter((event) => event.channel !== 'logged').length >= expected, PATIENCE / 2);
    await sleep(config.type.startsWith('modbus') ? 15 : 3);
    results.push(seen);
  }
  fs.writeFileSync(path.join(userDir, 'results.json'), JSON.stringify(results));
  process.exit(0);
}

void main(JSON.parse(fs.readFileSync(process.argv[2], 'utf8')));
