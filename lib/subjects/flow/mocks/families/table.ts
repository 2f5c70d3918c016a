// What is known of contributed node types. It needs no runtime, so a recorder in a live Node-RED can use it too.
import type { FlowNode } from '../../model/flow-node';
import type { Message } from '../../runtime/internals';
import { visibleMessage } from '../mock';
import { dashboard } from './dashboard/kinds';
import { email } from './email';
import { gpio } from './gpio';
import { homeAssistant } from './home-assistant/kinds';
import { influxDb } from './influxdb';
import type { Family, NodeKind, Scope } from './kind';
import { modbus } from './modbus';
import { mongoDb } from './mongodb';
import { opcUa } from './opc-ua';
import { redis } from './redis';
import { s7 } from './s7';
import { serial } from './serial';
import { sql } from './sql';
import { telegram } from './telegram';
import { zigbee2mqtt } from './zigbee2mqtt';

export const PLAIN_FAMILIES: Family[] = [
  gpio,
  serial,
  modbus,
  s7,
  opcUa,
  sql,
  influxDb,
  email,
  telegram,
  redis,
  mongoDb,
  zigbee2mqtt,
];

const KINDS = new Map(
  [dashboard, homeAssistant, ...PLAIN_FAMILIES].flatMap(({ kinds }) => Object.entries(kinds)),
);

export function kindOf(type: string): NodeKind | undefined {
  return KINDS.get(type);
}

/**
 * The `data` of the trace line for a message that a contributed node receives, or undefined if there is none.
 * For a type of no family, it is what a stand-in traces. It rejects where the real node would raise an error.
 */
export async function traceLine(config: FlowNode, msg: Message, scope: Scope): Promise<Message | undefined> {
  const kind = kindOf(config.type);
  return kind ? kind.trace?.(config, msg, scope) : visibleMessage(msg);
}
