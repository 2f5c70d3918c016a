import { gaussian } from '../random/gaussian';
import type { Random } from '../random/seeded';

/** What can go wrong with a stream of messages. Shares are from 0 to 1. */
export interface ChannelFault {
  drop?: number;
  duplicate?: number;
  /** The share of messages that wait until the next one has passed. */
  reorder?: number;
  /** The least and the most milliseconds. */
  delay?: [number, number];
  /** Holds the value given, or else the first one that passes. */
  stuck?: { value?: unknown };
  /** The standard deviation of normal noise on the value. */
  noise?: number;
}

/** How to handle the kind of message that a channel carries. */
export interface Carrier<Message> {
  copy(message: Message): Message;
  read(message: Message): unknown;
  write(message: Message, value: unknown): void;
}

/** Applies one fault to the messages of one channel. It delays by `setTimeout`, which a run has made virtual. */
export class FaultyChannel<Message> {
  private held?: () => void;
  private frozen?: Message;

  constructor(
    private readonly fault: ChannelFault,
    private readonly carrier: Carrier<Message>,
    private readonly random: Random,
  ) {}

  pass(original: Message, deliver: (message: Message) => void): void {
    if (this.happens(this.fault.drop)) return;
    const message = this.distort(this.carrier.copy(original));
    const copies = this.happens(this.fault.duplicate) ? [message, this.carrier.copy(message)] : [message];
    const send = (): void => copies.forEach((copy) => this.afterDelay(() => deliver(copy)));
    if (!this.held && this.happens(this.fault.reorder)) {
      this.held = send;
    } else {
      send();
      this.release();
    }
  }

  /** Lets go of a message that waits for a successor. */
  release(): void {
    const { held } = this;
    this.held = undefined;
    held?.();
  }

  private happens(share = 0): boolean {
    return share > 0 && this.random() < share;
  }

  private afterDelay(send: () => void): void {
    const [least, most] = this.fault.delay ?? [0, 0];
    const delay = most === least ? least : Math.round(least + this.random() * (most - least));
    if (delay > 0) setTimeout(send, delay);
    else send();
  }

  private distort(message: Message): Message {
    const { carrier } = this;
    const { stuck, noise } = this.fault;
    if (stuck) {
      if (!this.frozen) {
        this.frozen = carrier.copy(message);
        if ('value' in stuck) carrier.write(this.frozen, stuck.value);
      }
      carrier.write(message, carrier.read(carrier.copy(this.frozen)));
    }
    if (noise) carrier.write(message, this.withNoise(carrier.read(message), noise));
    return message;
  }

  /** A number in text, as MQTT brings it, stays text. Anything else that is no number stays as it is. */
  private withNoise(value: unknown, deviation: number): unknown {
    const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value;
    if (typeof number !== 'number' || !Number.isFinite(number)) return value;
    // Rounded, because the last digits of log and cos differ between versions of V8.
    const noisy = Number((number + gaussian(this.random) * deviation).toPrecision(10));
    return typeof value === 'string' ? String(noisy) : noisy;
  }
}
