import assert from 'node:assert/strict';
import { scenarioData } from '../../../../../lib/subjects/flow/mocks/core/shapes';
import { flowOf, fn, node, runnerFor } from '../../../../support/flows';

const request = (id, settings) =>
  node(id, 'http request', { method: 'GET', ret: 'txt', ...settings }, ['all']);
const exec = (id, settings) => node(id, 'exec', { command: 'probe', ...settings }, ['out'], ['err'], ['rc']);
const file = (id, settings, type = 'file') =>
  node(id, type, { filename: '/data/log', filenameType: 'str', ...settings }, type === 'file' ? [] : ['out']);
const bytes = (text) => ({ $buffer: Buffer.from(text).toString('base64') });

const flow = flowOf(
  ['out', 'err', 'rc'].map((id) => node(id, 'debug')),
  node('all', 'debug', { complete: 'true' }),
  node('catch', 'catch', {}, ['caught']),
  node('caught', 'debug', { complete: 'error.message' }),

  node('user', 'http in', { method: 'get', url: '/users/:id/:part?' }, ['describe']),
  fn(
    'describe',
    'msg.payload = [msg.req.params, msg.payload, msg.req.get("X-Lang"), msg.req.cookies]; return msg;',
    ['answer'],
  ),
  node('answer', 'http response', { headers: { 'X-Site': 'farm' } }),
  node('post', 'http in', { method: 'post', url: 'orders' }, ['created', 'again', 'all']),
  node('created', 'http response', { statusCode: '201' }),
  node('again', 'http response'),
  node('old', 'http in', { method: 'get', url: '/old' }, ['redirect']),
  fn('redirect', 'msg.res._res.redirect("/new");'),
  request('weather', {
    url: 'api.invalid/{{city}}?appid=s3cret',
    ret: 'obj',
    paytoqs: 'query',
    tls: 'tls',
    proxy: 'proxy',
  }),
  request('any', {
    method: 'use',
    headers: [{ keyType: 'Accept', valueType: 'msg', valueValue: 'wants[0]' }],
  }),
  request('strict', { url: 'http://api.invalid/', senderr: true }),
  node('first', 'http request', { url: 'http://a.invalid/' }, ['next']),
  request('next', { url: 'http://b.invalid/' }),
  { id: 'tls', type: 'tls-config', cert: '/missing.pem', key: '/missing.key', ca: '' },
  { id: 'proxy', type: 'http proxy', url: 'http://proxy.invalid:8080' },

  node('lines', 'tcp in', { server: 'server', datatype: 'utf8', newline: '\\n' }, ['echo']),
  node('echo', 'tcp out', { beserver: 'reply' }),
  node('meter', 'tcp request', { server: 'meter.invalid', port: '502', out: 'count', splitc: '2' }, ['out']),
  node('beacon', 'udp in', { datatype: 'buffer' }, ['back']),
  node('back', 'udp out', {}),
  node('ws in', 'websocket in', { server: 'listener' }, ['ws out', 'ws client']),
  node('ws out', 'websocket out', { server: 'listener' }),
  node('ws client', 'websocket out', { client: 'left behind' }),
  { id: 'listener', type: 'websocket-listener', path: '/ws', wholemsg: 'true' },

  exec('exec', { append: '-v', timer: '2' }),
  exec('spawn', { useSpawn: 'true', addpay: '' }),

  file('append', { overwriteFile: 'false', appendNewline: true }),
  file('write', { overwriteFile: 'true', filename: '"/data/" & topic', filenameType: 'jsonata' }),
  file('delete', { overwriteFile: 'delete' }),
  file('read', { format: 'utf8', sendError: false }, 'file in'),
  file('read lines', { format: 'lines' }, 'file in'),
  file('read chunks', { format: 'stream' }, 'file in'),
  node('watch', 'watch', { files: '/inbox' }, ['all']),
);

