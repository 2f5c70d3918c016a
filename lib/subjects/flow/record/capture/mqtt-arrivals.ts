// A test sees an MQTT message once. Live, each subscribed node gets it, and the flow's own come back from the broker.
import { clip } from '../../../../base/text/clip';
import { isJsonObject, parseExactJson, type Json, type JsonObject } from '../../../../base/input/json';

const ECHO_MS = 10_000;
const MOST_ECHOES = 10_000;
const KEY_LENGTH = 300;

/** One message, and the channels of the nodes that got it. */
export interface Arrival {
  data: JsonObject;
  channels: string[];
  tab: string;
}

/** The other meanings of a payload: a scenario may give `{"a": 1}` or `1` where a node gives their text, or the reverse. */
export function otherReadings(payload: Json | undefined): Json[] {
  if (typeof payload === 'number' || typeof payload === 'boolean') return [String(payload)];
  if (typeof payload !== 'string' || !/^\s*([-\d[{]|true|false)/.test(payload)) return [];
  try {
    return [parseExactJson(payload, 'payload')];
  } catch {
    return [];
  }
}

function keyOf(broker: string, { topic, payload }: JsonObject): string {
  const bytes = isJsonObject(payload) ? payload.$buffer : undefined;
  const text = typeof bytes === 'string' ? Buffer.from(bytes, 'base64').toString() : payload;
  const value = typeof text === 'string' ? (otherReadings(text)[0] ?? text) : text;
  return clip(JSON.stringify([broker, topic, value]), KEY_LENGTH + broker.length + String(topic).length);
}

export class MqttArrivals {
  /** The times until which the flow's own messages may come back, the oldest message first. */
  private readonly echoes = new Map<string, number[]>();
  private open?: Arrival & { key: string };

  constructor(private readonly onArrival: (arrival: Arrival) => void) {}

  published(broker: string, data: JsonObject): void {
    const [key, now] = [keyOf(broker, data), performance.now()];
    const times = this.echoes.get(key) ?? [];
    while ((times[0] ?? now) < now) times.shift();
    times.push(now + ECHO_MS);
    this.echoes.delete(key);
    this.echoes.set(key, times);
    if (this.echoes.size > MOST_ECHOES) this.echoes.delete(this.echoes.keys().next().value as string);
  }

  /** The client hands a message to all its nodes in one go. */
  arrived(broker: string, data: JsonObject, channel: string, tab: string): void {
    const key = keyOf(broker, data);
    if (this.open?.key === key && !this.open.channels.includes(channel))
      return void this.open.channels.push(channel);
    this.flush();
    this.open = { key, data, channels: [channel], tab };
    queueMicrotask(() => this.flush());
  }

  flush(): void {
    const { open } = this;
    this.open = undefined;
    if (open && !this.isEcho(open.key)) this.onArrival(open);
  }

  private isEcho(key: string): boolean {
    const times = this.echoes.get(key) ?? [];
    const now = performance.now();
    while ((times[0] ?? now) < now) times.shift();
    return times.shift() !== undefined;
  }
}
