import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { visibleMessage } from '../mock';
import { answerTo, obey, onInput, send, trace, type ActiveFamily, type Mocked } from './behaviour';
import { fieldsOf } from '../fields';
import { configNodes, pick, Refusal } from './kind';

const NO_COLLECTION = 'No collection defined';

function without(msg: Message, ...keys: string[]): Message {
  return Object.fromEntries(Object.entries(msg).filter(([key]) => !keys.includes(key)));
}

function change(config: FlowNode, msg: Message): Message {
  const { operation, payonly, upsert, multi } = config;
  const collection = config.collection || msg.collection;
  if (!collection) throw new Refusal(NO_COLLECTION);
  const line = { collection, operation };
  if (operation === 'delete') return { ...line, payload: msg.payload };
  const payload = typeof msg.payload === 'object' ? msg.payload : { payload: msg.payload };
  if (operation === 'update') {
    if (msg.query === undefined || msg.query === null) throw new TypeError('msg.query is not set');
    return {
      ...line,
      query: msg.query || {},
      payload: payload ?? {},
      upsert: Boolean(upsert),
      multi: Boolean(multi),
    };
  }
  if (!payonly) return { ...line, payload: without(visibleMessage(msg), 'collection') };
  const addsId = '_id' in msg && !Array.isArray(payload);
  return { ...line, payload: addsId ? { _id: msg._id, ...payload } : payload };
}

function query(config: FlowNode, msg: Message): Message {
  const collection = config.collection || msg.collection;
  if (!collection) throw new Refusal(NO_COLLECTION, 'log');
  const operation = config.operation || 'find';
  if (operation === 'aggregate')
    return { collection, operation, payload: Array.isArray(msg.payload) ? msg.payload : [] };
  // Anything but an object selects every document.
  const payload = Buffer.isBuffer(msg.payload) ? {} : fieldsOf(msg.payload);
  return {
    collection,
    operation,
    payload,
    ...(operation === 'find' && pick(msg, 'projection', 'sort', 'limit', 'skip')),
  };
}

function call(config: FlowNode, msg: Message): Message {
  const mode = config.mode === 'dynamic' ? msg.mode : config.mode;
  if (!mode) throw new Error('Operation mode undefined');
  if (mode !== 'db' && mode !== 'collection')
    throw new Error(`Unknown operation mode: '${String(mode)}'. Expected 'db' or 'collection'.`);
  const collection = mode === 'db' ? undefined : config.collection || msg.collection;
  if (mode === 'collection' && !collection) throw new Error('Collection name undefined');
  const operation = config.operation || msg.operation;
  if (!operation) throw new Error('Operation undefined');
  return { collection, operation, payload: msg.payload ? [msg.payload].flat() : [] };
}

function operate(mocked: Mocked): void {
  const { config } = mocked;
  onInput(mocked, async (msg) => {
    const data = (await trace(mocked, msg)) as Message;
    if (config.mode === 'dynamic') delete msg.mode;
    if (data.collection) delete msg.collection;
    delete msg.operation;
    // A change stream sends only the scenario's `send` lines.
    const answer = data.operation === 'watch' ? undefined : await answerTo(mocked, msg, data);
    if (!answer) return;
    const reply = answer.kind === 'reply' ? answer.outputs[0] : undefined;
    const isEach = config.output === 'forEach' && /^(find|aggregate)$/.test(String(data.operation));
    if (!isEach || !Array.isArray(reply?.payload)) return obey(mocked, msg, answer);
    for (const payload of reply.payload as unknown[]) send(mocked, [{ ...msg, ...reply, payload }]);
  });
}

/** node-red-node-mongodb and node-red-contrib-mongodb4 */
export const mongoDb: ActiveFamily = {
  replacement: 'a scripted MongoDB',
  needsAnswers: true,
  kinds: {
    ...configNodes('mongodb', 'mongodb4-client'),
    'mongodb out': { direction: 'sink', trace: change, completesByHand: true },
    'mongodb in': {
      direction: 'request',
      trace: query,
      send(reply, { config, msg }) {
        const used = (config.operation || 'find') === 'find' ? ['projection', 'sort', 'limit', 'skip'] : [];
        return [{ ...without(msg, ...used), ...reply }];
      },
      fail(error) {
        throw new Refusal(error, 'log');
      },
      completesByHand: true,
    },
    mongodb4: { direction: 'request', trace: call },
  },
  behaviours: { mongodb4: operate },
};
