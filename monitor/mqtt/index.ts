// The monitor as a client of an MQTT broker. docs/reference/monitor.md says what happens in an outage.
import { randomUUID } from 'node:crypto';
import { hostname } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { connect, type IClientOptions, type IPublishPacket, type MqttClient } from 'mqtt';
import { InputError, messageOf } from '../../lib/base/input/input-error';
import { digest } from '../../lib/base/structures/digests';
import type { Log } from '../log';
import type { Service } from '../service';
import { listenerFor, readingsOf, withoutOverlaps, type Listener } from './listeners';
import { Publisher } from './publisher';
import type { BrokerAddress, MqttSettings } from '../broker-settings';

const RETRY_MS = 500;
const CONNECT_MS = 5000;
const KEEPALIVE_SECONDS = 10;
const CLOSE_MS = 2000;
const LONGEST_BACKLOG_MS = 5000;
/** No one subscribes to this, so leaving it only costs a round trip. */
const NO_TOPIC = 'shakedown/none';
/** Causes that waiting does not mend: a refused login or subscription, and a certificate that is not trusted. */
const LASTING =
  /refused: (bad user|not auth|identifier)|subscribe error|certificate(?! is not yet valid)|PEM|asn1/i;

export interface BrokerParts {
  service: Service;
  settings: MqttSettings;
  address: BrokerAddress;
  /** The folder of the service's data. */
  data?: string;
  log: Log;
  warn(warning: string): void;
}

export class BrokerLink {
  private readonly listeners: Listener[];
  private readonly filters: string[];
  private readonly publisher?: Publisher;
  private readonly options: IClientOptions;
  /** Whether the broker is to hold messages while the monitor is not running. */
  private readonly isLasting: boolean;
  private readonly stopping = new AbortController();
  private client?: MqttClient;
  /** While the broker sends what it held for us: how many messages have come since it was last asked. */
  private backlog?: number;
  private failure?: string;

  constructor(private readonly parts: BrokerParts) {
    const { service, settings, address, data, warn } = parts;
    const { sessions } = service.state;
    this.listeners = service.names.map((name) =>
      listenerFor(name, sessions.specificationOf(name), settings.topics, warn),
    );
    this.filters = withoutOverlaps(this.listeners.flatMap(({ filters }) => filters));
    if (this.filters.length === 0 && settings.publish === undefined)
      throw new InputError('no rule names a topic, so there is nothing to subscribe to; give --mqtt-topic');
    if (settings.publish !== undefined) this.publisher = new Publisher(service, settings.publish);
    this.isLasting = data !== undefined;
    const identity = data === undefined ? randomUUID() : `${hostname()} ${path.resolve(data)}`;
    this.options = {
      ...address.options,
      clientId: settings.clientId ?? `shakedown-${digest(identity)}`,
      keepalive: KEEPALIVE_SECONDS,
      connectTimeout: CONNECT_MS,
      reconnectPeriod: 0,
      resubscribe: false,
    };
  }

  /** Resolves when it has subscribed, or has found that it must try again. Throws if that would be in vain. */
  async start(): Promise<void> {
    const { service, address } = this.parts;
    service.pause(`not yet connected to ${address.url}`);
    let ended: Promise<string> = Promise.resolve('');
    const cause = await new Promise<string | undefined>((resolve) => {
      ended = this.attend(() => resolve(undefined));
      void ended.then(resolve);
    });
    if (cause !== undefined && LASTING.test(cause)) {
      const advice = /certificate/i.test(cause) ? '; for your own authority, give --mqtt-ca' : '';
      throw new InputError(`cannot use the broker at ${address.url}: ${cause}${advice}`);
    }
    void this.reconnectAfter(ended);
  }

  async close(): Promise<void> {
    this.stopping.abort();
    const until = performance.now() + CLOSE_MS;
    while (this.publisher?.isBusy && performance.now() < until) await sleep(10);
    const { client } = this;
    if (!client?.connected) return void client?.end(true);
    await this.leave(client);
    // A clean start tells the broker to forget us, or it would hold messages for good.
    if (!this.isLasting) await this.leave(connect(this.parts.address.url, { ...this.options, clean: true }));
  }

