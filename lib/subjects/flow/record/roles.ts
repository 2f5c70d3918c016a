import { kindOfName } from '../../../base/secrets/names';
import type { FlowNode } from '../model/flow-node';
import { CORE_OUTPUTS, CORE_REQUESTS, CORE_SOURCES } from '../mocks/core/shapes';
import { kindOf } from '../mocks/families/table';
import type { NodePack } from '../runtime/node-pack';
import { LOGIC_NODE_FILES } from '../runtime/core-nodes';

/** How a replay comes by what a node sends. */
export type Role =
  /** It works that out. */
  | 'logic'
  /** From the scenario, message by message. */
  | 'playback'
  /** From a scripted answer to each request. */
  | 'request'
  /** Its mock passes messages on. The rest is from the scenario. */
  | 'widget'
  /** From a file that the scenario provides. */
  | 'reader';

export function roleOf({ type, out }: FlowNode): Role {
  // A status comes from connections, which a headless run does not have.
  if (type === 'inject' || type === 'status') return 'playback';
  if (LOGIC_NODE_FILES.has(type) || type.startsWith('subflow:')) return 'logic';
  if (isOwnLogic(type) || type === 'shakedown-probe' || type === 'file') return 'logic';
  if (type === 'file in') return 'reader';
  if (CORE_REQUESTS.includes(type)) return type === 'tcp request' && out === 'immed' ? 'playback' : 'request';
  const direction = kindOf(type)?.direction;
  return direction === 'logic' || direction === 'request' || direction === 'widget' ? direction : 'playback';
}

export const isOwnLogic = (type: string): boolean =>
  /^shakedown-(epl|graph|adaptive-test|class-model)$/.test(type);

export const isCoreTraced = (type: string): boolean =>
  CORE_OUTPUTS.includes(type) || CORE_REQUESTS.includes(type);

/** Whether the type's mock belongs to a family, or is a stand-in. */
export function isContributed({ type }: FlowNode, pack: NodePack): boolean {
  const isCore = LOGIC_NODE_FILES.has(type) || isCoreTraced(type) || CORE_SOURCES.includes(type);
  const isOurs = pack.harness.has(type) || pack.logic.has(type);
  return !isCore && !isOurs && !/^(subflow:|(mqtt (in|out)|debug|file in)$)/.test(type);
}

/** Whether the node would send by itself in a headless run, on top of what the recording has it send. */
export function needsSilence(config: FlowNode): boolean {
  const { type, repeat, crontab, once, wires = [] } = config;
  if (!wires.some((port) => port.length > 0)) return false;
  if (type === 'shakedown-device') return true;
  if (type === 'inject') return Boolean(repeat || crontab || once);
  // The flow's own messages, and birth messages, reach `mqtt in` through the mock broker, and its writes reach `watch`.
  if (type === 'mqtt in' || type === 'status' || type === 'watch') return true;
  // So does what it sends to its own sockets.
  if (/^(tcp|udp|websocket) in$/.test(type)) return true;
  return roleOf(config) === 'playback' && !CORE_SOURCES.includes(type) && !type.startsWith('shakedown-');
}

const HOLDS_STATE = new Set(['delay', 'trigger', 'join', 'batch', 'sort']);
const TIMER = /\bset(Interval|Timeout)\b/;

/** Why a replay may fail to work out what the node sent, if it may. */
export function doubtAbout(config: FlowNode): string | undefined {
  const { type, initialize = '', func = '', rules, template } = config;
  const role = roleOf(config);
  if (type === 'inject') return 'its message held something that a replay does not have';
  if (role === 'playback') return undefined;
  if (role !== 'logic') return 'its mock does not send what it sent live';
  if (HOLDS_STATE.has(type) || isOwnLogic(type) || (type === 'split' && config.stream))
    return 'it held state from before the recording, or depends on exact timing';
  if (type === 'catch' || type === 'complete') return 'it heard from a node that is mocked';
  if (TIMER.test(`${String(initialize)} ${String(func)}`) || /\bnode\.send\b/.test(String(initialize)))
    return 'it has timers or start-up code that ran before the recording';
  const words = JSON.stringify([func, rules, template, config.property]).match(/\w+/g) ?? [];
  return words.some((word) => word === 'env' || kindOfName(word))
    ? 'it reads a secret that the recording leaves out'
    : undefined;
}
