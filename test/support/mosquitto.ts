import { execFileSync, spawn } from 'node:child_process';

import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { connectAsync } from 'mqtt';
import { folderWith } from './paths';
import { freePort, until } from './processes';

export const LOGIN = { username: 'watcher', password: 'p@ss/word' };

/** A real Mosquitto that wants a login, with a plain port and one for TLS. `ca` is the file of its certificate. */
export async function startMosquitto() {
  const [port, tlsPort] = [await freePort(), await freePort()];
  const folder = folderWith();
  const file = (name) => path.join(folder, name);
  const run = (command, args) => execFileSync(command, args.split(' '), { cwd: folder, stdio: 'ignore' });
  run('mosquitto_passwd', `-c -b users ${LOGIN.username} ${LOGIN.password}`);
  const subject = '-subj /CN=broker -addext subjectAltName=IP:127.0.0.1';
  run('openssl', `req -x509 -newkey rsa:2048 -nodes -days 2 ${subject} -keyout key.pem -out cert.pem`);
  const settings = [
    `user ${os.userInfo().username}`,
    `password_file ${file('users')}`,
    'persistence true',
    `persistence_location ${folder}/`,
    `listener ${port} 127.0.0.1`,
    `listener ${tlsPort} 127.0.0.1`,
    `certfile ${file('cert.pem')}`,
    `keyfile ${file('key.pem')}`,
  ];
  fs.writeFileSync(file('mosquitto.conf'), `${settings.join('\n')}\n`);

  let child;
  const clients = [];
  const broker = {
    port,
    url: `mqtt://127.0.0.1:${port}`,
    tlsUrl: `mqtts://127.0.0.1:${tlsPort}`,
    ca: file('cert.pem'),
    async start() {
      const env = { PATH: `${process.env.PATH}:/usr/sbin:/usr/local/sbin` };
      child = spawn('mosquitto', ['-c', file('mosquitto.conf')], { env });
      let output = '';
      child.stderr.on('data', (text) => (output += text));
      await until(() => output.includes(' running') || child.exitCode !== null);
      if (child.exitCode !== null) throw new Error(output);
    },
    async stop() {
      await Promise.all(clients.splice(0).map((client) => client.endAsync()));
      // It misses a signal that comes just as it starts.
      await until(() => !child.kill());
    },
    /** It lasts until the broker stops. */
    async client(options = {}, onMessage = () => {}) {
      const connecting = connectAsync(broker.url, { ...LOGIN, reconnectPeriod: 0, ...options });
      const client = (await connecting).on('message', onMessage);
      clients.push(client);
      return client;
    },
  };
  await broker.start();
  return broker;
}
