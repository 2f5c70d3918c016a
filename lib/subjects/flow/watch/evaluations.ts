import type { NodeAPI } from 'node-red';
import type { FlowClues } from '../clues';
import { parsingOnce, partKey, type JsonataNode, type ParsedJsonata } from '../languages/jsonata/syntax';
import type { LiveNode, Message } from '../runtime/internals';
import type { FlowWatch } from '.';

type Util = NodeAPI['util'];
type Callback = (error: unknown, result?: unknown) => void;

type Expression = ParsedJsonata & { assign(name: string | symbol, value: unknown): void };

/** JSONata calls what is bound to this name with the value of each part. It became a symbol after 2.0.5. */
const EXIT_HOOKS = ['__evaluate_exit', Symbol.for('jsonata.__evaluate_exit')];

/** The hook comes before JSONata turns a sequence of one into its item, and an empty one into nothing. */
function unwrapped(node: JsonataNode, result: unknown): unknown {
  const isSequence = Array.isArray(result) && 'sequence' in result;
  return isSequence && result.length <= 1 && !('keepSingleton' in result || 'keepArray' in node)
    ? result[0]
    : result;
}

/** The functions that we wrap, as Node-RED has them. Its published types leave the callbacks out. */
interface Evaluators {
  evaluateNodeProperty(
    value: string,
    type: string,
    node: LiveNode,
    msg: Message,
    callback?: Callback,
  ): unknown;
  prepareJSONataExpression(text: string, node: LiveNode): Expression;
  evaluateJSONataExpression(expression: Expression, msg: Message, callback?: Callback): unknown;
}

/**
 * Tells a run's watch and its clues, if it has them, what values the nodes work out. Gives back the functions for our own use:
 * no watch hears them, and they parse each JSONata expression once, for its tree alone.
 */
export function overhearEvaluations(
  shared: Util,
  current: () => { watch?: FlowWatch; clues?: FlowClues } | undefined,
): Util {
  const plain = { ...shared };
  const real = plain as unknown as Evaluators;
  const prepared = new WeakMap<object, { text: string; node: LiveNode; running: number }>();
  const overheard: Evaluators = {
    evaluateNodeProperty(value, type, node, msg, callback) {
      current()?.watch?.handling(node, msg);
      return real.evaluateNodeProperty(value, type, node, msg, callback);
    },
    prepareJSONataExpression(text, node) {
      const expression = real.prepareJSONataExpression(text, node);
      prepared.set(expression, { text, node, running: 0 });
      return expression;
    },
    evaluateJSONataExpression(expression, msg, callback) {
      const [run, origin] = [current(), prepared.get(expression)];
      if (!origin?.node || !callback) return real.evaluateJSONataExpression(expression, msg, callback);
      const watch = run?.watch?.watches(origin.node) ? run.watch : undefined;
      const hear = run?.clues?.partListener(origin.node, origin.text);
      if (!watch && !hear) return real.evaluateJSONataExpression(expression, msg, callback);
      watch?.handling(origin.node, msg);
      const parts = new Map<string, unknown>();
      // The parts of evaluations that overlap cannot be told apart.
      const isAlone = ++origin.running === 1;
      const note = (node: JsonataNode, input: unknown, _scope: unknown, result: unknown): void => {
        const value = unwrapped(node, result);
        if (watch && isAlone) parts.set(partKey(node), value);
        hear?.(node, input, value);
      };
      for (const name of EXIT_HOOKS) expression.assign(name, note);
      return real.evaluateJSONataExpression(expression, msg, (error, result) => {
        origin.running -= 1;
        if (!error) run?.clues?.evaluated(origin.node, msg, origin.text, result);
        if (!error)
          watch?.evaluated(origin.node, msg, {
            text: origin.text,
            key: partKey(expression.ast()),
            result,
            parts,
          });
        callback(error, result);
      });
    },
  };
  Object.assign(shared, overheard);
  const parse = parsingOnce((text) => real.prepareJSONataExpression(text, null as never));
  return { ...plain, prepareJSONataExpression: parse as unknown as Util['prepareJSONataExpression'] };
}
