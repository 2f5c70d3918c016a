import type { Node } from 'node-red';
import { memoizedWeakly } from '../../../base/structures/memo';
import type { FlowNode } from '../model/flow-node';
import { fileId, type Message } from '../runtime/internals';
import { toBytes } from './bytes';
import { reportingCreation, type Mock, type MockRun } from './mock';
import { Brokers, Client, type ConnectOptions, type Packet } from './mqtt-broker';
import { Outages } from './outages';

const SUPPLIED_BROKER = { id: 'shakedown-broker', type: 'mqtt-broker', broker: 'broker' };
const withSuppliedBroker = memoizedWeakly((node: FlowNode): FlowNode => ({
  ...node,
  broker: SUPPLIED_BROKER.id,
}));
const withoutTls = memoizedWeakly((node: FlowNode): FlowNode => ({ ...node, tls: '' }));

/** The run's broker configuration nodes. Each is known by the options object that it connects with. */
class Connections extends Array<Connection> {}

type Connection = Node & {
  options?: object;
  users?: Record<string, Node>;
  client?: Client;
  autoConnect?: boolean;
};

/** Node-RED's own MQTT nodes on a broker in memory, so that their conversions and actions are the real ones. */
export const mqttMock: Mock = {
  types: ['mqtt in', 'mqtt out', 'mqtt-broker'],
  sources: ['mqtt in'],
  replacement: 'a broker in memory',

  /** An export often leaves its broker behind. */
  prepare(flow) {
    const brokers = new Set(flow.filter(({ type }) => type === 'mqtt-broker').map(({ id }) => id));
    const lacksBroker = ({ type, broker }: FlowNode): boolean =>
      (type === 'mqtt in' || type === 'mqtt out') &&
      !brokers.has(String(broker)) &&
      !String(broker).startsWith('$');
    const prepared = flow.map((node) => {
      if (node.type === 'mqtt-broker') return withoutTls(node);
      return lacksBroker(node) ? withSuppliedBroker(node) : node;
    });
    return flow.some(lacksBroker) ? [...prepared, SUPPLIED_BROKER] : prepared;
  },

  register({ nodeRed, run }) {
    let sending: { node: Node; payload: unknown } | undefined;

    const api = reportingCreation(nodeRed.api, (node) => {
      if (node.type === 'mqtt-broker') {
        run().shared(Connections).push(node);
        run()
          .shared(Outages)
          .watch(
            node,
            () => usersOf(node),
            () => (node as Connection).client?.drop(),
          );
      } else dropRepeatedStatus(node);
      if (node.type !== 'mqtt out') return;
      const receive = node.receive.bind(node);
      // The node turns the payload into text before the client sees it, and the trace wants it as the flow gave it.
      node.receive = (msg) => {
        sending = { node, payload: msg?.payload };
        receive(msg);
        sending = undefined;
      };
    });

    const connect = (address: string, options: ConnectOptions): Client => {
      const connection = run()
        .shared(Connections)
        .find((node) => node.options === options) as Connection;
      // Status nodes start too late to hear of the first attempt, and the real node tells them again after 1 ms.
      if (connection.autoConnect && !connection.client) setImmediate(() => client.emit('reconnect'));
      const client = new Client(
        run().shared(Brokers).at(address),
        (packet) => {
          // Without a sending node, this is the connection's birth message or will.
          const given = sending ?? { node: connection, payload: packet.payload.toString() };
          run().slice?.published(packet.topic);
          run().output(given.node, publication(packet, given.payload));
        },
        () => run().footprint.entangle(),
        {
          options,
          isDown: () =>
            run()
              .shared(Outages)
              .isDown(() => usersOf(connection)),
        },
      );
      return client;
    };

    const modules = {
      mqtt: { connect },
      'is-utf8': 'real',
      url: 'real',
      'https-proxy-agent': {},
      './lib/proxyHelper': { getProxyForUrl: () => '' },
    } as const;
    nodeRed.loadCoreNodes('network/10-mqtt.js', modules, api);
  },
};

const usersOf = (connection: Connection): string[] =>
  [connection, ...Object.values(connection.users ?? {})].map(fileId);

/** The real node repeats its status 1 ms after the start. A real connection is not made by then, and ours is. */
function dropRepeatedStatus(node: Node): void {
  const [status, start] = [node.status.bind(node), Date.now()];
  let shown: unknown;
  node.status = (next) => {
    const text = typeof next === 'object' ? next.text : next;
    if (text !== shown || Date.now() !== start + 1) status(next);
    shown = text;
  };
}

/** What a publish puts in the trace. `payload` is as the flow gave it. */
export function publication({ topic, qos, retain, properties }: Packet, payload: unknown): Message {
  return { topic, payload, qos: qos || undefined, retain: retain || undefined, ...properties };
}

/** Publishes a scenario's message, and says whether anyone was subscribed. */
export function publishFromScenario(
  run: MockRun,
  { topic, payload, qos, retain, ...properties }: Message,
): boolean {
  const packet: Packet = {
    topic: String(topic),
    payload: toBytes(payload),
    qos: Number(qos ?? 0),
    retain: retain === true,
    properties,
  };
  // A client that has never connected has no subscriptions yet.
  const isCutOff = (connection: Connection): boolean => run.shared(Outages).isDown(() => usersOf(connection));
  return run.shared(Brokers).publish(packet) || run.shared(Connections).some(isCutOff);
}
