import type { Node, NodeAPI } from 'node-red';
import { InputError, messageOf } from '../../../lib/base/input/input-error';
import type { Message } from './define-node';

export type TypedInput = (msg: Message) => Promise<unknown>;

/** Reads a typed input's value for a message. The type `none` gives undefined. */
export function typedInput(RED: NodeAPI, node: Node, value: string, type: string): TypedInput {
  if (type === 'none') return () => Promise.resolve(undefined);
  const expression = type === 'jsonata' ? compile(RED, node, value) : undefined;
  return (msg) =>
    new Promise((resolve, reject) => {
      const settle = (error: unknown, result: unknown): void => (error ? reject(error) : resolve(result));
      if (expression) RED.util.evaluateJSONataExpression(expression, msg, settle);
      else RED.util.evaluateNodeProperty(value, type, node, msg, settle);
    });
}

/** As `typedInput`, if its value is there at once, as that of a message's property or of a constant is. */
export function immediateInput(
  RED: NodeAPI,
  node: Node,
  value: string,
  type: string,
): ((msg: Message) => unknown) | undefined {
  if (type === 'none') return () => undefined;
  if (type === 'str') return () => value;
  if (type !== 'msg') return undefined;
  // Node-RED parses the path anew for each message.
  if (/^(?!msg$)[a-z_]\w*$/i.test(value)) return (msg) => msg[value];
  return (msg): unknown => RED.util.evaluateNodeProperty(value, type, node, msg);
}

function compile(
  RED: NodeAPI,
  node: Node,
  text: string,
): ReturnType<NodeAPI['util']['prepareJSONataExpression']> {
  try {
    return RED.util.prepareJSONataExpression(text, node);
  } catch (error) {
    throw new InputError(`the expression ${text} is not valid JSONata: ${messageOf(error)}`);
  }
}
