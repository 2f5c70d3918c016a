import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import {
  answerTo,
  cannotFollow,
  obey,
  onInput,
  scriptFor,
  send,
  sendEvent,
  trace,
  type ActiveFamily,
  type Mocked,
} from '../behaviour';
import { fieldsOf } from '../../fields';
import { configNodes } from '../kind';
import { commandLine, resolved } from './command';
import { deviceOf, Network } from './network';

/** The one property that the node gives, if it does not give them all. */
const propertyOf = ({ state }: FlowNode): string | undefined =>
  state && state !== '0' ? String(state) : undefined;

/** These need the server's list of devices, or its HomeKit forms. */
function unfollowed(config: FlowNode): string | undefined {
  if (config.enableMultiple) return 'the several devices';
  return propertyOf(config)?.startsWith('homekit_') ? 'the HomeKit output' : undefined;
}

/** Undefined if the device's state lacks the node's property. */
function reading({ config, util }: Mocked, network: Network, device: string): Message | undefined {
  const property = propertyOf(config);
  const { state } = util.cloneMessage({ state: network.states.get(device) } as Message);
  if (property && !(property in fieldsOf(state))) return undefined;
  const item = { friendly_name: device, ieee_address: config.device_id, current_values: state };
  const payload = property ? fieldsOf(state)[property] : state;
  return { topic: network.topicOf(device), payload, payload_raw: state, item };
}

function listen(mocked: Mocked): void {
  const { config } = mocked;
  const [device, property] = [deviceOf(config), propertyOf(config)];
  let last: unknown = null;
  let skipsNext = config.outputAtStartup === false;
  let deliver = send;
  let isScripted = false;
  const network = Network.join(mocked, (reporter) => {
    if (reporter !== device && !config.enableMultiple) return;
    const setting = unfollowed(config);
    if (setting) return isScripted ? undefined : cannotFollow(mocked, setting);
    const msg = reading(mocked, network, device);
    if (!msg) return;
    const isSkipped =
      skipsNext || (config.filterChanges && JSON.stringify(last) === JSON.stringify(msg.payload));
    const changed = { old: last, new: msg.payload };
    [skipsNext, last] = [false, structuredClone(msg.payload)];
    if (!isSkipped) deliver(mocked, [{ ...msg, changed }]);
  });
  mocked.onEvent = (data) => {
    isScripted = true;
    if (unfollowed(config) || 'payload_raw' in data) return sendEvent(mocked, [data]);
    const isValue = property && !(property in fieldsOf(data.payload));
    // An event is no retained state from before the start.
    [skipsNext, deliver] = [false, (_mocked, [msg]) => sendEvent(mocked, [{ ...data, ...msg }])];
    network.report(
      device,
      isValue ? { ...fieldsOf(network.states.get(device)), [property]: data.payload } : data.payload,
    );
    deliver = send;
  };
}

function get(mocked: Mocked): void {
  let last: Message | undefined;
  const network = Network.join(mocked);
  onInput(mocked, async (msg) => {
    const data = (await trace(mocked, msg)) as Message;
    const device = network.nameIn(String(data.device));
    if ('payload' in msg) msg.payload_in = msg.payload;
    if (network.states.has(device) && !unfollowed(mocked.config) && !scriptFor(mocked, data)) {
      const known = reading(mocked, network, device);
      if (!known) return;
      const changed = last && { changed: { old: last.payload, new: known.payload } };
      last = { payload: structuredClone(known.payload) };
      return send(mocked, [{ ...msg, ...changed, ...known }]);
    }
    const answer = await answerTo(mocked, msg, data);
    if (answer) obey(mocked, msg, answer);
  });
}

function set(mocked: Mocked): void {
  const network = Network.join(mocked);
  onInput(mocked, async (msg) => {
    const data = await trace(mocked, msg);
    if (!data?.payload) return;
    const answer = scriptFor(mocked, data) && (await answerTo(mocked, msg, data));
    if (answer && answer.kind !== 'reply') return obey(mocked, msg, answer);
    const device = network.nameIn(String(data.device));
    network.command(device, resolved(mocked.config, data.payload, fieldsOf(network.states.get(device))));
  });
}

/** node-red-contrib-zigbee2mqtt */
export const zigbee2mqtt: ActiveFamily = {
  replacement: 'zigbee2mqtt topics on a broker in memory',
  needsAnswers: true,
  kinds: {
    ...configNodes('zigbee2mqtt-server'),
    'zigbee2mqtt-in': { direction: 'source' },
    'zigbee2mqtt-get': {
      direction: 'request',
      trace: (config, msg) => ({ device: deviceOf(config, msg) }),
      completesByHand: true,
    },
    'zigbee2mqtt-out': { direction: 'sink', trace: commandLine, completesByHand: true },
  },
  behaviours: { 'zigbee2mqtt-in': listen, 'zigbee2mqtt-get': get, 'zigbee2mqtt-out': set },
};
