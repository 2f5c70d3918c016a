// How a node type reports the conditions in its settings, and what it needs of a message.
import { ANY_NAME } from '../../../kernel/subject/clues';
import { NUMBER, type Form } from '../analysis/conditions/samples';
import { condition, demand, quoted, type ConditionLog } from '../analysis/conditions/log';
import { pathOf } from '../analysis/inputs/values';
import { valueAt } from '../analysis/terms/properties';
import { primitive, type MessageScope } from '../analysis/terms/term';
import { textIn } from '../model/flow-map';
import type { FlowNode } from '../model/flow-node';
import type { LiveNode } from '../runtime/internals';
import type { TypedValue } from './typed-values';

/** One message at one running node. */
export interface ClueScope extends MessageScope {
  node: LiveNode;
  log: ConditionLog;
  /** What the node's last message had. */
  lastNumber?: number;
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

/** Reports whether the message has a property. */
export function reading({ id }: FlowNode, property: string): (scope: ClueScope) => void {
  const keys = pathOf(property);
  const place = demand(id, property, `${quoted(`msg.${property}`)} was always missing`, []);
  return ({ log, msg }) => void (keys.includes(ANY_NAME) || log.read(place, msg, keys));
}

/** The setting that names what most nodes work on. */
export const workedOn = (node: FlowNode): string => textIn(node.property) || 'payload';

/** For a node that works only on a certain form of its property. */
export function expecting(
  node: FlowNode,
  { words, fits, sample }: Form,
): Required<Pick<NodeClues, 'received'>> {
  const keys = pathOf(workedOn(node));
  const place = demand(node.id, 'form', `${quoted(`msg.${workedOn(node)}`)} was never ${words}`, keys);
  return {
    received({ log, msg }) {
      if (!log.isOpen(place)) return;
      const value = valueAt(msg, keys);
      log.formed(place, fits(value), value, sample);
    },
  };
}

/** For a node that takes a number, and compares it with the limits that `limitsFor` gives for each message. */
export function limiting(
  node: FlowNode,
  tests: [operator: '<' | '>', words: string][],
  limitsFor: (last: number | undefined) => (number | undefined)[],
): NodeClues {
  const [keys, form] = [pathOf(workedOn(node)), expecting(node, NUMBER)];
  const places = tests.map(([operator, words], index) =>
    condition(node.id, index, `${quoted(`msg.${workedOn(node)}`)} ${operator} ${words}`, keys),
  );
  return {
    received(scope) {
      form.received(scope);
      const actual = valueAt(scope.msg, keys);
      const number = parseFloat(String(primitive(actual)));
      if (Number.isNaN(number)) return;
      limitsFor(scope.lastNumber).forEach((limit, index) => {
        const [place, [operator] = []] = [places[index], tests[index]];
        if (limit === undefined || !place || !operator) return;
        scope.log.compared(
          place,
          operator === '<' ? number < limit : number > limit,
          operator,
          actual,
          limit,
        );
      });
      scope.lastNumber = number;
    },
  };
}
