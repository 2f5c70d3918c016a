import { fieldsOf } from '../fields';
import { configNodes, pick, type Family } from './kind';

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
      cannotSend: ({ payload }, { datatype, value }) =>
        payload === '' &&
        value &&
        !OPC_UA_NUMBER.test(String(datatype)) &&
        !/^(Boolean|String)$/.test(String(datatype))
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
