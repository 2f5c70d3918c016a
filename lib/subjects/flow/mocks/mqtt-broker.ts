import { EventEmitter } from 'node:events';
import { topicMatches } from '../../../base/mqtt/topic';
import { TopicIndex } from '../../../base/mqtt/topic-index';

export interface Packet {
  topic: string;
  payload: Buffer;
  qos: number;
  retain: boolean;
  properties?: object;
  /** Called when a client is to get it. */
  onHeard?: () => void;
}

interface Subscription {
  qos?: number;
  /** MQTT 5: no local, retain as published, and retain handling. */
  nl?: boolean;
  rap?: boolean;
  rh?: number;
}

/** Who hears a topic. */
interface Audience {
  subscriptions: Subscription[];
  listeners: Listener[];
}
type Listener = (topic: string, payload: Buffer, packet: Packet) => void;

/** The options of MQTT.js that decide what happens when a connection drops. */
export interface ConnectOptions {
  clientId?: string;
  clean?: boolean;
  protocolVersion?: number;
  reconnectPeriod?: number;
  properties?: { sessionExpiryInterval?: number };
  will?: Omit<Packet, 'payload'> & { payload: string | Buffer; properties?: { willDelayInterval?: number } };
}

/** A client's way to its broker. */
export interface Line {
  options: ConnectOptions;
  isDown(): boolean;
}

