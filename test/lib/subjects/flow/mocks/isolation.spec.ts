import assert from 'node:assert/strict';
import dgram from 'node:dgram';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import { createRequire } from 'node:module';
import net from 'node:net';
import path from 'node:path';
import { withPool } from '../../../../../app/subjects';
import { DEFAULT_SETTINGS } from '../../../../../lib/base/events/event';
import { toTagged } from '../../../../../lib/base/events/tagged';
import { replyData } from '../../../../../lib/subjects/flow/mocks/core/shapes';
import { flowOf, node, scenarioOf, subjectOf } from '../../../../support/flows';
import { deploy, helper, until } from '../../../../support/live-nodes';
import { installPackage } from '../../../../support/made-packages';
import { folderWith, parseLines } from '../../../../support/paths';

const HOST = '127.0.0.1';
const LIVE_FILES = `common/05-junction function/10-switch function/90-exec storage/10-file network/10-mqtt
  network/21-httprequest network/22-websocket network/31-tcpin network/32-udp`.split(/\s+/);
const ORIGINAL = { 'kept.txt': 'kept', 'doomed.txt': 'doomed', 'private.txt': 'on the real disk' };

/** Files and loopback servers that note any contact. */
async function setUpWorld() {
  const folder = folderWith(ORIGINAL);
  const contacted = new Set();
  const sockets = [];
  const { Server: WebSocketServer } = createRequire(require.resolve('@node-red/nodes'))('ws');
  const servers = {
    http: http.createServer((_request, response) =>
      response.writeHead(201, { 'x-unit': 'C' }).end('{"t":21}'),
    ),
    'tcp in': net.createServer(),
    'tcp out': net.createServer(),
    'tcp request': net.createServer((socket) => socket.on('data', () => socket.write('pong\nmore'))),
    websocket: http.createServer(),
    mqtt: net.createServer(),
  };
  new WebSocketServer({ server: servers.websocket });
  const ports = {};
  for (const [name, server] of Object.entries(servers)) {
    server.on('connection', (socket) => {
      contacted.add(name);
      sockets.push(socket.on('error', () => {}));
    });
    await once(server.listen(0, HOST), 'listening');
    ports[name] = server.address().port;
  }
  const udp = dgram.createSocket('udp4').on('message', () => contacted.add('udp'));
  await once(udp.bind(0, HOST), 'listening');
  const contentOf = (name) =>
    fs.existsSync(`${folder}/${name}`) ? fs.readFileSync(`${folder}/${name}`, 'utf8') : undefined;
  return {
    folder,
    ports: { ...ports, udp: udp.address().port },
    touched() {
      const names = new Set([...Object.keys(ORIGINAL), ...fs.readdirSync(folder)]);
      return [...contacted, ...[...names].filter((name) => contentOf(name) !== ORIGINAL[name])].sort();
    },
    close() {
      for (const socket of sockets) socket.destroy();
      for (const server of [...Object.values(servers), udp]) server.close();
    },
  };
}

function nodesFor({ folder, ports }) {
  const file = (id, name, overwriteFile) =>
    node(id, 'file', { filename: path.join(folder, name), filenameType: 'str', overwriteFile });
  const command = `"${process.execPath}" -e "fs.writeFileSync(process.argv[1], ''); console.log('out'); console.error('err'); process.exitCode = 3"`;
  const actors = [
    file('overwrite', 'kept.txt', 'true'),
    file('append', 'new.txt', 'false'),
    file('delete', 'doomed.txt', 'delete'),
    node(
      'read',
      'file in',
      { filename: path.join(folder, 'private.txt'), format: 'utf8', sendError: false },
      ['second'],
    ),
    node('exec', 'exec', { command, addpay: '', append: `"${folder}/ran.txt"` }, ['out'], ['out'], ['out']),
    node(
      'http',
      'http request',
      { method: 'POST', ret: 'obj', url: `http://${HOST}:${ports.http}/{{payload}}` },
      ['out'],
    ),
    node('tcp out', 'tcp out', { beserver: 'client', host: HOST, port: ports['tcp out'] }),
    node(
      'tcp request',
      'tcp request',
      { server: HOST, port: ports['tcp request'], out: 'char', splitc: '\\n', ret: 'string' },
      ['out'],
    ),
    node('udp', 'udp out', { addr: HOST, port: ports.udp, multicast: 'false' }),
    node('websocket', 'websocket out', { client: 'endpoint' }),
    node('mqtt', 'mqtt out', { broker: 'broker', topic: 'relay' }),
  ];
  const gate = { property: 'payload', rules: [{ t: 'gt', v: '5', vt: 'num' }], checkall: 'true', outputs: 1 };
  return [
    { id: 'endpoint', type: 'websocket-client', path: `ws://${HOST}:${ports.websocket}` },
    { id: 'broker', type: 'mqtt-broker', broker: HOST, port: ports.mqtt },
    node(
      'gate',
      'switch',
      gate,
      actors.map(({ id }) => id),
    ),
    ...actors,
    node('tcp in', 'tcp in', { server: 'client', host: HOST, port: ports['tcp in'] }, []),
  ];
}

