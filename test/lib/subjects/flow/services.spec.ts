import assert from 'node:assert/strict';
import { flowOf, fn, node, runnerFor } from '../../../support/flows';

const show = (id) => node(id, 'debug', { complete: 'true' });
const on = (result, channel) =>
  result.trace.filter((event) => event.channel === channel).map(({ data }) => data);
const event = (channel, data = {}, time = 0) => ({ time, channel, data });
const script = (channel, control, time = 0) => ({ time, channel, control });

const ask = (time, fc, address, quantity) =>
  event('flex', { payload: { fc, unitid: 1, address, quantity } }, time);
const write = (time, address, value) =>
  event('flex write', { payload: { fc: 6, unitid: 1, address, quantity: 1, value } }, time);
const polled = ({ trace }) =>
  trace.filter(({ channel }) => channel === 'polled').map(({ time, data }) => [time, data.payload]);

describe('device and service mocks', () => {
  const register = { server: 'client', dataType: 'HoldingRegister', unitid: '1', adr: '1', quantity: '1' };
  const lamp = { server: 'zigbee', device_id: '0x1', friendly_name: 'lamp (LED1545G12)' };
  const run = runnerFor(
    flowOf(
      { id: 'binary', type: 'serial-port', serialport: 'b', newline: '\\n', bin: 'bin', out: 'char' },
      { id: 'client', type: 'modbus-client', unit_id: '1', tcpHost: 'plc', tcpPort: '502' },
      {
        id: 'endpoint',
        type: 's7 endpoint',
        cycletime: '500',
        vartable: [
          { name: 'valve', addr: 'DB1,X1.0' },
          { name: 'word', addr: 'DB1,W0' },
        ],
      },
      { id: 'bot', type: 'telegram bot', botname: 'home', chatids: '42' },
      { id: 'zigbee', type: 'zigbee2mqtt-server', host: 'hub', base_topic: 'z' },
      node('bytes', 'serial in', { serial: 'binary' }, ['out']),
      node('flex', 'modbus-flex-getter', { server: 'client', showErrors: true }, ['out']),
      node('flex write', 'modbus-flex-write', { server: 'client', showErrors: true }, ['out']),
      node(
        'poll',
        'modbus-read',
        { server: 'client', dataType: 'HoldingRegister', adr: '20', quantity: '2', rate: '1', rateUnit: 's' },
        ['polled'],
      ),
      node('late', 'modbus-write', { ...register, delayOnStart: true, startDelayTime: '2' }, []),
      node('named', 'modbus-getter', { ...register, useIOFile: true }, ['out']),
      node('word', 's7 in', { endpoint: 'endpoint', mode: 'single', variable: 'word', diff: true }, [
        'polled',
      ]),
      node('lite', 'sqlite', { sqlquery: 'msg.topic' }, ['out']),
      node('unnamed', 'influxdb out', { measurement: '' }),
      node('chat', 'telegram receiver', { bot: 'bot' }, ['say'], ['polled']),
      node('say', 'telegram sender', { bot: 'bot' }, ['out']),
      node('command', 'telegram command', { bot: 'bot', command: '/heat' }, ['polled'], ['polled']),
      node('cache', 'redis-command', { command: 'get', topic: 'key' }, ['out']),
      node('channel', 'redis-in', { command: 'subscribe', topic: 'news', obj: true }, ['out']),
      node(
        'find',
        'mongodb4',
        { mode: 'collection', collection: 'c', operation: 'find', output: 'forEach' },
        ['out'],
      ),
      node('lamp state', 'zigbee2mqtt-in', { ...lamp, state: 'state', filterChanges: true }, ['polled']),
      node('lamp get', 'zigbee2mqtt-get', { ...lamp, state: '0' }, ['out']),
      node('lamp set', 'zigbee2mqtt-out', {
        ...lamp,
        commandType: 'z2m_cmd',
        command: 'state',
        payloadType: 'msg',
        payload: 'payload',
      }),
      { id: 'broker', type: 'mqtt-broker', broker: 'hub', port: '1883' },
      node('commands', 'mqtt in', { broker: 'broker', topic: 'z/lamp/set', datatype: 'json' }, ['out']),
      show('polled'),
      { id: 'port', type: 'serial-port', serialport: '/dev/tty0', responsetimeout: '250' },
      node('pin', 'rpi-gpio in', { pin: '11' }, ['relay', 'out']),
      node('relay', 'rpi-gpio out', { pin: '11', bcm: true, out: 'out' }),
      node('meter', 'serial request', { serial: 'port' }, ['out']),
      node(
        'read',
        'modbus-getter',
        { dataType: 'HoldingRegister', adr: '4', quantity: '2', unitid: '1' },
        [],
        ['out'],
      ),
      node('write', 'modbus-write', register, ['out'], ['out']),
      node('db', 'mysql', {}, ['out']),
      node('log', 'sqlite', { sqlquery: 'prepared', sql: 'insert $a' }, []),
      node('ms', 'MSSQL', { query: 'select {{{payload}}}', outField: 'rows' }, ['out']),
      node('item', 'OpcUa-Item', { item: 'ns=1;s=T', datatype: 'Double' }, ['ua']),
      node('ua', 'OpcUa-Client', { action: 'write' }, []),
      node('plc', 's7 out', { endpoint: 'endpoint', variable: 'valve' }),
      node('influx', 'influxdb out', { measurement: 'air' }),
      node('mail', 'e-mail', { name: 'a@example.org' }),
      node('catch', 'catch', {}, ['why']),
      fn('why', 'return {payload: msg.error.message}', ['out']),
      show('out'),
    ),
  );

  it('traces what would reach each device', async () => {
    const result = await run([
      event('pin', { payload: true }),
      event('log', { params: { $a: 1 } }),
      event('item', { payload: '1.5', password: 'x' }),
      event('plc', { payload: false }),
      event('influx', { payload: { t: 3 } }),
      event('mail', { payload: 'hot', topic: 'Alarm', token: 'x', cc: 'ignored@example.org' }),
    ]);
    assert.deepEqual(
      result.trace.map(({ data }) => data),
      [
        { pin: 11, payload: 1 },
        { topic: 'gpio/17', payload: 1 },
        { query: 'insert $a', params: { $a: 1 } },
        { action: 'write', topic: 'ns=1;s=T', datatype: 'Double', payload: 1.5 },
        { variable: 'valve', payload: false },
        { measurement: 'air', payload: { t: 3 } },
        { to: 'a@example.org', subject: 'Alarm', payload: 'hot' },
      ],
    );
    assert.deepEqual(result.warnings, []);
  });

  it('answers queries by script, and raises scripted errors', async () => {
    const result = await run([
      script('db', { reply: { payload: [{ n: 1 }] }, when: { query: 'good' } }),
      script('db', { error: 'no table', when: { query: 'bad' } }),
      script('ms', { reply: { payload: [] } }),
      event('db', { topic: 'good' }),
      event('db', { topic: 'bad' }),
      event('ms', { payload: 'a<b' }),
    ]);
    assert.deepEqual(on(result, 'ms'), [{ query: 'select a<b' }]);
    assert.deepEqual(on(result, 'out'), [
      { topic: 'good', payload: [{ n: 1 }] },
      { payload: 'Error: no table' },
      { payload: 'a<b', rows: [] },
    ]);
  });

  it("times a serial request out after its port's limit", async () => {
    const { trace } = await run([
      script('meter', { timeout: true }),
      event('meter', { payload: '?' }),
      { time: 999 },
    ]);
    const data = { request_payload: '?', port: '/dev/tty0', status: 'ERR_TIMEOUT' };
    const { request_msgid, ...rest } = trace[1].data;
    assert.deepEqual([trace[1].time, typeof request_msgid, rest], [250, 'string', data]);
  });

  it('gives Modbus registers as bytes too, and acknowledges writes unasked', async () => {
    const result = await run([
      script('read', { reply: { payload: [1, 258] } }),
      event('read', { payload: 1 }),
      event('write', { payload: 7 }),
    ]);
    assert.deepEqual(on(result, 'read'), [{ unitid: 1, fc: 3, address: 4, quantity: 2 }]);
    const [registers, written, response] = on(result, 'out');
    assert.equal(Buffer.from(registers.payload.buffer.$buffer, 'base64').toString('hex'), '00010102');
    const { messageId, ...command } = written.payload;
    assert.match(messageId, /^[\da-f]{24}$/);
    assert.deepEqual(command, { value: 7, unitid: '1', fc: 6, address: 1, quantity: '1' });
    assert.deepEqual(response.payload, { address: 1, value: 7 });
  });

  it('pads coils to whole bytes, and says in a read what was asked', async () => {
    const result = await run([script('flex', { reply: { payload: [true, false] } }), ask(0, 1, 5, 2)]);
    const [read] = on(result, 'out');
    assert.deepEqual(read.payload, [true, ...Array(7).fill(false)]);
    assert.equal(read.modbusRequest.address, 5);
    assert.equal(
      Object.keys(read).sort().join(),
      'messageId,modbusRequest,payload,queueLengthByUnitId,queueUnitId,responseBuffer,topic,unitId',
    );
  });

  for (const [channel, data, caught, logged = []] of [
    ['flex', { payload: { fc: 6, address: 5, quantity: 1 } }, [/FC Not Valid/, /Invalid Modbus message/]],
    ['flex write', { payload: { fc: 16, address: 5, quantity: 3, value: [1, 2] } }, [/Quantity should be/]],
    ['db', { payload: 1 }, [], [/not defined as a string/]],
    ['lite', { payload: 1 }, [/not defined as a string/]],
    ['log', { payload: 1 }, [], [/params not passed/]],
    ['unnamed', { payload: 1 }, [/No measurement/]],
  ]) {
    it(`refuses what the real "${channel}" refuses, whatever is scripted`, async () => {
      const result = await run([script(channel, { reply: { payload: [1] } }), event(channel, data)]);
      assert.deepEqual(on(result, channel), []);
      const said = [...result.payloads, ...result.errors.map(({ message }) => message)];
      assert.deepEqual([result.payloads.length, result.errors.length], [caught.length, logged.length]);
      [...caught, ...logged].forEach((pattern, index) => assert.match(said[index], pattern));
    });
  }

  it('gives a binary port’s lines as Buffers, and takes an event with no separator as whole', async () => {
    const result = await run(['a\n', 'b\nc', 'd\n', 'e'].map((payload) => event('bytes', { payload })));
    const texts = result.payloads.map(({ $buffer }) => Buffer.from($buffer, 'base64').toString());
    assert.deepEqual(texts, ['a\n', 'b\n', 'cd\n', 'e']);
  });

  it('reads a register back, unless a reply is scripted or the write failed', async () => {
    const result = await run([
      write(0, 5, 7),
      ask(1, 3, 5, 2),
      script('flex write', { error: 'busy', once: true }, 2),
      write(2, 5, 8),
      ask(3, 3, 5, 1),
      script('flex', { reply: { payload: [9] }, once: true }, 4),
      ask(4, 3, 5, 1),
      { time: 5, control: { restart: true } },
      ask(6, 3, 5, 1),
      ask(7, 3, 6, 1),
    ]);
    const reads = on(result, 'out').filter((msg) => msg.modbusRequest);
    assert.deepEqual(
      reads.map(({ payload }) => payload),
      [[7, 0], [7], [9], [9]],
    );
    assert.match(result.warnings.join(), /flex.*got no answer/);
  });

  it('polls from the first write on, with the scenario’s later values, and not when silenced', async () => {
    const lines = [
      event('poll', { payload: [1, 2] }, 100),
      write(1500, 21, 7),
      event('poll', { payload: [3, 4] }, 2500),
      { time: 3500 },
    ];
    assert.deepEqual(polled(await run(lines)), [
      [100, [1, 2]],
      [2000, [1, 7]],
      [2500, [3, 4]],
      [3000, [3, 4]],
    ]);
    assert.deepEqual(polled(await run([script('poll', { silence: true }), ...lines])), [
      [100, [1, 2]],
      [2500, [3, 4]],
    ]);
  });

  it('drops a Modbus message during the start delay, but not in a recording', async () => {
    const lines = [event('late', { payload: 1 }, 1999), event('late', { payload: 2 }, 2000)];
    assert.deepEqual(
      on(await run(lines), 'late').map(({ value }) => value),
      [2],
    );
    assert.equal(on(await run([script('late', { reply: {}, once: true }), ...lines]), 'late').length, 2);
  });

  it('fails a test that needs an IO file, or an answer from Redis', async () => {
    const { unchecked } = await run([
      script('named', { reply: { payload: [1] } }),
      event('named', { payload: 1 }),
      event('cache'),
    ]);
    assert.match(unchecked.join('\n'), /does not follow the IO file of "named".*\n.*cache.*got no answer/);
  });

  it('reads an S7 bit back in its word, at the next cycle and once', async () => {
    const result = await run([
      event('word', { payload: 256 }),
      event('plc', { payload: true }, 600),
      event('word', { payload: 3 }, 2200),
      event('plc', { payload: false }, 3200),
      { time: 4000 },
    ]);
    assert.deepEqual(polled(result), [
      [0, 256],
      [1000, 257],
      [2200, 3],
      [3500, 2],
    ]);
  });

  it('lets all nodes of a bot hear a text, and answers for Telegram', async () => {
    const result = await run([
      event('chat', { payload: '/heat 21' }),
      event('chat', { payload: 'yes' }),
      event('command', { payload: '/heat', chatId: 7 }),
    ]);
    assert.deepEqual(
      on(result, 'polled').map(({ payload }) => [payload.chatId, payload.content]),
      [
        [42, ' 21'],
        [42, 'yes'],
        [7, '/heat'],
      ],
    );
    assert.deepEqual(
      on(result, 'say').map(({ payload }) => payload.content),
      ['/heat 21', 'yes'],
    );
    assert.deepEqual(
      on(result, 'out').map(({ payload }) => [payload.sentMessageId, payload.content.text]),
      [
        [2, '/heat 21'],
        [4, 'yes'],
      ],
    );
  });

  it('parses what Redis publishes, and sends MongoDB’s documents one by one', async () => {
    const result = await run([
      event('channel', { payload: '{"a":1}' }),
      script('find', { reply: { payload: [{ n: 1 }, { n: 2 }] } }),
      event('find', { payload: { n: { $gt: 0 } } }),
    ]);
    assert.deepEqual(
      result.trace.map(({ data }) => data),
      [
        { topic: 'news', payload: { a: 1 } },
        { collection: 'c', operation: 'find', payload: [{ n: { $gt: 0 } }] },
        { payload: { n: 1 } },
        { payload: { n: 2 } },
      ],
    );
  });

  it('puts zigbee2mqtt nodes on the broker', async () => {
    const report = (time, payload) => ({ time, data: { topic: 'z/lamp', payload } });
    const result = await run([
      report(1, { state: 'ON' }),
      report(2, { state: 'ON', brightness: 9 }),
      event('lamp state', { payload: 'OFF' }, 3),
      event('lamp get', {}, 4),
      event('lamp set', { payload: 'on' }, 5),
    ]);
    assert.deepEqual(polled(result), [
      [1, 'ON'],
      [3, 'OFF'],
    ]);
    assert.deepEqual(on(result, 'lamp set'), [{ device: 'lamp', payload: { state: 'on' } }]);
    assert.deepEqual(
      on(result, 'out').map(({ payload }) => payload),
      [{ state: 'OFF', brightness: 9 }, { state: 'on' }],
    );
  });
});
