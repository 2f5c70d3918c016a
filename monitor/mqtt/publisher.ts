import type { MqttClient } from 'mqtt';
import { jsonAsWritten } from '../../lib/base/input/long-integer';
import type { Service } from '../service';

const MOST_IN_FLIGHT = 20;

/** Publishes each violation, in order. Those that wait for the broker are among the ones that the service keeps. */
export class Publisher {
  private client?: MqttClient;
  /** The id of the last violation that the broker has confirmed, and of the last that was sent to it. */
  private confirmed: number;
  private sent = 0;
  private inFlight = 0;

  constructor(
    private readonly service: Service,
    private readonly topic: string,
  ) {
    this.confirmed = service.state.lastId;
    service.observe({ violation: () => this.send() });
  }

  /** With no client while the broker is away. */
  use(client?: MqttClient): void {
    [this.client, this.sent, this.inFlight] = [client, this.confirmed, 0];
    this.send();
  }

  get isBusy(): boolean {
    return this.inFlight > 0;
  }

  private send(): void {
    const { client } = this;
    while (client && this.inFlight < MOST_IN_FLIGHT) {
      const violation = this.service.state.kept.next(this.sent);
      if (!violation) return;
      this.sent = violation.id;
      this.inFlight += 1;
      client.publish(this.topic, jsonAsWritten(violation), { qos: 1 }, (error) => {
        if (error || client !== this.client) return;
        this.confirmed = Math.max(this.confirmed, violation.id);
        this.inFlight -= 1;
        this.send();
      });
    }
  }
}