  private leave(client: MqttClient): Promise<void> {
    return new Promise((resolve) => {
      const timer = setTimeout(() => client.stream.destroy(), CLOSE_MS);
      client.on('error', () => undefined).once('close', () => resolve(clearTimeout(timer)));
      if (client.connected) client.end();
      else client.once('connect', () => client.end());
    });
  }

  private async reconnectAfter(first: Promise<string>): Promise<void> {
    const { service, address, log } = this.parts;
    const { signal } = this.stopping;
    for (let ended = first; ; ended = this.attend()) {
      const cause = await ended;
      if (signal.aborted) return;
      const problem = `no connection to the broker at ${address.url}: ${cause}`;
      if (cause !== this.failure) log('error', 'broker-lost', `${problem}; deadlines wait until it is back`);
      this.failure = cause;
      service.pause(problem);
      // While nothing can be stored, the messages are better left with the broker.
      do await sleep(RETRY_MS, undefined, { signal }).catch(() => undefined);
      while (service.store?.failure !== undefined && !signal.aborted);
      if (signal.aborted) return;
    }
  }

  /** One connection, from its start to its end. Gives the cause of that. */
  private attend(onSubscribed?: () => void): Promise<string> {
    const { service, address, log } = this.parts;
    return new Promise<string>((resolve) => {
      const client = (this.client = connect(address.url, { ...this.options, clean: false }));
      let isOver = false;
      const end = (cause: unknown): void => {
        if (isOver) return;
        isOver = true;
        this.publisher?.use(undefined);
        client.end(true);
        resolve(messageOf(cause) || String((cause as NodeJS.ErrnoException).code));
      };
      const guarded = (task: () => void): void => {
        try {
          if (!isOver) task();
        } catch (error) {
          end(error);
        }
      };
      client.on('error', end).on('close', () => end('the connection was closed'));
      // Held messages can come before the event "connect".
      client.on('packetreceive', (packet) => {
        if (packet.cmd !== 'connack' || packet.returnCode) return;
        this.backlog = packet.sessionPresent ? 0 : undefined;
        guarded(() => service.goOn(this.failure !== undefined));
      });
      // A message is confirmed only once it is stored.
      client.handleMessage = (packet, done) =>
        guarded(() => {
          this.take(packet);
          done();
        });
      client.on('connect', () => {
        this.subscribe(client).then(() => {
          const heard = this.filters.length > 0 ? `, and subscribed to ${this.filters.join(', ')}` : '';
          log('info', 'broker-connected', `Connected to the broker at ${address.url}${heard}`);
          this.failure = undefined;
          if (!isOver) this.publisher?.use(client);
          onSubscribed?.();
        }, end);
      });
    }).catch(messageOf);
  }

  private async subscribe(client: MqttClient): Promise<void> {
    const until = performance.now() + LONGEST_BACKLOG_MS;
    if (this.filters.length > 0) await client.subscribeAsync(this.filters, { qos: 1 });
    // The backlog is over when a round trip brings none of it.
    while (this.backlog && performance.now() < until) {
      this.backlog = 0;
      await client.unsubscribeAsync(NO_TOPIC);
    }
    this.backlog = undefined;
  }

  private take({ topic, payload, retain }: IPublishPacket): void {
    const { service, settings, log } = this.parts;
    if (topic === settings.publish) return;
    if (this.backlog !== undefined) this.backlog += 1;
    const old = retain ? 'retained' : this.backlog === undefined ? undefined : 'held';
    const payloads = readingsOf(Buffer.from(payload));
    for (const { name, eventOf, wantsRetained } of this.listeners) {
      const event = eventOf(topic, payloads);
      if (event === undefined || (retain && !wantsRetained(event))) continue;
      try {
        service.check({ specification: name }, { events: [event], old });
      } catch (error) {
        if (!(error instanceof InputError)) throw error;
        log(
          'warn',
          'message-skipped',
          `skipped a message on ${topic}: ${error.reason.replace('event 0: ', '')}`,
        );
      }
    }
  }
}
