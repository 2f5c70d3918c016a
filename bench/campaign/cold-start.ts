// Baseline: starts Node-RED, runs the cell in the folder given, and exits.
import fs from 'node:fs';
import http from 'node:http';
import path from 'node:path';
import RED from 'node-red';
import { playLive, type Cell } from './live-run';

const userDir = process.argv[2] as string;
const cell = JSON.parse(fs.readFileSync(path.join(userDir, 'cell.json'), 'utf8')) as Cell;
fs.writeFileSync(path.join(userDir, 'flows.json'), JSON.stringify(cell.flow));

const settings = {
  userDir,
  flowFile: 'flows.json',
  nodesDir: path.resolve(__dirname, '../../nodes'),
  nodesExcludes: ['node-red-contrib-home-assistant-websocket'],
  httpAdminRoot: false,
  telemetry: { enabled: false },
  logging: { console: { level: 'off' } },
};
RED.init(http.createServer(), settings as never);
RED.events.once('flows:started', () => {
  void playLive(cell, (id) => (RED.nodes as unknown as RED.NodeAPI['nodes']).getNode(id)).then(() =>
    process.exit(),
  );
});
void RED.start();
