// scripts/bundle-home-assistant.mjs makes this module.
import type { EventEmitter } from 'node:events';
import type { FlowNode } from '../../../model/flow-node';
import type { LiveNode, Message } from '../../../runtime/internals';

/** Works out a node's "if state", constraints and rules. */
export interface Comparator {
  node?: LiveNode;
  /** What the latest comparison was with. */
  operand?: unknown;
  getComparatorResult(
    this: Comparator,
    operator: string,
    setting: unknown,
    actual: unknown,
    type: string,
    about?: { entity?: Message; entityId?: string; property?: string },
  ): Promise<unknown>;
}

export interface Bundle {
  start: { default(RED: object): Promise<void> };
  /** A node's settings, of any saved version, as the current version has them. */
  migrate(config: FlowNode): FlowNode;
  messages: object;
  /** By the id of their server node. */
  connections: Map<string, { eventBus: EventEmitter; websocket: object }>;
  InputService: { prototype: { validate(this: object, inputs: Record<string, { source: string }>): void } };
  Status: { prototype: Record<'translateText' | 'updateStatus', (this: object, status: unknown) => unknown> };
  Comparator: { prototype: Comparator };
  lodash: { cloneDeep(value: unknown): unknown };
}

/** Each call gives a copy of the package with state of its own. */
export function load(require: (name: string) => unknown): Bundle;
