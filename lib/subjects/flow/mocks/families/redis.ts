import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { fieldsOf } from '../fields';
import { configNodes, type Family } from './kind';

/** Their only answer is OK. SET is one of them if it has no condition and no GET. */
const SAYS_OK = /^(p?setex|h?mset|ltrim|select|flush(db|all))$/i;

const keyOf = (config: FlowNode, { topic }: Message): unknown =>
  topic !== undefined && topic !== '' ? topic : config.topic;

function parsedIfJson(text: unknown, otherwise: unknown): unknown {
  try {
    return JSON.parse(String(text));
  } catch {
    return otherwise;
  }
}

/** Only text, lists and objects are arguments: the node drops a number without a word. */
function argumentsOf({ params }: FlowNode, { payload }: Message): unknown {
  if (!payload)
    return params === '[]' || params === '{}' ? undefined : parsedIfJson(params, undefined) || undefined;
  return typeof payload === 'string' || Object.keys(fieldsOf(payload)).length > 0 ? payload : undefined;
}

/** node-red-contrib-redis */
export const redis: Family = {
  replacement: 'a scripted Redis',
  needsAnswers: true,
  kinds: {
    ...configNodes('redis-config'),
    'redis-in': {
      direction: 'source',
      send({ payload, ...data }, { config: { command, topic, obj } }) {
        const text = typeof payload === 'object' ? JSON.stringify(payload) : String(payload ?? '');
        const pattern = command === 'psubscribe' ? topic : undefined;
        return [{ pattern, topic, ...data, payload: obj ? parsedIfJson(text, text) : text }];
      },
    },
    'redis-out': {
      direction: 'sink',
      trace(config, msg) {
        const topic = keyOf(config, msg);
        if (topic === '') throw new Error('Missing topic, please send topic on msg or set Topic on node.');
        // Without `obj`, an object is stored as "[object Object]".
        const isStored = config.obj || Array.isArray(msg.payload) || Buffer.isBuffer(msg.payload);
        const payload = isStored ? msg.payload : String(msg.payload ?? '');
        return { command: config.command, topic, payload };
      },
    },
    'redis-command': {
      direction: 'request',
      trace: (config, msg) => ({
        command: config.command,
        topic: keyOf(config, msg) || undefined,
        payload: argumentsOf(config, msg),
      }),
      acknowledge({ config, msg }) {
        const given = [keyOf(config, msg) || [], argumentsOf(config, msg) ?? []].flat();
        const isPlainSet =
          /^set$/i.test(String(config.command)) &&
          given.length > 1 &&
          !given.slice(2).some((word) => /^(nx|xx|get)$/i.test(String(word)));
        return isPlainSet || SAYS_OK.test(String(config.command)) ? { payload: 'OK' } : undefined;
      },
    },
    'redis-lua-script': {
      direction: 'request',
      trace({ keyval, func }, { payload }) {
        if (Number(keyval) > 0 && !Array.isArray(payload)) throw new Error('Payload is not Array');
        return { script: func, keys: Number(keyval), payload };
      },
    },
  },
};