const MAX_REMEMBERED_TOPICS = 10_000;
/** What Mosquitto keeps for a client that is away. It drops what comes later. */
const MAX_QUEUED = 1000;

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
  /** Node-RED adds a listener just before it subscribes. Each would test every message with a new RegExp. */
  private readonly filterOf = new WeakMap<object, string>();
  private readonly audiences = new Map<string, Audience>();
  private index?: { subscriptions: TopicIndex<Subscription>; listeners: TopicIndex<Listener> };
  private state: 'new' | 'connected' | 'away' | 'ended' = 'new';
  /** What the broker keeps for it while it is away, and until when. */
  private session?: { queue: [packet: Packet, qos: number][]; expires: number };
  /** While it renews the subscriptions of a session that the broker kept. */
  private isResuming = false;
  private retryTimer?: NodeJS.Timeout;
  private willTimer?: NodeJS.Timeout;

  constructor(
    private readonly broker: Broker,
    private readonly onPublish: (packet: Packet) => void,
    /** Called when what this client published is to reach a node, now or as a retained message. */
    private readonly onHeard?: () => void,
    private readonly line: Line = { options: {}, isDown: () => false },
  ) {
    super();
    broker.clients.add(this);
    this.on('removeListener', () => this.forgetAudiences());
    setImmediate(() => this.connect());
  }

  /** Loses the connection with no goodbye, so that the broker publishes the will. */
  drop(): void {
    if (this.state !== 'connected') return;
    const { clean = true, protocolVersion, properties, will } = this.line.options;
    const isV5 = protocolVersion === 5;
    const life = 1000 * (isV5 ? (properties?.sessionExpiryInterval ?? 0) : clean ? 0 : Infinity);
    this.state = 'away';
    this.session = clean || life === 0 ? undefined : { queue: [], expires: Date.now() + life };
    this.emit('close');
    this.retryLater();
    if (!will) return;
    const { willDelayInterval = 0, ...carried } = (isV5 && will.properties) || {};
    const publish = (): void =>
      this.publish(will.topic, will.payload, { ...will, properties: carried }, () => {});
    const delay = Math.min(1000 * willDelayInterval, life);
    if (delay > 0) this.willTimer = setTimeout(publish, delay);
    else publish();
  }

  private retryLater(): void {
    this.retryTimer = setTimeout(() => {
      this.emit('reconnect');
      this.connect();
    }, this.line.options.reconnectPeriod);
  }

  private connect(): void {
    if (this.state === 'ended') return;
    const wasAway = this.state === 'away';
    this.state = this.line.isDown() ? 'away' : 'connected';
    if (this.state === 'away') return this.retryLater();
    clearTimeout(this.willTimer);
    const { clientId } = this.line.options;
    // After a restart, the session is that of an earlier client.
    const holder = [...this.broker.clients].find(
      (other) => other.session && other.line.options.clientId === clientId,
    );
    const kept = holder?.session && holder.session.expires > Date.now() ? holder.session : undefined;
    if (holder && holder !== this) this.broker.clients.delete(holder);
    this.session = undefined;
    this.isResuming = kept !== undefined && holder === this;
    if (wasAway && !this.isResuming) this.subscriptions.clear();
    this.emit('connect', {});
    this.isResuming = false;
    for (const [packet, qos] of kept?.queue ?? []) this.deliver(packet, qos, false);
  }

  subscribe(filter: string, subscription: Subscription): void {
    const isNew = !this.subscriptions.has(filter);
    this.subscriptions.set(filter, subscription);
    const newest = this.listeners('message').at(-1);
    if (newest && !this.filterOf.has(newest)) this.filterOf.set(newest, filter);
    this.forgetAudiences();
    if (this.isResuming && !isNew) return;
    if (subscription.rh === 2 || (subscription.rh === 1 && !isNew) || filter.startsWith('$share/')) return;
    for (const packet of this.broker.retained.values()) {
      if (topicMatches(filter, packet.topic)) this.deliver(packet, subscription.qos ?? 0, true);
    }
  }

  unsubscribe(filter: string): void {
    if (this.state === 'away') return;
    this.subscriptions.delete(filter);
    this.forgetAudiences();
  }

  publish(
    topic: string,
    payload: string | Buffer,
    options: Omit<Packet, 'topic' | 'payload'>,
    done: () => void,
  ): void {
    const packet = { ...options, topic, payload: Buffer.from(payload), onHeard: this.onHeard };
    this.onPublish(packet);
    this.broker.publish(packet, this);
    done();
  }

  end(done?: unknown): void {
    this.state = 'ended';
    clearTimeout(this.retryTimer);
    if (!this.session) this.broker.clients.delete(this);
    if (typeof done === 'function') (done as () => void)();
  }

  /** Delivers one copy however many subscriptions match, as the client hands it to each of them itself. */
  offer(packet: Packet, isOwn: boolean): boolean {
    const matching = this.audienceOf(packet.topic).subscriptions.filter(({ nl }) => !(nl && isOwn));
    if (matching.length === 0) return false;
    const qos = Math.max(...matching.map((subscription) => subscription.qos ?? 0));
    if (this.state === 'connected' || this.state === 'new')
      this.deliver(packet, qos, packet.retain && matching.some(({ rap }) => rap));
    else if (this.session && Math.min(qos, packet.qos) > 0 && this.session.queue.length < MAX_QUEUED)
      this.session.queue.push([packet, qos]);
    return true;
  }

  private deliver(packet: Packet, maximumQos: number, retained: boolean): void {
    packet.onHeard?.();
    const delivered = { ...packet, qos: Math.min(packet.qos, maximumQos), retain: retained };
    setImmediate(() => {
      const payload = Buffer.from(packet.payload);
      for (const listener of this.audienceOf(packet.topic).listeners)
        listener(packet.topic, payload, delivered);
    });
  }

  private forgetAudiences(): void {
    this.audiences.clear();
    this.index = undefined;
  }

  private audienceOf(topic: string): Audience {
    const known = this.audiences.get(topic);
    if (known) return known;
    this.index ??= {
      subscriptions: new TopicIndex([...this.subscriptions]),
      listeners: new TopicIndex(
        this.listeners('message').map((listener) => [
          this.filterOf.get(listener) ?? '#',
          listener as Listener,
        ]),
      ),
    };
    const audience = {
      subscriptions: this.index.subscriptions.matching(topic),
      listeners: this.index.listeners.matching(topic),
    };
    if (this.audiences.size >= MAX_REMEMBERED_TOPICS) this.audiences.clear();
    this.audiences.set(topic, audience);
    return audience;
  }
}
