// What `zigbee2mqtt-out` tells a device.
import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { fieldsOf } from '../../fields';
import type { Scope } from '../kind';
import { deviceOf } from './network';

const isNothing = (type: unknown): boolean => type === '' || type === null || type === 'nothing';

function valueOf({ payloadType, payload }: FlowNode, msg: Message, { util, node }: Scope): unknown {
  if (isNothing(payloadType)) return null;
  if (payloadType === 'z2m_payload' || payloadType === 'str') return payload;
  if (payloadType === 'num') return parseInt(String(payload));
  if (payloadType === 'flow' || payloadType === 'global')
    return util.evaluateNodeProperty(String(payload), payloadType, node, msg);
  if (payloadType !== 'json') return msg[String(payload)];
  try {
    return JSON.parse(String(payload));
  } catch {
    return undefined;
  }
}

function lockState(value: unknown): unknown {
  if (value === 'on' || value === 'off') return value === 'on' ? 'lock' : 'unlock';
  return typeof value === 'object' ? value : (['unlock', 'lock'][Number(value)] ?? value);
}

/** For a command from the editor's list. */
function listed(command: string, value: unknown): [key: string, value: unknown] {
  const whole = parseInt(String(value));
  if (command === 'brightness' || command === 'position') return [command, whole];
  if (command === 'scene') return ['scene_recall', whole];
  if (command === 'lock') return ['state', lockState(value)];
  const [isColour, form] = /^color(?:_(rgb|hex|hsb|hsv|hue|saturation))?$/.exec(command) ?? [];
  return [command, isColour ? { color: form ? { [form]: value } : value } : value];
}

export function commandLine(config: FlowNode, msg: Message, scope: Scope): Message | undefined {
  const { commandType, command } = config;
  const device = deviceOf(config, msg);
  if (!device || isNothing(commandType)) return undefined;
  if (commandType === 'homekit') {
    const isEcho = 'hap' in msg && fieldsOf(msg.hap).context === undefined;
    return isEcho ? undefined : { device, homekit: msg.payload };
  }
  const given = valueOf(config, msg, scope);
  const name = commandType === 'msg' ? msg[String(command)] : commandType === 'json' ? undefined : command;
  const [key, value] = commandType === 'z2m_cmd' ? listed(String(name), given) : [String(name), given];
  if (value === null || value === undefined) return undefined;
  return {
    device,
    payload: JSON.parse(JSON.stringify(typeof value === 'object' ? value : { [key]: value })),
  };
}

/** The node works out what "toggle" means for a lock or a cover. */
export function resolved({ commandType, command }: FlowNode, payload: unknown, state: Message): unknown {
  if (commandType !== 'z2m_cmd' || fieldsOf(payload).state !== 'toggle') return payload;
  if (command === 'lock') return { state: state.lock_state === 'locked' ? 'unlock' : 'lock' };
  return 'position' in state ? { state: Number(state.position) > 0 ? 'close' : 'open' } : payload;
}