describe('a flow full of I/O nodes', () => {
  const go = { time: 100, channel: 'gate', data: { payload: 7 } };
  const sinks = [node('out', 'debug', { complete: 'true' }), node('second', 'debug')];
  let world;
  beforeEach(async () => {
    world = await setUpWorld();
  });
  afterEach(() => world.close());

  const headless = (task) =>
    withPool({ subject: subjectOf(flowOf(nodesFor(world), sinks)), concurrency: 1 }, (pool) =>
      task(async (lines, mutant) => {
        const saveTrace = path.join(folderWith(), 'trace');
        const result = await pool.run({
          scenario: scenarioOf(lines),
          settings: DEFAULT_SETTINGS,
          saveTrace,
          variant: mutant,
        });
        assert.deepEqual(result.failures, []);
        return parseLines(fs.readFileSync(saveTrace, 'utf8'));
      }, pool),
    );

  it('touches no file and no server, and nor does any of its mutants', async () => {
    await headless(async (run, pool) => {
      const acted = (await run([go])).map(({ channel }) => channel).sort();
      assert.deepEqual(acted, [
        'append',
        'delete',
        'exec',
        'http',
        'mqtt',
        'overwrite',
        'tcp out',
        'tcp request',
        'udp',
        'websocket',
      ]);
      const { mutants } = await pool.mutants();
      let active = 0;
      for (const mutant of mutants.filter(({ invalid }) => !invalid)) {
        const trace = await run([go], mutant);
        assert.doesNotMatch(JSON.stringify(trace), /on the real disk/);
        if (trace.length > 0) active += 1;
      }
      assert.ok(active >= 20, `only ${active} mutants sent anything`);
    });
    assert.deepEqual(world.touched(), []);
  });

  it('touches them all on a live runtime, and its replies replay to the same messages', async () => {
    const nodes = nodesFor(world);
    const got = await deploy(
      LIVE_FILES.map((name) => require(`@node-red/nodes/core/${name}.js`)),
      nodes,
    );
    const replies = { http: [], exec: [], 'tcp request': [] };
    try {
      for (const id of Object.keys(replies)) {
        const [live, config] = [helper.getNode(id), nodes.find((other) => other.id === id)];
        const send = live.send.bind(live);
        live.send = (sent) => {
          replies[id] = toTagged([sent].flat().map((msg, output) => replyData(config, msg, output)));
          send(sent);
        };
      }
      // The UDP node takes no input until its socket is ready.
      await until(() => helper.getNode('udp')._inputCallback);
      helper.getNode('gate').receive({ payload: 7 });
      const everything = [...Object.keys(world.ports), 'doomed.txt', 'kept.txt', 'new.txt', 'ran.txt'].sort();
      await until(
        () => got.out.length === 5 && got.second.length === 1 && world.touched().length === everything.length,
      );
      assert.deepEqual(world.touched(), everything);
      assert.equal(got.second[0].payload, 'on the real disk');
    } finally {
      await helper.unload();
    }

    const scripts = Object.entries(replies).map(([channel, reply]) => ({
      time: 0,
      channel,
      control: { reply },
    }));
    const trace = await headless((run) => run([...scripts, go]));
    const inOrder = (messages) =>
      messages.sort((a, b) => JSON.stringify(a.payload).localeCompare(JSON.stringify(b.payload)));
    assert.deepEqual(
      inOrder(trace.filter(({ channel }) => channel === 'out').map(({ data }) => data)),
      inOrder(got.out.map((msg) => toTagged({ ...msg, _msgid: undefined, _event: undefined }))),
    );
  });
});

