import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { configNodes, pick, Refusal, type Family, type NodeKind } from './kind';

/** A message's property wins over the node's setting, even if it is empty. */
function required(key: string, config: FlowNode, msg: Message, complaint: string): Message {
  const value = key in msg ? msg[key] : config[key];
  if (!value) throw new Refusal(complaint);
  return { [key]: value };
}

const fail: NodeKind['fail'] = (message, { msg, linked }) => {
  const isVersion1 = (linked('influxdb').influxdbVersion || '1.x') === '1.x';
  msg.influx_error = isVersion1 ? { statusCode: 503 } : { errorMessage: new Error(message) };
  return { raises: true };
};

/** node-red-contrib-influxdb */
export const influxDb: Family = {
  replacement: 'a scripted InfluxDB',
  kinds: {
    ...configNodes('influxdb'),
    'influxdb out': {
      direction: 'sink',
      trace: (config, msg) => ({
        ...required('measurement', config, msg, 'No measurement specified'),
        payload: msg.payload,
      }),
      fail,
    },
    'influxdb batch': {
      direction: 'sink',
      trace(_config, msg) {
        if (!Array.isArray(msg.payload)) throw new Error('msg.payload is not a list of points');
        return pick(msg, 'payload');
      },
      fail,
    },
    'influxdb in': {
      direction: 'request',
      trace: (config, msg) => required('query', config, msg, 'No query'),
      fail,
    },
  },
};
