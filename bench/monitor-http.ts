// One event to a request, against an empty Express route. Usage: node dist/bench/monitor-http.js [ROUNDS]
import { spawn, type ChildProcess } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { withScratchFolder } from '../lib/base/input/scratch';
import { benchmark, median, printTable } from './support/measure';

const ROUNDS = Number(process.argv[2] ?? 9);
const ROUND_MS = 1000;
const WARM_UP_MS = 2000;
const CONNECTIONS = [1, 16];
const CLI = path.join(__dirname, '../cli/main.js');
const VALVES = `
  open(id) matches {event:'open', id:id};
  close(id) matches {event:'close', id:id};
  Main = {let id; open(id) (close(id) within 1h | Main)}?;`;

async function portOf(server: ChildProcess): Promise<number> {
  let output = '';
  for await (const text of server.stderr?.iterator({ destroyOnReturn: false }) ?? []) {
    const port = /127\.0\.0\.1:(\d+)\n/.exec((output += String(text)))?.[1];
    if (port) return Number(port);
  }
  throw new Error(`a server did not start: ${output}`);
}

/** Opens and closes a valve, a request at a time. A bare socket, as a real client would be the slower side. */
function drive(port: number, id: number, until: number): Promise<number> {
  const requests = ['open', 'close'].map((event) => {
    const body = JSON.stringify({ event, id, channel: 'valves' });
    const headers = `Host: 127.0.0.1\r\nContent-Type: application/json\r\nContent-Length: ${body.length}`;
    return Buffer.from(`POST /check-event HTTP/1.1\r\n${headers}\r\n\r\n${body}`);
  });
  return new Promise((resolve, reject) => {
    const socket = net.connect({ port, host: '127.0.0.1', noDelay: true }).setEncoding('latin1');
    let answered = 0;
    let reply = '';
    const ask = (): boolean => socket.write(requests[answered % 2] as Buffer);
    socket.on('error', reject).on('connect', ask);
    socket.on('data', (text: string) => {
      if (!(reply += text).endsWith('}')) return;
      if (!reply.includes('{"error":false')) return void socket.destroy(new Error(`refused: ${reply}`));
      reply = '';
      if (++answered % 2 === 1 || performance.now() < until) return void ask();
      socket.destroy();
      resolve(answered);
    });
  });
}

async function rate(port: number, connections: number, milliseconds: number): Promise<number> {
  const began = performance.now();
  const counts = await Promise.all(
    Array.from({ length: connections }, (_, id) => drive(port, id, began + milliseconds)),
  );
  return (1000 * counts.reduce((sum, count) => sum + count)) / (performance.now() - began);
}

async function compare(names: string[], ports: number[]): Promise<void> {
  for (const port of ports) await rate(port, 16, WARM_UP_MS);
  const rows: (string | number)[][] = [['Server', 'Connections', 'Requests/s', 'Of the empty route']];
  for (const connections of CONNECTIONS) {
    // The servers take turns, and each round has its own ratio, so that other load on the machine hits all alike.
    const rates = ports.map((): number[] => []);
    for (let round = 0; round < ROUNDS; round += 1) {
      for (const [at, port] of ports.entries()) rates[at]?.push(await rate(port, connections, ROUND_MS));
    }
    rates.forEach((own, at) => {
      const share = median(own.map((value, round) => value / (rates[0]?.[round] as number)));
      rows.push([names[at] as string, connections, Math.round(median(own)), `${Math.round(100 * share)}%`]);
    });
  }
  printTable(rows);
}

benchmark(() =>
  withScratchFolder(async (folder) => {
    const specification = path.join(folder, 'valves.rml');
    fs.writeFileSync(specification, VALVES);
    const monitor = [CLI, 'monitor', specification, '--port', '0'];
    const commands = {
      'empty Express route': [path.join(__dirname, 'monitor/empty-route.js')],
      monitor,
      'monitor --data': [...monitor, '--data', path.join(folder, 'data')],
      'monitor --data --fsync': [...monitor, '--data', path.join(folder, 'synced'), '--fsync'],
    };
    const servers = Object.values(commands).map((args) => spawn(process.execPath, args, { cwd: folder }));
    const exits = servers.map((server) => once(server, 'exit'));
    try {
      await compare(Object.keys(commands), await Promise.all(servers.map(portOf)));
    } finally {
      for (const server of servers) server.kill();
      await Promise.all(exits);
    }
  }),
);
