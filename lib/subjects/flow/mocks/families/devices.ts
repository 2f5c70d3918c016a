import { configNodes, fieldsOf, pick, type Family } from './kind';

/** node-red-node-pi-gpio */
export const gpio: Family = {
  replacement: 'pins that are only traced',
  kinds: {
    'rpi-gpio in': {
      direction: 'source',
      send: (data, { config }) => [{ topic: `gpio/${config.pin}`, ...data }],
    },
    'rpi-mouse': { direction: 'source', send: (data) => [{ topic: 'pi/mouse', ...data }] },
    'rpi-keyboard': { direction: 'source', send: (data) => [{ topic: 'pi/key', ...data }] },
    'rpi-gpio out': {
      direction: 'sink',
      trace({ pin, out }, { payload }) {
        const level = payload === 'true' ? 1 : payload === 'false' ? 0 : Number(payload);
        const isValid = level >= 0 && level <= (out === 'pwm' ? 100 : 1);
        return isValid ? { pin: Number(pin), payload: level } : { pin: Number(pin), refused: payload };
      },
      unsupported: ({ set, out }) =>
        set && out === 'out' ? 'its initial level, which is not traced' : undefined,
    },
  },
};

/** node-red-node-serialport */
export const serial: Family = {
  replacement: 'a scripted serial port',
  kinds: {
    ...configNodes('serial-port'),
    'serial in': {
      direction: 'source',
      send: (data, { linked }) => [{ port: linked('serial').serialport, ...data }],
    },
    'serial out': {
      direction: 'sink',
      trace: (_config, msg) =>
        'payload' in msg || 'baudrate' in msg ? pick(msg, 'payload', 'baudrate') : undefined,
    },
    'serial request': {
      direction: 'request',
      trace: (_config, msg) => pick(msg, 'payload', 'baudrate'),
      send: (reply, { msg, linked }) => [
        { ...msg, request_payload: msg.payload, port: linked('serial').serialport, status: 'OK', ...reply },
      ],
      timeout({ msg: { payload, ...rest }, linked }) {
        const { serialport, responsetimeout } = linked('serial');
        return {
          after: Number(rest.timeout || responsetimeout || 10_000),
          sends: [{ ...rest, request_payload: payload, port: serialport, status: 'ERR_TIMEOUT' }],
        };
      },
    },
    'serial control': { direction: 'request', trace: (_config, msg) => pick(msg, 'payload') },
  },
};

/** node-red-contrib-s7 */
export const s7: Family = {
  replacement: 'a scripted S7 controller',
  kinds: {
    ...configNodes('s7 endpoint'),
    's7 in': {
      direction: 'source',
      send: (data, { config }) => [{ topic: config.mode === 'single' ? config.variable : '', ...data }],
    },
    's7 out': {
      direction: 'sink',
      trace: (config, msg) => ({ variable: config.variable || msg.variable, payload: msg.payload }),
    },
    's7 control': {
      direction: 'request',
      trace: (config, msg) => ({ function: config.function || msg.function, payload: msg.payload }),
    },
  },
};

const OPC_UA_NUMBER = /^(S?Byte|U?Int(8|16|32)|Float|Double)$/;

/** node-red-contrib-opcua */
export const opcUa: Family = {
  replacement: 'a scripted OPC UA server',
  kinds: {
    ...configNodes('OpcUa-Endpoint'),
    'OpcUa-Item': {
      direction: 'logic',
      send(msg, { config }) {
        const datatype = String(config.datatype ?? '').replace(/\s/g, '');
        let payload = msg.payload === '' && config.value ? config.value : msg.payload;
        if (typeof payload === 'string' && payload !== '') {
          if (OPC_UA_NUMBER.test(datatype)) payload = Number(payload);
          else if (datatype === 'Boolean') payload = payload !== 'false';
        }
        return [{ ...msg, topic: config.item, datatype, browseName: config.name, payload }];
      },
      unsupported: ({ datatype, value }) =>
        value && !OPC_UA_NUMBER.test(String(datatype)) && !/^(Boolean|String)$/.test(String(datatype))
          ? `the conversion of its value to ${datatype}`
          : undefined,
    },
    'OpcUa-Client': {
      direction: 'request',
      trace(config, msg) {
        const action = String(msg.action || fieldsOf(msg.payload).action || config.action);
        return {
          action,
          ...pick(msg, 'topic', ...(action.startsWith('write') ? ['datatype', 'payload'] : [])),
        };
      },
    },
    'OpcUa-Browser': { direction: 'request', trace: (config, msg) => ({ topic: config.topic || msg.topic }) },
    'OpcUa-Method': {
      direction: 'request',
      trace: (config, msg) => pick({ ...config, ...msg }, 'objectId', 'methodId', 'inputArguments'),
    },
  },
};
