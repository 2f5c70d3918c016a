// Random settings and messages for each package. A case has nodes, and steps that give them messages.
import { ROWS } from './fakes';

const BYTES = { $buffer: 'YWIK' };
const rows = { reply: { payload: ROWS } };

/**
 * By family: `draw` makes a case, whose names start with `id`. `wire` says what a trace line means that the device
 * gets. `scripts` are the answers that the fakes give.
 */
export function familiesFor(random) {
  const one = (...choices) => choices[Math.floor(random() * choices.length)];
  const flag = () => one(true, false);
  const many = (count, make) => Array.from({ length: count }, make);
  const payload = () => one('text', '', 0, 7, true, null, undefined, [1], [1, 2], { a: 1 }, BYTES);
  const single = (id, type, settings, configs, message, scripts = []) => ({
    nodes: [{ id, type, ...settings }],
    configs,
    scripts: scripts.map((control) => ({ channel: id, control })),
    steps: many(4, () => ({ channel: id, data: message() })),
  });

  function modbus(id, index) {
    const server = `${id}client`;
    const unit = 2 * index + 1;
    const client = {
      id: server,
      type: 'modbus-client',
      clienttype: 'tcp',
      tcpHost: '127.0.0.1',
      tcpPort: 'MODBUS_PORT',
      tcpType: 'DEFAULT',
    };
    Object.assign(client, {
      unit_id: `${unit}`,
      bufferCommands: one(true, true, false),
      parallelUnitIdsAllowed: true,
      commandDelay: '1',
      clientTimeout: '5000',
    });
    const common = () => ({
      server,
      showErrors: one(true, true, false),
      emptyMsgOnFail: flag(),
      keepMsgProperties: flag(),
    });
    const place = () => ({
      unitid: one('', `${unit}`, `${unit + 1}`),
      adr: one('0', '1'),
      quantity: one('1', '2', '2'),
    });
    const nodes = [
      { id: `${id}fill`, type: 'modbus-flex-write', ...common() },
      { id: `${id}flex`, type: 'modbus-flex-getter', ...common() },
      {
        id: `${id}write`,
        type: 'modbus-write',
        ...common(),
        ...place(),
        dataType: one('Coil', 'HoldingRegister', 'MCoils', 'MHoldingRegisters'),
      },
      {
        id: `${id}get`,
        type: 'modbus-getter',
        ...common(),
        ...place(),
        dataType: one('Coil', 'HoldingRegister'),
      },
    ];
    const value = () =>
      one(0, 1, 7, '12', 'false', true, false, -1, 70_000, 2.5, [1, 0], [3, 65_535], [1, 2, 3], '[4,5]');
    const command = (...codes) => ({
      fc: one(...codes),
      unitid: one(unit, `${unit + 1}`, undefined),
      address: one(0, 1, '1', 1, -1),
      quantity: one(1, 2, '2', 2, 200),
    });
    const step = (name, payload) => ({
      channel: id + name,
      data: { payload, topic: one('t', undefined), extra: 1 },
    });
    const asText = (object) => one(object, object, JSON.stringify(object));
    const filling = [unit, unit + 1].flatMap((unitid) =>
      [15, 16].map((fc) => step('fill', { fc, unitid, address: 0, quantity: 3, value: [1, 0, 9] })),
    );
    const round = () => [
      step('fill', asText({ ...command(5, 6, 15, 16, 16, 3), value: value() })),
      step('write', one(value(), value(), { value: value() }, one(undefined, null))),
      step(
        'flex',
        one(
          asText({ ...command(1, 3, 3, undefined, 6), quantity: one(1, 2, undefined, 3000) }),
          asText(command(3)),
          one(undefined, 'no JSON', 5),
        ),
      ),
      step('get', one(1, 'go', 'go', undefined, null)),
    ];
    return { nodes, configs: [client], steps: [...filling, ...many(3, round).flat()] };
  }

  function s7(id) {
    const addresses = [
      'DB1,INT0',
      'DB1,X1.2',
      'DB1,B0',
      'DB1,REAL4',
      'DB1,RW0',
      'MW2',
      'M3.0',
      'DB1,S10.3',
      'DB1,DI4',
    ];
    const vartable = addresses.map((addr, index) => ({ name: `v${index}`, addr }));
    const endpoint = `${id}plc`;
    const plc = {
      id: endpoint,
      type: 's7 endpoint',
      connmode: 'rack-slot',
      address: id,
      cycletime: '0',
      vartable,
    };
    const nodes = [
      { id: `${id}out`, type: 's7 out', endpoint, variable: '' },
      {
        id: `${id}in`,
        type: 's7 in',
        endpoint,
        mode: one('single', 'all', 'all-split'),
        variable: one(...vartable).name,
        diff: flag(),
      },
      { id: `${id}cycle`, type: 's7 control', endpoint, function: '' },
    ];
    const write = (variable, payload) => ({ channel: `${id}out`, data: { variable, payload } });
    const cycle = (name) => ({ channel: `${id}cycle`, data: { function: name } });
    const round = () => [
      write(one(...vartable, { name: 'unknown' }).name, one(5, 300, -2, 21.7, true, 'hello', [1], [1, 2])),
      write(['v0', 'v5'], one([1, 2], [1], 3, [513, 1])),
      cycle(one('trigger', 'trigger', 'trigger', 'other')),
    ];
    const filling = write(
      vartable.map(({ name }) => name),
      [1, true, 2, 1.5, 3, 4, true, 'a', 6],
    );
    return { nodes, configs: [plc], steps: [filling, cycle('trigger'), ...many(3, round).flat()] };
  }

  function sql(id) {
    const type = one('mysql', 'sqlite', 'sqlite');
    const database = { id: `${id}db`, type: type === 'mysql' ? 'MySQLdatabase' : 'sqlitedb' };
    const settings = {
      mydb: database.id,
      sqlquery: one('msg.topic', 'batch', 'fixed', 'prepared'),
      sql: one('select $a', 'select $a', ''),
    };
    const message = () => ({
      topic: one('select $1', 'select 1', 'bad', '', 5, undefined),
      payload: one([1], [1, 2], { a: 1 }, 'x'),
      params: one({ $a: 1 }, [1], 'x', undefined),
    });
    return single(id, type, settings, [database], message, [
      rows,
      { error: 'no table', when: { query: 'bad' } },
    ]);
  }

  function influx(id) {
    const server = {
      id: `${id}db`,
      type: 'influxdb',
      hostname: '127.0.0.1',
      port: 'INFLUX_PORT',
      database: 'd',
    };
    const settings = { influxdb: server.id, measurement: one('air', ''), query: one('select 1', '') };
    const message = () => ({
      measurement: one('soil', '', undefined, undefined),
      query: one('select 2', '', undefined),
      payload: one(1, { a: 2 }),
    });
    const type = one('influxdb out', 'influxdb in');
    return single(
      id,
      type,
      settings,
      [server],
      message,
      type.endsWith('in') ? [{ reply: { payload: [] } }] : [],
    );
  }

  function serial(id) {
    const type = one('serial in', 'serial in', 'serial out', 'serial request');
    const ending =
      type === 'serial in'
        ? one(['char', '\\n'], ['char', '0x3b'], ['count', '3'], ['char', ''])
        : ['char', '\\n'];
    const port = {
      id: `${id}port`,
      type: 'serial-port',
      serialport: `${id} ${type}`,
      out: ending[0],
      newline: ending[1],
      bin: one('bin', 'false'),
    };
    if (type === 'serial in' && ending[1] === '\\n') Object.assign(port, { waitfor: one('', '$') });
    const text = () => ({ payload: one('$a;\n', '$1;\n$2;\n', 'x$é;\n$b') });
    const message = () => ({
      payload: payload(),
      baudrate: one(9600, 'fast', undefined, undefined),
      topic: 't',
    });
    const scripts = type === 'serial request' ? [{ reply: { payload: '42\n' } }] : [];
    return single(id, type, { serial: port.id }, [port], type === 'serial in' ? text : message, scripts);
  }

  function gpio(id) {
    const type = one('rpi-gpio in', 'rpi-gpio out');
    const settings = {
      pin: `${1 + Math.floor(random() * 40)}`,
      bcm: one(true, undefined),
      out: one('out', 'pwm'),
    };
    return single(id, type, settings, [], () => ({
      payload: type.endsWith('in') ? one(0, 1, '1') : one(payload(), 'true', '50'),
    }));
  }

  function mail(id) {
    const settings = {
      name: one('', `${id}@example.org`),
      server: '127.0.0.1',
      port: 'MAIL_PORT',
      secure: false,
      authtype: 'NONE',
    };
    const message = () => ({
      payload: payload(),
      from: 'me@example.org',
      to: one('to@example.org', undefined),
      cc: one('cc@example.org', undefined),
      topic: one('Alarm', '', undefined),
      title: one('Title', undefined),
      header: one({ 'message-id': '<1@example.org>' }, undefined, undefined),
      attachments: one({ content: 'a' }, [{ content: 5 }], undefined, undefined),
    });
    return single(id, 'e-mail', settings, [], message);
  }

  function redis(id) {
    const server = { id: `${id}db`, type: 'redis-config', name: id, options: '{}', optionsType: 'json' };
    const type = one('redis-out', 'redis-command');
    const command = type === 'redis-out' ? one('rpush', 'publish') : 'get';
    const settings = {
      server: server.id,
      command,
      topic: one('key', ''),
      obj: flag(),
      params: one('[]', '["p"]', ''),
    };
    const message = () => ({
      topic: one('other', '', undefined),
      payload: one('text', '', 0, 7, [1, 2], { a: 1 }, []),
    });
    return single(
      id,
      type,
      settings,
      [server],
      message,
      type === 'redis-out' ? [] : [{ reply: { payload: 'value' } }],
    );
  }

  function mongo(id) {
    const type = one('mongodb in', 'mongodb out', 'mongodb4');
    const server = {
      id: `${id}db`,
      type: type === 'mongodb4' ? 'mongodb4-client' : 'mongodb',
      uriTabActive: 'tab-uri-advanced',
      uri: 'fake',
    };
    const operation = {
      'mongodb in': one('find', 'count', 'aggregate'),
      'mongodb out': one('store', 'insert', 'update', 'delete'),
      mongodb4: one('find', 'findOne', ''),
    }[type];
    const settings = {
      mongodb: server.id,
      clientNode: server.id,
      collection: one('c', 'c', ''),
      operation,
      payonly: flag(),
      mode: one('collection', 'collection', 'dynamic'),
      output: one('toArray', 'forEach'),
    };
    const message = () => ({
      payload: one('text', 7, [{ a: 1 }], { a: 1 }),
      collection: one('d', undefined),
      query: one({ a: 2 }, undefined),
      limit: one(1, undefined),
      operation: one('aggregate', undefined),
      mode: one('collection', 'collection', 'other', undefined),
    });
    return single(id, type, settings, [server], message, type === 'mongodb out' ? [] : [rows]);
  }

  function telegram(id) {
    const bot = {
      id: `${id}bot`,
      type: 'telegram bot',
      botname: 'home',
      baseapiurl: 'http://127.0.0.1',
      chatids: one('', '5,-7'),
      usernames: one('', 'ann'),
    };
    const command = (name, text) => ({
      id: id + name,
      type: 'telegram command',
      bot: bot.id,
      command: text,
      hasresponse: flag(),
      strict: flag(),
    });
    const nodes = [
      { id: `${id}in`, type: 'telegram receiver', bot: bot.id, filterCommands: flag() },
      command('on', '/on'),
      { ...command('off', '/of+'), useregex: true, removeregexcommand: true },
      { id: `${id}out`, type: 'telegram sender', bot: bot.id, haserroroutput: flag() },
    ];
    const [chatId, username] = [one(5, -7, 9), one('ann', 'eve')];
    const hear = () => ({
      channel: `${id}in`,
      data: { payload: one('/on', '/on 5', '/on@home now', '/off', '/what', 'yes', 'yes'), chatId, username },
    });
    const addressed = () => ({
      chatId: one(5, 5, [5, 6]),
      type: one('message', 'message', 'message', 'text', undefined),
      content: one('hi', 'hi', ''),
    });
    // With neither chat nor content, the real node's queue for messages without a chat stops for good.
    const content = () => one(addressed(), addressed(), { type: 'message', content: 'hi' });
    const say = () => ({
      channel: `${id}out`,
      data: {
        payload: one(
          content(),
          content(),
          content(),
          { chatId: 5, type: 'action', content: 'typing' },
          'hi',
          undefined,
        ),
      },
    });
    // So does the queue of a chat that was given a number.
    const last = {
      channel: `${id}out`,
      data: { payload: { chatId: 5, type: 'message', content: one(5, { a: 1 }) } },
    };
    return { nodes, configs: [bot], steps: [...many(6, hear), ...many(4, say), last] };
  }

  function zigbee(id) {
    const server = { id: `${id}server`, type: 'zigbee2mqtt-server', base_topic: 'z' };
    const [commandType, command] = one(
      ['z2m_cmd', 'state'],
      ['z2m_cmd', 'position'],
      ['z2m_cmd', 'color_hex'],
      ['str', 'effect'],
      ['msg', 'topic'],
    );
    const [payloadType, given] = one(
      ['msg', 'payload'],
      ['msg', 'payload'],
      ['z2m_payload', 'on'],
      ['num', '2.5'],
      ['json', '{"a":1}'],
      ['json', '{'],
    );
    const settings = {
      server: server.id,
      device_id: '0x1',
      friendly_name: 'lamp',
      commandType,
      command,
      payloadType,
      payload: given,
    };
    return single(id, 'zigbee2mqtt-out', settings, [server], () => ({
      topic: 'mode',
      payload: one('ON', '40', 7, { b: 1 }),
    }));
  }

  const mongoOperation = { store: 'save', delete: 'remove' };
  return {
    Modbus: { count: 8, draw: modbus, wire: ({ fc, address }) => (fc ? [{ fc, address }] : []) },
    S7: { count: 6, draw: s7, wire: ({ variable }) => (variable ? [{}] : []) },
    SQL: { count: 16, draw: sql, wire: (line) => [line] },
    InfluxDB: { count: 6, draw: influx, wire: ({ query, measurement }) => [{ query, measurement }] },
    serial: { count: 14, draw: serial, wire: (line) => ('payload' in line ? [{}] : []) },
    GPIO: { count: 16, draw: gpio, wire: (line) => ('payload' in line ? [line] : []) },
    'e-mail': {
      count: 4,
      draw: mail,
      wire: ({ subject, to, cc }) => [{ subject: subject.trim(), recipients: [to, cc].filter(Boolean) }],
    },
    Redis: {
      count: 10,
      draw: redis,
      wire: ({ command, topic, payload }, { type, obj }) => [
        {
          command,
          words: [topic ?? [], type === 'redis-out' && obj ? JSON.stringify(payload) : (payload ?? [])]
            .flat()
            .map(String),
        },
      ],
    },
    MongoDB: {
      count: 20,
      draw: mongo,
      wire: ({ collection, operation, payload, query }, { type }) => [
        {
          collection,
          operation: mongoOperation[operation] ?? operation,
          first: type === 'mongodb4' ? payload[0] : (query ?? payload),
        },
      ],
    },
    Telegram: { count: 8, draw: telegram, wire: ({ payload }) => [payload.chatId].flat().map(() => ({})) },
    zigbee2mqtt: {
      count: 10,
      draw: zigbee,
      wire: ({ device, payload }) => [{ topic: `z/${device}/set`, payload }],
    },
  };
}
