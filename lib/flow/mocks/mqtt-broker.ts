import { EventEmitter } from 'node:events';
import { topicMatches } from '../../events/topic';

export interface Packet {
  topic: string;
  payload: Buffer;
  qos: number;
  retain: boolean;
  properties?: object;
}

interface Subscription {
  qos?: number;
  /** MQTT 5: no local, retain as published, and retain handling. */
  nl?: boolean;
  rap?: boolean;
  rh?: number;
}

/** The brokers of one run, by address. They are kept apart, or a flow that bridges two would feed itself. */
export class Brokers {
  private readonly byAddress = new Map<string, Broker>();
  /** What the scenario has retained, for a broker that the flow connects to later. */
  private readonly retained = new Map<string, Packet>();

  at(address: string): Broker {
    const key = address.replace(/^\w+:\/\//, '').replace('localhost', '127.0.0.1');
    const broker = this.byAddress.get(key) ?? new Broker(new Map(this.retained));
    this.byAddress.set(key, broker);
    return broker;
  }

  /** Publishes on every broker, and says whether anyone was subscribed. */
  publish(packet: Packet): boolean {
    retain(this.retained, packet);
    return [...this.byAddress.values()].map((broker) => broker.publish(packet)).includes(true);
  }
}

class Broker {
  readonly clients = new Set<Client>();

  constructor(readonly retained: Map<string, Packet>) {}

  publish(packet: Packet, sender?: Client): boolean {
    retain(this.retained, packet);
    return [...this.clients].map((client) => client.offer(packet, client === sender)).includes(true);
  }
}

function retain(retained: Map<string, Packet>, packet: Packet): void {
  if (!packet.retain) return;
  if (packet.payload.length === 0) retained.delete(packet.topic);
  else retained.set(packet.topic, packet);
}

/** As much of an MQTT.js client as Node-RED's nodes use. */
export class Client extends EventEmitter {
  private readonly subscriptions = new Map<string, Subscription>();

  constructor(
    private readonly broker: Broker,
    private readonly onPublish: (packet: Packet) => void,
  ) {
    super();
    broker.clients.add(this);
    setImmediate(() => this.emit('connect', {}));
  }

  subscribe(filter: string, subscription: Subscription): void {
    const isNew = !this.subscriptions.has(filter);
    this.subscriptions.set(filter, subscription);
    if (subscription.rh === 2 || (subscription.rh === 1 && !isNew) || filter.startsWith('$share/')) return;
    for (const packet of this.broker.retained.values()) {
      if (topicMatches(filter, packet.topic)) this.deliver(packet, subscription.qos ?? 0, true);
    }
  }

  unsubscribe(filter: string): void {
    this.subscriptions.delete(filter);
  }

  publish(
    topic: string,
    payload: string | Buffer,
    options: Omit<Packet, 'topic' | 'payload'>,
    done: () => void,
  ): void {
    const packet = { ...options, topic, payload: Buffer.from(payload) };
    this.onPublish(packet);
    this.broker.publish(packet, this);
    done();
  }

  end(done?: unknown): void {
    this.broker.clients.delete(this);
    if (typeof done === 'function') (done as () => void)();
  }

  /** Delivers one copy however many subscriptions match, as the client hands it to each of them itself. */
  offer(packet: Packet, isOwn: boolean): boolean {
    const matching = [...this.subscriptions]
      .filter(
        ([filter, { nl }]) =>
          !(nl && isOwn) && topicMatches(filter.replace(/^\$share\/[^/]+\//, ''), packet.topic),
      )
      .map(([, subscription]) => subscription);
    if (matching.length === 0) return false;
    const qos = Math.max(...matching.map((subscription) => subscription.qos ?? 0));
    this.deliver(packet, qos, packet.retain && matching.some(({ rap }) => rap));
    return true;
  }

  private deliver(packet: Packet, maximumQos: number, retained: boolean): void {
    const delivered = { ...packet, qos: Math.min(packet.qos, maximumQos), retain: retained };
    setImmediate(() => this.emit('message', packet.topic, Buffer.from(packet.payload), delivered));
  }
}
