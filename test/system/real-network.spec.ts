import assert from 'node:assert/strict';
import { once } from 'node:events';
import net from 'node:net';
import fc from 'fast-check';
import { WebSocketServer } from 'ws';
import { fn, node } from '../support/flows';
import { startLiveRed } from '../support/live-red';
import { freePort, until } from '../support/processes';
import { compare, feeder, SEED, tap, watchers } from '../support/side-by-side';

const STEPS = 6;
const HOST = '127.0.0.1';
const oneOf = fc.constantFrom;
const flag = fc.boolean();
const some = (fields) => fc.record(fields, { requiredKeys: [] });
const each = (one) => fc.array(one, { minLength: STEPS, maxLength: STEPS });
const sample = (fields, numRuns) => fc.sample(fc.record(fields), { seed: SEED, numRuns, unbiased: true });
const noEvents = Array.from({ length: STEPS }, () => []);
const payloads = (...values) => each(fc.record({ payload: oneOf(...values) }));
/** Real connections open and close in an order of their own, so only the set of statuses is compared. */
const kinds = (values) => [...new Set(values.map((value) => JSON.stringify(value)))].sort();

describe('the network mocks beside the real nodes', () => {
  let red;
  before(
    async () => (red = await startLiveRed({}, {}, { mqttReconnectTime: 300, socketReconnectTime: 300 })),
  );
  after(() => red?.script.stop());

  it('agree on HTTP requests to the flow itself', async () => {
    const request = some({
      payload: oneOf('text', '{"a":1}', '{bad', 7, { a: 1, b: ['x', 'y'] }, [1]),
      headers: some({
        'content-type': oneOf(
          'application/json',
          'application/x-www-form-urlencoded',
          'text/plain',
          'application/octet-stream',
          'application/xml',
        ),
        'X-Room': oneOf('hall', 5),
      }),
      cookies: oneOf({ a: 'x+y z' }, { t: { value: 'x+y/z==', encode: false } }, { j: 'j:{"a":1}' }),
    });
    const response = some({
      payload: oneOf('ok', '{"b":2}', 5, { b: 2 }, null, ''),
      statusCode: oneOf(201, '404', 204, 302, 303),
      headers: oneOf({ 'Content-Type': 'text/csv' }, { 'X-Site': 1 }, { location: '/moved' }),
      cookies: oneOf({ sid: 'a b' }, { sid: { value: '7', httpOnly: true } }, { sid: null }),
    });
    const cases = sample(
      {
        method: oneOf('get', 'post', 'post', 'put', 'patch', 'delete'),
        rest: oneOf('7', 'a%20b/', '7?f[room]=1&ids[]=2', '7?a=1&a=2&b=x+y'),
        ret: oneOf('txt', 'obj', 'bin'),
        requests: each(request),
        responses: each(response),
      },
      30,
    );
    const nodes = cases.flatMap(({ method, rest, ret, requests, responses }, index) => {
      const id = `http${index}`;
      const url = `${red.origin}/${id}/${rest}`;
      // After a 303, the real node leaves a shared connection unfit for the next request.
      const closing = requests.map((msg) => ({ ...msg, headers: { ...msg.headers, connection: 'close' } }));
      return [
        feeder(id, closing, id),
        node(id, 'http request', { method: method.toUpperCase(), url, ret, paytoqs: 'ignore' }, [
          `${id} gets`,
        ]),
        tap(
          `${id} gets`,
          `[msg.statusCode, msg.payload, msg.headers?.['content-type'], msg.headers?.['x-site'], msg.responseCookies, msg.responseUrl, msg.redirectList]`,
        ),
        node(`${id} in`, 'http in', { method, url: `/${id}/:id` }, [`${id} hears`, `${id} answer`]),
        tap(
          `${id} hears`,
          `[msg.payload, msg.req.params, msg.req.query, msg.req.cookies, msg.req.url, msg.req.get('content-type'), msg.req.get('x-room')]`,
        ),
        fn(
          `${id} answer`,
          `context.set('n', (context.get('n') ?? -1) + 1); return { res: msg.res, ...${JSON.stringify(responses)}[context.get('n')] };`,
          ['respond'],
        ),
        ...watchers(id, [id]),
      ];
    });
    nodes.push(
      node('respond', 'http response'),
      ...['get', 'post', 'put', 'patch', 'delete'].map((method) =>
        node(`moved ${method}`, 'http in', { method, url: '/moved' }, ['landed']),
      ),
      fn('landed', 'return { res: msg.res, payload: [msg.req.method, msg.req.cookies.sid] };', ['respond']),
    );
    assert.ok((await compare(red, nodes, noEvents)) > 500);
  });

  it('agree on TCP, UDP and WebSocket messages to the flow itself', async () => {
    const nodes = [];
    const reading = {
      datatype: oneOf('utf8', 'utf8', 'buffer', 'base64'),
      newline: oneOf('', '\\n', ';'),
      trim: flag,
    };
    const texts = payloads('a', 'b\n', 'c;d\ne', 'ü;', 5, { a: 1 }, 'aGk=');
    const cases = sample(
      {
        reader: fc.record({ ...reading, datamode: oneOf('stream', 'stream', 'single') }),
        writer: fc.record({ base64: flag, end: flag }),
        asking: oneOf(
          { out: 'time', splitc: '20' },
          { out: 'char', splitc: '\\n' },
          { out: 'count', splitc: '3' },
          { out: 'sit', newline: '\\n' },
          { out: 'sit' },
        ),
        ret: oneOf('string', 'buffer'),
        wholemsg: fc.tuple(oneOf('true', 'false'), oneOf('true', 'false')),
        messages: texts,
      },
      12,
    );
    const distinct = new Set();
    while (distinct.size < 3 * cases.length) distinct.add(String(await freePort()));
    const ports = [...distinct];
    for (const [index, { reader, writer, asking, ret, wholemsg, messages }] of cases.entries()) {
      const [tcp, ask, udp, ws] = ['tcp', 'ask', 'udp', 'ws'].map((kind) => kind + index);
      const [port, echoPort, udpPort] = ports.splice(0, 3);
      const base64 = reader.datatype === 'base64' && { newline: '' };
      nodes.push(
        node(`${tcp} in`, 'tcp in', { server: 'server', port, topic: 't', ...reader, ...base64 }, [
          `${tcp} hears`,
        ]),
        tap(`${tcp} hears`, '[msg.payload, msg.topic, msg._session.type]'),
        feeder(tcp, messages, tcp),
        node(tcp, 'tcp out', { beserver: 'client', host: HOST, port, ...writer }),

        node(
          `${ask} in`,
          'tcp in',
          { server: 'server', port: echoPort, datamode: 'stream', datatype: 'buffer' },
          [`${ask} echo`],
        ),
        node(`${ask} echo`, 'tcp out', { beserver: 'reply' }),
        feeder(ask, messages, ask),
        node(ask, 'tcp request', { server: HOST, port: echoPort, ret, ...asking }, [`${ask} gets`]),
        tap(`${ask} gets`, 'msg.payload'),
        ...watchers(ask, [ask, `${ask} in`]),

        node(`${udp} in`, 'udp in', { port: udpPort, datatype: reader.datatype, multicast: 'false' }, [
          `${udp} hears`,
        ]),
        tap(`${udp} hears`, '[msg.payload, msg.fromip]'),
        feeder(udp, messages, udp),
        node(udp, 'udp out', { addr: HOST, port: udpPort, base64: writer.base64, multicast: 'false' }),
        ...watchers(udp, [udp]),

        { id: `${ws} listener`, type: 'websocket-listener', path: `/${ws}`, wholemsg: wholemsg[0] },
        {
          id: `${ws} client`,
          type: 'websocket-client',
          path: `${red.origin.replace('http', 'ws')}/${ws}`,
          wholemsg: wholemsg[1],
        },
        feeder(ws, messages, ws),
        node(ws, 'websocket out', { client: `${ws} client` }),
        node(`${ws} in`, 'websocket in', { server: `${ws} listener` }, [`${ws} echo`]),
        node(`${ws} echo`, 'websocket out', { server: `${ws} listener` }),
        node(`${ws} back`, 'websocket in', { client: `${ws} client` }, [`${ws} gets`]),
        tap(
          `${ws} gets`,
          String.raw`JSON.stringify(msg.payload).replace(/,?\\*"_msgid\\*":\\*"\w+\\*"/g, '')`,
        ),
        ...watchers(ws, [ws, `${ws} in`, `${ws} echo`]),
      );
    }
    const tidy = (values, id) => (id.endsWith('shows') ? kinds(values) : values);
    assert.ok((await compare(red, nodes, noEvents, { tidy })) > 200);
  });

  it('agree on connections that drop and come back', async () => {
    const { Aedes } = await import('aedes');
    const refused = new Set();
    const broker = await Aedes.createBroker({
      preConnect: (_, { clientId }, go) => go(refused.has(clientId) ? new Error('down') : null, true),
    });
    const sockets = new Set();
    const servers = [
      net.createServer(broker.handle),
      net.createServer((socket) => sockets.add(socket.resume())),
    ];
    const web = new WebSocketServer({ host: HOST, port: 0 });
    await Promise.all([
      once(web, 'listening'),
      ...servers.map((server) => once(server.listen(0, HOST), 'listening')),
    ]);
    const [port, tcpPort, wsPort] = [...servers, web].map((server) => String(server.address().port));

    const connection = (id, settings) => ({
      id,
      type: 'mqtt-broker',
      broker: HOST,
      port,
      clientid: `client-${id}`,
      protocolVersion: '4',
      ...settings,
    });
    const cases = sample(
      {
        cleansession: flag,
        qos: oneOf('0', '1'),
        sent: each(fc.record({ qos: oneOf(0, 1), retain: flag })),
        from: oneOf(0, 2),
      },
      10,
    );
    const steps = Array.from({ length: STEPS + 2 }, () => []);
    const nodes = cases.flatMap(({ cleansession, qos, sent, from }, index) => {
      const id = `mq${index}`;
      const topic = `${id}/out`;
      const lifeSigns = {
        birthTopic: topic,
        birthPayload: 'online',
        willTopic: topic,
        willPayload: 'offline',
      };
      steps[from].push({ channel: `${id} in`, control: { connection: 'down' } });
      steps[from + 3].push({ channel: `${id} in`, control: { connection: 'up' } });
      // Nothing is sent in the steps in which the connection changes.
      const at = [1, 2, 4].map((step) => step + from);
      const inSteps = (message) => steps.map((_, step) => (at.includes(step) ? message(step) : null));
      return [
        connection(id, { cleansession, ...lifeSigns }),
        node(`${id} in`, 'mqtt in', { broker: id, topic: `${id}/in`, qos, datatype: 'utf8' }, [
          `${id} hears`,
        ]),
        // Against the standard, this broker leaves the retain flag on what it has queued.
        tap(`${id} hears`, cleansession ? '[msg.payload, msg.retain]' : 'msg.payload'),
        feeder(
          `${id} other`,
          inSteps((step) => ({ topic: `${id}/in`, payload: step, ...sent[step - from] })),
          'other out',
        ),
        feeder(
          id,
          inSteps((step) => ({ topic, payload: step })),
          `${id} out`,
        ),
        node(`${id} out`, 'mqtt out', { broker: id }),
        node(`${id} other`, 'mqtt in', { broker: 'other', topic, qos: '0', datatype: 'utf8' }, [
          `${id} is heard`,
        ]),
        tap(`${id} is heard`, 'msg.payload'),
        ...watchers(id, [`${id} in`]),
      ];
    });
    nodes.push(
      connection('other'),
      node('other out', 'mqtt out', { broker: 'other' }),
      node('tcp', 'tcp in', { server: 'client', host: HOST, port: tcpPort }),
      ...watchers('tcp', ['tcp']),
      { id: 'ws client', type: 'websocket-client', path: `ws://${HOST}:${wsPort}/` },
      node('ws', 'websocket in', { client: 'ws client' }),
      ...watchers('ws', ['ws']),
    );
    steps[1].push(...['tcp', 'ws'].map((channel) => ({ channel, control: { connection: 'close' } })));

    const play = ({ channel, control }) => {
      const [id] = channel.split(' ');
      if (id === 'tcp') sockets.forEach((socket) => socket.end());
      else if (id === 'ws') web.clients.forEach((socket) => socket.terminate());
      else if (control.connection === 'up') refused.delete(`client-${id}`);
      else {
        refused.add(`client-${id}`);
        broker.clients[`client-${id}`].conn.destroy();
      }
    };
    // The number of attempts depends on real time, and the first birth message may come before its subscriber.
    const tidy = (values, id) => {
      if (id.endsWith('is heard')) return values[0] === 'online' ? values.slice(1) : values;
      if (!id.endsWith('shows')) return values;
      const sinceConnected = values.slice(
        Math.max(
          0,
          values.findIndex(([, fill]) => fill === 'green'),
        ),
      );
      return sinceConnected.filter((value, index) => String(value) !== String(sinceConnected[index - 1]));
    };
    try {
      const ready = () => until(() => broker.connectedClients > cases.length);
      assert.ok((await compare(red, nodes, steps, { play, ready, tidy })) > 80);
    } finally {
      await red.post('/flows', []);
      for (const server of [...servers, web, broker]) server.close();
    }
  });
});
