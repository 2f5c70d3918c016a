import type { FlowNode } from '../model/flow-node';
import type { LiveNode } from '../runtime/internals';
import type { MessageScope, MessageTerm } from './jsonata-terms';
import type { Tallies } from './tallies';

/** A mutant that edits the settings of one node. */
export interface SettingsMutant {
  id: string;
  operator: string;
  /** The setting that it edits first, as a path. */
  path: (string | number)[];
  edited: FlowNode;
}

/** One message at one running node. */
export interface Visit extends MessageScope {
  node: LiveNode;
  tallies: Tallies;
  time: number;
  /** The message that the node is working on, where it keeps a queue. */
  handled?: Record<string, unknown>;
  /** The node's earlier messages in this run. */
  history: { lastTime?: number; topics: Set<unknown> };
}

/** Judges some mutants of one node, once for each message. A message that it misses counts as a change. */
export interface NodeWatch {
  judged: string[];
  /** Before the node handles the message. */
  received?(visit: Visit): void;
  /** One of its JSONata expressions has given a value, which the node has not used yet. */
  evaluated?(expression: string, visit: Visit): void;
  sending?(outputs: unknown, visit: Visit): void;
}

export interface WatchTools {
  /** Throws if it does not parse. A mutant names the expression that it was made from. */
  jsonata(expression: string, original?: string): MessageTerm;
}

export type WatchMaker = (node: FlowNode, mutants: SettingsMutant[], tools: WatchTools) => NodeWatch;
