// Work that Node-RED does at each deploy and that changes no result. It was a fifth of a short run.
import { copyJson, type Json } from '../../../base/input/json';
import { memoized } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import type { UtilModule } from './internals';

interface LiveFlow {
  activeNodes: Record<string, { type: string; _closeCallbacks?: unknown[]; fin?: string }>;
  stop(...how: unknown[]): Promise<unknown>;
}

export interface Deployment {
  flow: FlowNode[];
  /** Whether code of the user's packages is loaded, which may look into the runtime and hold real things. */
  hasPackages: boolean;
  /** Whether the flow is stopping for good. */
  isDiscarded: boolean;
}

/** As they close, these only clear timers and send what nobody is left to see. */
const KEEP_NOTHING = new Set(['function', 'inject', 'delay', 'trigger', 'join', 'split', 'batch', 'sort']);

/** The user's own code for closing still runs, as it may never end. */
const needsClosing = ({ type, _closeCallbacks, fin }: LiveFlow['activeNodes'][string]): boolean =>
  !_closeCallbacks || Boolean(fin) || _closeCallbacks.length > (KEEP_NOTHING.has(type) ? 1 : 0);

const nothing = (): void => {};

/** `load` requires a file of `@node-red/runtime/lib`. */
export function takeShortcuts(
  load: (file: string) => unknown,
  util: UtilModule,
  deployment: Deployment,
): void {
  const { Flow } = load('./flows/Flow') as { Flow: { prototype: LiveFlow } };
  const Node = load('./nodes/Node') as { prototype: object };

  // The log drops these levels, after each has made an error for its stack.
  for (const logger of [Node.prototype, Flow.prototype, util.log])
    Object.assign(logger, { debug: nothing, trace: nothing });
  Object.assign(Node.prototype, { log: nothing });
  Object.assign(util.log, { info: nothing });
  const translate = util.log._.bind(util.log);
  util.log._ = (key, values) =>
    /^nodes\.(flows\.(start|stopp)(ing|ed)-flows|credentials\.unencrypted)$/.test(key)
      ? key
      : translate(key, values);

  // Nodes look up the same few texts in every run.
  const { i18n } = util;
  const lookUp = i18n._.bind(i18n);
  const texts = memoized((args: string) => lookUp(...(JSON.parse(args) as unknown[])), 1000);
  const isText = (value: unknown): boolean => typeof value === 'string';
  i18n._ = (...args) =>
    isText(args[0]) && args.length < 3 && Object.values(args[1] ?? {}).every(isText)
      ? texts(JSON.stringify(args.filter(Boolean)))
      : lookUp(...args);

  // These pass each event on to editors.
  for (const event of ['runtime-event', 'node-status']) util.events.removeAllListeners(event);

  // It would hash the flow for a revision.
  Object.assign(load('./storage') as object, {
    getFlows: async () => ({
      flows: deployment.hasPackages ? deployment.flow : [],
      credentials: {},
      rev: '',
    }),
  });

  // It would copy the flow three times, to keep one for editors and one to compare with the next.
  const flowUtil = load('./flows/util') as { parseConfig(flow: FlowNode[]): unknown };
  const { parseConfig } = flowUtil;
  flowUtil.parseConfig = (flow) =>
    parseConfig(deployment.hasPackages ? flow : (copyJson(deployment.flow as Json) as FlowNode[]));

  // Closing a node takes a timer and several promises.
  const { stop } = Flow.prototype;
  Flow.prototype.stop = function (...how) {
    if (deployment.isDiscarded && !deployment.hasPackages) {
      const nodes = Object.entries(this.activeNodes);
      this.activeNodes = Object.fromEntries(nodes.filter(([, node]) => needsClosing(node)));
    }
    return stop.apply(this, how);
  };
}
