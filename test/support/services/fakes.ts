// What the real packages talk to: servers on loopback, and fakes of the libraries that need hardware or a database.
import childProcess from 'node:child_process';
import { EventEmitter, once } from 'node:events';
import http from 'node:http';
import { createRequire } from 'node:module';
import { text } from 'node:stream/consumers';
import { freePort } from '../processes';

export const ROWS = [{ n: 1 }, { n: 2 }];

const soon = (callback, ...values) => void setImmediate(() => callback?.(...values));

export async function serveModbus(theirs, wire) {
  const cells = new Map();
  const get = (table, usual) => (address, unit) => cells.get(`${unit} ${table} ${address}`) ?? usual;
  const set = (table) => (address, value, unit) => void cells.set(`${unit} ${table} ${address}`, value);
  const vector = {
    getCoil: get('coil', false),
    getHoldingRegister: get('register', 0),
    setCoil: set('coil'),
    setRegister: set('register'),
  };
  const port = await freePort();
  const { ServerTCP } = theirs('@openp4nr/modbus-serial');
  const server = new ServerTCP(vector, { host: '127.0.0.1', port, unitID: 255 });
  server._server.on('connection', (socket) =>
    socket.prependListener('data', (frame) => wire({ fc: frame[7], address: frame.readUInt16BE(8) })),
  );
  return port;
}

