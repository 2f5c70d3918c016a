// Work that Node-RED does at each deploy and that changes no result. It was a fifth of a short run.
import { copyJson, type Json } from '../../../base/input/json';
import { memoized } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import type { DormantNodes } from './dormant-nodes';
import type { FlowUtilModule, LiveFlow, UtilModule } from './internals';

export interface Deployment {
  flow: FlowNode[];
  /** Whether code of the user's packages is loaded, which may look into the runtime and hold real things. */
  hasPackages: boolean;
  /** Whether the flow is stopping for good. */
  isDiscarded: boolean;
}

/** As they close, these only clear timers and send what nobody is left to see. */
const KEEP_NOTHING = new Set(['function', 'delay', 'trigger', 'join', 'split', 'batch', 'sort']);

/** The user's own code for closing still runs, as it may never end. A schedule is kept by a module, which outlives the run. */
const needsClosing = ({ type, _closeCallbacks, fin }: LiveFlow['activeNodes'][string]): boolean =>
  type === 'inject' ||
  !_closeCallbacks ||
  Boolean(fin) ||
  _closeCallbacks.length > (KEEP_NOTHING.has(type) ? 1 : 0);

/** In the order of the file, which is not that in which they woke. */
function nodesToClose({ flow, activeNodes }: LiveFlow, isDiscarded: boolean): LiveFlow['activeNodes'] {
  const nodes = Object.entries(activeNodes).filter(([, node]) => !isDiscarded || needsClosing(node));
  if (isDiscarded) return Object.fromEntries(nodes);
  const positions = new Map(Object.keys(flow.nodes ?? {}).map((id, position) => [id, position]));
  return Object.fromEntries(
    nodes.sort(([one], [other]) => (positions.get(one) ?? -1) - (positions.get(other) ?? -1)),
  );
}

const copyOf = (node: FlowNode): FlowNode => copyJson(node as Json) as FlowNode;

const nothing = (): void => {};

/** `load` requires a file of `@node-red/runtime/lib`. */
export function takeShortcuts(
  load: (file: string) => unknown,
  util: UtilModule,
  deployment: Deployment,
  dormant: DormantNodes,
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
  i18n._ = (...args) => {
    // These two are only for the debug log.
    if (/^node-red:inject\.(repeat|crontab)$/.test(String(args[0]))) return '';
    return isText(args[0]) && args.length < 3 && Object.values(args[1] ?? {}).every(isText)
      ? texts(JSON.stringify(args.filter(Boolean)))
      : lookUp(...args);
  };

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
  const flowUtil = load('./flows/util') as FlowUtilModule;
  const { parseConfig } = flowUtil;
  flowUtil.parseConfig = (flow) =>
    deployment.hasPackages ? parseConfig(flow) : dormant.parse(deployment.flow, copyOf, parseConfig);

  // Closing a node takes a timer and several promises.
  const { stop } = Flow.prototype;
  Flow.prototype.stop = function (...how) {
    if (!deployment.hasPackages) this.activeNodes = nodesToClose(this, deployment.isDiscarded);
    return stop.apply(this, how);
  };
}
