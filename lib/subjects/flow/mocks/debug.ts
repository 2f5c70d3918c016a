import type { Node, NodeAPI } from 'node-red';
import { memoizedWeakly } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import type { Message } from '../runtime/internals';
import { visibleMessage, reportingCreation, type Mock } from './mock';

const switchedOff = memoizedWeakly((node: FlowNode): FlowNode => ({
  ...node,
  active: false,
  console: false,
}));

/** The real debug node, with what it would show going to the trace. Its button does not matter. */
export const debugMock: Mock = {
  types: ['debug'],

  prepare: (flow) => flow.map((node) => (node.type === 'debug' ? switchedOff(node) : node)),

  register({ nodeRed, run }) {
    const api = reportingCreation(nodeRed.api, (node, config) => {
      const select = debugSelector(nodeRed.api, node, config);
      node.on('input', (msg) => select(msg, (data) => run().output(node, data)));
    });
    // Its log handler would encode every warning for a sidebar that is not there.
    const log = { ...api.log, addHandler: (): void => {} };
    nodeRed.loadCoreNodes(
      'common/21-debug.js',
      { util: 'real', events: 'real', path: 'real', 'fs-extra': {} },
      { ...api, log },
    );
  },
};

type Select = (msg: Message, show: (data: Message) => void) => void;

/** What a debug node puts in the trace. Faulty expressions are passed over, because the real node reports them. */
export function debugSelector({ util }: NodeAPI, node: Node, config: FlowNode): Select {
  const complete = String(config.complete || 'false');
  const withTopic = (msg: Message, data: Message): Message =>
    msg.topic ? { topic: msg.topic, ...data } : data;
  if (config.targetType === 'jsonata') {
    const expression = attempt(() => util.prepareJSONataExpression(complete, node));
    return (msg, show) => {
      if (!expression) return;
      util.evaluateJSONataExpression(expression, msg, (error: unknown, payload: unknown) => {
        if (!error) show(withTopic(msg, { payload }));
      });
    };
  }
  if (complete === 'true') return (msg, show) => show(visibleMessage(msg));
  const property = complete === 'false' ? 'payload' : complete;
  return (msg, show) => {
    const value = attempt((): unknown => util.getMessageProperty(visibleMessage(msg), property));
    show(withTopic(msg, { [property]: value }));
  };
}

function attempt<Result>(task: () => Result): Result | undefined {
  try {
    return task();
  } catch {
    return undefined;
  }
}