describe('the core I/O nodes', () => {
  const run = runnerFor(flow);
  const event = (channel, data = {}, time = 0) => ({ time, channel, data });
  const control = (channel, body, time = 0) => ({ time, channel, control: body });
  const play = async (lines, until = 200_000) => {
    const result = await run(lines, { until });
    const on = (channel) => result.trace.filter((line) => line.channel === channel);
    return {
      ...result,
      data: (channel) => on(channel).map(({ data }) => data),
      timed: (channel) => on(channel).map(({ time, data }) => [time, data.payload]),
      caught: on('caught').map(({ data }) => data['error.message']),
    };
  };

  it('start with no warning or error, and are listed as replaced', async () => {
    const { warnings, errors, notes } = await play([]);
    assert.deepEqual([warnings, errors], [[], []]);
    for (const type of ['http in', 'tcp request', 'exec', 'file in', 'watch'])
      assert.match(notes.join(), new RegExp(`"${type}"`));
  });

  describe('http in and http response', () => {
    it('find the parameters, query and cookies of a request', async () => {
      const { data } = await play([
        event('user', { url: '/Users/a%20b/?page=2', headers: { 'x-lang': 'de', Cookie: 'a=1; b=2' } }),
        event('user', { params: { id: 7, part: 'mail' }, query: { page: 3 } }),
      ]);
      const answer = (payload) => ({ statusCode: 200, headers: { 'x-site': 'farm' }, payload });
      assert.deepEqual(data('answer'), [
        answer([{ id: 'a b' }, { page: '2' }, 'de', { a: '1', b: '2' }]),
        answer([{ id: '7', part: 'mail' }, { page: '3' }, null, {}]),
      ]);
    });

    it('answer a request once, and show it without its credentials', async () => {
      const { data, caught } = await play([
        event('post', { payload: { n: 1 }, headers: { Authorization: 'Bearer x' } }),
      ]);
      assert.deepEqual([data('created'), data('again')], [[{ statusCode: 201, payload: { n: 1 } }], []]);
      assert.match(caught[0], /Cannot set headers after they are sent/);
      const req = {
        method: 'POST',
        url: '/orders',
        query: {},
        params: {},
        headers: { authorization: 'Bearer __SECRET_Authorization__', 'content-type': 'application/json' },
        ip: '192.0.2.1',
        body: { n: 1 },
      };
      assert.deepEqual(data('all'), [{ req, payload: { n: 1 } }]);
    });

    it('replay a recorded request as it was', async () => {
      const req = {
        method: 'POST',
        url: '/orders?a[b]=1',
        query: { a: { b: '1' } },
        params: {},
        headers: { host: 'x.invalid' },
        ip: '192.0.2.9',
        body: 'text',
      };
      const { data } = await play([
        event('post', scenarioData({ type: 'http in', method: 'post' }, { req })),
      ]);
      assert.deepEqual(data('all'), [{ req, payload: 'text' }]);
    });

    it('trace what a function answers by itself', async () => {
      assert.deepEqual((await play([event('old')])).data('old'), [
        { statusCode: 302, headers: { location: '/new' } },
      ]);
    });

    it('refuse a request that would not reach the node', async () => {
      await assert.rejects(play([event('user', { url: '/groups/1' })]), /\/groups\/1 would not reach it/);
      await assert.rejects(play([event('user')]), /needs a "url", or "params" with "id"/);
      await assert.rejects(play([event('post', { method: 'get' })]), /answers POST \/orders/);
      await assert.rejects(play([event('post', { body: 1 })]), /has no "body"/);
    });
  });

  describe('http request', () => {
    it('fills its URL in, and parses the reply', async () => {
      const { data, timed } = await play([
        control('weather', { reply: { payload: '{"t": 4}' }, delay: '200ms' }),
        event('weather', { city: 'Oslo', payload: { unit: 'C' } }),
      ]);
      assert.deepEqual(data('weather'), [
        { method: 'GET', url: 'https://api.invalid/Oslo?appid=__SECRET_appid_in_weather__&unit=C' },
      ]);
      assert.deepEqual(timed('all'), [[200, { t: 4 }]]);
      assert.deepEqual([data('all')[0].statusCode, data('all')[0].city], [200, 'Oslo']);
    });

    it('traces no credentials, and warns of a request with no script', async () => {
      const headers = { Authorization: 'Bearer s3cret', 'X-API-Key': 's3cret', 'X-Room': 'hall' };
      const msg = {
        method: 'put',
        url: 'http://me:s3cret@api.invalid/x',
        headers,
        cookies: { id: 's3cret' },
        wants: ['text/csv'],
        payload: 1,
      };
      // The flow has the same value typed in a URL, which names it.
      const hidden = '__SECRET_appid_in_weather__';
      const { trace, warnings } = await play([event('any', msg)]);
      assert.deepEqual(
        trace.map(({ data }) => data),
        [
          {
            method: 'PUT',
            url: `http://me:${hidden}@api.invalid/x`,
            headers: {
              authorization: `Bearer ${hidden}`,
              'x-api-key': hidden,
              'x-room': 'hall',
              accept: 'text/csv',
            },
            cookies: ['id'],
            payload: 1,
          },
        ],
      );
      assert.match(warnings[0], /any: a request got no answer/);
    });

    it("does not send one response's headers with the next request", async () => {
      const { data } = await play([control('first', { reply: { headers: { ETag: '1' } } }), event('first')]);
      assert.deepEqual(data('next'), [{ method: 'GET', url: 'http://b.invalid/' }]);
    });

    it('gives an error to Catch, and sends it on unless told not to', async () => {
      const lines = ['next', 'strict'].flatMap((id) => [control(id, { error: 'ECONNREFUSED' }), event(id)]);
      const { data, caught } = await play(lines);
      assert.deepEqual(data('all'), [
        { payload: 'RequestError: ECONNREFUSED : http://b.invalid/', statusCode: 'ECONNREFUSED' },
      ]);
      assert.equal(caught.length, 2);
    });

    it('times out at its own limit, also when the reply is slower than that', async () => {
      const { trace, caught } = await play([
        control('next', { timeout: true, once: true }),
        control('next', { reply: { payload: 'late' }, delay: '5s' }),
        event('next'),
        event('next', { requestTimeout: 3000 }),
      ]);
      const sent = trace
        .filter(({ channel }) => channel === 'all')
        .map(({ time, data }) => [time, data.statusCode]);
      assert.deepEqual(sent, [
        [3000, 'ETIMEDOUT'],
        [120_000, 'ETIMEDOUT'],
      ]);
      assert.deepEqual(caught, ['no response from server', 'no response from server']);
    });

    it('sends nothing without a sound URL', async () => {
      const { data, caught } = await play([
        event('any'),
        event('any', { url: 'ftp://a.invalid' }),
        event('any', { url: 'http://' }),
      ]);
      assert.deepEqual([data('any'), caught], [[], ['No url specified', 'TypeError: Invalid URL']]);
    });
  });

  describe('TCP, UDP and WebSocket', () => {
    it('cut a stream into lines, and reply on its connection', async () => {
      const { data } = await play([event('lines', { payload: 'a\nb\n', session: 'left' })]);
      assert.deepEqual(
        data('echo'),
        ['a', 'b'].map((payload) => ({ session: 'left', payload })),
      );
    });

    it('read as much of a reply as the node is set to', async () => {
      const { data, caught } = await play([
        control('meter', { error: 'ECONNREFUSED', once: true }),
        control('meter', { reply: { payload: 'abc' } }),
        event('meter', { payload: '?' }),
        event('meter', { payload: '?' }),
      ]);
      assert.deepEqual(data('meter')[0], { host: 'meter.invalid', port: 502, payload: '?' });
      assert.deepEqual(
        [data('out'), caught],
        [[{ payload: bytes('ab') }], ['connect failed meter.invalid:502']],
      );
    });

    it('answer a datagram to its sender, and send none without an address', async () => {
      const { data, warnings } = await play([
        event('beacon', { payload: 'hi', ip: '192.0.2.7', port: 9 }),
        event('back', { payload: 1 }),
      ]);
      assert.deepEqual(data('back'), [{ ip: '192.0.2.7', port: 9, payload: bytes('hi') }]);
      assert.match(warnings[0], /ip address not set/);
    });

    it('carry whole messages, and warn that a client drops one with a session', async () => {
      const { data, warnings } = await play([event('ws in', { topic: 't', payload: { on: true } })]);
      assert.deepEqual(
        [data('ws out'), data('ws client')],
        [[{ topic: 't', payload: { on: true }, session: '1' }], []],
      );
      assert.match(warnings[0], /ws client: .*msg\._session/);
    });
  });

  describe('exec', () => {
    it('gives output, error output and code', async () => {
      const reply = [{ payload: '41.5\n' }, { payload: 'hot' }, { payload: { code: 2 } }];
      const { data, timed } = await play([
        control('exec', { reply, delay: 30 }),
        event('exec', { payload: 'cpu' }),
      ]);
      assert.deepEqual(data('exec'), [{ command: 'probe cpu -v' }]);
      const rc = { code: 2, message: 'Command failed: probe cpu -v\nhot' };
      assert.deepEqual(['out', 'err', 'rc'].map(timed), [[[30, '41.5\n']], [[30, 'hot']], [[30, rc]]]);
    });

    it('kills a hanging command at its time limit', async () => {
      const [[time, rc]] = (await play([control('exec', { timeout: true }), event('exec')])).timed('rc');
      assert.deepEqual([time, rc.code, rc.signal], [2000, null, 'SIGTERM']);
    });

    it('keeps a spawned command running until a message kills it', async () => {
      const lines = [
        control('spawn', { reply: { payload: 'up', running: true } }),
        event('spawn'),
        event('spawn', { kill: 'sigint' }, 50),
      ];
      const { data, timed } = await play(lines);
      assert.deepEqual(data('spawn'), [{ command: 'probe' }, { kill: 'SIGINT' }]);
      assert.deepEqual([timed('out'), timed('rc')], [[[0, 'up']], [[50, { code: null, signal: 'SIGINT' }]]]);
    });
  });

  describe('files', () => {
    const files = (content, time = 0) => control(undefined, { files: content }, time);

    it('are seeded, appended to and read, across a restart but not across runs', async () => {
      const { data } = await play([
        files({ '/data/../data/log': 'a\n' }),
        event('append', { payload: { b: 1 } }),
        control(undefined, { restart: true }, 10),
        event('read lines', {}, 20),
      ]);
      assert.deepEqual(data('append'), [{ action: 'append', filename: '/data/log', payload: { b: 1 } }]);
      assert.deepEqual(
        data('out').map(({ payload }) => payload),
        ['a', '{"b":1}', ''],
      );
      const { caught, warnings } = await play([event('read')]);
      assert.match(caught[0], /ENOENT: no such file or directory, open '\/data\/log'/);
      assert.match(warnings[0], /give it in a "files" line/);
    });

    it('are overwritten and deleted', async () => {
      const { data, caught } = await play([
        files({ '/data/log': 'old' }),
        event('write', { topic: 'log', payload: 'new' }),
        ...['read', 'delete', 'read'].map((id) => event(id)),
      ]);
      assert.deepEqual(data('write'), [{ action: 'write', filename: '/data/log', payload: 'new' }]);
      assert.deepEqual(
        [data('out'), data('delete'), caught.length],
        [[{ payload: 'new' }], [{ action: 'delete', filename: '/data/log' }], 1],
      );
    });

    it('are streamed in chunks of 64 KiB', async () => {
      const { data } = await play([files({ '/data/log': 'x'.repeat(140_000) }), event('read chunks')]);
      assert.deepEqual(
        data('out').map(({ payload }) => Buffer.from(payload.$buffer, 'base64').length),
        [65_536, 65_536, 8928],
      );
    });

    it('fail as the scenario says', async () => {
      const { data, caught } = await play([
        control(undefined, { fileErrors: { '/data': 'ENOSPC' } }),
        event('append', { payload: 1 }),
      ]);
      assert.match(caught[0], /failed to append to file: .*ENOSPC: no space left/);
      assert.equal(data('append').length, 1);
      await assert.rejects(
        play([control(undefined, { fileErrors: { '/data': 'full' } })]),
        /not an error code/,
      );
    });

    it('wake a watch node for changes in its folder only', async () => {
      const { trace } = await play([
        files({ '/inbox/early': '' }),
        files({ '/inbox/a.csv': '1,2', '/inbox/deep/b': '', '/inboxes': '' }, 1000),
        files({ '/inbox/early': null }, 2000),
      ]);
      assert.deepEqual(
        trace.map(({ time, data }) => [time, data.event, data.payload, data.size]),
        [
          [1200, 'update', '/inbox/a.csv', 3],
          [2200, 'remove', '/inbox/early', undefined],
        ],
      );
    });
  });
});
