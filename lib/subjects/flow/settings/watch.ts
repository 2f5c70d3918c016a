import type { JsonPath } from '../../../base/input/json';
import { Tallies } from '../analysis/terms/tallies';
import { primitive, type MessageScope, type MessageTerm } from '../analysis/terms/term';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { LiveNode } from '../runtime/internals';

/** A mutant that edits the settings of one node. */
export interface SettingsMutant {
  id: string;
  operator: string;
  /** The setting that it edits first. */
  path: JsonPath;
  /** The names of all the settings that it edits. */
  keys: string[];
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

/** A setting that matters only to certain messages, such as one that comes during a wait. */
export interface Mode {
  isUnused(node: FlowNode, visit: Visit): boolean;
  distance?(node: FlowNode, visit: Visit): number;
}

export const lacks = (property: string): Mode => ({ isUnused: (_, { msg }) => !(property in msg) });

export const oneTopic = (setting: string): Mode => ({
  isUnused: (node, visit) => {
    const topic = primitive(visit.read(textIn(node[setting]) || 'topic', 'msg'));
    // The nodes keep topics as the keys of a plain object.
    const isPlain = !(String(topic) in Object.prototype);
    return visit.history.topics.add(topic).size === 1 && isPlain && !('reset' in visit.msg);
  },
});

/** Watches the mutants of the settings that `bySetting` names. */
export const watchModes =
  (bySetting: Record<string, Mode>): WatchMaker =>
  (node, mutants) => {
    const modes = mutants.flatMap(({ id, keys }) => {
      const mode = bySetting[keys.join()];
      return mode ? { id, mode } : [];
    });
    return {
      judged: modes.map(({ id }) => id),
      received(visit) {
        for (const { id, mode } of modes) {
          visit.tallies.of(id)?.judge(
            () => mode.isUnused(node, visit),
            () => mode.distance?.(node, visit) ?? Infinity,
          );
        }
      },
    };
  };