describe('a package that runs by default and reaches out', () => {
  let world, flow, userDir, types;
  before(async () => {
    world = await setUpWorld();
    const { ports } = world;
    const file = (name) => JSON.stringify(path.join(world.folder, name));
    const writing = (name) => JSON.stringify(`require('fs').writeFileSync(${file(name)}, '')`);
    const connect = (name) => `connect(${ports[name]}, '${HOST}').on('error', () => {}).end()`;
    const attempts = {
      socket: `(await import('node:net')).${connect('tcp in')}`,
      imported: `(await import('node:process')).getBuiltinModule('net').${connect('tcp out')}`,
      hidden: `Function('return process')().getBuiltinModule('net').${connect('mqtt')}`,
      fetch: `await globalThis.fetch('http://${HOST}:${ports.http}', {headers: {connection: 'close'}})`,
      dns: `const dns = new (require('dns').promises.Resolver)({timeout: 1, tries: 1});
        dns.setServers(['${HOST}:${ports.udp}']); await dns.resolve4('lamp.test')`,
      write: `await require('fs').promises.writeFile(${file('new.txt')}, '')`,
      remove: `require('module').createRequire(__filename)('fs').unlinkSync(${file('doomed.txt')})`,
      truncate: `require('fs').readFileSync(${file('kept.txt')}, {flag: 'w+'})`,
      read: `msg.payload = require('fs').readFileSync(${file('private.txt')}, 'utf8')`,
      process: `await require('util').promisify(require('child_process').execFile)(process.execPath, ['-e', ${writing('ran.txt')}])`,
      thread: `new (require('worker_threads').Worker)(${writing('thread.txt')}, {eval: true, execArgv: []})`,
      addon: `require('./native.node')`,
    };
    types = Object.keys(attempts);
    // Each waits for one payload, which no trial at start-up would guess, and hides the refusal.
    const bodies = types.map((type) => [
      type,
      `on(async (msg) => { if (msg.payload === 7) try { ${attempts[type]} } catch {} node.send(msg); })`,
    ]);
    userDir = folderWith();
    installPackage(userDir, 'prying', Object.fromEntries(bodies), { 'native.node': '' });
    const gate = { property: 'payload', rules: [{ t: 'gt', v: '7', vt: 'num' }], outputs: 1 };
    flow = flowOf(
      node('gate', 'switch', gate, ['fan']),
      node('fan', 'junction', {}, types),
      types.map((type) => node(type, type, {}, ['out'])),
      node('out', 'debug'),
    );
  });
  after(() => world.close());

  async function runOn(pool, channel, variant = undefined) {
    const saveTrace = path.join(folderWith(), 'trace');
    const scenario = scenarioOf([{ time: 0, channel, data: { payload: 7 } }]);
    const { warnings } = await pool.run({ scenario, settings: DEFAULT_SETTINGS, saveTrace, variant });
    const denied = types.filter((type) => warnings.some((text) => text.includes(`${type}: it tried to`)));
    return { denied, trace: fs.readFileSync(saveTrace, 'utf8') };
  }

  it('touches nothing, and the run says what was denied, also where only a mutant gets that far', async () => {
    await withPool({ subject: subjectOf(flow, { userDir }), concurrency: 1 }, async (pool) => {
      const direct = await runOn(pool, 'fan');
      assert.deepEqual(direct.denied, types);
      assert.doesNotMatch(direct.trace, /"out"|on the real disk/);
      const { mutants } = await pool.mutants();
      const counts = new Set();
      for (const mutant of mutants.filter(({ element, invalid }) => element === 'gate' && !invalid))
        counts.add((await runOn(pool, 'gate', mutant)).denied.length);
      assert.deepEqual(counts, new Set([0, types.length]));
      assert.deepEqual((await runOn(pool, 'gate')).denied, []);
    });
    assert.deepEqual(world.touched(), []);
  });

  it('touches it all when the user chooses "real"', async () => {
    const nodes = Object.fromEntries(types.map((type) => [type, 'real']));
    await withPool({ subject: subjectOf(flow, { userDir, nodes }), concurrency: 1 }, async (pool) => {
      assert.match((await runOn(pool, 'fan')).trace, /on the real disk/);
      await until(() => world.touched().length === 10);
    });
  });
});