async function serveMail(theirs, wire) {
  const { SMTPServer } = theirs('smtp-server');
  const onData = async (stream, { envelope }, done) => {
    const { subject = '' } = await theirs('mailparser').simpleParser(stream);
    wire({ subject, recipients: envelope.rcptTo.map(({ address }) => address) });
    done();
  };
  const server = new SMTPServer({
    authOptional: true,
    hideSTARTTLS: true,
    disableReverseLookup: true,
    onData,
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.server.address().port;
}

async function serveInflux(wire) {
  const server = http.createServer(async (request, response) => {
    const query = new URL(request.url, 'http://localhost').searchParams.get('q');
    wire(query ? { query } : { measurement: /^\w*/.exec(await text(request))[0] });
    response.writeHead(query ? 200 : 204).end(query && JSON.stringify({ results: [{ statement_id: 0 }] }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  return server.address().port;
}

function sqlLibraries(wire) {
  const answer = (query, params, done) => {
    wire({ query, params: params && Object.keys(params).length > 0 ? params : undefined });
    soon(done, query === 'bad' ? new Error('no table') : null, structuredClone(ROWS));
  };
  const connection = { config: {}, release() {}, query: answer };
  class Database extends EventEmitter {
    all = answer;
    exec = (query, done) => answer(query, undefined, done);
  }
  return {
    mysql2: { createPool: () => ({ getConnection: (done) => done(null, connection) }) },
    sqlite3: { Database },
  };
}

function redisLibrary(wire) {
  return function Redis() {
    const call = (command, ...given) => {
      const done = typeof given.at(-1) === 'function' ? given.pop() : undefined;
      const words = given.flat();
      wire({ command, words: words.map((word) => String(word ?? '')) });
      soon(done, null, command === 'set' && words.length > 1 ? 'OK' : 'value');
    };
    const shortcuts = ['rpush', 'publish'].map((name) => [name, (...given) => call(name, ...given)]);
    return Object.assign(new EventEmitter(), { call }, Object.fromEntries(shortcuts));
  };
}

function mongoLibrary(wire) {
  const collection = (name) => {
    const operate =
      (operation) =>
      (...given) => {
        const done = typeof given.at(-1) === 'function' ? given.pop() : undefined;
        wire({ collection: name, operation, first: given[0] });
        const rows = structuredClone(ROWS);
        const cursor = {
          toArray: async (back) => (soon(back, null, rows), rows),
          forEach: async (each) => rows.forEach(each),
        };
        for (const step of ['project', 'sort', 'limit', 'skip']) cursor[step] = () => cursor;
        soon(done, null, operation === 'aggregate' ? cursor : rows);
        return /find$|aggregate/.test(operation) ? cursor : rows;
      };
    const operations = ['save', 'insert', 'update', 'remove', 'find', 'findOne', 'count', 'aggregate'];
    return Object.fromEntries(operations.map((operation) => [operation, operate(operation)]));
  };
  class MongoClient extends EventEmitter {
    static connect = (_url, done) => done(null, new MongoClient());
    db = () => ({ collection });
  }
  return { MongoClient, ObjectID: { isValid: () => false } };
}

/** The library's own variables, on bytes in memory. */
function s7Library(real, wire) {
  class S7Endpoint extends EventEmitter {
    isConnected = true;
    pduSize = 480;
    areas = {};
    constructor() {
      super();
      soon(() => this.emit('connect'));
    }
    bytes = ({ area, db }) => (this.areas[`${area} ${db ?? 0}`] ??= Buffer.alloc(64));
    readVars = async (items) =>
      items.map((item) => ({
        returnCode: 255,
        data: this.bytes(item).subarray(item.address, item.address + item.length),
      }));
    async writeVars(items) {
      wire({});
      for (const item of items) {
        const { address, data, transport } = item;
        const [bytes, byte, bit] = [this.bytes(item), address >> 3, address % 8];
        if (transport !== 1) data.copy(bytes, address);
        else bytes[byte] = (bytes[byte] & ~(1 << bit)) | (data[0] << bit);
      }
      return items.map(() => ({ returnCode: 255 }));
    }
  }
  return { ...real, S7Endpoint };
}

function telegramFetch(wire) {
  let count = 0;
  return async (url, { body }) => {
    const method = String(url).split('/').at(-1);
    if (method === 'getUpdates') return new Promise(() => {});
    if (!/^(send|answer)/.test(method)) return Response.json({ ok: true, result: true });
    const { chat_id, text } = Object.fromEntries(new URLSearchParams(body));
    wire({});
    if (method.startsWith('answer') || method === 'sendChatAction')
      return Response.json({ ok: true, result: true });
    if (!chat_id)
      return Response.json({ ok: false, error_code: 400, description: 'Bad Request: chat_id is empty' });
    return Response.json({
      ok: true,
      result: { message_id: ++count, chat: { id: Number(chat_id) }, date: 1, text },
    });
  };
}

export async function installFakes(theirs, wire) {
  const libraryOf = (user) => createRequire(theirs.resolve(`${user}/package.json`));
  const fake = (user, name, exports) => {
    const id = libraryOf(user).resolve(name);
    require.cache[id] = { id, loaded: true, exports };
  };
  const serialPorts = {};
  class SerialPort extends EventEmitter {
    constructor({ path }) {
      super();
      serialPorts[path] = this;
      this.isAsked = path.endsWith('request');
      soon(() => this.emit('open'));
    }
    update() {}
    write() {
      wire({});
      if (this.isAsked) soon(() => this.emit('data', Buffer.from('42\n')));
    }
  }
  childProcess.execSync = () => '';
  childProcess.spawn = (_script, [, pin]) => {
    const write = (level, done) => (wire({ pin: Number(pin), payload: Number(level) }), done());
    return { on() {}, stdout: new EventEmitter(), stderr: new EventEmitter(), stdin: { write } };
  };
  const connect = () => {
    const publish = (topic, payload) => wire({ topic, payload: JSON.parse(payload) });
    return Object.assign(new EventEmitter(), { publish });
  };
  globalThis.fetch = telegramFetch(wire);
  const { mysql2, sqlite3 } = sqlLibraries(wire);
  fake('node-red-node-mysql', 'mysql2', mysql2);
  fake('node-red-node-sqlite', 'sqlite3', sqlite3);
  fake('node-red-node-serialport', 'serialport', { SerialPort });
  fake('node-red-contrib-redis', 'ioredis', redisLibrary(wire));
  fake('node-red-node-mongodb', 'mongodb', mongoLibrary(wire));
  fake('node-red-contrib-mongodb4', 'mongodb', mongoLibrary(wire));
  fake('node-red-contrib-s7', '@st-one-io/nodes7', s7Library(theirs('@st-one-io/nodes7'), wire));
  fake('node-red-contrib-zigbee2mqtt', 'mqtt', { connect });
  for (const drawing of ['viz.js', 'viz.js/full.render.js'])
    fake('node-red-contrib-zigbee2mqtt', drawing, {});

  return {
    ports: {
      MODBUS: await serveModbus(theirs, wire),
      MAIL: await serveMail(libraryOf('node-red-node-email'), wire),
      INFLUX: await serveInflux(wire),
    },
    isReady: (RED, flow) =>
      flow.every(
        ({ id, type }) =>
          type !== 'modbus-client' || RED.nodes.getNode(id).actualServiceState.value === 'activated',
      ),
    /** Has the world do what an event for a source stands for. False for other nodes. */
    play(config, { payload, chatId, username }, flow, RED) {
      const { type, id } = config;
      if (type === 'serial in') {
        const { serialport } = flow.find((other) => other.id === config.serial);
        serialPorts[serialport].emit('data', Buffer.from(payload));
      } else if (type === 'rpi-gpio in') {
        const live = RED.nodes.getNode(id);
        live.buttonState = 'another level';
        live.child?.stdout.emit('data', `${payload}\n`);
      } else if (type === 'telegram receiver') {
        const [from, chat] = [
          { id: chatId, username },
          { id: chatId, username },
        ];
        const message = { message_id: 1, from, chat, date: 1, text: payload };
        RED.nodes.getNode(config.bot).getTelegramBot().processUpdate({ update_id: 1, message });
      } else return false;
      return true;
    },
  };
}
