// The process that production-red.ts drives. It listens on no port.
import crypto from 'node:crypto';
import { once } from 'node:events';
import http from 'node:http';
import path from 'node:path';
import { setImmediate as nextTurn, setTimeout as sleep } from 'node:timers/promises';

const RED = require('node-red');
const systemTime = Date.now;
/** While there is a load, only the last of each sink is told. */
let held;
let unfinished = 0;

const tell = (sink, value) => (held ? held.set(sink, value) : process.send({ sink, value }));
const processorTime = () => {
  const { user, system } = process.cpuUsage();
  return (user + system) / 1000;
};

function defineSink() {
  RED.nodes.registerType('sinks', 'sink', function (config) {
    RED.nodes.createNode(this, config);
    this.on('input', (msg) => tell(this.id, this.id === 'errors' ? msg.error.message : msg));
  });
}

function give(id, msg) {
  unfinished += 1;
  RED.nodes.getNode(id).receive(msg);
}

async function finished() {
  while (unfinished > 0) await nextTurn();
  for (let hop = 0; hop < 4; hop++) await nextTurn();
}

const commands = {
  stepClock(milliseconds) {
    Date.now = () => systemTime() + milliseconds;
  },
  async start(settings) {
    const handler = () => (entry) => entry.level === 30 && entry.id && tell('warnings', String(entry.msg));
    RED.init(http.createServer(), {
      flowFile: 'flows.json',
      nodesDir: [path.resolve(__dirname, '../../..')],
      nodesExcludes: ['node-red-contrib-home-assistant-websocket'],
      httpAdminRoot: '/',
      credentialSecret: false,
      telemetry: { enabled: false, updateNotification: false },
      externalModules: { palette: { allowInstall: false } },
      editorTheme: { palette: { catalogues: [] } },
      logging: { test: { level: 'warn', handler } },
      ...settings,
    });
    RED.hooks.add('onComplete', ({ node }) => void (node.node.type.startsWith('shakedown') && unfinished--));
    const started = once(RED.events, 'flows:started');
    await RED.start();
    defineSink();
    await started;
  },
  async deploy(flows) {
    const started = once(RED.events, 'flows:started');
    await RED.runtime.flows.setFlows({ flows: { flows }, deploymentType: 'full' });
    await started;
  },
  stop: () => RED.stop().then(() => undefined),
  send(id, messages) {
    for (const msg of messages) give(id, msg);
    return finished();
  },
  async load(id, { from, count, burst, waits }, source) {
    const make = new Function('crypto', `return ${source}`)(crypto);
    const start = processorTime();
    let [last, longestPause] = [start, 0];
    const timer = setInterval(() => {
      longestPause = Math.max(longestPause, processorTime() - last);
      last = processorTime();
    }, 1);
    held = new Map();
    for (let index = from; index < from + count; index++) {
      give(id, make(index));
      if ((index + 1) % burst === 0) await (waits ? finished() : sleep(1));
    }
    await finished();
    await sleep(5);
    clearInterval(timer);
    const processor = processorTime() - start;
    for (const [sink, value] of held) process.send({ sink, value });
    held = undefined;
    global.gc();
    const { heapUsed, arrayBuffers } = process.memoryUsage();
    return { heap: heapUsed / 1e6, buffers: arrayBuffers / 1e6, longestPause, processor };
  },
};

process.on('message', async ({ id, command, args }) => {
  try {
    process.send({ id, result: await commands[command](...args) });
  } catch (error) {
    process.send({ id, error: error.stack });
  }
});
process.on('disconnect', () => process.exit());
