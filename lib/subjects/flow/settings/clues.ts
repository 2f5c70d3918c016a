// How a node type reports the conditions in its settings, and what it needs of a message.
import type { Json } from '../../../base/input/json';
import { ANY_NAME } from '../../../kernel/subject/clues';
import { demand, quoted, type ConditionLog } from '../analysis/conditions/log';
import { pathOf } from '../analysis/inputs/values';
import { readProperty } from '../analysis/terms/properties';
import { isNullish, type MessageScope } from '../analysis/terms/term';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { LiveNode } from '../runtime/internals';
import type { TypedValue } from './typed-values';

/** One message at one running node. */
export interface ClueScope extends MessageScope {
  node: LiveNode;
  log: ConditionLog;
}

/** Whatever these throw is ignored. They must change nothing. */
export interface NodeClues {
  /** Before the node handles the message. */
  received?(scope: ClueScope): void;
  /** One of its JSONata expressions has given a value, which is in `scope.results`. */
  evaluated?(expression: string, scope: ClueScope): void;
}

/** Called once for each node, and not for each run. */
export type ClueMaker = (node: FlowNode) => NodeClues;

export function pathTo({ value, type }: TypedValue): string[] | undefined {
  if (type === 'msg' || (type === 'jsonata' && /^[\w.]+$/.test(value))) return pathOf(value);
  return /^(flow|global|env)$/.test(type) ? [ANY_NAME, type, ...pathOf(value)] : undefined;
}

export const valueAt = (root: unknown, keys: string[]): unknown =>
  keys.reduce((owner, key) => (isNullish(owner) ? undefined : readProperty(owner, key)), root);

/** Reports whether the message has a property. */
export function reading({ id }: FlowNode, property: string): (scope: ClueScope) => void {
  const keys = pathOf(property);
  const place = demand(id, property, `${quoted(`msg.${property}`)} was always missing`, []);
  return ({ log, msg }) => void (keys.includes(ANY_NAME) || log.read(place, msg, keys));
}

/** For a node that works only on a certain form of its `property`, or else of the payload. */
export const expects =
  (
    words: string,
    fits: (value: unknown, node: FlowNode) => boolean,
    sample: (node: FlowNode) => Json,
  ): ClueMaker =>
  (node) => {
    const property = textIn(node.property) || 'payload';
    const [keys, example] = [pathOf(property), sample(node)];
    const place = demand(node.id, 'form', `${quoted(`msg.${property}`)} was never ${words}`, keys);
    return {
      received({ log, msg }) {
        if (!log.isOpen(place)) return;
        const value = valueAt(msg, keys);
        log.formed(place, fits(value, node), value, example);
      },
    };
  };
