import type { FlowNode } from '../../../model/flow-node';
import type { Message } from '../../../runtime/internals';
import { Brokers, Client } from '../../mqtt-broker';
import type { Mocked } from '../behaviour';

/** The editor saves a device's model, or a group's size, after its name. */
export function deviceOf({ device_id, friendly_name }: FlowNode, { topic }: Message = {}): string {
  if (!device_id || device_id === 'msg.topic') return String(topic || '');
  return String(friendly_name || device_id).replace(/ \([^()]*\)$/, '');
}

class Networks extends Map<unknown, Network> {}

/** One zigbee2mqtt server's devices, as they report on the broker in memory. */
export class Network {
  readonly states = new Map<string, unknown>();
  /** Each node that uses the network, and what it does with a report. */
  private readonly users = new Map<Mocked, ((device: string) => void) | undefined>();
  private readonly base: string;
  private readonly client: Client;

  private constructor({ linked, run }: Mocked) {
    const { host = 'localhost', mqtt_port, base_topic } = linked('server');
    this.base = `${String(base_topic || 'zigbee2mqtt')}/`;
    const broker = run.shared(Brokers).at(`${String(host)}:${String(mqtt_port || 1883)}`);
    this.client = new Client(broker, ({ topic }) => run.slice?.published(topic));
    this.client.on('message', (topic: string, bytes: Buffer) => {
      const device = this.nameIn(topic);
      if (!/^bridge\/|\/(set|availability)$/.test(device)) this.report(device, stateIn(bytes.toString()));
    });
    this.client.subscribe(`${this.base}#`, {});
    // Narrowing knows only Node-RED's own MQTT nodes as users of a broker.
    run.footprint.entangle();
  }

  static join(mocked: Mocked, onReport?: (device: string) => void): Network {
    const { config, node, run } = mocked;
    const networks = run.shared(Networks);
    const network = networks.get(config.server) ?? new Network(mocked);
    networks.set(config.server, network);
    network.users.set(mocked, onReport);
    node.on('close', () => {
      network.users.delete(mocked);
      if (network.users.size > 0) return;
      network.client.end();
      networks.delete(config.server);
    });
    return network;
  }

  topicOf(device: string): string {
    return this.base + device;
  }

  /** A message may name a device by its name, its topic or its address. */
  nameIn(key: string): string {
    for (const { config } of this.users.keys()) if (config.device_id === key) return deviceOf(config);
    return key.startsWith(this.base) ? key.slice(this.base.length) : key;
  }

  report(device: string, state: unknown): void {
    this.states.set(device, state);
    for (const onReport of this.users.values()) onReport?.(device);
  }

  command(device: string, payload: unknown): void {
    this.client.publish(
      `${this.topicOf(device)}/set`,
      JSON.stringify(payload),
      { qos: 0, retain: false },
      () => {},
    );
  }
}

function stateIn(text: string): unknown {
  try {
    return { ...(JSON.parse(text) as object) };
  } catch {
    return text;
  }
}
