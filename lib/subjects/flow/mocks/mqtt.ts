import type { Node } from 'node-red';
import type { FlowNode } from '../model/flow-node';
import type { Message } from '../runtime/internals';
import { toBytes } from './bytes';
import { reportingCreation, type Mock, type MockRun } from './mock';
import { Brokers, Client, type Packet } from './mqtt-broker';

const SUPPLIED_BROKER = { id: 'shakedown-broker', type: 'mqtt-broker', broker: 'broker' };

/** The run's broker configuration nodes. Each is known by the options object that it connects with. */
class Connections extends Array<Node & { options?: object }> {}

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
      if (node.type === 'mqtt-broker') return { ...node, tls: '' };
      return lacksBroker(node) ? { ...node, broker: SUPPLIED_BROKER.id } : node;
    });
    return flow.some(lacksBroker) ? [...prepared, SUPPLIED_BROKER] : prepared;
  },

  register({ nodeRed, run }) {
    let sending: { node: Node; payload: unknown } | undefined;

    const api = reportingCreation(nodeRed.api, (node) => {
      if (node.type === 'mqtt-broker') run().shared(Connections).push(node);
      if (node.type !== 'mqtt out') return;
      const receive = node.receive.bind(node);
      // The node turns the payload into text before the client sees it, and the trace wants it as the flow gave it.
      node.receive = (msg) => {
        sending = { node, payload: msg?.payload };
        receive(msg);
        sending = undefined;
      };
    });

    const connect = (address: string, options: object): Client => {
      const connection = run()
        .shared(Connections)
        .find((node) => node.options === options) as Node;
      return new Client(
        run().shared(Brokers).at(address),
        (packet) => {
          // Without a sending node, this is the connection's birth message.
          const given = sending ?? { node: connection, payload: packet.payload.toString() };
          run().slice?.published(packet.topic);
          run().output(given.node, publication(packet, given.payload));
        },
        () => run().footprint.entangle(),
      );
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
  return run.shared(Brokers).publish(packet);
}
