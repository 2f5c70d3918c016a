import type { NodeAPI } from 'node-red';
import type { LiveNode, Message } from '../runtime/internals';
import type { FlowWatch } from '.';

type Util = NodeAPI['util'];
type Callback = (error: unknown, result?: unknown) => void;

/** The functions that we wrap, as Node-RED has them. Its published types leave the callbacks out. */
interface Evaluators {
  evaluateNodeProperty(
    value: string,
    type: string,
    node: LiveNode,
    msg: Message,
    callback?: Callback,
  ): unknown;
  prepareJSONataExpression(text: string, node: LiveNode): object;
  evaluateJSONataExpression(expression: object, msg: Message, callback?: Callback): unknown;
}

/** Tells the watch, while there is one, what values the nodes work out. Gives back the functions as they were. */
export function overhearEvaluations(shared: Util, current: () => FlowWatch | undefined): Util {
  const plain = { ...shared };
  const real = plain as unknown as Evaluators;
  const prepared = new WeakMap<object, { text: string; node: LiveNode }>();
  const overheard: Evaluators = {
    evaluateNodeProperty(value, type, node, msg, callback) {
      current()?.handling(node, msg);
      return real.evaluateNodeProperty(value, type, node, msg, callback);
    },
    prepareJSONataExpression(text, node) {
      const expression = real.prepareJSONataExpression(text, node);
      prepared.set(expression, { text, node });
      return expression;
    },
    evaluateJSONataExpression(expression, msg, callback) {
      const [watch, origin] = [current(), prepared.get(expression)];
      if (!watch || !origin || !callback) return real.evaluateJSONataExpression(expression, msg, callback);
      watch.handling(origin.node, msg);
      return real.evaluateJSONataExpression(expression, msg, (error, result) => {
        if (!error) watch.evaluated(origin.node, msg, origin.text, result);
        callback(error, result);
      });
    },
  };
  Object.assign(shared, overheard);
  return plain;
}
