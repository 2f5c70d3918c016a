import type { EventEmitter } from 'node:events';
import { TRACED_WHEN_COMPLETE, traceData } from '../../mocks/core/shapes';
import { debugSelector } from '../../mocks/debug';
import { kindOf, traceLine } from '../../mocks/families/table';
import { visibleMessage } from '../../mocks/mock';
import { publication } from '../../mocks/mqtt';
import type { Packet } from '../../mocks/mqtt-broker';
import type { Message } from '../../runtime/internals';
import { callerOf, LEAVES_TAB } from '../../model/select-tab';
import { isContributed, isCoreTraced } from '../roles';
import type { LiveTab, Watched } from '../tab';

/** Gets the `data` of a trace line, at once or in a moment. Undefined: the node did nothing. */
export type Trace = (data: unknown) => void;

/** Says what a message to the node adds to the trace. What it returns is to be called when the node has had it. */
export type Tracer = (msg: Message, trace: Trace) => (() => void) | undefined;

/** Each case calls the function that the node's mock calls. */
export function tracerFor(
  { RED, nodes, plan: { pack } }: LiveTab,
  { live, config }: Watched,
): Tracer | undefined {
  const { util } = RED;
  const atOnce =
    (shape: (msg: Message) => unknown): Tracer =>
    (msg, trace) =>
      void trace(unlessItThrows(() => shape(msg)));

  const returnsWithinTab = (msg: Message): boolean =>
    config.mode === 'return' && nodes.has(callerOf(msg) ?? '');
  if (config[LEAVES_TAB]) return atOnce((msg) => (returnsWithinTab(msg) ? undefined : visibleMessage(msg)));
  if (config.type === 'mqtt out') return (msg, trace) => overhearPublish(live, msg.payload, trace);
  if (config.type === 'debug') {
    const select = debugSelector(RED, live, config);
    return (msg, trace) => void select(config.targetType === 'jsonata' ? util.cloneMessage(msg) : msg, trace);
  }
  if (isCoreTraced(config.type) && !TRACED_WHEN_COMPLETE.includes(config.type)) {
    const { wholemsg } = linkedSocket(config.server || config.client);
    return atOnce((msg) => traceData({ wholemsg, ...config }, msg));
  }
  const own = pack.traced?.[config.type];
  if (own) return atOnce((msg) => own(util, config, msg));
  if (!isContributed(config, pack)) return undefined;
  kindOf(config.type)?.prepareTrace?.({ util, node: live });
  return (msg, trace) =>
    void traceLine(config, util.cloneMessage(msg), { util, node: live }).then(trace, () => trace(undefined));

  function linkedSocket(id: unknown): { wholemsg?: string } {
    const linked = RED.nodes.getNode(String(id)) as { wholemsg?: boolean } | null;
    return { wholemsg: String(linked?.wholemsg) };
  }
}

/** The node works out the topic, QoS and properties, and its client announces the packet before the node returns. */
function overhearPublish(node: object, payload: unknown, trace: Trace): () => void {
  const client = (node as { brokerConn?: { client?: EventEmitter } }).brokerConn?.client;
  const listener = (packet: Packet & { cmd: string }): void => {
    if (packet.cmd === 'publish') trace(publication(packet, payload));
  };
  client?.on('packetsend', listener);
  return () => client?.off('packetsend', listener);
}

/** A message that the node itself will fail on has no trace line. */
function unlessItThrows(shape: () => unknown): unknown {
  try {
    return shape();
  } catch {
    return undefined;
  }
}
